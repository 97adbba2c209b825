"""Reads a table in any of its forms, as batches of text rows."""

from collections.abc import Iterator

from reviewer.tables.problems import Problems
from reviewer.tables.source import Batch, Recogniser, Source

JSON_FORMS = ("json", "jsonl", "ndjson")


def read_batches(
    source: Source, recognise: Recogniser, problems: Problems, size: int = 10_000
) -> Iterator[Batch]:
    """Read a file's rows. A broken one is added to `problems`, and a lone header gives an empty batch."""
    if source.checked_size() == 0:
        source.note_empty(problems.notices)
        return iter(())
    if source.form == "xlsx":
        from reviewer.tables.formats.workbook import batches
    elif source.form == "parquet":
        from reviewer.tables.formats.parquet import batches
    elif source.form in JSON_FORMS:
        from reviewer.tables.formats.records import batches
    else:
        from reviewer.tables.formats.delimited import batches
    return batches(source, recognise, problems, size)
