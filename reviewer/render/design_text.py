"""A design as lines of text, for `reviewer design` and the app."""

from collections import Counter

from rich.text import Text

from reviewer.common.text import one_line, pluralise
from reviewer.estimators.intervals import Share
from reviewer.render import marks
from reviewer.render.page import TextPage, paragraph
from reviewer.render.table import Cell, TableColumn, TableRow, heading, numbers, table
from reviewer.results.design import Design, Pilot
from reviewer.results.design_proposal import Proposal
from reviewer.results.prospects import Coverage, Prospect
from reviewer.results.survival import left_out, named

_MOST_ROWS = 120
_MOST_WARNINGS = 40
_MOST_PAIRINGS = 12
_MOST_PAGES = 12
_MOST_ELEMENTS = 5
_NO_FIGURE = Text("–", "dim")


def design_lines(design: Design, width: int, with_map: bool = True) -> list[Text]:
    """Lay out the warnings, what each arm needs, and the coverage map."""
    page = TextPage(width)
    sessions = pluralise(sum(len(pilot.sessions) for pilot in design.pilots), "session")
    page.say(
        f"The pilot is {sessions} with no defect planted, in {pluralise(len(design.pilots), 'pairing')}."
    )
    if design.warnings:
        page.heading("Warnings")
    for warning in design.warnings[:_MOST_WARNINGS]:
        page.say((named(warning.defect_id), "bold"), ": ", warning.message, lead=("! ", "yellow"))
    page.lines += paragraph(left_out({"warning": len(design.warnings) - _MOST_WARNINGS}), width)
    _add_needs(page, design)
    _add_correlations(page, design)
    if not with_map:
        return page.lines
    page.heading("Coverage", "sessions that came to each page, or used each element")
    for pilot in design.pilots[:_MOST_PAIRINGS]:
        _add_map(page, pilot, [place for place in design.coverage if place.pairing == pilot.pairing], design)
    page.block(paragraph(left_out({"pairing": len(design.pilots) - _MOST_PAIRINGS}), width))
    return page.lines


def _add_needs(page: TextPage, design: Design) -> None:
    page.heading("Sessions that each arm needs")
    if not design.prospects:
        page.say("The study has no defects yet. Choose their places from the coverage map.")
        return
    reached = {prospect.defect.defect_id for prospect in design.prospects if prospect.reached}
    # A defect has a row for each pairing that reaches it, or else a single row.
    shown = [one for one in design.prospects if one.reached]
    shown += {
        one.defect.defect_id: one for one in design.prospects if one.defect.defect_id not in reached
    }.values()
    columns = [TableColumn("defect"), TableColumn("pairing"), *numbers("reached", "ceiling")]
    columns += [*numbers("rate", "clustering", optional=True), *numbers("sessions")]
    page.lines += table(columns, [_need_row(prospect) for prospect in shown[:_MOST_ROWS]], page.width)
    page.lines += paragraph(left_out({"row": len(shown) - _MOST_ROWS}), page.width)
    page.gap()
    for note in _explanations(design):
        page.say((note, "dim"))


def _need_row(prospect: Prospect) -> TableRow:
    name = named(prospect.defect.defect_id)
    if not prospect.reached:
        return TableRow([name], Text("nobody reaches it", "yellow"))
    ceiling: Cell = _NO_FIGURE
    if prospect.ceiling is not None:
        ceiling = f"{prospect.ceiling:.4f}"
    elif prospect.predicted is not None:
        ceiling = f"({prospect.predicted:g})"
    sessions = Text("never", "yellow")
    if prospect.sessions_for_power is not None:
        at_least = "≥" if prospect.is_best_case else ""
        sessions = Text(f"{at_least}{prospect.sessions_for_power:,}", "bold")
    reached = str(Share(prospect.reached, prospect.sessions))
    clustering = f"×{prospect.design_effect or 1:.2f}"
    pairing = one_line(prospect.pairing, 80)
    return TableRow([name, pairing, reached, ceiling, f"{prospect.rate:.1%}", clustering, sessions])


