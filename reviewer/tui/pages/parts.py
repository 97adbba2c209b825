"""Pieces that several pages have."""

from collections.abc import Collection, Sequence
from typing import TypeVar, cast

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line, pluralise, quoted
from reviewer.render.table import TableColumn
from reviewer.rulings.layers import hits_of
from reviewer.rulings.subjects import DISPUTED, Subject, ruling_subject
from reviewer.store.store import Row, Store
from reviewer.study.domain import Defect, RuledVerdict, Run
from reviewer.tui import symbols
from reviewer.tui.pages import links
from reviewer.tui.pages.columns import AnyRow, columns
from reviewer.tui.pages.page import MOST_ROWS, StudyPage
from reviewer.tui.state.open_study import Review

Found = TypeVar("Found")
_OBSTACLES = {
    "wrong_type": "is not a type that the defect expects",
    "page_only": "names only the page, and page signals are off",
    "possible": "is only a possible finding, and those are not counted",
}
_STAGE_STYLES = {"caught": "green", "masked": "magenta", "qualifying": "yellow", "reached": "", "arrived": ""}


def present(found: Found | None, what: str) -> Found:
    """Return what was looked up, or refuse if a reload took it away."""
    if found is None:
        raise ReviewerError(f"The study no longer has {what}.")
    return found


def run_named(store: Store, run_id: str) -> Run:
    """Look up a run."""
    return present(store.run(run_id), f"the run {quoted(run_id)}")


def run_names(run: Run) -> list[str | None]:
    """Name a run for a title: its id, then its population and pairing unless the id says just that."""
    others = [name for name in (run["population"], run["pairing"]) if name != run["run_id"]]
    return [f"run {run['run_id']}", *others]


def defect_named(store: Store, defect_id: str) -> Defect:
    """Look up a defect."""
    return present(store.defect(defect_id), f"the defect {quoted(defect_id)}")


def verdict_named(review: Review, run_id: str, defect_id: str) -> RuledVerdict:
    """Look up a verdict, with what it is as ruled."""
    run = review.store.run_numbers.get(run_id)
    rows = review.ruled().query("app/ruled_verdict", run=run, defect_id=defect_id)
    found = cast(RuledVerdict, rows[0]) if rows else None
    return present(found, f"a verdict on {quoted(defect_id)} in {quoted(run_id)}")


def controls_of(store: Store, run: Run) -> list[Row]:
    """List the `run` and `run_id` of a run's controls."""
    return store.query("app/run_controls", run=run["run"], control_set=run["control_set"])


def obstacle_in_words(obstacle: str | None, support: int, needed: int) -> str:
    """Say why a finding that lands on a defect makes no hit. It reads on from the finding's type."""
    return _OBSTACLES.get(obstacle or "", f"has a support of {support} and needs {needed}")


def calls(page: StudyPage, subjects: Sequence[Subject]) -> None:
    """Add the calls that stand on some subjects or on their other layer, then those that no longer do."""
    standing = page.review.record.standing
    hits = hits_of(page.store, subjects) if standing.by_id else []
    related = [one for hit in hits for one in (hit.findings if hit.verdict in subjects else [hit.verdict])]
    claims = [claim for subject in subjects for claim in reversed(standing.history(subject))]
    claims += [claim for subject in related for claim in standing.current(subject)]
    # A call on a finding that is gone was written with this id, but perhaps about another finding.
    by_ruling = {
        (claim.ruling.id, standing.claim_status(claim)): claim
        for claim in claims
        if claim.target or claim.subject.kind != "finding"
    }
    if any(page.review.call(subject) == DISPUTED for subject in subjects):
        page.say(
            ("Disputed.", "bold magenta"), " These calls stand side by side:", lead=("≠ ", "bold magenta")
        )
    in_order = sorted(by_ruling.items(), key=lambda pair: pair[0][1] != "current")
    for (_, status), claim in in_order[: 20 if page.full else 5]:
        if page.is_low and status in ("withdrawn", "superseded"):
            continue
        ruling = claim.ruling
        text, style = symbols.call_mark(ruling.call)
        past = "" if status == "current" else f" ({status})"
        on = claim.subject.kind != subjects[0].kind and f"on {page.review.name(claim.subject)}"
        by = symbols.dotted(on, ruling.author_name, ruling.date, ruling.is_blind and "blind")
        words = [(text + past, "dim" if past else f"bold {style}"), (f"  {by}", "dim")]
        page.say(page.link(ruling_subject(ruling.id), *words))
        if ruling.why and status not in ("withdrawn", "superseded"):
            page.prose(ruling.why, lead="  ")
        if status == "agreed":
            page.say(
                ("The scoring has since come to say the same, so this needs nothing.", "green"), lead="  "
            )
        elif claim.note:
            page.say((f"Since then: {one_line(claim.note)}.", "magenta"), lead="  ")


