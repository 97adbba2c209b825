"""How far a study's reviewers agree, each by the call that they reached on their own."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from reviewer.rulings.status import Claim, Standing
from reviewer.rulings.subjects import OPPOSITE, Subject
from reviewer.study.settings import Settings
from reviewer.workspace import Workspace


@dataclass(kw_only=True)
class Concordance:
    """The agreement on one kind of subject, under its keys in JSON."""

    # Those with several authors' calls, and those of them that all gave the same call.
    subjects: int
    agreed: int = 0
    raw_agreement: float | None = None
    coefficient: str | None = None
    value: float | None = None
    interval: tuple[float, float] | None = None
    # Why the value or its interval is missing.
    why_not: str | None = None
    # The calls on those subjects.
    calls: int = 0
    calls_made_blind: int = 0
    calls_made_after_others: int = 0
    # How often each author made each call.
    authors: dict[str, Counter[str]]
    # For each two authors, how often the first made one call and the second another.
    table: dict[tuple[str, str], Counter[tuple[str, str]]]

    def as_json(self) -> dict[str, Any]:
        rows = [
            {"authors": authors, "calls": calls, "count": count}
            for authors, counts in self.table.items()
            for calls, count in sorted(counts.items())
        ]
        return vars(self) | {"table": rows}


def agreement(workspace: Workspace) -> dict[str, Concordance]:
    """Measure how far the authors' own calls agree, on `findings` and on `verdicts`."""
    standing = workspace.record.standing
    measured = {}
    for kind in ("finding", "verdict"):
        units = [_own_calls(standing, subject) for subject in standing.subjects() if subject.kind == kind]
        measured[f"{kind}s"] = _measured(kind, units, workspace.settings)
    return measured


def _own_calls(standing: Standing, subject: Subject) -> dict[str, Claim]:
    """Each author's call: their last blind one, else their last before anyone else's, else their first.

    So neither settling a dispute nor giving way in one turns a disagreement into agreement.
    """
    by_author: dict[str, list[Claim]] = defaultdict(list)
    for claim in sorted(standing.history(subject), key=lambda claim: claim.ruling.moment):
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
    by_author: dict[str, list[str]] = defaultdict(list)
    pairs: dict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
    for unit in units:
        for author, claim in unit.items():
            by_author[author].append(_category(claim))
        for first, second in combinations(unit, 2):
            pairs[first, second][_category(unit[first]), _category(unit[second])] += 1
    shared = [unit for unit in units if len(unit) > 1]
    authors = {author: Counter(sorted(calls)) for author, calls in sorted(by_author.items())}
    result = Concordance(subjects=len(shared), authors=authors, table=dict(sorted(pairs.items())))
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
    result.calls_made_blind = sum(claim.ruling.is_blind for claim in claims)
    result.calls_made_after_others = sum(map(_is_sighted, claims))
    ratings = [tuple(map(_category, unit.values())) for unit in shared]
    result.agreed = raw_agreement(ratings)
    result.raw_agreement = result.agreed / len(shared)
    result.coefficient, measure = "cohens_kappa", cohens_kappa
    if len(pairs) > 1:
        result.coefficient, measure = "krippendorffs_alpha", krippendorffs_alpha
    analysis = settings.analysis
    result.value, result.interval = measure(ratings, analysis.bootstrap_seed, analysis.resamples)
    if result.value is None:
        result.why_not = "Every call is the same one, so chance alone predicts full agreement."
    elif result.interval is None:
        result.why_not = f"Resampling the {kind}s always gives the same figure, so there is no interval."
    return result
