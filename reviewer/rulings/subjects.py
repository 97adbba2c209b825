"""What a ruling is about, and the calls that each kind of subject takes."""

import sys
from typing import NamedTuple
from urllib.parse import unquote

from reviewer.common.errors import ReviewerError
from reviewer.common.text import quoted

FINDING_CALLS = ("confirmed", "false_alarm", "pre_existing", "duplicate", "unsure")
VERDICT_CALLS = ("upheld", "qualified", "overturned", "unsure")
CALLS = {
    "finding": FINDING_CALLS,
    "verdict": VERDICT_CALLS,
    "audit": FINDING_CALLS,
    "change": VERDICT_CALLS,
}
NEEDS_REASON = ("qualified", "overturned")
DISPUTED = "disputed"
OPPOSITE = {"hit": "miss", "miss": "hit"}

_FORMS = {
    "finding": "finding:RUN/ID",
    "verdict": "verdict:RUN/DEFECT",
    "item": "item:PATH",
    "ruling": "ruling:ID",
    "change": "change:ID",
    "audit": "audit:EFFECT/CODE",
    "assertion": "assertion:ID",
}


class Subject(NamedTuple):
    """`scope` is the run (or the effect) for the kinds written with a slash, and otherwise empty."""

    kind: str
    scope: str
    id: str

    def __str__(self) -> str:
        if self.kind == "item":
            return f"item:{self.id}"
        parts = (self.scope, self.id) if "/" in _FORMS[self.kind] else (self.id,)
        return f"{self.kind}:" + "/".join(part.replace("%", "%25").replace("/", "%2F") for part in parts)


def spelled_call(text: str) -> str:
    """A call as it is stored, from one typed as "False alarm" or "pre-existing"."""
    return text.strip().lower().replace("-", "_").replace(" ", "_")


def spoken_call(call: str) -> str:
    return "pre-existing" if call == "pre_existing" else call.replace("_", " ")


def ruling_subject(ruling_id: str) -> Subject:
    return Subject("ruling", "", ruling_id)


def parse_subject(text: str) -> Subject:
    """Read a subject as it is written, such as finding:RUN/ID."""
    kind, _, rest = text.partition(":")
    if kind not in _FORMS:
        raise ReviewerError(f"{quoted(text)} is not a subject. Write one of {', '.join(_FORMS.values())}.")
    if kind == "item" and rest:
        return Subject(kind, "", rest)
    parts = [unquote(part) for part in rest.split("/")]
    if len(parts) != _FORMS[kind].count("/") + 1 or not all(parts):
        raise ReviewerError(
            f"{quoted(text)} must have the form {_FORMS[kind]}, with a / inside an id written as %2F."
        )
    scope = parts[0] if len(parts) == 2 else ""
    return Subject(sys.intern(kind), sys.intern(scope), parts[-1])
