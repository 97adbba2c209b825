"""How often each defect was caught by the sessions that could have caught it, and how sure that is."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from reviewer.common.job import Job
from reviewer.common.sequences import group_by
from reviewer.estimators.clusters import Cluster, Clustering, are_coupled, clustering, worth_if_alike
from reviewer.estimators.intervals import Interval, Share, bootstrap_interval, clopper_pearson
from reviewer.estimators.power import sessions_for_power
from reviewer.results.gathering import gathered
from reviewer.store.store import Row, Store
from reviewer.study.settings import Settings

_Session = tuple[str | None, str | None, bool]  # persona, archetype, caught
_FUNNEL = ("arrived", "reached", "qualifying", "masked", "reached_and_caught")
_NO_SESSIONS: Row = {"usable": 0, "among": "usable"} | dict.fromkeys(("counted", "clicks", *_FUNNEL))
# A bootstrap is too narrow unless this many personas caught the defect, and this many didn't.
_LEAST_FOR_BOOTSTRAP = 5


@dataclass
class Rate:
    """One scored verdict in a run with sessions. Each `no_…` says why a figure is None."""

    run_id: str
    defect_id: str
    dose: str | None
    population: str | None
    pairing: str | None
    replicate: str | None
    copy_of: str | None
    usable: int
    arrived: int | None
    reached: int | None
    qualifying: int | None
    masked: int | None
    reached_and_caught: int
    # The sessions that the rate is of, and how near to the defect they came.
    among: Literal["reached", "arrived", "usable"]
    counted: list[_Session]
    independent_sessions: bool
    share: Share
    by_archetype: dict[str | None, Share]
    # Each usable session's clicks on the defect, in rising order. Empty in a run without events.
    clicks: list[int]
    ceiling: float | None
    # None without a control: power is then worked out against 0.
    control_rate: float | None
    lacks_evidence: bool
    no_rate: str | None
    interval: Interval | None = None
    clusters: Clustering | None = None

    @property
    def rate(self) -> float | None:
        return None if self.no_rate else self.share.rate

    @property
    def sessions_for_power(self) -> int | None:
        """The sessions that an arm needs, by the published formula."""
        return None if self.rate is None else sessions_for_power(self.rate, self.control_rate or 0.0)

    @property
    def leading_interval(self) -> Interval | None:
        return self.clusters.interval if self.clusters else self.interval

    @property
    def interval_kind(self) -> Literal["cluster", "bootstrap", "exact"]:
        """How the leading interval was made. The exact one is Clopper and Pearson's, over personas."""
        if self.clusters:
            return "cluster"
        return "exact" if self.independent_sessions else "bootstrap"

    @property
    def overrules_independence(self) -> bool:
        """Whether the archetypes differ so much that the study's claim of independence is set aside."""
        return self.independent_sessions and self.clusters is not None

    @property
    def no_clusters(self) -> str | None:
        if self.no_rate or self.clusters:
            return self.no_rate
        return self.no_archetypes or "The study declares its sessions independent."

    @property
    def no_archetypes(self) -> str | None:
        if self.no_rate or len(self.by_archetype.keys() - {None}) > 1:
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
        return None if self.sessions_for_power else self.no_catch or "The rate isn't above the controls'."

    def as_json(self) -> dict[str, Any]:
        clusters = self.clusters
        return {
            "run_id": self.run_id,
            "defect_id": self.defect_id,
            "copy_of": self.copy_of,
            "n": self.share.n,
            "caught": self.share.caught,
            "among": self.among,
            "rate": self.rate,
            "interval": self.interval,
            "design_effect": clusters and clusters.design_effect,
            "icc": clusters and clusters.icc,
            "effective_n": clusters and clusters.effective_n,
            "cluster_interval": clusters and clusters.interval,
            "ceiling": self.ceiling,
            "control_rate": self.control_rate,
            "sessions_for_power": self.sessions_for_power,
        }


class PooledRate(NamedTuple):
    """One defect's rate in one pairing, over all populations and reruns."""

    defect_id: str
    pairing: str | None
    populations: int
    runs: int
    share: Share
    # How many independent sessions they are worth. A persona that comes again adds nothing.
    effective_n: float
    interval: Interval

    def as_json(self) -> dict[str, Any]:
        counts = {"n": self.share.n, "caught": self.share.caught, "rate": self.share.rate}
        return {name: value for name, value in self._asdict().items() if name != "share"} | counts


def rates_of(store: Store, verdicts: Sequence[Row] | None = None, job: Job | None = None) -> list[Rate]:
    """Work out the rates of some rows of the lookup `rate_verdicts`, or of all."""
    verdicts = store.query("rate_verdicts") if verdicts is None else verdicts
    if not verdicts:
        return []
    with gathered(store, {verdict["run_id"] for verdict in verdicts}):
        return gathered_rates(store, verdicts, job)


