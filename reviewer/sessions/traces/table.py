"""Reads a plain events table: the study's own columns, without `run_id`, in any form of file."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from reviewer.common.connection import connect
from reviewer.common.errors import ReviewerError
from reviewer.common.text import quoted
from reviewer.common.words import fold_title
from reviewer.redaction import is_secret_name
from reviewer.sessions.traces.pictures import picture_beside
from reviewer.sessions.traces.steps import RecordedTrace, Step
from reviewer.store.load import load_table
from reviewer.study.folder import SUFFIXES
from reviewer.study.schema import TABLES
from reviewer.study.settings import Settings
from reviewer.tables.column_matching import Naming
from reviewer.tables.formats import read_batches
from reviewer.tables.problems import Problems
from reviewer.tables.source import Source

# Titles as `fold_title` gives them, such as those of `value`, `Typed text` and `keyCode`.
_TYPED_TITLE = re.compile(
    r"(?:typed|entered|input|field|new|pressed|sent|user)?"
    r"(?:value|text|typed|entered|input|keys?|keystrokes?|chars?|characters?|key(?:code|pressed|name))"
)
_KEY_CODE = re.compile(r"Key[A-Z]|Digit\d")
_SYNONYMS = {
    "click": "tap clicked dblclick double_click",
    "type": "fill input input_text typed",
    "select": "select_option choose",
    "view": "navigate goto go_to_url visit open pageview page_view load",
}
_ACTIONS = {fold_title(word): action for action, words in _SYNONYMS.items() for word in words.split()}
_SESSION_COLUMNS = tuple(
    column._replace(default=None)
    for column in TABLES["sessions"].columns
    if column.name not in ("run_id", "session_id", "failure")
)
_OWN_COLUMNS = tuple(column._replace(required=column.name == "action") for column in TABLES["events"].columns)
_TABLE = TABLES["events"]._replace(key=(), columns=(*_OWN_COLUMNS, *_SESSION_COLUMNS))


def is_events_table(path: Path, settings: Settings) -> bool:
    """Tell whether a file is a table with an action, and a page or an element, for each row."""
    if not path.is_file() or not path.name.lower().endswith(SUFFIXES):
        return False
    naming = Naming(_TABLE, settings.columns.get("events", {}))
    with (problems := Problems()).gathering():
        for batch in read_batches(Source(path, path.name), naming.recognise, problems):
            found = naming.matches(batch.header.titles).keys()
            return "action" in found and not found.isdisjoint(("page", "element", "seq", "session_id"))
    return False


def read_table(path: Path, name: str, settings: Settings, notices: list[str]) -> Iterator[RecordedTrace]:
    """Give each session. With no ids it is one session, and with no `seq` it is in order."""
    with connect() as connection:
        notices += load_table(connection, _TABLE, path.parent, [path.name], settings, is_whole=False)
        runs, rows, with_session, with_seq, placed = connection.execute(
            "SELECT count(DISTINCT run_id), count(*), count(session_id), count(seq), "
            "count(coalesce(page, to_page)) FROM raw_events"
        ).fetchall()[0]
        if runs > 1:
            raise ReviewerError(
                f"{name} has the events of {runs:,} runs. Put it in the study as events/{path.name}."
            )
        for column, filled in (("session_id", with_session), ("seq", with_seq)):
            if 0 < filled < rows:
                raise ReviewerError(f"{name}: {column} is empty in {rows - filled:,} of its {rows:,} rows.")
        if rows and not placed:
            raise ReviewerError(
                f"{name} gives no page for any event, and a hit needs one. "
                'Call the column page, or name yours in study.toml: [columns.events] page = "url".'
            )
        result = connection.execute(
            "SELECT * EXCLUDE (run_id) FROM raw_events ORDER BY session_id, seq, rowid"
        )
        names = [column[0] for column in result.description]
        batches = iter(lambda: result.fetchmany(5000), [])
        records = (dict(zip(names, values, strict=True)) for batch in batches for values in batch)
        for session_id, own in groupby(records, lambda record: record.pop("session_id")):
            trace = RecordedTrace("events", is_numbered=True, session={"session_id": session_id})
            for record in own:
                _add_step(trace, record, path)
            if twice := [step.seq for step, later in pairwise(trace.steps) if step.seq == later.seq]:
                raise ReviewerError(
                    f"{name}: the session {quoted(session_id or name)} has seq {twice[0]} twice."
                )
            yield trace


def _add_step(trace: RecordedTrace, record: dict[str, Any], table: Path) -> None:
    """Put a row's action in our words, and move typed text, secrets and the session's columns out of it."""
    filled = {name: value for name, value in record.items() if value is not None}
    trace.session |= {
        column.name: filled.pop(column.name) for column in _SESSION_COLUMNS if column.name in filled
    }
    picture, extra = filled.pop("screenshot", None), filled.pop("extra", {})
    filled.setdefault("seq", len(trace.steps) + 1)
    step = Step(**filled)
    step.action = _ACTIONS.get(fold_title(step.action), step.action.lower())
    step.picture = picture and partial(picture_beside, table, picture)
    for title, value in extra.items():
        if not value:
            continue
        folded = fold_title(title)
        is_typed = _TYPED_TITLE.fullmatch(folded) or _KEY_CODE.fullmatch(value)
        if is_secret_name(title) or (folded.endswith("value") and is_secret_name(step.element or "")):
            trace.secrets.update([value, *re.findall(r"=([^\s=;,]{8,})", value)])
            step.typed += (value,) if step.action == "type" else ()
        elif not is_typed or step.action in ("click", "view", "select"):
            step.extra[title] = value
        elif re.search("press|key", step.action) and (len(value) == 1 or value.istitle()):
            step.key = value
        else:
            step.typed += (value,)
    trace.steps.append(step)
