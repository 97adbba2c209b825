"""What a scored study is made of: its verdicts, findings, runs, defects and sessions.

Each type is one row of the store's table of that name, and a test holds the two together. A
column that no code reads needn't be listed. They are plain dicts when the program runs, so that a
million cost nothing extra.
"""

from datetime import datetime
from typing import Literal, TypedDict

VerdictName = Literal["hit", "miss", "no_effect", "short", "not_scoreable"]
Reason = Literal[
    "no_page",
    "unlocatable",
    "no_control_for_margin",
    "failed",
    "no_usable_session",
    "too_few_sessions",
    "not_exposed",
    "passed",
    "in_baseline",
    "not_scanned",
    "nobody_struggled",
    "nothing_passed",
]
FindingClass = Literal[
    "hit", "side_effect", "near_miss", "false_positive", "unchecked", "baseline", "discarded", "control"
]
# A verdict's part in the answer.
Outcome = Literal["element", "page", "elsewhere", "no_effect", "missed"]
Basis = Literal["element", "page"]
Certainty = Literal["certain", "possible"]
Caveat = Literal[
    "not_scanned",
    "invalid_evidence",
    "fires_without_defect",
    "fires_everywhere",
    "in_baseline",
    "needs_review",
    "nobody_arrived",
    "single_session",
    "single_archetype",
    "not_reproduced",
    "unstable",
    "silent",
    "no_control",
    "not_blind",
    "expected_miss",
]
FindingCall = Literal["confirmed", "false_alarm", "pre_existing", "duplicate", "unsure"]
VerdictCall = Literal["upheld", "qualified", "overturned", "unsure"]
Disputed = Literal["disputed"]

# The user's own columns, by title.
Extra = dict[str, str | None] | None


class Defect(TypedDict):
    """A planted defect. `elements` has every spelling of its element, and `element` the first."""

    position: int
    defect_id: str
    page: str | None
    element: str | None
    elements: list[str]
    expects: list[str]
    dose: str | None
    description: str | None
    blind: bool
    expected_miss: bool
    patch: str | None
    operator: str | None
    should_check: str | None
    extra: Extra
    by_name: bool
    locatable: bool


class Run(TypedDict):
    """One run of a detector. `run` is its number, and runs with one `control_set` share their controls."""

    run: int
    run_id: str
    defect_id: str | None
    population: str | None
    pairing: str | None
    replicate: str | None
    target: str | None
    started_at: datetime | None
    cost: float | None
    detector_version: str | None
    status: Literal["ok", "failed"]
    exposed: bool | None
    closest_test: str | None
    screenshot: str | None
    failure: str | None
    commit: str | None
    seed: str | None
    deviation: str | None
    attempts: int | None
    reports: int | None
    extra: Extra
    is_control: bool
    control_set: int | None
    usable_sessions: int
    archetypes: int
    nobody_struggled: bool
    findings: int
    has_events: bool
    no_usable_session: bool
    scanned_pages: int
    copy_of: str | None


class Session(TypedDict):
    """One visit to the app within a run."""

    run_id: str
    session_id: str
    persona: str | None
    archetype: str | None
    usable: bool
    struggled: bool | None
    outcome: str | None
    goal_page: str | None
    failure: str | None
    extra: Extra


class Verdict(TypedDict):
    """What became of one defect in one run. `place` is its turn in the triage queue."""

    place: int
    run: int
    run_id: str
    defect_id: str
    population: str | None
    pairing: str | None
    replicate: str | None
    target: str | None
    verdict: VerdictName
    basis: Basis | None
    support: int
    control_support: int
    needed_support: int
    reason: Reason
    scoreable: bool
    # Both are None where the detector had no fair try.
    outcome: Outcome | None
    noticed: bool | None
    needs_second_control: bool
    copy_of: str | None
    caveats: list[Caveat]
    shown_caveats: list[Caveat]
    doubts: int
    marked: bool


class RuledVerdict(Verdict):
    """A verdict with the call that stands on it."""

    call: VerdictCall | Disputed | None
    why: str | None
    authors: str | None
    stale: bool
    # Whether the call was made only on the findings behind it.
    implied: bool
    as_ruled: VerdictName
    outcome_as_ruled: Outcome | None
    noticed_as_ruled: bool | None


# `class` is a keyword, so it can't be declared in a class body.
_Classed = TypedDict("_Classed", {"class": FindingClass})


class Finding(_Classed):
    """One thing that a detector reported. `finding` is its number, and `place` its turn in triage."""

    place: int
    finding: int
    run: int
    run_id: str
    finding_id: str
    type: str
    page: str | None
    plain_page: str | None
    element: str | None
    summary: str | None
    affected: int | None
    basis: Basis | None
    defect_id: str | None
    population: str | None
    pairing: str | None
    extra: Extra
    certainty: Certainty
    fingerprint: str | None
    spellings: str | None
    also_at: str | None