def gathered_rates(store: Store, verdicts: Sequence[Row], job: Job | None = None) -> list[Rate]:
    """Work out the rates of verdicts whose runs are already gathered."""
    job = job or Job()
    job.step("Counting sessions", 0.4)
    sessions = {(row["run_id"], row["defect_id"]): row for row in store.query("rate_sessions")}
    controls = {
        (row["run_id"], row["defect_id"]): row["control_rate"] for row in store.query("rate_controls")
    }
    rates = []
    for number, verdict in enumerate(verdicts):
        job.step("Working out intervals", 0.5 + 0.5 * number / len(verdicts))
        key = verdict["run_id"], verdict["defect_id"]
        rates.append(_rate(verdict, sessions.get(key, _NO_SESSIONS), controls.get(key), store.settings))
    return rates


def pooled_rates(rates: Sequence[Rate], independent_sessions: bool) -> list[PooledRate]:
    """Pool the rates of each defect and pairing."""
    originals = [rate for rate in rates if not rate.copy_of]
    cases = group_by(originals, lambda rate: (rate.defect_id, rate.pairing))
    pooled = []
    for (defect_id, pairing), of_case in cases.items():
        its = [rate for rate in of_case if not rate.no_rate]
        # Without the hits whose sessions are unknown, only the misses would be pooled.
        if not its or any(rate.lacks_evidence for rate in of_case):
            continue
        sessions = [session for rate in its for session in rate.counted]
        share = Share.pooled(rate.share for rate in its)
        worth = worth_if_alike(_by_persona(sessions))
        archetypes = _by_archetype(sessions)
        if _has_clusters(archetypes, independent_sessions):
            worth = min(worth, clustering(archetypes.values()).effective_n)
        populations = len({rate.population for rate in its})
        interval = clopper_pearson(share.rate * worth, worth)
        pooled.append(PooledRate(defect_id, pairing, populations, len(its), share, worth, interval))
    return pooled


def _rate(verdict: Row, sessions: Row, control_rate: float | None, settings: Settings) -> Rate:
    counted: list[_Session] = sessions["counted"] or []
    by_archetype = _by_archetype(counted)
    rate = Rate(
        **{key: value for key, value in verdict.items() if key != "priority"},
        **{key: sessions[key] for key in ("usable", "among", *_FUNNEL)},
        counted=counted,
        independent_sessions=settings.analysis.independent_sessions,
        share=Share.pooled(by_archetype.values()),
        by_archetype=dict(sorted(by_archetype.items(), key=lambda item: (item[0] is None, item[0]))),
        clicks=sorted(sessions["clicks"] or ()),
        ceiling=settings.ceiling(verdict["defect_id"], verdict["pairing"]),
        control_rate=control_rate,
        no_rate=_why_no_rate(verdict, sessions),
    )
    if rate.no_rate:
        return rate
    analysis, personas = settings.analysis, _by_persona(counted)
    if _has_clusters(by_archetype, analysis.independent_sessions):
        rate.clusters = clustering(by_archetype.values())
    worth = worth_if_alike(personas)
    rate.interval = exact = clopper_pearson(rate.share.rate * worth, worth)
    if not analysis.independent_sessions:
        rate.interval = bootstrap_interval(personas, analysis.bootstrap_seed, analysis.resamples)
        fewer = min(rate.share.rate, 1 - rate.share.rate) * worth
        if rate.interval.low == rate.interval.high or (fewer < _LEAST_FOR_BOOTSTRAP and not rate.clusters):
            rate.interval = rate.interval.widened_to(exact)
    return rate


def _has_clusters(by_archetype: dict[str | None, Share], independent_sessions: bool) -> bool:
    clusters = {name: Cluster(n, caught, caught) for name, (caught, n) in by_archetype.items()}
    return are_coupled(clusters, independent_sessions)


def _by_archetype(sessions: Sequence[_Session]) -> dict[str | None, Share]:
    return _shares((archetype, caught) for _, archetype, caught in sessions)


def _by_persona(sessions: Sequence[_Session]) -> list[Share]:
    """A session without a persona is a unit of its own."""
    return list(
        _shares((persona or own, caught) for own, (persona, _, caught) in enumerate(sessions)).values()
    )


def _shares(sessions: Iterable[tuple[Any, bool]]) -> dict[Any, Share]:
    catches = defaultdict(list)
    for key, caught in sessions:
        catches[key].append(caught)
    return {key: Share(sum(its), len(its)) for key, its in catches.items()}


def _why_no_rate(verdict: Row, sessions: Row) -> str | None:
    if not sessions["usable"]:
        return "No session is usable."
    if not sessions["counted"]:
        return "Nobody reached the defect."
    if verdict["lacks_evidence"]:
        return "Its finding names no sessions."
    return None
