"""The Overview of a study that has no verdicts yet: what to do next, and what was found so far."""

from reviewer.common.text import pluralise
from reviewer.tui import symbols
from reviewer.tui.pages.links import TASKS, Queue, Task, ToRun
from reviewer.tui.pages.page import StudyPage, whole


def survey_page(page: StudyPage) -> None:
    """Offer the ways to get results, and then write what the runs found."""
    size = page.review.first_look.size
    page.title = "No runs yet"
    page.say("No run has a defect planted in it, so there is no answer yet. Choose what to do next:")
    for name in ("plant", "walk", "import", "open"):
        page.offer(Task(name), TASKS[name], lead="  ")
    page.say(("You can also fill in defects.csv and the other tables. This screen follows the files.", "dim"))
    if not size.runs:
        return
    page.gap()
    page.title = f"{pluralise(size.findings, 'finding')} in {pluralise(size.runs, 'run')}"
    if size.findings:
        page.offer(Queue(), "Triage the findings")
    else:
        page.say("Nothing was found. Open a run to see what each of its sessions did.")
    runs = page.store.query("app/survey_runs")
    page.table(
        ["run", whole("findings"), "sessions", ""],
        [
            [
                run["run_id"],
                f"{run['findings']:,}",
                ", ".join(
                    f"{count:,} {symbols.words(name)}" for name, count in (run["outcomes"] or {}).items()
                ),
                ("failed" if run["status"] == "failed" else "", "bold red"),
            ]
            for run in runs
        ],
        [ToRun(run["run_id"]) for run in runs],
    )
    page.more(size.runs - len(runs))
