"""A checksum after a checkpoint's pickle, to show up damage. `pickle.load` stops before it."""

import zlib

MARK = b"pgpong crc32 "


def with_checksum(data: bytes) -> bytes:
    return data + MARK + zlib.crc32(data).to_bytes(4, "big")


def checksum_is_wrong(data: bytes) -> bool:
    """False for a file that has none, such as a 2016 one."""
    end = -len(MARK) - 4
    return data[end:].startswith(MARK) and data != with_checksum(data[:end])
