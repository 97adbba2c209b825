"""How far a study's reviewers agree, each by the call that they reached on their own."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, Any

from reviewer.rulings.status import Claim, Standing
from reviewer.rulings.subjects import OPPOSITE
from reviewer.study.settings import Settings

if TYPE_CHECKING:
    from reviewer.workspace import Workspace


KAPPA = "cohens_kappa"
ALPHA = "krippendorffs_alpha"


@dataclass
class Concordance:
    """The agreement on one kind of subject. `why_not` explains a missing value or interval."""

    calls_by_author: dict[str, Counter[str]]
    # For each two authors, how often the first made one call and the second another.
    pairs: dict[tuple[str, str], Counter[tuple[str, str]]]
    shared: int
    agreed: int = 0
    # Of the calls on shared subjects: all, those made blind, and those made with another's in view.
    calls: int = 0
    blind_calls: int = 0
    sighted_calls: int = 0
    coefficient: str | None = None
    value: float | None = None
    interval: tuple[float, float] | None = None
    why_not: str | None = None

    def as_json(self) -> dict[str, Any]:
        return {
            "subjects": self.shared,
            "agreed": self.agreed,
            "raw_agreement": self.agreed / self.shared if self.shared else None,
            "coefficient": self.coefficient,
            "value": self.value,
            "interval": self.interval,
            "why_not": self.why_not,
            "calls": self.calls,
            "calls_made_blind": self.blind_calls,
            "calls_made_after_others": self.sighted_calls,
            "authors": {name: dict(sorted(calls.items())) for name, calls in self.calls_by_author.items()},
            "table": [
                {"authors": authors, "calls": calls, "count": count}
                for authors, table in self.pairs.items()
                for calls, count in sorted(table.items())
            ],
        }


@dataclass
class Agreement:
    findings: Concordance
    verdicts: Concordance

    def as_json(self) -> dict[str, Any]:
        return {"findings": self.findings.as_json(), "verdicts": self.verdicts.as_json()}


def agreement(workspace: "Workspace") -> Agreement:
    """Measure how far the authors' own calls agree, on findings and on verdicts."""
    standing = workspace.record.standing
    units: dict[str, list[dict[str, Claim]]] = defaultdict(list)
    for subject in standing.subjects():
        units[subject.kind].append(_own_calls(standing, standing.history(subject)))
    return Agreement(*(_measured(kind, units[kind], workspace.settings) for kind in ("finding", "verdict")))


def _own_calls(standing: Standing, history: Sequence[Claim]) -> dict[str, Claim]:
    """Each author's call: their last blind one, else their last before anyone else's, else their first.

    So neither settling a dispute nor giving way in one turns a disagreement into agreement.
    """
    by_author: dict[str, list[Claim]] = defaultdict(list)
    for claim in sorted(history, key=lambda claim: claim.ruling.moment):
        is_settling = claim.ruling.settles and claim.ruling.supersedes
        if claim.target and not is_settling and not standing.is_withdrawn(claim.ruling.id):
            by_author[claim.ruling.author or "(no author)"].append(claim)
    chosen = {}
    for author, claims in sorted(by_author.items()):
        blind = [claim for claim in claims if claim.ruling.is_blind]
        unaided = [claim for claim in claims if not _is_sighted(claim)]
        chosen[author] = (blind or unaided or claims[:1])[-1]
    return chosen


def _is_sighted(claim: Claim) -> bool:
    return bool(claim.anchor.get("after_others")) and not claim.ruling.is_blind


def _category(claim: Claim) -> str:
    """Overturning a verdict that is no hit can go two ways, and those differ."""
    is_plain = claim.overturned_to in (None, OPPOSITE.get(claim.anchor.get("verdict", "")))
    return claim.ruling.call if is_plain else claim.ruling.headline.replace(" ", "_")


def _measured(kind: str, units: Sequence[dict[str, Claim]], settings: Settings) -> Concordance:
    by_author: dict[str, Counter[str]] = defaultdict(Counter)
    pairs: dict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
    for unit in units:
        for author, claim in unit.items():
            by_author[author][_category(claim)] += 1
        for first, second in combinations(unit, 2):
            pairs[first, second][_category(unit[first]), _category(unit[second])] += 1
    shared = [unit for unit in units if len(unit) > 1]
    result = Concordance(dict(sorted(by_author.items())), dict(sorted(pairs.items())), len(shared))
    if not shared:
        if not by_author:
            result.why_not = f"Nobody has made a call on a {kind}."
        elif len(by_author) == 1:
            result.why_not = f"Only one author has made calls on {kind}s."
        else:
            result.why_not = f"No {kind} has two authors' calls."
        return result

    from reviewer.estimators.agreement import cohens_kappa, krippendorffs_alpha, raw_agreement

    claims = [claim for unit in shared for claim in unit.values()]
    result.calls = len(claims)
    result.blind_calls = sum(claim.ruling.is_blind for claim in claims)
    result.sighted_calls = sum(map(_is_sighted, claims))
    ratings = [tuple(map(_category, unit.values())) for unit in shared]
    result.agreed = raw_agreement(ratings)
    result.coefficient, measure = (KAPPA, cohens_kappa) if len(pairs) == 1 else (ALPHA, krippendorffs_alpha)
    analysis = settings.analysis
    result.value, result.interval = measure(ratings, analysis.bootstrap_seed, analysis.resamples)
    if result.value is None:
        result.why_not = "Every call is the same one, so chance alone predicts full agreement."
    elif result.interval is None:
        result.why_not = f"Resampling the {kind}s always gives the same figure, so there is no interval."
    return result
