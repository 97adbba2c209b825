"""What the commands that write one ruling have in common."""

from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from reviewer.cli.options import commit_written, open_writer
from reviewer.cli.output import print_json, say
from reviewer.common.errors import ReviewerError
from reviewer.common.locks import record_lock
from reviewer.rulings.listing import ruling_json
from reviewer.rulings.ruling import Ruling

if TYPE_CHECKING:
    from reviewer.rulings.record import Record
    from reviewer.rulings.writer import RulingWriter


def record_ruling(
    make: Callable[["RulingWriter"], Ruling],
    typed: Sequence[str],
    folder: Path,
    author: str | None,
    day: datetime | None,
    commit: bool,
    as_json: bool,
) -> "Record":
    """Make the ruling and confirm it. If it can't be made, what the user `typed` is printed back."""
    try:
        writer = open_writer(folder, author, day, commit)
        ruling = make(writer)
    except (ReviewerError, OSError) as error:
        texts = [text for text in typed if text.strip()]
        kept = ["Nothing was recorded. You typed:", *texts] if texts else []
        raise ReviewerError(str(error), *kept) from error
    record = writer.record
    if as_json:
        print_json(ruling_json(ruling, record.standing))
    else:
        say(f"Recorded {ruling.kind} {ruling.id} in {ruling.path}")
    if commit:
        # Git refuses a second writer rather than waiting for the first.
        with record_lock(record.folder, "commit"):
            commit_written(record.folder, [ruling.path], f"Record {ruling.kind} {ruling.id}")
    return record
