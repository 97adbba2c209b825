"""All that the Statistics tab shows, as plain data. Its size is bounded, whatever the study's."""

from dataclasses import dataclass
from typing import NamedTuple

from reviewer.common.job import Job
from reviewer.estimators.intervals import Share
from reviewer.results.rates import Rate, rates_of
from reviewer.results.survival import Stability, Survival, left_out
from reviewer.store.store import Store

_MOST_RATES = 60
_MOST_SIGNALS = 40
_MOST_UNEXPECTED_SIGNALS = 5


class SignalRecord(NamedTuple):
    type: str
    level: str
    # Of the scored verdicts whose defect expects it, those where it landed on the defect.
    with_defect: Share
    # Of the runs with nothing planted at such a defect's place, those where it fired there all the same.
    without_defect: Share
    # Of all runs, those where it fired at any place with nothing planted.
    anywhere: Share

    @property
    def why_none(self) -> str | None:
        if self.level == "none":
            return "It can't point at a place."
        return None if self.with_defect.n else "No scored defect expects it."


@dataclass
class Statistics:
    """Each `no_…` is a sentence that says why there is nothing to show, or None."""

    rates: list[Rate]
    rates_left_out: str | None
    no_rates: str | None
    survival: Survival
    stability: Stability
    signals: list[SignalRecord]
    signals_left_out: str | None
    no_signals: str | None

    @classmethod
    def of(cls, store: Store, job: Job | None = None) -> "Statistics":
        job = job or Job()
        with job.watching(store.cursor):
            job.step("Comparing runs", 0)
            (outline,) = store.query("stats_outline")
            survival, stability = Survival.of(store, outline["reference"]), Stability.of(store)
            signals = store.query("stats_signals", limit=_MOST_SIGNALS)
            # Those that no defect expects come last.
            signals = signals[: sum(row["chances"] > 0 for row in signals) + _MOST_UNEXPECTED_SIGNALS]
            verdicts = store.query("rate_verdicts")
            rates = rates_of(store, [row for row in verdicts if row["priority"] <= _MOST_RATES], job)
        rates_left_out = left_out({"rate": len(verdicts) - len(rates)})
        return cls(
            rates,
            rates_left_out and f"{rates_left_out} Those drawn favour predictions and hits.",
            None if rates else _why_no_rates(outline["has_sessions"]),
            survival,
            stability,
            [
                SignalRecord(
                    row["type"],
                    row["level"],
                    Share(row["landed"], row["chances"]),
                    Share(row["at_a_place"], row["open_runs"]),
                    Share(row["anywhere"], row["runs"]),
                )
                for row in signals
            ],
            left_out({"signal": signals[0]["total"] - len(signals)}) if signals else None,
            None if signals else "There are no findings yet, so no signal has a record.",
        )


def _why_no_rates(has_sessions: bool) -> str:
    if has_sessions:
        return "No run with sessions has a scored verdict."
    return "This study has no sessions: each run is one look, so there is no rate within a run."
