"""Opening a stranger's pickle without running anything of theirs, or letting it take the machine.

Allowing NumPy's own constructors is not enough: with an object dtype they turn bytes from the
file into pointers. So a pickle gets stand-ins, which can only make arrays of plain numbers.

A pickle can also use one thing many times over, and so be far larger than its file. Whatever
copies, hashes or walks such a thing is given a budget in proportion to the file's size.
"""

import io
import pickle
import re
from collections.abc import Callable, Iterable
from typing import Any, SupportsIndex

import numpy as np

MOST_INSTRUCTIONS = 500_000  # An array takes about twenty, whatever its size.
DEEPEST = 30
LONGEST_KEY = 1000
FORBIDDEN = ("INST", "OBJ", "NEWOBJ", "NEWOBJ_EX", "EXT1", "EXT2", "EXT4", "PERSID", "BINPERSID")


class RefusedError(Exception):
    """The message completes "The file holds..."."""


class _Dtype:
    def __init__(self, code: Any, *_: object) -> None:
        if not re.fullmatch(r"[biuf]\d\d?", code):
            raise RefusedError("an array of something other than numbers")
        self.real: np.dtype[Any] = np.dtype(code)


class _Array(np.ndarray):
    """Older pickles make an empty array and then fill it."""

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        return np.asarray(self).__reduce_ex__(protocol)  # Saved again, it is a plain array.


class _Unpickler(pickle._Unpickler):
    """Python's own unpickler, not C's: its instructions can be checked, and its memo is a dict."""

    stack: list[Any]
    memo: dict[int, Any]
    read: Callable[[int], bytes]
    instructions = 0

    def __init__(self, data: bytes) -> None:
        super().__init__(io.BytesIO(data), encoding="latin1")
        self._size, self._budget = len(data), 3 * len(data)

    def find_class(self, module: str, name: str) -> Any:
        match re.sub(r"^numpy\._?core", "numpy", module[:80]), name:
            case "numpy", "ndarray":
                return None  # Only ever an argument of _reconstruct.
            case "numpy", "dtype":
                return _Dtype
            case "numpy.multiarray", "_reconstruct":
                return lambda *_: _Array(0)
            case "numpy.multiarray", "scalar":
                return lambda dtype, data: self._array(data, dtype, (), "C").item()
            case "numpy.numeric", "_frombuffer":
                return self._array
            case "_codecs", "encode":
                return lambda text, _: bytes(self._copy(text))
            case "__builtin__" | "builtins", "bytes":
                return lambda: b""
            case "collections", "OrderedDict":
                return lambda: {}
        raise RefusedError(f"{module[:40] + '.' + name[:40]!r}, which could run code")

    def _copy(self, data: Any) -> bytearray:
        self._budget -= len(data)
        if self._budget < 0:
            raise RefusedError("arrays that are far larger than the file")
        return bytearray(data.encode("latin1") if isinstance(data, str) else memoryview(data))

    def _array(self, data: Any, dtype: Any, shape: Any, order: Any) -> np.ndarray:
        if len(shape) > 8 or not all(type(n) is int and 0 <= n <= self._size for n in shape):
            raise RefusedError("an array of an impossible shape")
        return np.frombuffer(self._copy(data), dtype.real).reshape(shape, order=order)

    def _build(self) -> None:
        state, target = self.stack.pop(), self.stack[-1]
        if isinstance(target, _Dtype):
            target.real = target.real.newbyteorder(state[1])
        elif isinstance(target, _Array):
            version, shape, dtype, fortran, data = state
            array = self._array(data, dtype, shape, "C")
            checked: Any = version, array.shape, array.dtype, bool(fortran), array.tobytes()
            target.__setstate__(checked)
        else:
            raise RefusedError("an object that is neither a builtin nor an array")

    def _bytearray(self) -> None:
        """Python's own sets aside the length that is claimed. This takes only what is there."""
        length = int.from_bytes(self.read(8), "little")
        self.stack.append(self.read(min(length, self._size)))

    def _check_arguments(self) -> None:
        if type(self.stack[-1]) is not tuple or len(self.stack[-1]) > 8:
            raise RefusedError("a call that NumPy would never write")

    def _check_items(self, target: Any, keys: Iterable[Any]) -> None:
        """Hashing a tuple visits all that is in it, and long integers can be made to collide."""
        for key in keys:
            plain = (
                (isinstance(key, str | bytes) and len(key) <= LONGEST_KEY)
                or (isinstance(key, int) and key.bit_length() < 60)
                or key is None
            )
            if not plain or type(target) is not dict:
                raise RefusedError("a key that is neither short text nor a whole number")


def _checked(code: int) -> Callable[[Any], None]:
    check = _CHECKS.get(bytes([code]))
    carry_out = _OWN.get(bytes([code]), pickle._Unpickler.dispatch[code])

    def instruction(unpickler: Any) -> None:
        unpickler.instructions += 1
        if unpickler.instructions > MOST_INSTRUCTIONS:
            raise RefusedError(f"over {MOST_INSTRUCTIONS:,} separate things")
        if check:
            check(unpickler)
        carry_out(unpickler)

    return instruction


def _forbid(_: object) -> None:
    raise RefusedError("an object that could run code")


_OWN: dict[bytes, Callable[[Any], None]] = {
    pickle.BUILD: _Unpickler._build,
    pickle.BYTEARRAY8: _Unpickler._bytearray,
    **{getattr(pickle, name): _forbid for name in FORBIDDEN},
}
_CHECKS: dict[bytes, Callable[[Any], None]] = {
    pickle.REDUCE: _Unpickler._check_arguments,
    pickle.SETITEM: lambda u: u._check_items(u.stack[-3], [u.stack[-2]]),
    pickle.SETITEMS: lambda u: u._check_items(u.metastack[-1][-1], u.stack[::2]),
    pickle.DICT: lambda u: u._check_items({}, u.stack[::2]),
    pickle.ADDITEMS: lambda u: u._check_items({}, u.stack),
    pickle.FROZENSET: lambda u: u._check_items({}, u.stack),
    pickle.PUT: lambda u: u._check_items({}, [next(reversed(u.memo), 0)]),  # The last one's key.
}
_Unpickler.dispatch = {code: _checked(code) for code in pickle._Unpickler.dispatch}


def unpickle(data: bytes) -> Any:
    """Raises `RefusedError` for what is not allowed, and almost anything for what is broken."""
    unpickler = _Unpickler(data)
    value = unpickler.load()
    _weigh(value, things=2 * unpickler.instructions, size=8 * len(data))
    return value


def _weigh(value: Any, things: int, size: int) -> None:
    """Count all that a walk through `value` would meet, each time that it would meet it."""
    waiting = [(value, 0)]
    while waiting:
        value, depth = waiting.pop()
        if isinstance(value, dict | list | tuple | set | frozenset):
            things -= len(value)
            parts = value.values() if isinstance(value, dict) else value
            waiting += [(part, depth + 1) for part in parts]
        elif isinstance(value, np.ndarray):
            size -= value.nbytes
        elif isinstance(value, str | bytes | bytearray):
            size -= len(value)
        elif isinstance(value, int) and value.bit_length() > 256:
            raise RefusedError("a number that is absurdly large")
        elif not isinstance(value, int | float | None | _Dtype):
            raise RefusedError("an object that is neither a builtin nor an array")
        if things < 0 or size < 0 or depth > DEEPEST:
            raise RefusedError("things that repeat or nest far beyond the size of the file")
