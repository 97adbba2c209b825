"""One file of a table: opening it within the limits, and the shape that its rows are read in."""

import gzip
import io
import stat
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TextIO

from reviewer.common import limits
from reviewer.common.decoding import without_mark
from reviewer.common.encoding_notice import choose_encoding
from reviewer.common.errors import ReviewerError
from reviewer.tables.notices import Notices
from reviewer.tables.problems import Place, where

# What is trimmed from a cell. A row that holds nothing else is empty.
BLANKS = " \t\r\n\u00a0\u2007\u2009\u202f\u3000\ufeff"

_BLOCK = 1 << 20
_SAMPLE_BLOCK = 1 << 16
_LARGEST_SAMPLE = 1 << 24

# How many of a table's columns a row names: 0 if it can't be that table's header.
Recogniser = Callable[[Sequence[str]], int]


class Header(NamedTuple):
    titles: tuple[str, ...]
    place: Place = (1, 1)


class Batch(NamedTuple):
    """Consecutive rows as text, none empty and each as wide as the header."""

    header: Header
    places: list[Place]
    rows: list[Sequence[str]]


class Unpacked:
    """How far the compressed files of one table have been unpacked, so that a limit holds for their sum."""

    def __init__(self) -> None:
        self._sizes: dict[str, tuple[int, int]] = {}
        self._size = self._packed = 0

    def check(self, name: str, size: int, packed: int) -> None:
        """Note that `packed` bytes of a file gave `size`. A file that is read again counts once."""
        earlier_size, earlier_packed = self._sizes.get(name, (0, 0))
        if size > earlier_size:
            self._sizes[name] = (size, packed)
            self._size += size - earlier_size
            self._packed += packed - earlier_packed
        if self._size > max(limits.UNPACKED_FREELY, limits.EXPANSION * self._packed):
            others = ", with the table's other compressed files," if len(self._sizes) > 1 else ""
            raise ReviewerError(
                f"{name}{others} unpacks to more than the limit of {limits.EXPANSION} times its size."
                " If it is a real table, save it as plain CSV."
            )


@dataclass(frozen=True)
class Source:
    """One file of a table."""

    path: Path
    name: str  # as messages give it
    encoding: str | None = None  # the study's setting
    unpacked: Unpacked = field(default_factory=Unpacked)  # shared by the table's files
    is_strict: bool = False  # a cell of ours that a spreadsheet failed to fill is an error, not a notice

    @property
    def is_packed(self) -> bool:
        return self.path.name.lower().endswith(".gz")

    @property
    def form(self) -> str:
        """The extension, such as "csv", without any ".gz"."""
        return self.path.name.lower().removesuffix(".gz").rpartition(".")[2]

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except (gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise ReviewerError(f"{self.name} is not a whole gzip file: {error}.") from error
        except OSError as error:
            raise ReviewerError(f"Can't read {self.name}: {error.strerror or error}.") from error

    def checked_size(self) -> int:
        with self.reading():
            status = self.path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise ReviewerError(f"Can't read {self.name}: it is not an ordinary file.")
        self.check_unpacked(status.st_size, status.st_size)
        return status.st_size

    def check_unpacked(self, size: int, packed: int, most: int = limits.FILE_BYTES) -> None:
        if size > most:
            raise ReviewerError(
                f"{self.name} holds more than the limit of {limits.megabytes(most)}. Split it into several."
            )
        if size > packed:
            self.unpacked.check(self.name, size, packed)

    def check_width(self, columns: int) -> None:
        if columns > limits.COLUMNS:
            raise ReviewerError(f"{self.name} has more than the limit of {limits.COLUMNS:,} columns.")

    def blocks(self, size: int = _BLOCK) -> Iterator[bytes]:
        """The content, unpacked."""
        unpacked = 0
        with self.reading(), self.path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if self.is_packed else file
            while block := stream.read(size):
                unpacked += len(block)
                self.check_unpacked(unpacked, file.tell())
                yield block

    def has_only_short_lines(self) -> bool:
        """Tell whether every line is far below the row limit. This also checks the unpacked size."""
        return all(len(block) < _BLOCK or b"\n" in block for block in self.blocks())

    @contextmanager
    def text(self, notices: Notices, newline: str | None = "") -> Iterator[TextIO]:
        """Open the file as text, positioned after any byte-order mark."""
        encoding, notice = choose_encoding(self.name, self._sample(), self.blocks, self.encoding)
        if notice:
            notices.add("with accents that may be misread", self.name, notice)
        with self.reading(), gzip.open(self.path) if self.is_packed else self.path.open("rb") as file:
            text = io.TextIOWrapper(file, encoding, "replace", newline)
            try:
                start = text.read(3)
            except UnicodeError as error:
                raise ReviewerError(f"{self.name} can't be read as {encoding}: {error}.") from error
            text.seek(0)
            text.read(len(start) - len(without_mark(start)))
            yield text

    def _sample(self) -> bytes:
        """Gather the file's start and its blocks that aren't ASCII, since it may not fit in memory."""
        sample = bytearray()
        for block in self.blocks(_SAMPLE_BLOCK):
            # Stopping after ASCII never cuts a character in two.
            is_enough = len(sample) > _LARGEST_SAMPLE and sample[-2:].isascii()
            if not sample or not (is_enough or block.isascii()):
                sample += block
        return bytes(sample)

    def note_empty(self, notices: Notices) -> None:
        notices.add(
            "with nothing in them",
            self.name,
            f"{self.name} is empty, and adds no rows. Did the program that wrote it fail?"
            " If there really are no rows, delete the file or give it a header.",
        )


def is_empty(cells: Sequence[str]) -> bool:
    return not "".join(cells).strip(BLANKS)


def in_batches(header: Header, rows: Iterable[tuple[Place, Sequence[str]]], size: int) -> Iterator[Batch]:
    """At least one batch, so that the header of a table without rows is seen too."""
    batch = Batch(header, [], [])
    for place, cells in rows:
        if len(batch.rows) == size:
            yield batch
            batch = Batch(header, [], [])
        batch.places.append(place)
        batch.rows.append(cells)
    yield batch


def too_long(file: str, place: Place, advice: str = "") -> ReviewerError:
    return ReviewerError(
        f"{where(file, place)}: the row is longer than the limit of {limits.ROW_CHARACTERS:,} characters."
        f" {advice}".rstrip()
    )
