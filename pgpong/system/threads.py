"""Keeping BLAS to one thread: our matrices are small, and the other cores have emulators to run."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits

# threadpoolctl cannot reach Apple's Accelerate, which reads this as it starts.
os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")
# On Apple's M4, some NumPy releases warn of errors in products that are right. A true overflow is
# still caught, since weights that are not finite are never saved.
warnings.filterwarnings("ignore", ".* encountered in matmul", RuntimeWarning, "pgpong")


@contextmanager
def one_thread() -> Iterator[None]:
    import numpy  # noqa: F401  (BLAS must be loaded before it can be limited.)

    with threadpool_limits(1):
        yield
