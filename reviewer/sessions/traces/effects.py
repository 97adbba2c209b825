"""Works out which of the changes in a trace answered each click, and has the clicks judged."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import pairwise
from statistics import median

from reviewer.sessions.controls import Way, works_a_clock
from reviewer.sessions.event import Attributes
from reviewer.sessions.judging import judge
from reviewer.sessions.traces.steps import PageChange, Step, same_target

_TRIES = 3
# All in milliseconds.
_LONG_ENOUGH = 450
_IMMEDIATE = 100
_SLOW_ANSWER = 3000

_DIGITS = re.compile(r"\d+")
CLOCK_TEXT = re.compile(r"\d:\d\d:\d\d|\d ?(?:s|secs?|seconds?) (?:ago|left|remaining)\b")
_CLOCK_NAME = re.compile(r"(?i)clock|timer|(?<!s)tick(?:s|er)?\b|countdown|elapsed|uptime")
_POINTER_FEEDBACK = re.compile(r"(?i)focus|hover|ripple|touched|waves?-|(?:data|is)-pressed")
# The same few names come again and again.
_clock_name = lru_cache(4096)(_CLOCK_NAME.search)
_feedback_name = lru_cache(4096)(_POINTER_FEEDBACK.search)


@lru_cache(maxsize=4096)
def digits_alike(text: str) -> str:
    """Write every number in a text as 0, so that two readings of a counter compare equal."""
    return _DIGITS.sub("0", text)


def text_change(place: Hashable, time: float, before: str, after: str, holder: Attributes) -> PageChange:
    """Describe the change of a text. `holder` has the attributes of the element that it is in."""
    if digits_alike(before) != digits_alike(after):
        return PageChange(place, time)
    names = f"{holder.get('id')} {holder.get('class')} {holder.get('role')}"
    return PageChange(place, time, True, bool(_clock_name(names) or CLOCK_TEXT.search(after)))


def is_pointer_feedback(name: str, before: object, after: object) -> bool:
    """Tell whether an attribute's change only shows focus, hover or a ripple, which a dead button has too."""
    if name == "class":
        differing = set(str(before or "").split()) ^ set(str(after or "").split())
        return all(map(_feedback_name, differing))
    return _feedback_name(name) is not None


def is_restyling(rules: str) -> bool:
    """Tell whether new CSS rules may show, and aren't a toolkit's for its ripple or its focus."""
    if not rules.strip() or "@keyframes" in rules:
        return False
    headings = [rule.partition("{")[0] for rule in rules.split("}") if "{" in rule] or [rules]
    return not all(_POINTER_FEEDBACK.search(one) for heading in headings for one in heading.split(","))


def is_ripple(attributes: Attributes) -> bool:
    """Tell whether an element is the ripple that some toolkits draw for every click."""
    return "class" in attributes and "ripple" in str(attributes["class"]).lower() and "role" not in attributes


class _Ticking:
    """The places whose numbers move by themselves, such as a clock."""

    def __init__(self, steps: Sequence[Step]) -> None:
        times: dict[Hashable, list[float]] = defaultdict(list)
        unprompted: Counter[Hashable] = Counter()
        clicks = Counter(step.target.identity for step in steps if step.target)
        moved_by: dict[Hashable, Counter[Hashable]] = defaultdict(Counter)
        for step in steps:
            prompted = set()
            for change in step.changes:
                if change.numeric:
                    times[change.place].append(change.time)
                    # A step accounts for one change of a place, and no more.
                    if change.idle or change.place in prompted or step.action == "view":
                        unprompted[change.place] += 1
                    prompted.add(change.place)
            for place in prompted if step.target else ():
                moved_by[place][step.target and step.target.identity] += 1
        self._times = {}
        for place, moments in times.items():
            # Where clicks come faster than ticks, many controls seem to move it now and then.
            fitful = sum(count < clicks[control] for control, count in moved_by[place].items())
            if unprompted[place] >= 2 or fitful >= 3:
                self._times[place] = moments
        self._beat = {
            place: median(later - earlier for earlier, later in pairwise(moments))
            for place, moments in self._times.items()
        }
        self._arrivals = [step.at for step in steps if step.to_page]

    def was_moving(self, place: Hashable, time: float) -> bool:
        """Tell whether the place kept its beat across this moment, rather than being set off by it."""
        moments = self._times.get(place, [])
        index = bisect_right(moments, time)
        if index == len(moments):
            return False
        longest = 3 * self._beat[place]
        if index and moments[index] - moments[index - 1] <= longest:
            return True
        arrival = bisect_right(self._arrivals, time)
        return arrival > 0 and moments[index] - self._arrivals[arrival - 1] <= longest + _LONG_ENOUGH


