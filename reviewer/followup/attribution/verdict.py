"""From a log to a verdict. Only a design that controls drift can say `caused`."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain

import numpy as np

from reviewer.common.text import pluralise
from reviewer.followup.attribution import advice
from reviewer.followup.attribution.design import (
    MIN_PAIRS,
    MIN_ROWS,
    Design,
    blocks_of,
    design_of,
    inputs_levelled,
    paired_design,
    pairs_by_block,
    partnered,
)
from reviewer.followup.attribution.estimate import Estimate, estimate
from reviewer.followup.attribution.log import Floats, Log, bounded_ratio
from reviewer.followup.attribution.result import (
    DRIFT,
    TIME_OF_DAY,
    Attribution,
    Confounder,
    Need,
)
from reviewer.followup.attribution.rhythm import alternates_strictly, rhythm_variance
from reviewer.followup.attribution.selection import Choice, Search, without
from reviewer.followup.attribution.suspects import Suspect, entangled, evidenced, rivals
from reviewer.followup.attribution.terms import SWITCH, Term, candidates
from reviewer.followup.attribution.wording import confounder

_MIN_EVENTS = 10
# Under a random walk or a trend, two halves differ by about four times the variance of the level within each.
_UNSEEN_DRIFT = 4


def attribute(log: Log, threshold: float = 1.1, changes: Mapping[str, float] | None = None) -> Attribution:
    """`changes` names other things that were changed, and when. Those inside the log are confounders."""
    log = log.in_time_order()
    if not log.on.any() or log.on.all():
        return Attribution("cannot_tell", None, blocks_of(log), need=_other_state(log))
    notes = []
    if pairs := partnered(log):
        if unpaired := len(log) - len(pairs):
            notes.append(f"Left out of the comparison: {pluralise(unpaired, 'row')} with no partner.")
        log, history = pairs, design_of(pairs, in_pairs=True)
        design = paired_design(log, history)
        if not design.controls_drift:
            notes.append("The pairs hold the input equal, but on and off didn't take turns in time.")
    else:
        if log.pairs is not None:
            notes.append(f"Fewer than {MIN_PAIRS} inputs were run both ways, so the pairs are not used.")
        history = design = design_of(log)
        if far := len(log) - len(design.units.rows):
            notes.append(f"Left out of the comparison: {pluralise(far, 'row')} far from any switch.")
    if need := _too_little(log):
        return Attribution("cannot_tell", design.name, design.blocks, _plain_ratio(log), need=need)
    inside = {name: at for name, at in (changes or {}).items() if log.times[0] < at <= log.times[-1]}
    case = _Case(log, history, threshold, inside)
    found = case.controlled(design) if design.controls_drift else case.uncontrolled(design)
    return replace(found, notes=(*notes, *found.notes), controls_drift=design.controls_drift)


def _other_state(log: Log) -> Need:
    if not len(log):
        return Need(f"There are no rows. Log at least {MIN_ROWS} in each state.")
    seen, other = ("on", "off") if log.on[0] else ("off", "on")
    return Need(f"Every row is {seen}. Log rows with the change {other}, best in alternating blocks.")


def _too_little(log: Log) -> Need | None:
    for state, count in (("on", int(log.on.sum())), ("off", int((~log.on).sum()))):
        if count < MIN_ROWS:
            return advice.more_rows(log, f"{state} row", count, MIN_ROWS)
    if log.is_rate and (events := int(np.count_nonzero(log.values))) < _MIN_EVENTS:
        return advice.more_rows(log, "event", events, _MIN_EVENTS)
    return None


def _plain_ratio(log: Log) -> float:
    return bounded_ratio(log.centre(log.on), log.centre(~log.on))


def _trend_variance(log: Log) -> float:
    """Give the variance that puts a trend's share of the pairs' difference inside the interval.

    Where one state always runs first, a trend adds the same to every pair. It can't be subtracted, since the
    inputs may just have been run from the smallest to the largest.
    """
    when = (log.times - log.times[0]) / (log.span or 1)
    columns = np.column_stack([when, log.on, ~log.on])
    slope = np.linalg.lstsq(columns, log.scaled, rcond=1e-9)[0][0]
    return float(slope * (when[log.on].mean() - when[~log.on].mean()) / 2) ** 2


class _Case:
    def __init__(self, log: Log, history: Design, threshold: float, changes: Mapping[str, float]) -> None:
        self._log = log
        self._history = history
        self._threshold = threshold
        self._smallest = float(np.log(threshold))
        self._changes = changes

    def controlled(self, design: Design) -> Attribution:
        log = self._log
        search = Search(log, design.units, candidates(log, design, self._changes), keep_switch=True)
        tangled = dict(entangled(log, search))
        inseparable = {choice.name: choice for choice, is_so in tangled.items() if is_so}
        held = [
            choice for choice in (*without(search.story, SWITCH), *tangled) if choice.name not in inseparable
        ]
        terms = [choice.settled() for choice in dict.fromkeys(held)]
        found = self._across_units(design, terms)
        if design.name == "paired":
            found = found.widened(rhythm_variance(inputs_levelled(log)) + _trend_variance(log))
        else:
            found = found.widened(rhythm_variance(log))
        # What can't be told from the switch may have made the whole move.
        ends = (found.effect, 0.0) if inseparable else (found.effect,)
        ratio, low, high = map(
            log.ratio_of, (found.effect, min(ends) - found.margin, max(ends) + found.margin)
        )

        known = evidenced(log, design, search, self._smallest)
        shown = [suspect for suspect in known if suspect.standing == "shown"]
        move = sum(search.shares(search.story).values())
        blocking = [Suspect(choice, move, "inseparable") for choice in inseparable.values()]
        blocking += [s for s in shown if s.share * found.effect > 0 and abs(s.share) > abs(found.effect)]
        verdict = self._by_interval(ratio, low, high)
        # A rhythm that can't be seen may be as large as the smallest effect that matters.
        may_be_rhythm = alternates_strictly(log) and low <= self._threshold and high >= 1 / self._threshold
        if verdict == "caused" and (blocking or may_be_rhythm):
            verdict = "cannot_tell"
        # The fit can't show what a tangled term does by itself, so it is named if it could do it all.
        doubts = [s for s in rivals(search, shown) if s.name in {choice.name for choice in tangled}]
        suspects = [*blocking, *shown, *([] if verdict == "caused" else [*doubts, *known])]
        need = None
        if verdict == "cannot_tell" and (causes := [*blocking, *doubts]):
            need = advice.a_switch_back(log, found, self._smallest, causes[0])
        elif verdict == "cannot_tell":
            need = advice.more_of_the_same(log, design, found, self._smallest)
        names = ", ".join(dict.fromkeys(term.name for term in terms))
        notes = [f"The ratio is adjusted for {names}."] if terms else []
        confounders = self._named(design, search, suspects)
        return Attribution(
            verdict, design.name, design.blocks, ratio, (low, high), confounders, need, (*notes,)
        )

    def _across_units(self, design: Design, terms: list[Term]) -> Estimate:
        in_blocks = not design.side_by_side
        if design.name != "paired" or not in_blocks:
            return estimate(self._log, design.units, terms, may_walk=in_blocks)
        if len(self._log) > 3 * len(design.units.unit):
            # Inputs that recur in many blocks tell nothing about time, so the blocks stay the evidence.
            return estimate(inputs_levelled(self._log), self._history.units, terms, may_walk=True)
        # A pair shares the luck of two blocks, each with other pairs. This is clustering in two ways.
        by_off, by_on, by_both = (
            estimate(self._log, units, terms) for units in pairs_by_block(self._log, design.units)
        )
        wider, narrower = sorted((by_off, by_on), key=lambda found: -found.error)
        return wider.widened(max(narrower.error**2 - by_both.error**2, 0))

    def _with_unseen_drift(self, compared: Design, found: Estimate) -> tuple[float, float, float]:
        """Give the ratio and its interval, allowing for as much drift as the log shows within each state."""
        log, drift = self._log, _UNSEEN_DRIFT * found.unit_variance * found.row_variance
        ratio = _plain_ratio(log)
        if compared.name == "paired":
            found = estimate(log, compared.units, [])
            ratio = log.ratio_of(found.effect)
        elif not log.is_rate:
            of_medians = math.hypot(*(_median_error(log.scaled[rows]) for rows in (log.on, ~log.on)))
            found = found._replace(effect=math.log(ratio), error=max(found.error, of_medians))
        margin = found.widened(drift).margin
        return ratio, log.ratio_of(found.effect - margin), log.ratio_of(found.effect + margin)

    def uncontrolled(self, compared: Design) -> Attribution:
        log, design = self._log, self._history
        search = Search(log, design.units, candidates(log, design, self._changes), keep_switch=False)
        found = estimate(log, design.units, [])
        ratio, low, high = self._with_unseen_drift(compared, found)

        known = evidenced(log, design, search, self._smallest)
        shown = [suspect for suspect in known if suspect.standing == "shown"]
        drift = [Suspect(Choice(t), found.effect, "open") for t in search.terms if t.name == DRIFT][:1]
        others = list(rivals(search, shown))
        if design.baseline_moved:
            others = sorted([*others, *drift], key=lambda suspect: suspect.name == TIME_OF_DAY)
        unexplained = abs(search.shares(search.story).get(SWITCH, 0.0))
        is_mostly_open = design.name == "before_after" and unexplained > sum(abs(s.share) for s in shown)
        suspects = [*(others[:1] if is_mostly_open else []), *shown, *others, *known]
        is_quiet = not (shown or self._changes) and self._by_interval(ratio, low, high) == "no_effect"
        if is_quiet and self._controls_agree():
            confounders = self._named(design, search, known)
            return Attribution("no_effect", compared.name, design.blocks, ratio, (low, high), confounders)
        suspects += drift
        noise = estimate(log, design.units, [choice.settled() for choice in without(search.story, SWITCH)])
        first = suspects[0] if suspects else None
        need = advice.a_switch_back(log, noise._replace(effect=found.effect), self._smallest, first)
        confounders = self._named(design, search, suspects)
        return Attribution("cannot_tell", compared.name, design.blocks, ratio, (low, high), confounders, need)

    def _controls_agree(self) -> bool:
        controls = [block.centre for block in self._history.blocks[::2]]
        return bounded_ratio(max(controls), min(controls)) <= self._threshold

    def _by_interval(self, ratio: float, low: float, high: float) -> str:
        if (low > 1 and ratio > self._threshold) or (high < 1 and ratio < 1 / self._threshold):
            return "caused"
        return "no_effect" if low >= 1 / self._threshold and high <= self._threshold else "cannot_tell"

    def _named(self, design: Design, search: Search, suspects: Iterable[Suspect]) -> tuple[Confounder, ...]:
        """Each suspect once, then the other changes that aren't among them."""
        others = []
        for choice in (Choice(term) for term in search.terms if term.name in self._changes):
            share = search.shares((*without(search.story, choice.name), choice))[choice.name]
            others.append(Suspect(choice, share, "open"))
        named: dict[str, Confounder] = {}
        for suspect in chain(suspects, others):
            if suspect.name not in named:
                named[suspect.name] = confounder(self._log, design, suspect)
        return tuple(named.values())


def _median_error(values: Floats) -> float:
    """From the order statistics about two standard errors either side of the median."""
    reach = min(0.5, 1 / np.sqrt(len(values)))
    low, high = np.quantile(values, [0.5 - reach, 0.5 + reach])
    return float(high - low) / 4
