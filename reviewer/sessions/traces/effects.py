"""Decides whether each click had a visible effect, from the changes that were seen after it.

`changed` is false only where the page was watched and stayed still. Any doubt leaves it unknown.
"""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import pairwise
from statistics import median

from reviewer.sessions.traces.controls import Attributes, expectation
from reviewer.sessions.traces.steps import PASSIVE_ACTIONS, PageChange, RecordedStep, same_target

_TRIES = 3
# All in milliseconds.
_LONG_ENOUGH = 450
_IMMEDIATE = 100
_SLOW_ANSWER = 3000

_DIGITS = re.compile(r"\d+")
CLOCK_TEXT = re.compile(r"\d:\d\d:\d\d|\d ?(?:s|secs?|seconds?) (?:ago|left|remaining)\b")
_CLOCK_NAME = re.compile(r"clock|timer|(?<!s)tick(?:s|er)?\b|countdown|elapsed|uptime", re.IGNORECASE)
_WORKS_A_CLOCK = re.compile(r"\b(?:start|stop|pause|resume|reset|restart|refresh|reload|sync|lap)\b")
_POINTER_FEEDBACK = re.compile(
    r"focus|hover|ripple|touched|wave-|waves-|data-pressed|is-pressed", re.IGNORECASE
)


@lru_cache(maxsize=4096)
def _short_digits_alike(text: str) -> str:
    return _DIGITS.sub("0", text)


def digits_alike(text: str) -> str:
    """Write every number in a text as 0, so that two readings of a counter compare equal."""
    return _short_digits_alike(text) if len(text) < 500 else _DIGITS.sub("0", text)


def text_change(place: Hashable, time: float, before: str, after: str, holder: Attributes) -> PageChange:
    """Describe the change of a text. `holder` has the attributes of the element that it is in."""
    if digits_alike(before) != digits_alike(after):
        return PageChange(place, time)
    names = f"{holder.get('id')} {holder.get('class')} {holder.get('role')}"
    return PageChange(place, time, True, _names_a_clock(names) or CLOCK_TEXT.search(after) is not None)


@lru_cache(maxsize=1024)
def _names_a_clock(names: str) -> bool:
    return _CLOCK_NAME.search(names) is not None


def is_pointer_feedback(name: str, before: object, after: object) -> bool:
    """Tell whether an attribute's change only shows focus, hover or a ripple, which a dead button has too."""
    if name == "class":
        differing = set(str(before or "").split()) ^ set(str(after or "").split())
        return all(map(_names_feedback, differing))
    return _names_feedback(name)


@lru_cache(maxsize=4096)
def _names_feedback(name: str) -> bool:
    return _POINTER_FEEDBACK.search(name) is not None


def is_ripple(attributes: Attributes) -> bool:
    """Tell whether an element is the ripple that some toolkits draw for every click."""
    return "class" in attributes and "ripple" in str(attributes["class"]).lower() and "role" not in attributes


class _Ticking:
    """The places whose numbers move by themselves, such as a clock."""

    def __init__(self, steps: Sequence[RecordedStep]) -> None:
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
        self._arrivals = [step.time or 0 for step in steps if step.to_page]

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


def _own_changes(step: RecordedStep, ticking: _Ticking) -> list[PageChange]:
    changes = [change for change in step.changes if not change.idle]
    if not changes or (step.target is not None and _WORKS_A_CLOCK.search(step.target.words())):
        return changes
    return [
        change
        for change in changes
        if not change.clock and not (change.numeric and ticking.was_moving(change.place, step.time or 0))
    ]


def judge_clicks(recorded: Sequence[RecordedStep], unseen: re.Pattern[str]) -> None:
    """Set `changed` on each click that lacks it. `unseen` is as in `expectation`."""
    steps = [step for step in recorded if step.valid and step.action not in PASSIVE_ACTIONS]
    ticking = _Ticking(steps)
    effects = [_own_changes(step, ticking) for step in steps]
    # For each control, the places that it changed, for as long as nothing else has changed them.
    showing: dict[Hashable, set[Hashable]] = {}
    quiet = set()
    for index, (step, changes) in enumerate(zip(steps, effects, strict=True)):
        places = {change.place for change in changes}
        if step.action == "click" and step.changed is None:
            if changes or step.to_page:
                step.changed = True
            elif step.target is not None:
                expected = expectation(step.target, step.page, unseen)
                if expected == "answers" or step.target.identity in showing:
                    step.changed = True
                elif expected == "must_change" and step.watched_until is not None:
                    quiet.add(index)
        if step.to_page:
            showing = {}
        elif places:
            showing = {control: result for control, result in showing.items() if result.isdisjoint(places)}
            if step.action == "click" and step.target is not None:
                showing[step.target.identity] = places
    _judge_quiet(steps, effects, quiet)


def _judge_quiet(steps: list[RecordedStep], effects: list[list[PageChange]], quiet: set[int]) -> None:
    """Call a quiet click dead if the page had time to answer it, or if it was tried three times."""
    first = 0
    for index, step in enumerate(steps):
        if index not in quiet:
            continue
        if index - 1 not in quiet or not same_target(steps[index - 1], step):
            first = index
        following = steps[index + 1] if index + 1 < len(steps) else None
        repeated = following is not None and same_target(step, following)
        if repeated and index + 1 in quiet:
            continue
        watched_until = _still_until(steps, effects, index)
        for click in steps[first : index + 1]:
            start = click.time or 0
            if repeated and following and _may_answer(following, effects[index + 1], start):
                continue
            if index - first + 1 >= _TRIES or watched_until - start >= _LONG_ENOUGH:
                click.changed = False


def _still_until(steps: list[RecordedStep], effects: list[list[PageChange]], index: int) -> float:
    """Return until when the page stayed still, through any later steps that changed nothing."""
    until = steps[index].watched_until or 0
    for later in range(index + 1, min(index + 10, len(steps))):
        step = steps[later]
        if effects[later] or step.to_page or step.watched_until is None:
            break
        until = step.watched_until
    return until


def doubt_lone_clicks(steps: list[RecordedStep]) -> None:
    """Leave a click dead only if it was tried three times in a row, in a format that misses some effects.

    Nobody opens a tab three times over. Any other still click gets the same `state` as the step after it,
    which makes it a possible dead click. If it is the last step, the time that was watched becomes a wait.
    """
    streaks: list[list[int]] = []
    for index, step in enumerate(steps):
        if step.action == "click" and step.changed is False:
            if streaks and streaks[-1][-1] == index - 1 and same_target(steps[index - 1], step):
                streaks[-1].append(index)
            else:
                streaks.append([index])
    lone = {index for streak in streaks if len(streak) < _TRIES for index in streak}
    for index in sorted(lone):
        step = steps[index]
        if step is steps[-1]:
            steps.append(RecordedStep("wait", step.watched_until, step.page))
        following = steps[index + 1]
        step.changed, step.state = None, step.state or f"still-{index + 1}"
        # An equal state would count a repeat whose effect is unknown towards a certain rage click.
        if following.changed is not None or not same_target(step, following):
            following.state = step.state


def _may_answer(repeat: RecordedStep, changes: list[PageChange], start: float) -> bool:
    """Tell whether what followed a repeated click may be the slow answer to the click made at `start`."""
    moment = repeat.time or 0
    if changes and min(change.time for change in changes) - moment <= _IMMEDIATE:
        return False
    return moment - start <= _SLOW_ANSWER
