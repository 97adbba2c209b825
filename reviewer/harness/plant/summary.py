"""What became of each defect under one detector, for the end of `reviewer plant`."""

from typing import NamedTuple

from reviewer.harness.proxy.defects import spellings_in
from reviewer.harness.proxy.operators import OPERATORS
from reviewer.results.answer import Answer, DetectorAnswer, Figures, defect_answers
from reviewer.results.pilots import Control, untouched_controls
from reviewer.results.tally import Tallies, Tally
from reviewer.runs.files import rows_of
from reviewer.store.store import Row
from reviewer.workspace import Workspace


class PlantedDefect(NamedTuple):
    """`exposed` is None until its arm has run, and `noticed` unless the detector had a fair try."""

    defect_id: str
    operator: str
    page: str | None
    element: str | None
    exposed: bool | None
    noticed: bool | None
    located: bool | None
    description: str | None
    closest_test: str | None
    should_check: str | None
    screenshot: str | None


class Summary(NamedTuple):
    """`answer` is of every detector in the study, and the rest of this one."""

    answer: Answer
    figures: Figures
    tally: dict[str, object]
    defects: list[PlantedDefect]
    untouched: list[Control]


def summary_of(workspace: Workspace, population: str) -> Summary:
    store = workspace.record.ruled()
    tallies = Tallies.of(store)
    answers = {
        one.defect_id: one for one in defect_answers(store, pooled=False) if one.population == population
    }
    runs = {run["run_id"]: run for run in rows_of(store.cursor.table("raw_runs"))}
    defects = []
    for row in rows_of(store.cursor.table("raw_defects")):
        if not row["operator"]:
            continue
        answer = answers.get(row["defect_id"])
        figures = answer.ruled if answer else Figures()
        own = [runs[run_id] for run_id in answer.run_ids] if answer else []
        run = max(own, key=lambda run: run["exposed"] or False, default={})
        defects.append(
            PlantedDefect(
                row["defect_id"],
                row["operator"],
                row["page"],
                next(iter(spellings_in(row["element"])), None),
                run.get("exposed"),
                figures.noticed > 0 if figures.planted else None,
                figures.located > 0 if figures.planted else None,
                row["description"],
                run.get("closest_test"),
                row["should_check"] or _advice(row),
                run.get("screenshot"),
            )
        )
    ours = [one.ruled for one in tallies.answer.populations if one.population == population]
    tally = next((one for one in tallies.populations_json() if one["population"] == population), None)
    if tally is None:
        tally = {
            "population": population,
            **Tally().as_json(),
            **DetectorAnswer(population, Figures(), Figures()).as_json(),
        }
    return Summary(
        tallies.answer,
        Figures.total([Figures(), *ours]),
        tally,
        defects,
        untouched_controls(workspace.folder, population),
    )


def _advice(row: Row) -> str | None:
    """A row that was written by hand may leave its `should_check` out."""
    operator = OPERATORS.get(row["operator"])
    place = next(iter(spellings_in(row["element"])), "the page")
    return operator.should_check.format(it=place) if operator else None
