"""CSV and TSV, whatever their separator, encoding and line endings."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TextIO

from reviewer.common import limits
from reviewer.common.errors import ReviewerError
from reviewer.common.text import pluralise, quoted
from reviewer.tables.header import ROWS_SEARCHED, find_header
from reviewer.tables.problems import Place, Problems
from reviewer.tables.source import BLANKS, Batch, Header, Recogniser, Source, in_batches, is_empty, too_long

_SAMPLE_SIZE = 1 << 17
_ALIGNED = re.compile(r'[,;|\t]  +"')
_QUOTING = "Put a cell that holds a quote or a separator in double quotes, and double each quote inside it."

csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.ROW_CHARACTERS))


class Layout(NamedTuple):
    separator: str
    header: Header
    header_end: int  # the header's last line


def plain_layout(source: Source, recognise: Recogniser) -> Layout | None:
    """The layout of a file that starts as a clean one does: UTF-8, with every title on its first line."""
    sample = next(source.blocks(_SAMPLE_SIZE), b"").decode("utf-8-sig", "replace")
    layout = _find_layout(source, sample, recognise)
    # DuckDB takes a quote after several spaces as text.
    if layout is None or layout.header_end != 1 or ('  "' in sample and _ALIGNED.search(sample)):
        return None
    titles = layout.header.titles
    is_plain = all(title.strip(BLANKS) and "\0" not in title and "\ufffd" not in title for title in titles)
    return layout if is_plain and len(titles) <= limits.COLUMNS else None


def batches(source: Source, recognise: Recogniser, problems: Problems, size: int) -> Iterator[Batch]:
    with source.text(problems.notices) as file:
        start = file.tell()
        sample = file.read(_SAMPLE_SIZE)
        if sample.startswith("PK\x03\x04"):
            raise ReviewerError(
                f"{source.name} is a workbook or a zip file, not text. Name a workbook .xlsx."
            )
        has_text = sample.strip(BLANKS + ',;|"')
        layout = _find_layout(source, sample, recognise) if has_text else None
        if layout is None:
            rest = iter(lambda: file.read(_SAMPLE_SIZE), "")
            if has_text or any(block.strip(BLANKS + ",;|") for block in rest):
                raise ReviewerError(f"{source.name} has no header in its first {ROWS_SEARCHED} rows.")
            source.note_empty(problems.notices)
            return
        file.seek(start)
        for _ in range(layout.header_end):
            if len(file.readline(limits.ROW_CHARACTERS + 1)) > limits.ROW_CHARACTERS:
                raise too_long(source.name, layout.header.place)
        source.check_width(len(layout.header.titles))
        yield from in_batches(layout.header, _rows(source, file, layout, problems), size)


def _find_layout(source: Source, sample: str, recognise: Recogniser) -> Layout | None:
    ranked = []
    for separator in "\t,;|" if source.form == "tsv" else ",;\t|":
        reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
        rows: list[list[str]] = []
        ends = [0]
        for row in islice(reader, ROWS_SEARCHED):
            if not rows and recognise(row) > 1:
                return Layout(separator, Header(tuple(row)), reader.line_num)
            rows.append(row)
            ends.append(reader.line_num)
        index = find_header(rows, recognise)
        if index is not None:
            titles = rows[index]
            widths = Counter(len(row) for row in rows[index:] if row)
            fits = len(titles) > 1 and 2 * widths[len(titles)] > widths.total()
            # Where two separators fit every row, the commas are likely decimal ones.
            rank = (recognise(titles), fits, -index if fits else 0, fits and separator != ",", len(titles))
            header = Header(tuple(titles), (index + 1, ends[index] + 1))
            ranked.append((rank, Layout(separator, header, ends[index + 1])))
    best = max(ranked, key=lambda candidate: candidate[0], default=None)
    return best[1] if best and not is_empty(best[1].header.titles) else None


def _rows(
    source: Source, file: TextIO, layout: Layout, problems: Problems
) -> Iterator[tuple[Place, Sequence[str]]]:
    titles = layout.header.titles
    width = len(titles)
    named = max(number for number, title in enumerate(titles, 1) if title.strip(BLANKS))
    row, line = layout.header.place[0], layout.header_end + 1
    record: list[str] = []

    def lines() -> Iterator[str]:
        length = 0
        while text := file.readline(limits.ROW_CHARACTERS + 1):
            length = length + len(text) if record else len(text)
            if length > limits.ROW_CHARACTERS:
                raise too_long(source.name, (row, line), "Is a closing quote missing?")
            record.append(text)
            yield text

    reader = csv.reader(lines(), delimiter=layout.separator, skipinitialspace=True, strict=True)
    while True:
        row, line = row + 1, line + len(record)
        record.clear()
        try:
            cells = next(reader, None)
        except csv.Error:
            cells = _loosely_quoted(record, layout.separator)
            if cells is None:
                problems.add(
                    source.name, (row, line), f"a quote is out of place in {_shown(record)}. {_QUOTING}"
                )
                continue
        if cells is None:
            return
        if is_empty(cells):
            continue
        if len(cells) == width:
            yield (row, line), cells
        elif len(cells) >= named and is_empty(cells[width:]):
            yield (row, line), (cells + [""] * width)[:width]
        else:
            advice = _QUOTING if len(cells) > width else "Give it a separator for each empty cell."
            counts = f"{pluralise(len(cells), 'cell')}, but the header has {named}"
            problems.add(source.name, (row, line), f"{_shown(record)} has {counts}. {advice}")


def _shown(record: list[str]) -> str:
    return quoted(record[0].rstrip("\r\n"))


def _loosely_quoted(record: list[str], separator: str) -> list[str] | None:
    """Read a row with spaces after a closing quote, or a TSV line whose quotes are just text."""
    text = "".join(record).rstrip("\r\n")
    if _has_whole_cells(text, separator):
        return next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    return text.split("\t") if separator == "\t" and len(record) == 1 else None


def _has_whole_cells(text: str, separator: str) -> bool:
    """Tell whether each cell either is in quotes, with only spaces around them, or starts with none."""
    # One cell at a time, so that a failure never sends the matcher back through the earlier ones.
    cell = re.compile(rf'(?: *"[^"]*(?:""[^"]*)*" *|(?!\s*")[^{separator}\r\n]*)([{separator}]|\Z)')
    position = 0
    while match := cell.match(text, position):
        if not match[1]:
            return True
        position = match.end()
    return False
