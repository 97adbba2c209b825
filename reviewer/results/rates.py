"""How often each defect was caught by the sessions that reached it, and how sure that is."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from reviewer.common.job import Job
from reviewer.estimators.clusters import Clustering, clustering
from reviewer.estimators.intervals import Interval, Share, bootstrap_interval
from reviewer.estimators.power import power, sessions_for_power
from reviewer.store.store import Row, Store
from reviewer.study.settings import Settings

_Session = tuple[str | None, str | None, bool]  # persona, archetype, caught
_NO_SESSIONS: Row = {"usable": 0} | dict.fromkeys(("counted", "clicks", "arrived", "qualifying", "masked"))


class Need(NamedTuple):
    """Sessions an arm for 80% power at a rate and at its interval's ends, and the power that it had."""

    sessions: int
    at_low: int | None
    at_high: int | None
    achieved: float


@dataclass
class Rate:
    """One scored verdict in a run with sessions. Each `no_…` says why a figure is None."""

    run_id: str
    defect_id: str
    dose: str | None
    population: str | None
    pairing: str | None
    replicate: str | None
    usable: int
    arrived: int | None
    qualifying: int | None
    masked: int | None
    share: Share
    by_archetype: dict[str | None, Share]
    # Each usable session's clicks on the defect, in rising order. Empty in a run without events.
    clicks: list[int]
    ceiling: float | None
    # None without a control: power is then worked out against 0.
    control_rate: float | None
    no_rate: str | None
    interval: Interval | None = None
    clusters: Clustering | None = None
    need: Need | None = None

    @property
    def rate(self) -> float | None:
        return None if self.no_rate else self.share.rate

    @property
    def leading_interval(self) -> Interval | None:
        return self.clusters.interval if self.clusters else self.interval

    @property
    def has_width(self) -> bool:
        """A bootstrap of personas that all agree has none, which must not pass for certainty."""
        interval = self.leading_interval
        return interval is not None and interval.low < interval.high

    @property
    def no_clusters(self) -> str | None:
        if self.no_rate or self.clusters:
            return self.no_rate
        return "There is only one archetype." if any(self.by_archetype) else "No archetypes are named."

    @property
    def no_events(self) -> str | None:
        if self.clicks:
            return None
        return "The run has no events." if self.usable else self.no_rate

    @property
    def no_catch(self) -> str | None:
        return self.no_rate or (None if self.share.caught else "No session caught it.")

    @property
    def no_correlation(self) -> str | None:
        if self.clusters is None or self.clusters.icc is not None:
            return self.no_clusters
        if self.clusters.design_effect is not None:
            return "Each archetype has one session."
        return self.no_catch or "Every session caught it."

    @property
    def no_need(self) -> str | None:
        return None if self.need else self.no_catch or "The rate isn't above the controls'."

    def as_json(self) -> dict[str, Any]:
        clusters = self.clusters
        return {
            "run_id": self.run_id,
            "defect_id": self.defect_id,
            "n": self.share.n,
            "caught": self.share.caught,
            "rate": self.rate,
            "interval": self.interval and list(self.interval),
            "design_effect": clusters and clusters.design_effect,
            "icc": clusters and clusters.icc,
            "effective_n": clusters and clusters.effective_n,
            "cluster_interval": clusters and list(clusters.interval),
            "ceiling": self.ceiling,
            "control_rate": self.control_rate,
            "sessions_for_power": self.need and self.need.sessions,
        }


def rates_of(store: Store, verdicts: Sequence[Row] | None = None, job: Job | None = None) -> list[Rate]:
    """The rates of some rows of the lookup `rate_verdicts`, or of all."""
    job = job or Job()
    verdicts = store.query("rate_verdicts") if verdicts is None else verdicts
    if not verdicts:
        return []
    job.step("Counting sessions", 0.1)
    run_ids = {verdict["run_id"] for verdict in verdicts}
    controls = _by_verdict(store, "rate_controls", run_ids)
    run_ids.update(*(control["control_ids"] for control in controls.values()))
    sessions = _by_verdict(store, "rate_sessions", run_ids)
    rates = []
    for number, verdict in enumerate(verdicts):
        job.step("Working out intervals", 0.4 + 0.6 * number / len(verdicts))
        key = verdict["run_id"], verdict["defect_id"]
        control_rate = _control_rate(controls[key], sessions) if key in controls else None
        rates.append(_rate(verdict, sessions.get(key, _NO_SESSIONS), control_rate, store.settings))
    return rates


def _by_verdict(store: Store, lookup: str, run_ids: set[str]) -> dict[tuple[str, str], Row]:
    rows = store.query(lookup, run_ids=json.dumps(sorted(run_ids)))
    return {(row["run_id"], row["defect_id"]): row for row in rows}


def _control_rate(controls: Row, sessions: dict[tuple[str, str], Row]) -> float:
    """Counted as a rate is, over all the controls. A finding without evidence rows counts its support."""
    rows = [sessions.get((run_id, controls["defect_id"]), _NO_SESSIONS) for run_id in controls["control_ids"]]
    counted = [caught for row in rows for *_, caught in row["counted"] or ()]
    caught: int = max(sum(counted), controls["unnamed"])
    return caught / max(len(counted), caught, 1)


def _rate(verdict: Row, sessions: Row, control_rate: float | None, settings: Settings) -> Rate:
    counted: list[_Session] = sessions["counted"] or []
    by_archetype = _shares((archetype, caught) for _, archetype, caught in counted)
    rate = Rate(
        **{
            key: verdict[key] for key in ("run_id", "defect_id", "dose", "population", "pairing", "replicate")
        },
        **{key: sessions[key] for key in ("usable", "arrived", "qualifying", "masked")},
        share=Share.pooled(by_archetype.values()),
        by_archetype=dict(sorted(by_archetype.items(), key=lambda item: (item[0] is None, item[0]))),
        clicks=sorted(sessions["clicks"] or ()),
        ceiling=settings.ceiling(verdict["defect_id"], verdict["pairing"]),
        control_rate=control_rate,
        no_rate=_why_no_rate(verdict, sessions),
    )
    if rate.no_rate:
        return rate
    personas = _shares((persona or own, caught) for own, (persona, _, caught) in enumerate(counted))
    analysis = settings.analysis
    rate.interval = bootstrap_interval(personas.values(), analysis.bootstrap_seed, analysis.resamples)
    # Sessions with no archetype may be coupled too, so they are one more cluster.
    if len(by_archetype.keys() - {None}) > 1:
        rate.clusters = clustering(by_archetype.values())
    rate.need = _need(rate.share, rate.leading_interval or rate.interval, control_rate or 0.0)
    return rate


def _shares(sessions: Iterable[tuple[Any, bool]]) -> dict[Any, Share]:
    counts = Counter(sessions)
    return {key: Share(counts[key, True], counts[key, True] + counts[key, False]) for key, _ in counts}


def _why_no_rate(verdict: Row, sessions: Row) -> str | None:
    if not sessions["usable"]:
        return "No session is usable."
    if not sessions["counted"]:
        return "Nobody reached the defect."
    if verdict["lacks_evidence"]:
        return "Its finding names no sessions."
    return None


def _need(share: Share, interval: Interval, control: float) -> Need | None:
    sessions = sessions_for_power(share.rate, control)
    if sessions is None:
        return None
    at_low, at_high = (sessions_for_power(end, control) for end in interval)
    return Need(sessions, at_low, at_high, power(share.rate, control, share.n))
