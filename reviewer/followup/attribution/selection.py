"""Which terms the log has evidence for, and how much of the move each accounts for."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from reviewer.followup.attribution.design import Units
from reviewer.followup.attribution.estimate import TINY, estimate, huber_values
from reviewer.followup.attribution.log import Floats, Log
from reviewer.followup.attribution.terms import SWITCH, Term, switch_term

_SAMPLE = 6000
_MAX_TERMS = 6
_ROUNDS = 3
# What any term must gain in deviance, and what each of its columns must: about p = 0.005 in all.
_ENTRY_COST = 6.0
_COLUMN_COST = 2.0


class Choice(NamedTuple):
    """A term as fitted: `pick` is the column that it picked, if it picks."""

    term: Term
    pick: int | None = None

    @property
    def name(self) -> str:
        return self.term.name

    def settled(self) -> Term:
        return self.term if self.pick is None else self.term.picked(self.pick)


Story = tuple[Choice, ...]


def without(story: Story, *names: str) -> Story:
    return tuple(choice for choice in story if choice.name not in names)


class Search:
    """Compares stories on a sample of the log, discounting what rows of one unit have in common.

    With `keep_switch`, a term is only chosen for what it shows beyond the switch. Without, the
    switch competes like any other.
    """

    def __init__(self, log: Log, units: Units, terms: Sequence[Term], *, keep_switch: bool) -> None:
        self.units = units = units.thinned(_SAMPLE)
        self.switch = Choice(switch_term(log))
        self.terms = terms
        self._plain = {term: units.observe(term.build(units.rows)) for term in (self.switch.term, *terms)}
        self._entry_cost = max(_ENTRY_COST, float(np.log(len(units.unit))))
        observed = response = units.observe(log.scaled[units.rows, None])[:, 0]
        wander = estimate(log, units, []).unit_variance if keep_switch else 0.0
        self.story: Story = (self.switch,)
        for _ in range(_ROUNDS):
            if not log.is_rate:
                response = huber_values(observed, self._plain_fit(response))
            self._discount(response, wander)
            self.story = self._best_story(keep_switch)
            known = [choice.settled() for choice in without(self.story, SWITCH)]
            wander = estimate(log, units, known).unit_variance

    def score(self, story: Story) -> float:
        """Lower is better."""
        residual = self._residual(self._basis(story))
        return self._deviance(float(residual @ residual)) + sum(self._cost(choice) for choice in story)

    def additions(self, story: Story, terms: Iterable[Term]) -> list[tuple[float, Choice]]:
        """The story's score with each of the terms added, the best first."""
        basis = self._basis(story)
        residual = self._residual(basis)
        left, cost = float(residual @ residual), sum(self._cost(choice) for choice in story)
        scored = []
        for term in terms:
            gain, choice = self._gain(term, basis, residual)
            scored.append((self._deviance(left - gain) + cost + self._cost(choice), choice))
        return sorted(scored, key=lambda pair: pair[0])

    def effects(self, story: Story) -> dict[str, Floats]:
        """What each term adds to each observation."""
        slopes = np.linalg.lstsq(self._columns(story), self._response, rcond=1e-9)[0]
        effects, start = {}, self._strata.shape[1]
        for choice in story:
            columns = _chosen(self._plain, choice)
            effects[choice.name] = columns @ slopes[start : start + columns.shape[1]]
            start += columns.shape[1]
        return effects

    def contrast(self, by_observation: Floats) -> float:
        """On − off, as the design compares them."""
        return float(self._contrast @ self._whitened(by_observation[:, None])[:, 0])

    def shares(self, story: Story) -> dict[str, float]:
        """How much of on − off each term accounts for. They add up to the whole move, or nearly."""
        return {name: self.contrast(effect) for name, effect in self.effects(story).items()}

    def alignment(self, choice: Choice) -> tuple[float, bool]:
        """How much of the switch's pattern the term predicts, from 0 to 1, and whether that beats chance."""
        strata, own = self.units.strata[self.units.unit], _chosen(self._plain, choice)
        switch = self._plain[self.switch.term][:, 0]
        alone, together = (_left_over(switch, columns) for columns in (strata, np.hstack([strata, own])))
        share, count, width = 1 - together / alone, len(switch), own.shape[1]
        adjusted = 1 - (1 - share) * count / max(count - width, 1)
        return adjusted, count * share > _ENTRY_COST + _COLUMN_COST * width

    def _plain_fit(self, response: Floats) -> Floats:
        chosen = [_chosen(self._plain, choice) for choice in self.story]
        columns = np.hstack([self.units.strata[self.units.unit], *chosen])
        return np.asarray(columns @ np.linalg.lstsq(columns, response, rcond=1e-9)[0])

    def _discount(self, response: Floats, wander: float) -> None:
        self._pull = 1 - 1 / np.sqrt(1 + wander * self.units.sizes)
        self._response = self._whitened(response[:, None])[:, 0]
        self._strata = self._whitened(self.units.strata[self.units.unit])
        self._white = {term: self._whitened(columns) for term, columns in self._plain.items()}
        self._grams = {
            term: np.einsum("ij,ij->j", columns, columns) if term.picks else columns.T @ columns
            for term, columns in self._white.items()
        }
        self._contrast = np.linalg.pinv(self._columns((self.switch,)))[-1]
        base = self._residual(self._basis(()))
        self._floor = max(float(base @ base) * 1e-6, TINY)

    def _whitened(self, columns: Floats) -> Floats:
        return columns - (self.units.means(columns) * self._pull[:, None])[self.units.unit]

    def _best_story(self, keep_switch: bool) -> Story:
        """Add, drop or exchange one term at a time, for as long as that helps."""
        fixed: Story = (self.switch,) if keep_switch else ()
        offered = [*self.terms, *([] if keep_switch else [self.switch.term])]
        story, best = fixed, self.score(fixed)
        while True:
            options = []
            for rest in (story, *(without(story, choice.name) for choice in story[len(fixed) :])):
                options.append((self.score(rest), rest))
                # Each term needs a few observations of its own, or the story would fit anything.
                room = len(self._response) // 3 - self._columns(rest).shape[1]
                names = {choice.name for choice in rest}
                fresh = [t for t in offered if t.name not in names and self._width(t) <= room]
                if len(rest) <= _MAX_TERMS:
                    options += [(score, (*rest, choice)) for score, choice in self.additions(rest, fresh)[:1]]
            score, better = min(options, key=lambda pair: pair[0])
            if score > best - 1e-6:
                return story
            story, best = better, score

    def _gain(self, term: Term, basis: Floats, residual: Floats) -> tuple[float, Choice]:
        columns, gram = self._white[term], self._grams[term]
        shared, moments = basis.T @ columns, residual @ columns
        if term.picks:
            own = gram - np.einsum("ij,ij->j", shared, shared)
            gains = np.where(own > 1e-7 * gram + TINY, moments**2 / np.maximum(own, TINY), 0)
            return float(gains.max()), Choice(term, int(gains.argmax()))
        spectrum, axes = np.linalg.eigh(gram - shared.T @ shared)
        usable = spectrum > 1e-7 * gram.trace() + TINY
        return float(np.sum((moments @ axes[:, usable]) ** 2 / spectrum[usable])), Choice(term)

    def _width(self, term: Term) -> int:
        return 1 if term.picks else self._plain[term].shape[1]

    def _cost(self, choice: Choice) -> float:
        return self._entry_cost + _COLUMN_COST * self._width(choice.term) + choice.term.doubt

    def _deviance(self, left: float) -> float:
        return float((len(self._response) - self._strata.shape[1]) * np.log(max(left, self._floor)))

    def _columns(self, story: Story) -> Floats:
        return np.hstack([self._strata, *(_chosen(self._white, choice) for choice in story)])

    def _basis(self, story: Story) -> Floats:
        axes, sizes, _ = np.linalg.svd(self._columns(story), full_matrices=False)
        return np.asarray(axes[:, sizes > 1e-8 * sizes.max(initial=0)])

    def _residual(self, basis: Floats) -> Floats:
        return self._response - basis @ (basis.T @ self._response)


def _chosen(matrices: dict[Term, Floats], choice: Choice) -> Floats:
    return matrices[choice.term] if choice.pick is None else matrices[choice.term][:, [choice.pick]]


def _left_over(target: Floats, columns: Floats) -> float:
    residual = target - columns @ np.linalg.lstsq(columns, target, rcond=1e-9)[0]
    return float(residual @ residual)