def _explanations(design: Design) -> list[str]:
    notes = [
        "Sessions: how many give Fisher's exact test 80% power to tell the arm from its control, at a rate of"
        " reach × ceiling. Clustering multiplies them where sessions of one persona or archetype act alike."
    ]
    if any(prospect.ceiling is not None for prospect in design.prospects):
        budget = "a pilot session's clicks from its first on the element onwards"
        if design.clicks is not None:
            budget = pluralise(design.clicks, "click")
        notes.append(
            f"Ceiling: the chance of a whole streak of failures within {budget}."
            " It assumes independent clicks."
        )
    if any(prospect.predicted is not None for prospect in design.prospects):
        notes.append("A ceiling in brackets is your own, from study.toml.")
    if any(prospect.is_best_case for prospect in design.prospects):
        notes.append(
            "≥ marks a best case, in which everyone who reaches the defect catches it. A ceiling needs an"
            " element, a streak signal, and a dose that is the chance that a click fails."
        )
    return notes


def _add_correlations(page: TextPage, design: Design) -> None:
    repeated = [pilot for pilot in design.pilots if pilot.repeats_personas][:_MOST_PAIRINGS]
    if not repeated:
        return
    rows = []
    for pilot in repeated:
        if pilot.pairing is not None:
            rows.append(heading(named(pilot.pairing), ""))
        rows.append(TableRow(["  steps taken", _correlation(pilot.steps_correlation)]))
        rows += [
            TableRow([f"  reaching {named(prospect.defect.defect_id)}", _correlation(prospect.persona_icc)])
            for prospect in design.prospects
            if prospect.pairing == pilot.pairing and prospect.persona_icc is not None
        ][:_MOST_PAGES]
    page.heading("Correlation within a persona")
    page.say(("At 1 a persona does the same in every session, and only new personas add evidence.", "dim"))
    page.lines += table([TableColumn(), TableColumn(right=True)], rows, page.width)


def _correlation(value: float | None) -> Cell:
    return Text("no variation", "dim") if value is None else f"{value:.2f}"


def _add_map(page: TextPage, pilot: Pilot, places: list[Coverage], design: Design) -> None:
    pages = [place.page for place in places if place.element is None]
    shown_pages = set(pages[:_MOST_PAGES])
    rows = []
    listed: Counter[str] = Counter()
    for place in places:
        listed[place.page] += 1
        if place.page not in shown_pages or listed[place.page] > 1 + _MOST_ELEMENTS:
            continue
        label = (
            Text(one_line(place.page), "cyan") if place.element is None else f"  {one_line(place.element)}"
        )
        bar = marks.bar(place.reached / place.sessions, "cyan" if place.element is None else "")
        rows.append(TableRow([label, str(Share(place.reached, place.sessions)), bar]))
    if len(design.pilots) > 1 or pilot.pairing is not None:
        page.gap()
        page.say((named(pilot.pairing), "bold"))
    columns = [TableColumn(), TableColumn(right=True), TableColumn(span=(8, 24), optional=True)]
    page.lines += table(columns, rows, page.width)
    if len(rows) < len(places):
        omitted = left_out({"place": len(places) - len(rows)})
        page.say((f"{omitted} `reviewer design --json` has them all.", "dim"))


def proposal_lines(proposal: Proposal, width: int) -> list[Text]:
    """Lay out what `--write` changes."""
    page = TextPage(width)
    if proposal.ceilings:
        page.heading("Ceilings for study.toml")
        columns = [TableColumn("defect"), TableColumn("pairing"), TableColumn("rate", right=True)]
        rows = [
            TableRow([new.defect_id, new.pairing or "", f"{new.rate:g}", "" if old is None else f"{old:g}"])
            for new, old in proposal.ceilings
        ]
        page.lines += table([*columns, TableColumn("was", right=True)], rows, width)
    for title, arms in (("Arms to add to", proposal.added), ("Arms to resize in", proposal.resized)):
        if not arms:
            continue
        page.heading(f"{title} {proposal.plan_file}")
        columns = [TableColumn(name) for name in ("defect", "population", "pairing", "replicate")]
        rows = [
            TableRow([arm.defect_id or "(control)", *(str(cell or "") for cell in arm[1:])]) for arm in arms
        ]
        page.lines += table([*columns, TableColumn("sessions", right=True)], rows, width)
    page.gap()
    for note in dict.fromkeys(proposal.notes):
        page.say(note, lead=("! ", "yellow"))
    return page.lines
