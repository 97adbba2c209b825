"""The file format of a ruling: checking what is read, and naming what is written."""

import re
from datetime import date
from pathlib import PurePosixPath
from typing import Any

from reviewer.common import front_matter
from reviewer.common.decoding import decode
from reviewer.common.errors import ReviewerError
from reviewer.common.formats import check_format
from reviewer.common.text import quoted
from reviewer.common.times import parse_iso
from reviewer.common.words import slug
from reviewer.rulings.ruling import FORMAT, Ruling
from reviewer.rulings.subjects import CALLS, parse_subject, spelled_call
from reviewer.study.declared import as_typed

_DATED_NAME = re.compile(r"(\d{4}-\d\d-\d\d)?[-_ ]*(.*)", re.DOTALL)


def file_name(fields: dict[str, Any], topic: str) -> str:
    """Say where a new ruling goes, relative to the study."""
    words = slug(topic).strip("-") or fields["kind"]
    folder = "rulings/triage" if fields["kind"] == "triage" else "rulings"
    return f"{folder}/{fields['date']}-{words}-{fields['id']}.md"


def parse_ruling(path: str, content: bytes) -> Ruling:
    """Read a ruling's file. An error is a clause that follows the file's name."""
    fields, why = front_matter.parse(decode(content))
    stem = PurePosixPath(path).stem
    match = _DATED_NAME.match(stem)
    assert match
    named_date, named_topic = match.groups()
    if fields is None and not why:
        raise ReviewerError("it is empty")
    fields = {"format": FORMAT, "id": stem, "kind": None, "date": None} | (fields or {})
    check_format("it", as_typed(fields["format"]), FORMAT)
    if fields["kind"] is None:
        if path.startswith("rulings/triage/") and "call" not in fields:
            raise ReviewerError("it is under triage/, but has no front matter with a call")
        fields["kind"] = "triage" if "call" in fields else "decision"
    for key in ("id", "kind"):
        if not _is_name(fields[key]):
            raise ReviewerError(f"its {key} is {quoted(fields[key])}, but must be text")
        fields[key] = str(fields[key])
    if fields["kind"] == "decision" and not fields.get("question"):
        heading = re.match(r"#+[^\S\n]+(.+)", why)
        fields["question"] = heading[1].strip() if heading else named_topic.replace("-", " ")
    for key in ("subjects", "supersedes"):
        fields[key] = _texts(key, fields.get(key))
    fields["date"] = fields["date"] or named_date
    moment = _moment(fields)
    if fields["kind"] == "triage":
        _check_call(fields)
    return Ruling.of(path, fields, why or str(fields.get("why") or ""), moment)


def _is_name(value: Any) -> bool:
    return type(value) in (str, int, float) and value != ""


def _texts(key: str, value: Any) -> list[str]:
    if value is None:
        return []
    values = value if isinstance(value, list) else [value]
    if not all(map(_is_name, values)):
        raise ReviewerError(f"its {key} must be a list of ids in quotes")
    return [str(item) for item in values]


def _moment(fields: dict[str, Any]) -> str:
    """Return the time by which the ruling is ordered, and write its date in the usual form."""
    moment = ""
    if fields.get("recorded_at") is not None:
        recorded = parse_iso(str(fields["recorded_at"]))
        if recorded is None:
            raise _not_a_date(fields, "recorded_at")
        moment = recorded.isoformat("T", "microseconds")
    if day := fields["date"] or moment[:10]:
        try:
            fields["date"] = date.fromisoformat(str(day)).isoformat()
        except ValueError as error:
            raise _not_a_date(fields, "date") from error
    return moment or fields["date"] or ""


def _not_a_date(fields: dict[str, Any], key: str) -> ReviewerError:
    return ReviewerError(f"its {key} is {quoted(fields[key])}, which is not an ISO 8601 date")


def _check_call(fields: dict[str, Any]) -> None:
    if not fields["subjects"]:
        raise ReviewerError("it is a call with no subjects")
    if isinstance(call := fields.get("call"), str):
        fields["call"] = spelled_call(call)
    for subject in map(parse_subject, fields["subjects"]):
        if fields.get("call") not in CALLS.get(subject.kind, ()):
            raise ReviewerError(f"{quoted(fields.get('call'))} is not a call on {quoted(subject)}")
    if fields.get("to") not in (None, "hit", "miss"):
        raise ReviewerError(f"its 'to' is {quoted(fields['to'])}, but must be hit or miss")
    anchors = fields.get("anchors") or {}
    if not isinstance(anchors, dict) or not all(map(_is_anchor, anchors.values())):
        raise ReviewerError("its anchors are not as reviewer wrote them")


def _is_anchor(anchor: Any) -> bool:
    if not isinstance(anchor, dict):
        return False
    replaces = anchor.get("replaces", {})
    texts = [anchor.get(key) for key in ("run", "type", "page", "element", "verdict", "basis")]
    return (
        isinstance(replaces, dict)
        and all(isinstance(names, list) for names in replaces.values())
        and all(parse_subject(str(name)) for names in replaces.values() for name in names)
        and all(text is None or isinstance(text, str) for text in texts)
    )
