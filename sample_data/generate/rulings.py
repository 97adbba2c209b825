"""The made-up rulings of `dead-chip`, in the files that the product would write."""

import hashlib
from datetime import UTC, datetime

from reviewer.common import front_matter
from reviewer.rulings.ruling import FORMAT
from reviewer.rulings.ruling_file import file_name

AUTHOR = "Study lead (sample)"
COUPLING = "fix or bound the coupling"
_MADE_UP = "This ruling is made up, like the rest of the sample."


def made_up_id(topic: str) -> str:
    return hashlib.sha256(topic.encode()).hexdigest()[:12]


def _ruling(kind: str, topic: str, at: str, subjects: list[str], why: str, **details: str) -> tuple[str, str]:
    recorded = datetime.fromisoformat(f"{at}-07:00")
    fields = {
        "format": FORMAT,
        "id": made_up_id(topic),
        "kind": kind,
        "date": recorded.astimezone(UTC).date().isoformat(),
        "recorded_at": recorded.isoformat(timespec="milliseconds"),
        "author": AUTHOR,
        "subjects": subjects,
        "supersedes": [],
        **details,
    }
    name = file_name(fields, topic).removeprefix("rulings/")
    return name, front_matter.render(fields, f"{why}\n\n{_MADE_UP}")


_RULINGS = (
    _ruling(
        "deviation",
        "override the halt",
        "2026-10-09T10:12:05",
        ["item:plan.csv", "verdict:r06/dead_chip_half"],
        "The assertion failed because the half-dead chip was caught in 1 of 19 sessions, far below "
        "its predicted 0.629. The harness was sound: visitors spaced their clicks out. Halting would "
        "have kept that hit untested, and the other populations can only take it away.",
        planned="Halt the study if an arm fails the assertion on its catch rate.",
        did="Overrode the halt after seeing its figures, ran the other populations, added a cost stop.",
        seen="results",
        direction="conservative",
    ),
    _ruling(
        "decision",
        "trust element level and reproduced findings",
        "2026-10-11T09:05:31",
        [],
        "Every page hit rests on a signal that also fired with no defect there. Of the two element "
        "hits in the first population, only the fully dead chip came back.",
        question="Which findings do we trust?",
        answer="Only those that name an element and are reproduced in another population.",
        informed_by="6 of 9 survival tests passed; the three failures are the half-dead chip.",
    ),
    _ruling(
        "decision",
        "require arrival",
        "2026-10-11T09:21:48",
        ["item:study.toml"],
        "A gap on a page that nobody opened can't tell a missing link from a lack of interest. "
        "The frozen criterion stays as it is for this study.",
        question="Should a page signal need someone to have arrived on the page?",
        answer="Yes: the next study sets arrival_required.",
        informed_by="findability_gap fired at /saved in r12, with no defect there and 0 of 17 arrivals.",
    ),
    _ruling(
        "decision",
        COUPLING,
        "2026-10-11T09:40:02",
        [],
        "Sessions of one archetype rise and fall together, so 19 of them say far less than 19 "
        "independent ones would.",
        question="What do we do about the coupling within archetypes?",
        answer="Fix it by planning each session on its own; until then, bound it with cluster intervals.",
        informed_by="Power users caught the dead chip in 1 of 7 sessions, then in 7 of 7 after a reseed.",
    ),
    _ruling(
        "decision",
        "defer keeping every incident",
        "2026-10-11T09:52:17",
        [],
        "Keeping only a session's first incident changed no verdict here.",
        question="Should the recorder keep every incident, not just a session's first?",
        answer="Not yet: deferred until masking costs a verdict.",
        informed_by="1 session was masked, against 64 that qualified and were caught.",
    ),
    _ruling(
        "decision",
        "halt on a one node crawl",
        "2026-10-11T10:03:40",
        [],
        "With a map of one page, every other page looks unfindable, and the run still seems healthy.",
        question="What should happen when the crawl of the target finds only one node?",
        answer="Halt, and record the run as failed.",
        informed_by="Page signals are worked out from the crawl's map, which nothing checks.",
    ),
)


def files() -> dict[str, str]:
    return dict(_RULINGS)
