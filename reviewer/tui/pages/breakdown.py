"""More of the Overview's figures, where the screen has room or there is no grid to show."""

from reviewer.common.text import pluralise
from reviewer.render.table import TableColumn
from reviewer.results.tally import UNREVIEWED, Tallies
from reviewer.store.caveats import CAVEATS
from reviewer.store.filters import exactly
from reviewer.tui import symbols
from reviewer.tui.pages.headline import scored_label
from reviewer.tui.pages.links import Queue, ToRun
from reviewer.tui.pages.page import StudyPage, whole
from reviewer.tui.state.health import Health


def breakdown_page(page: StudyPage, tallies: Tallies, health: Health) -> None:
    """Write each population's tally, and how often each caveat occurs."""
    page.title = "Hits"
    populations = tallies.by_population
    counts = [
        TableColumn(title, whole=True, optional=True) for title in ("on a page", "in doubt", UNREVIEWED)
    ]
    scored = scored_label(page, health).lower()
    page.table(
        [page.review.population_word, whole(scored), whole("as ruled"), whole("on an element"), *counts],
        [
            [
                (name or "all", "bold"),
                tally.frozen_text,
                tally.ruled_text,
                (f"● {tally.bases['element']:,}", "green"),
                (f"○ {tally.bases['page']:,}", "yellow"),
                (f"! {tally.doubted_hits:,}", "yellow"),
                f"{tally.hits_by_call[UNREVIEWED]:,}",
            ]
            for name, tally in populations.items()
        ],
        [(Queue("verdict", f"verdict=hit {exactly('population', name)}"), None) for name in populations],
    )
    page.gap()
    caveats = page.store.query("caveat_counts")
    page.table(
        [whole("caveat"), whole("hits"), whole("others"), ""],
        [
            [(row["caveat"], "yellow"), row["hits"], row["others"], (CAVEATS[row["caveat"]], "dim")]
            for row in caveats
        ],
        [(Queue("verdict", f"caveat={row['caveat']}"), None) for row in caveats],
    )


def survey_page(page: StudyPage) -> None:
    """Write what was found in a study that has runs but no verdicts, such as a single walk."""
    size = page.review.first_look.size
    page.title = f"{pluralise(size.findings, 'finding')} in {pluralise(size.runs, 'run')}"
    types = page.store.query("app/survey_types")
    if not types:
        page.say("Nothing was found. Open a run to see what each of its sessions did.")
    page.table(
        ["type", whole("certain"), whole("possible"), whole("pages"), "such as"],
        [
            [row["type"], row["certain"] or "", row["possible"] or "", row["pages"], (row["example"], "dim")]
            for row in types
        ],
        [(Queue("finding", exactly("type", row["type"])), None) for row in types],
    )
    page.gap()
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
        [(ToRun(run["run_id"]), None) for run in runs],
    )
