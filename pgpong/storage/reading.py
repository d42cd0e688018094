"""Reading a pickle or an `.npz`, or saying in one line why it cannot be read."""

import io
import warnings
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from pgpong.storage.checksum import checksum_is_wrong
from pgpong.storage.unpickle import RefusedError, unpickle
from pgpong.system.errors import PgpongError

LARGEST_FILE = 1_000_000_000
MOST_COMPRESSION = 100
ALWAYS_UNPACKED = 20_000_000  # Bytes, however small the file.
MOST_ARRAYS = 100
NOT_OURS = {  # How the file starts: what it is, and the fix.
    b"version https://git-lfs": "a Git LFS pointer, not the file itself. Run `git lfs pull`",
    b"<": "a web page, not the file itself. Download the raw file instead",
    b"\x1f\x8b": "a gzip archive. Unpack it first",
    b"\x93numpy": "a single NumPy array. Save the arrays together, with np.savez",
}


def read(path: Path, wanted: str) -> Any:
    """What the file holds. `wanted` names the right kind of file, for a message."""
    if not path.is_file():
        raise PgpongError(
            f"{path} {'is not a file' if path.exists() else 'does not exist'}. Give {wanted}."
        )
    if path.stat().st_size > LARGEST_FILE:
        raise PgpongError(f"{path} is over the 1 GB limit. Check that it is the right file.")
    data = path.read_bytes()
    if not data:
        raise PgpongError(f"{path} is empty. Copy or download it again.")
    start = data[:200].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    for mark, what in NOT_OURS.items():
        if start.startswith(mark):
            raise PgpongError(f"{path} is {what}.")
    if not data.startswith((b"\x80", b"(", b"}", b"]", b"ccollections", b"PK")):
        raise PgpongError(f"{path} is not {wanted}.")
    if checksum_is_wrong(data):
        raise PgpongError(f"{path} is damaged: its checksum is wrong. Use another copy.")
    if data.startswith(b"(") and b"\r\n" in data[:40]:  # Protocol 0 is text, and Git converts it.
        data = data.replace(b"\r\n", b"\n")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Damaged text is full of unknown escapes.
            return _unzip(data) if data.startswith(b"PK") else unpickle(data)
    except RefusedError as error:
        raise PgpongError(f"{path} holds {error}, so it was not opened. Give {wanted}.") from None
    except Exception:  # A broken file can fail in almost any way.
        raise PgpongError(f"{path} is damaged or cut off. Copy or download it again.") from None


def _unzip(data: bytes) -> dict[str, np.ndarray]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        if not all(member.filename.endswith(".npy") for member in members):
            raise RefusedError("other files than arrays: it is a zip archive, or PyTorch's")
        if len(members) > MOST_ARRAYS:
            raise RefusedError(f"over {MOST_ARRAYS} arrays")
        if any(member.compress_type > zipfile.ZIP_DEFLATED for member in members):
            raise RefusedError("arrays packed in a way that np.savez_compressed does not use")
        size = sum(member.file_size for member in members)
        if size > LARGEST_FILE:
            raise RefusedError("arrays that would unpack to over the 1 GB limit")
        if size > MOST_COMPRESSION * len(data) + ALWAYS_UNPACKED:
            raise RefusedError(
                f"arrays that would unpack to over {MOST_COMPRESSION} times the size of the file"
            )
        return {_name(member): _array(archive, member) for member in members}


def _name(member: zipfile.ZipInfo) -> str:
    return member.filename.removesuffix(".npy")


def _array(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> np.ndarray:
    """`np.load` would set aside whatever the header asks for. This takes only what is there."""
    with archive.open(member) as file:
        if np.lib.format.read_magic(file) == (1, 0):
            shape, fortran, dtype = np.lib.format.read_array_header_1_0(file)
        else:
            shape, fortran, dtype = np.lib.format.read_array_header_2_0(file)
        name = repr(_name(member)[:40])
        if dtype.kind == "O":
            raise RefusedError(
                f"an array of objects, {name}, such as a dict given to np.savez without **"
            )
        if dtype.kind not in "biufSU":
            raise RefusedError(f"an array, {name}, of neither real numbers nor text")
        if max(shape, default=0) > member.file_size:
            raise RefusedError("an array of an impossible shape")
        data = file.read(member.file_size)
    array = np.frombuffer(data, dtype).reshape(shape, order="F" if fortran else "C")
    return array.astype(str) if dtype.kind == "S" else array