def verdict_table(page: StudyPage, rows: Sequence[AnyRow], without: Collection[str] = ()) -> None:
    """Add a table of verdicts. `without` leaves out columns that the page has said already."""
    names = ("call", "verdict", "defect", "run", "population", "pairing", "caveats")
    _subject_table(page, rows, [name for name in names if name not in without])


def finding_table(
    page: StudyPage, rows: Sequence[AnyRow], with_run: bool = False, start_on: int | None = None
) -> None:
    """Add a table of findings."""
    _subject_table(page, rows, ["call", "class", *["run"] * with_run, "type", "place", "summary"], start_on)


def _subject_table(
    page: StudyPage, rows: Sequence[AnyRow], names: Sequence[str], start_on: int | None = None
) -> None:
    shown = columns(page.review, *names).values()
    header = [TableColumn(column.title, whole=column.whole) for column in shown]
    first = rows[:MOST_ROWS]
    cells = [[column.cell(row) for column in shown] for row in first]
    page.table(header, cells, [links.subject_of(row) for row in first], start_on)
    page.more(len(rows) - MOST_ROWS)


def closeness(session: Row) -> tuple[int, str, str]:
    """Rank a session by how close it came to catching a defect, and give the words and style for that."""
    if not session["usable"]:
        return 6, "× unusable", "dim"
    for rank, (stage, style) in enumerate(_STAGE_STYLES.items()):
        if session[stage]:
            return rank, f"{'●' if stage == 'caught' else '·'} {stage}", style
    return 5, "· never arrived" if session["arrived"] is not None else "· not caught", "dim"


def session_table(page: StudyPage, verdict: RuledVerdict, sessions: Sequence[Row]) -> None:
    """Add a run's sessions: the caught first, then those that came closest."""
    rows = sorted(sessions, key=closeness)[:MOST_ROWS]
    page.table(
        ["", "session", "persona", "archetype", "clicks", "outcome"],
        [
            [closeness(r)[1:], r["session_id"], r["persona"], r["archetype"], r["clicks"], r["outcome"]]
            for r in rows
        ],
        [links.ToSession(verdict["run_id"], row["session_id"], verdict["defect_id"]) for row in rows],
    )
    page.more(len(sessions) - MOST_ROWS)


def other_spellings(
    page: StudyPage, run: int, defect_id: str | None = None, finding: int | None = None
) -> None:
    """Add findings that may be the missed defect under another name, and the key that says so."""
    rows = page.store.query("app/other_spellings", run=run, defect_id=defect_id, finding=finding)
    if not rows:
        return
    first = rows[0]
    page.say(
        f"{one_line(first['type'])} is on the page of the missed {one_line(first['defect_id'])},",
        " but names another element:",
        lead=("? ", "cyan"),
    )
    page.prose(first["planted"], "cyan", lead=("  planted  ", "dim"))
    found = (one_line(first["found"], 600), "cyan")
    page.say(page.link(links.subject_of(first), found) if defect_id else found, lead=("  found    ", "dim"))
    also = " The control has it too." if first["class"] == "baseline" else ""
    page.say("If they are the same, ", ("o", "bold cyan"), f" overturns the miss.{also}", lead="  ")
    page.overturning = (
        Subject("verdict", first["run_id"], first["defect_id"]),
        f"{links.subject_of(first)} ({first['type']}) names the planted element {first['planted']}"
        f" in another way: {first['found']}",
    )
    if defect_id and (others := rows[1:]):
        count = pluralise(first["total"] - 1, "other")
        page.say((f"{count} like it; open one to use that instead:", "dim"), lead="  ")
        for row in others[: 20 if page.full else 3]:
            page.say(page.link(links.subject_of(row), (one_line(row["found"]), "cyan")), lead="  ")
