"""All that the Statistics tab shows, as plain data. Its size is bounded, whatever the study's."""

from dataclasses import dataclass
from typing import Any

from reviewer.common.job import Job
from reviewer.results.answer import Answer
from reviewer.results.compare import Comparison
from reviewer.results.contrasts import Contrasts
from reviewer.results.design import Design
from reviewer.results.gathering import gathered
from reviewer.results.rates import Rate, gathered_rates
from reviewer.results.survival import Stability, Survival, left_out
from reviewer.store.store import Row, Store

_MOST_RATES = 60
_MOST_CONTRASTS = 40
_MOST_SIGNALS = 40
_MOST_UNEXPECTED_SIGNALS = 5


@dataclass
class Statistics:
    """Each `no_…` is a sentence that says why there is nothing to show, or None."""

    rates: list[Rate]
    rates_left_out: str | None
    no_rates: str | None
    survival: Survival
    stability: Stability
    # Rows of the lookup `stats_signals`.
    signals: list[Row]
    comparison: Comparison
    contrasts: Contrasts
    contrasts_left_out: str | None
    design: Design

    @classmethod
    def of(cls, store: Store, job: Job | None = None) -> "Statistics":
        """Work out every panel's figures, from a store that has its calls."""
        job = job or Job()
        with job.watching(store.cursor):
            job.step("Comparing runs", 0)
            (outline,) = store.query("stats_outline")
            survival = Survival.of(store, outline["reference"])
            stability = Stability.of(store, outline["has_copies"])
            signals = store.query("stats_signals", limit=_MOST_SIGNALS)
            # Those that no defect expects come last.
            signals = signals[: sum(row["chances"] > 0 for row in signals) + _MOST_UNEXPECTED_SIGNALS]
            verdicts = [row for row in store.query("rate_verdicts") if not row["copy_of"]]
            cases = store.query("stats_contrast_runs", limit=_MOST_CONTRASTS)
            rates, contrasts = _from_sessions(store, verdicts, cases, job)
        comparison, design = Comparison.of(store, job=job), Design.of(store, job=job)
        rates_left_out = left_out({"rate": len(verdicts) - len(rates)})
        return cls(
            rates,
            rates_left_out and f"{rates_left_out} Those drawn favour predictions and hits.",
            None if rates else _why_no_rates(outline["has_sessions"]),
            survival,
            stability,
            signals,
            comparison,
            contrasts,
            left_out({"contrast": cases[0]["total"] - len(cases)}) if cases else None,
            design,
        )


def _from_sessions(
    store: Store, verdicts: list[Row], cases: list[Row], job: Job
) -> tuple[list[Rate], Contrasts]:
    """Work out the first rates and these cases' contrasts, reading only the events that they need."""
    if not verdicts and not cases:
        return [], Contrasts([], [], [])
    contrasted = {(case["defect_id"], case["pairing"]) for case in cases}
    wanted = [
        verdict
        for verdict in verdicts
        if verdict["priority"] <= _MOST_RATES or (verdict["defect_id"], verdict["pairing"]) in contrasted
    ]
    run_ids = {verdict["run_id"] for verdict in wanted}.union(*(case["run_ids"] for case in cases))
    with gathered(store, run_ids, walks=True):
        rates = gathered_rates(store, wanted, job)
        contrasts = Contrasts.of_gathered(store, rates).within(contrasted)
    drawn = [rate for rate, verdict in zip(rates, wanted, strict=True) if verdict["priority"] <= _MOST_RATES]
    return drawn, contrasts


def every_figure(store: Store, job: Job) -> dict[str, list[dict[str, Any]]]:
    """Work out all that `reviewer stats --json` prints, with no bound on its size."""
    job.step("Reading the events", 0)
    with job.watching(store.cursor), gathered(store, walks=True):
        rates = gathered_rates(store, store.query("rate_verdicts"), job)
        contrasts = Contrasts.of_gathered(store, rates)
        return {
            "answer": [{"population": one.population} | one.as_json() for one in Answer.of(store).detectors],
            "sessions": store.query("stats_sessions"),
            "survival": store.query("stats_survival"),
            "stability": store.query("stats_stability"),
            "rates": [rate.as_json() for rate in rates],
            "contrasts": [contrast.as_json() for contrast in contrasts.changes],
            "arms": [arm.as_json() for arm in contrasts.arms],
            "pooled_rates": [rate.as_json() for rate in contrasts.pooled],
        }


def _why_no_rates(has_sessions: bool) -> str:
    if has_sessions:
        return "No run with sessions has a scored verdict."
    return "This study has no sessions: each run is one look, so there is no rate within a run."
