"""How large a trace may be. An archive is checked from its index, before anything is unpacked."""

import zlib

from reviewer.common.bounded import check_size
from reviewer.common.errors import ReviewerError
from reviewer.common.limits import EXPANSION, MEGABYTE, UNPACKED_FREELY

TRACE_BYTES = 500 * MEGABYTE
TRACE_VALUES = 20_000_000
ARCHIVE_MEMBERS = 100_000
ARCHIVE_INDEX_BYTES = 30 * MEGABYTE
PICTURE_BYTES = 20 * MEGABYTE
ADVICE = "Record shorter sessions."
_BLOCK = 8192


class Allowance:
    """What one trace may still unpack to. Its members, compressed events and pictures all count."""

    def __init__(self, name: str, packed_size: int) -> None:
        self.name = name
        self._most = min(TRACE_BYTES, max(UNPACKED_FREELY, EXPANSION * packed_size))
        self._bytes = 0
        # What is left for compressed events, whose escapes in JSON make the file seem larger than they are.
        self._room = UNPACKED_FREELY
        self._values = 0

    def take(self, size: int) -> None:
        """Count bytes that are about to be unpacked, and refuse the trace if they are too many."""
        self._bytes += size
        check_size(f"{self.name}, unpacked,", self._bytes, TRACE_BYTES, ADVICE)
        if self._bytes > self._most or self._room < 0:
            raise ReviewerError(f"{self.name} unpacks to more than the limit of {EXPANSION} times its size.")

    @property
    def may_hold_too_many_values(self) -> bool:
        """Whether what was taken so far has more bytes than it may have values."""
        return self._bytes > TRACE_VALUES

    def count_values(self, content: bytes) -> None:
        """Refuse JSON with so many values that parsing it would take gigabytes."""
        self._values += sum(map(content.count, (b",", b"[", b"{")))
        if self._values > TRACE_VALUES:
            raise ReviewerError(f"{self.name} has more than the limit of {TRACE_VALUES:,} values. {ADVICE}")

    def unpack(self, packed: bytes) -> bytes:
        """Unpack JSON from zlib data or from gzip data, which may have several members."""
        parts = []
        self._room += EXPANSION * len(packed)
        view, start = memoryview(packed), 0
        unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)
        # A block unpacks to a few megabytes at most, so the limit is met long before memory is short.
        while start < len(view):
            if unpacker.eof and view[start] == 0:
                break
            if unpacker.eof:
                unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)
            block = view[start : start + _BLOCK]
            parts.append(unpacker.decompress(block))
            self._room -= len(parts[-1])
            self.take(len(parts[-1]))
            self.count_values(parts[-1])
            start += len(block) - len(unpacker.unused_data)
        if not unpacker.eof:
            raise EOFError("it is cut short")
        return b"".join(parts)
