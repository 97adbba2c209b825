"""How large a trace may be. An archive is checked from its index, before anything is unpacked."""

import zlib
from zipfile import ZipInfo

from reviewer.common.bounded import check_size
from reviewer.common.errors import ReviewerError
from reviewer.common.limits import EXPANSION, MEGABYTE, UNPACKED_FREELY

TRACE_BYTES = 500 * MEGABYTE
TRACE_VALUES = 20_000_000
ARCHIVE_MEMBERS = 100_000
ARCHIVE_INDEX_BYTES = 30 * MEGABYTE
PICTURE_BYTES = 20 * MEGABYTE
ADVICE = "Record shorter sessions."


def check_members(name: str, members: list[ZipInfo]) -> None:
    """Refuse the members that are about to be read if they unpack to too much."""
    unpacked = sum(member.file_size for member in members)
    check_size(f"{name}, unpacked,", unpacked, TRACE_BYTES, ADVICE)
    _check_growth(name, unpacked, sum(member.compress_size for member in members))


def check_values(name: str, content: bytes) -> None:
    """Refuse JSON with so many values that parsing it would take gigabytes."""
    if len(content) > TRACE_VALUES and sum(map(content.count, (b",", b"[", b"{"))) > TRACE_VALUES:
        raise ReviewerError(f"{name} has more than the limit of {TRACE_VALUES:,} values. {ADVICE}")


def unpack_text(packed: bytes, name: str) -> bytes:
    """Unpack gzip or zlib data, within the limits."""
    most = min(TRACE_BYTES, max(UNPACKED_FREELY, EXPANSION * len(packed)))
    content = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(packed, most + 1)
    check_size(f"{name}, unpacked,", len(content), TRACE_BYTES, ADVICE)
    _check_growth(name, len(content), len(packed))
    check_values(name, content)
    return content


def _check_growth(name: str, unpacked: int, packed: int) -> None:
    if unpacked > max(UNPACKED_FREELY, EXPANSION * packed):
        raise ReviewerError(f"{name} unpacks to more than the limit of {EXPANSION} times its size.")
