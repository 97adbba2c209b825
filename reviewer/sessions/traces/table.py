"""Reads a plain events table: the study's own columns, without `run_id`, in any form of file."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from reviewer.common.connection import connect
from reviewer.common.errors import ReviewerError
from reviewer.common.text import quoted
from reviewer.common.words import fold_title, parse_flag
from reviewer.redaction import Redactor, is_secret_name
from reviewer.sessions.traces.pictures import picture_beside, take_pictures
from reviewer.sessions.traces.rows import prose, redacted
from reviewer.sessions.traces.steps import RecordedTrace, Step
from reviewer.store.checks import faults_within
from reviewer.store.load import Loader
from reviewer.study.schema import TABLES, Column
from reviewer.study.settings import Settings
from reviewer.tables.column_matching import Naming
from reviewer.tables.formats import read_batches
from reviewer.tables.problems import Problems
from reviewer.tables.source import Source

EventRow = dict[str, Any]

SESSION_COLUMNS = ("persona", "archetype", "outcome", "goal_page", "usable", "struggled")
_TYPED_COLUMNS = frozenset(map(fold_title, ("value", "text", "typed", "typed_text", "input", "key", "keys")))
_SYNONYMS = {
    "click": "tap clicked dblclick double_click",
    "type": "fill input input_text typed",
    "select": "select_option choose",
    "view": "navigate goto go_to_url visit open pageview page_view load",
}
_ACTIONS = {fold_title(word): action for action, words in _SYNONYMS.items() for word in words.split()}
_OWN_COLUMNS = tuple(column._replace(required=column.name == "action") for column in TABLES["events"].columns)
_TABLE = TABLES["events"]._replace(key=(), columns=(*_OWN_COLUMNS, *map(Column, SESSION_COLUMNS)))


def is_events_table(path: Path, settings: Settings) -> bool:
    """Tell whether a file is a table with an action, and a page or an element, for each row."""
    naming = Naming(_TABLE, settings.columns.get("events", {}))
    try:
        with (problems := Problems()).gathering():
            for batch in read_batches(Source(path, path.name), naming.recognise, problems):
                titles = {fold_title(title) for title in batch.header.titles}
                mapped = settings.columns.get("events", {})
                has = {
                    name
                    for name in ("action", "page", "element")
                    if titles & {name, fold_title(mapped.get(name, name))}
                }
                return "action" in has and (
                    len(has) > 1 or not titles.isdisjoint({"seq", fold_title("session_id")})
                )
    except ReviewerError:
        pass
    return False


def read_table(
    path: Path, name: str, settings: Settings, notices: list[str]
) -> Iterator[tuple[str | None, list[EventRow]]]:
    """Give each session's id and rows. With no ids it is one session, and with no `seq` it is in order."""
    with connect() as connection:
        loader = Loader(connection, _TABLE, path.parent, settings)
        loader.create([])
        loader.append([path.name])
        loader.report(faults_within(connection, _TABLE))
        loader.problems.raise_any()
        notices += loader.notices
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
        for session_id, events in groupby(records, lambda record: record["session_id"]):
            yield session_id, _numbered(list(events), name)


def _numbered(events: list[EventRow], name: str) -> list[EventRow]:
    previous = None
    for position, event in enumerate(events, 1):
        if event["seq"] is None:
            event["seq"] = position
        if event["seq"] == previous:
            raise ReviewerError(
                f"{name}: the session {quoted(event['session_id'] or name)} has seq {previous} twice."
            )
        previous = event["seq"]
    return events


def session_facts(events: list[EventRow], name: str) -> EventRow:
    """Take the columns of the sessions table out of a session's rows. The last value of each counts."""
    facts = {}
    for event in events:
        facts.update(
            {column: value for column in SESSION_COLUMNS if (value := event.pop(column)) is not None}
        )
    for column in facts.keys() & {"usable", "struggled"}:
        flag = parse_flag(facts[column])
        if flag is None:
            raise ReviewerError(f"{name}: {column} is {quoted(facts[column])}, but must be true or false.")
        facts[column] = flag
    return facts


def as_trace(events: list[EventRow], table: Path) -> RecordedTrace:
    """Put the rows' actions in our words, and move typed text and cookies out of them, into a trace."""
    trace = RecordedTrace([])
    for event in events:
        event["action"] = _ACTIONS.get(fold_title(event["action"]), event["action"].lower())
        step = Step(event["action"], element=event["element"])
        if event["screenshot"]:
            step.picture = partial(picture_beside, table, event["screenshot"])
        extra = event["extra"] = event["extra"] or {}
        for title, value in list(extra.items()):
            if is_secret_name(title):
                trace.secrets.update(filter(None, [value, *re.findall(r"=([^\s=;,]{8,})", value or "")]))
            elif fold_title(title) not in _TYPED_COLUMNS or step.action in ("click", "view", "select"):
                continue
            elif step.action == "press" and value and (len(value) == 1 or value.istitle()):
                step.key = value
            elif value:
                step.typed += (value,)
            del extra[title]
        trace.steps.append(step)
    return trace


def table_rows(
    events: list[EventRow], trace: RecordedTrace, redactor: Redactor, screenshots: bool
) -> Iterator[EventRow]:
    """Redact the rows of a table, of which `trace` was made."""
    if screenshots:
        take_pictures(trace.steps, redactor)
    for event, step in zip(events, trace.steps, strict=True):
        for column in ("element", "spellings", "broken_images"):
            event[column] = event[column] and redactor.selector(event[column])
        event["state"] = event["state"] and redactor.text(event["state"])
        event["screenshot"] = step.screenshot
        extra = {title: prose(value, redactor) for title, value in event.pop("extra").items()}
        yield redacted(extra | event, step.typed, redactor)