def _own_changes(step: Step, ticking: _Ticking) -> list[PageChange]:
    changes = [change for change in step.changes if not change.idle]
    if not changes or (step.target is not None and works_a_clock(step.target)):
        return changes
    return [
        change
        for change in changes
        if not change.clock and not (change.numeric and ticking.was_moving(change.place, step.at))
    ]


def judge_clicks(recorded: Sequence[Step], blind_to: Way) -> None:
    """Judge each click that its reader hasn't. `blind_to` is what the format would have missed."""
    steps = [step for step in recorded if step.acts]
    ticking = _Ticking(steps)
    effects = [_own_changes(step, ticking) for step in steps]
    # For each control, the places that it changed, for as long as nothing else has changed them.
    showing: dict[Hashable, set[Hashable]] = {}
    # The clicks in a row on one element after which the page stayed still, by their indexes.
    series: list[list[int]] = []
    for index, (step, changes) in enumerate(zip(steps, effects, strict=True)):
        if step.action == "click" and step.changed is None and (changes or step.to_page):
            step.changed = True
        elif step.action == "click" and step.changed is None and step.click:
            step.click.result_shows = step.click.target.identity in showing
            if not series or series[-1][-1] != index - 1 or not same_target(steps[index - 1], step):
                series.append([])
            series[-1].append(index)
        if step.to_page:
            showing = {}
        elif places := {change.place for change in changes}:
            showing = {control: result for control, result in showing.items() if result.isdisjoint(places)}
            if step.action == "click" and step.target is not None:
                showing[step.target.identity] = places
    for indexes in series:
        _judge_series(steps, effects, indexes, blind_to)


def _judge_series(steps: list[Step], effects: list[list[PageChange]], indexes: list[int], blind: Way) -> None:
    """A still click was watched for long enough if the page had time to answer, or if it was tried thrice."""
    last = indexes[-1]
    still_until = _still_until(steps, effects, last)
    is_repeated = last + 1 < len(steps) and same_target(steps[last], steps[last + 1])
    is_insisted_on = len(indexes) >= _TRIES
    for step in (steps[index] for index in indexes):
        click = step.click
        assert click is not None
        click.page = step.page or ""
        click.blind_to |= blind & ~Way.SERVER if is_insisted_on else blind
        click.watched = (
            step.watched_until is not None
            and (is_insisted_on or still_until - step.at >= _LONG_ENOUGH)
            and not (is_repeated and _may_answer(steps[last + 1], effects[last + 1], step.at))
        )
        step.changed, step.doubt = judge(click)


def _still_until(steps: list[Step], effects: list[list[PageChange]], index: int) -> float:
    """Return until when the page stayed still, through any later steps that changed nothing."""
    until = steps[index].watched_until or 0
    for later in range(index + 1, min(index + 10, len(steps))):
        step = steps[later]
        if effects[later] or step.to_page or step.watched_until is None:
            break
        until = step.watched_until
    return until


def _may_answer(repeat: Step, changes: list[PageChange], start: float) -> bool:
    """Tell whether what followed a repeated click may be the slow answer to the click made at `start`."""
    if changes and min(change.time for change in changes) - repeat.at <= _IMMEDIATE:
        return False
    return repeat.at - start <= _SLOW_ANSWER
