"""Pieces that several pages have."""

from collections.abc import Sequence

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line, pluralise, quoted
from reviewer.rulings.subjects import DISPUTED, Subject
from reviewer.store.store import Row, Store
from reviewer.tui import symbols
from reviewer.tui.pages import links
from reviewer.tui.pages.page import Overturning, Page


def only(rows: Sequence[Row], what: str) -> Row:
    if not rows:
        raise ReviewerError(f"The study no longer has {what}.")
    return rows[0]


def run_row(store: Store, run_id: str) -> Row:
    """The run, with its `controls`."""
    run = only(store.query("app/run", run=store.run_numbers.get(run_id, -1)), f"the run {quoted(run_id)}")
    return run | {"controls": store.query("app/run_controls", run=run["run"], control_set=run["control_set"])}


def calls(page: Page, subject: Subject) -> None:
    """The calls that stand, then those that no longer do."""
    standing = page.review.record.standing
    claims = [(claim, standing.claim_status(claim)) for claim in reversed(page.review.history(subject))]
    if page.review.call(subject) == DISPUTED:
        page.say(
            ("Disputed.", "bold magenta"), " These calls stand side by side:", lead=("≠ ", "bold magenta")
        )
    for claim, status in sorted(claims, key=lambda pair: pair[1] != "current")[: 20 if page.full else 5]:
        ruling = claim.ruling
        if subject.kind == "finding" and claim.target is None:
            continue  # Written with this id, but perhaps about another finding.
        text, style = symbols.call_mark(ruling.call)
        past = "" if status == "current" else f" ({status})"
        blind = "blind" if ruling.is_blind else None
        by = symbols.dotted(ruling.author_name, ruling.date, blind)
        words = [(text + past, "dim" if past else f"bold {style}"), (f"  {by}", "dim")]
        page.say(*(words if page.review.blind else [page.link(links.ruling(ruling.id), *words)]))
        if ruling.why and status in ("current", "stale"):
            page.prose(ruling.why, lead="  ")
        if claim.note and not page.review.blind:
            page.say((f"Since then: {one_line(claim.note)}.", "magenta"), lead="  ")


def verdict_table(page: Page, rows: Sequence[Row], without: Sequence[str] = ()) -> None:
    """`without` leaves out columns that the page has said already."""
    cells = [
        [
            symbols.call_mark(page.review.call(links.subject_of(row))),
            symbols.verdict_mark(row),
            *(
                None if key in without else row[key]
                for key in ("defect_id", "run_id", "population", "pairing")
            ),
            (" ".join(row["caveats"]), "yellow" if row["doubts"] else "dim"),
        ]
        for row in rows
    ]
    header = ["call", "verdict", "defect", "run", "population", "pairing", "caveats"]
    page.table(header, cells, [links.opening(row) for row in rows])


def finding_table(
    page: Page, rows: Sequence[Row], with_run: bool = False, start_on: int | None = None
) -> None:
    cells = [
        [
            symbols.call_mark(page.review.call(links.subject_of(row))),
            symbols.class_mark(row),
            row["run_id"] if with_run else None,
            row["type"],
            (symbols.place(row), "cyan"),
            (row["summary"], "dim"),
        ]
        for row in rows
    ]
    header = ["call", "class", "run", "type", "place", "summary"]
    page.table(header, cells, [links.opening(row) for row in rows], start_on)


def session_table(page: Page, verdict: Row, sessions: Sequence[Row]) -> None:
    """The caught first, then those that came closest."""

    def closeness(row: Row) -> tuple[int, str, str]:
        if not row["usable"]:
            return 6, "× unusable", "dim"
        stages = {
            "caught": "green",
            "masked": "magenta",
            "qualifying": "yellow",
            "reached": "",
            "arrived": "",
        }
        for rank, (stage, style) in enumerate(stages.items()):
            if row[stage]:
                return rank, f"{'●' if stage == 'caught' else '·'} {stage}", style
        return 5, "· never arrived" if row["arrived"] is not None else "· not caught", "dim"

    rows = sorted(sessions, key=closeness)[:500]
    page.table(
        ["", "session", "persona", "archetype", "clicks", "outcome"],
        [
            [closeness(r)[1:], r["session_id"], r["persona"], r["archetype"], r["clicks"], r["outcome"]]
            for r in rows
        ],
        [(links.session(verdict["run_id"], row["session_id"], verdict["defect_id"]), None) for row in rows],
    )


def other_spellings(page: Page, run: int, defect_id: str | None = None, finding: int | None = None) -> None:
    """Findings that may be the missed defect under another name, and the key that says so."""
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
    page.say(
        page.link(links.finding(first["run_id"], first["finding_id"]), found) if defect_id else found,
        lead=("  found    ", "dim"),
    )
    also = " The control has it too." if first["class"] == "baseline" else ""
    page.say("If they are the same, ", ("o", "bold cyan"), f" overturns the miss.{also}", lead="  ")
    page.overturning = Overturning(
        Subject("verdict", first["run_id"], first["defect_id"]),
        f"{links.subject_of(first)} ({first['type']}) names the planted element {first['planted']}"
        f" in another way: {first['found']}",
    )
    if defect_id and (others := rows[1:]):
        page.say(
            (f"{pluralise(len(others), 'other')} like it; open one to use that instead:", "dim"), lead="  "
        )
        for row in others[: 20 if page.full else 3]:
            page.say(page.link(links.opening(row)[0], (one_line(row["found"]), "cyan")), lead="  ")
