"""Reads a table in any of its forms, as batches of text rows."""

from collections.abc import Iterator

from reviewer.common.spreadsheet import MARK, unguarded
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
    return map(_without_guards, batches(source, recognise, problems, size))


def _without_guards(batch: Batch) -> Batch:
    """Take off the apostrophes that keep text from being a formula, if the file says that it has them."""
    if MARK not in batch.header.titles:
        return batch
    kept = [index for index, title in enumerate(batch.header.titles) if title != MARK]
    titles, *rows = (tuple(unguarded(row[at]) for at in kept) for row in (batch.header.titles, *batch.rows))
    return Batch(batch.header._replace(titles=titles), batch.places, list(rows))
