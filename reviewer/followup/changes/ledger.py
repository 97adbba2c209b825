"""A study's ledger: one file for each change. One that can't be read hides no other."""

import os
import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from reviewer.common import front_matter
from reviewer.common.bounded import read_text
from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.files import safe_path, write_atomically
from reviewer.common.limits import MEGABYTE
from reviewer.common.locks import record_lock
from reviewer.common.text import quoted
from reviewer.common.times import utc_day
from reviewer.common.words import slug
from reviewer.followup.changes.entry import FORMAT, Entry, parse_entry
from reviewer.followup.changes.paths import ledger_files
from reviewer.study.follow_up_files import LEDGER_FOLDER

_LARGEST_ENTRY = 4 * MEGABYTE
_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")


class Ledger:
    """The entries in a folder. `allowed` are files and folders outside its repository that may be read.

    Only the command line may allow them: an entry can come from anyone's clone.
    """

    def __init__(self, folder: Path, allowed: Sequence[Path] = ()) -> None:
        self.folder = folder
        self._allowed = [path.resolve() for path in allowed]
        self.problems: list[str] = []
        by_id: dict[str, Entry] = {}
        for path in ledger_files(folder):
            try:
                entry = self._read(path)
                if (first := by_id.setdefault(entry.id, entry)) is not entry:
                    raise ReviewerError(f"its id {quoted(entry.id)} is also that of {first.path}")
            except ReviewerError as error:
                self.problems.append(_sentence(f"Can't read {path}: {error}"))
        self.entries = sorted(by_id.values(), key=lambda entry: (entry.date, entry.path))

    def find(self, entry_id: str) -> Entry:
        """Find an entry by its id, or by a start of it that no other has."""
        wanted, by_id = entry_id.removeprefix("change:"), {entry.id: entry for entry in self.entries}
        started = [id for id in by_id if len(wanted) > 3 and id.startswith(wanted)]
        if wanted not in by_id and len(started) != 1:
            raise self.no_such(wanted)
        return by_id[wanted if wanted in by_id else started[0]]

    def no_such(self, entry_id: str) -> ReviewerError:
        hint = suggestion(entry_id, [entry.id for entry in self.entries])
        return ReviewerError(f"The ledger has no change {quoted(entry_id)}. {hint}", *self.problems)

    def located(self, stored: str) -> Path:
        """Find the file that an entry names: anywhere in the repository, or where it is allowed."""
        if "\0" not in stored:
            path = (self.folder / stored).resolve()
            if any(path.is_relative_to(allowed) for allowed in self._allowed):
                return path
        try:
            return self._inside(stored)
        except ReviewerError as error:
            raise ReviewerError(f"{error} To read it, name it or its folder with --allow.") from error

    def _inside(self, stored: str) -> Path:
        try:
            return safe_path(self.folder, stored)
        except ReviewerError:
            return safe_path(self.folder, stored, self._root)

    def add(self, fields: Mapping[str, Any], why: str) -> Entry:
        """Check a new entry and write it. Empty fields are left out."""
        now = datetime.now().astimezone()
        recorded_at = now.isoformat(timespec="seconds")
        own: dict[str, Any] = {"format": FORMAT, "id": os.urandom(6).hex(), "recorded_at": recorded_at}
        filled = own | _filled(fields)
        if not _ID.fullmatch(filled["id"]):
            raise ReviewerError(f"The id {quoted(filled['id'])} must be up to 64 letters, digits, . _ or -.")
        if not why.strip() or "revert" not in filled:
            raise ReviewerError("Say why the change is made, and how to revert it.")
        name = slug(filled.get("what", "")).strip("-") or "change"
        try:
            entry = parse_entry(
                f"{LEDGER_FOLDER}/{utc_day(now)}-{name}-{filled['id']}.md", filled, why.strip()
            )
        except ReviewerError as error:
            flagged = re.sub(r"'([a-z_]+)'", _as_flag, str(error))
            raise ReviewerError(_sentence(f"Can't record the change: {flagged}")) from error
        if entry.made_at and entry.resolve_by < entry.made_at.date():
            raise ReviewerError(f"--resolve-by {entry.resolve_by} is before the change, on {entry.date}.")
        for stored in filter(None, (entry.prediction.log, entry.prediction.switches)):
            self.located(stored)
        with record_lock(self.folder, "ledger"):
            taken = any(other.id == entry.id for other in Ledger(self.folder).entries)
            if taken or (self.folder / entry.path).exists():
                raise ReviewerError(f"The ledger already has a change {quoted(entry.id)}. Give another --id.")
            write_atomically(self.folder / entry.path, front_matter.render(filled, entry.why))
        self.entries.append(entry)
        return entry

    @cached_property
    def _root(self) -> Path | None:
        from reviewer.common.git import Repository

        repository = Repository.find(self.folder)
        return repository.root if repository else None

    def _read(self, path: str) -> Entry:
        fields, why = front_matter.parse(read_text(self._inside(path), "it", _LARGEST_ENTRY))
        if fields is None:
            raise ReviewerError("it has no front matter; `reviewer change` writes one")
        return parse_entry(path, fields, why)


def _filled(fields: Mapping[str, Any]) -> dict[str, Any]:
    tidy: dict[str, Any] = {
        key: value.strip() if isinstance(value, str) else value for key, value in fields.items()
    }
    if isinstance(tidy.get("prediction"), Mapping):
        tidy["prediction"] = _filled(tidy["prediction"])
    return {key: value for key, value in tidy.items() if value not in (None, "", [], (), {})}


def _as_flag(key: re.Match[str]) -> str:
    return "--" + key[1].replace("_", "-")


def _sentence(clause: str) -> str:
    return clause if clause.endswith((".", "?")) else f"{clause}."
