"""Keeping BLAS to one thread: our matrices are small, and the other cores have emulators to run."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits

# threadpoolctl cannot reach Apple's Accelerate, which reads this as it starts.
os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")


@contextmanager
def one_thread() -> Iterator[None]:
    import numpy  # noqa: F401  (BLAS must be loaded before it can be limited.)

    with threadpool_limits(1):
        yield
