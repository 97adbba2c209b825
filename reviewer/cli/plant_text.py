"""What `reviewer plant` prints: its answer, or its operators."""

from rich.padding import Padding
from rich.text import Text

from reviewer.cli.output import print_lines, say, show, terminal_width
from reviewer.common.sequences import group_by
from reviewer.common.text import one_line, pluralise
from reviewer.freeze.problems import some_of
from reviewer.harness.plant.summary import PlantedDefect, Summary
from reviewer.harness.proxy.operators import OPERATORS
from reviewer.render.answer_text import answer_lines

_MOST_PAGES = 12


def print_operators() -> None:
    for name, operator in OPERATORS.items():
        _heading(name)
        _line(operator.__doc__ or "", 2)
        for example in operator.examples:
            given = {
                "html": example.html,
                "element": example.element,
                "dose": example.dose,
                "then": example.act,
            }
            _line("; ".join(f"{key}: {value}" for key, value in given.items() if value), 4)
            _line(f"{example.look} is now “{example.planted}”, and not “{example.clean}”.", 6)


def print_summary(summary: Summary) -> None:
    missed = [defect for defect in summary.defects if defect.noticed is False]
    unmet = [defect for defect in summary.defects if defect.exposed is False]
    if missed:
        _heading(f"Not noticed: {len(missed)}")
    for defect in missed:
        _defect(defect)
        if defect.closest_test:
            _line(f"Closest test: {defect.closest_test}", 4)
        if defect.should_check:
            _line(f"To do: {defect.should_check}", 4)
    if unmet:
        _heading(f"Not exposed: {len(unmet)}. The detector never met these, so they are no misses.")
    for defect in unmet:
        _defect(defect)
    _untouched(summary)
    say()
    print_lines(answer_lines(summary.answer, terminal_width()))


def _untouched(summary: Summary) -> None:
    pages = group_by(summary.untouched, lambda control: control.page)
    if pages:
        _heading(f"Buttons, links and fields that were never touched: {len(summary.untouched)}")
    for page, controls in list(pages.items())[:_MOST_PAGES]:
        names = [f"“{control.name}”" if control.name else control.element for control in controls]
        _line(f"{page}: {some_of(names, 8)}", 2)
    if len(pages) > _MOST_PAGES:
        _line(f"And {pluralise(len(pages) - _MOST_PAGES, 'more page')}, which --json lists.", 2)


def _heading(text: str) -> None:
    say()
    show(Text(text, "bold"))


def _defect(defect: PlantedDefect) -> None:
    where = f" on {defect.page}" if defect.page else ""
    _line(f"{defect.defect_id}{where}: {defect.description or defect.element or defect.operator}", 2)


def _line(text: str, indent: int) -> None:
    show(Padding(Text(one_line(text, 500)), (0, 0, 0, indent), expand=False))
