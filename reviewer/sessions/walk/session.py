"""One persona's session: it looks, chooses, acts and records, until it is done or gives up."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from reviewer.common.text import one_line
from reviewer.redaction import Redactor
from reviewer.sessions.event import Event, Target
from reviewer.sessions.judging import Click, Judgement, judge
from reviewer.sessions.signals.elements import Named, name_element
from reviewer.sessions.walk import forms
from reviewer.sessions.walk.goals import Goal, Step, Until, plain_page, without_origin
from reviewer.sessions.walk.mind import Mind
from reviewer.sessions.walk.people import Persona
from reviewer.sessions.walk.scent import STRONG_SCENT
from reviewer.sessions.walk.sight import Control, Move, Sight
from reviewer.sessions.walk.tab import Aim
from reviewer.sessions.walk.traffic import BrokenSession
from reviewer.sessions.walk.window import Effect, Window

Outcome = Literal["done", "gave_up", "limit", "broken"]
_WANDERING = Step("", Until())
_MOST_MALFORMED = 5
_ORIGIN = re.compile(r"^https?://[^/]*")
_PROSE_ATTRIBUTES = ("aria-label", "placeholder", "title")


class MalformedAnswer(Exception):
    """A model's answer that names no move which could be made."""


@dataclass
class Walked:
    """A finished session. `step` is the one that it ended at, and `labels` what that step's pages offered."""

    persona: Persona
    outcome: Outcome = "broken"
    events: list[Event] = field(default_factory=list)
    goal_page: str = ""
    failure: str = ""
    step: int = 0
    labels: dict[str, list[str]] = field(default_factory=dict)
    redacted_pages: set[str] = field(default_factory=set)
    # The steps whose `until` already held when their turn came.
    skipped_steps: set[int] = field(default_factory=set)


class Walker:
    """Walks one session, and fills in `walked` as it goes, so that a broken one keeps its events."""

    def __init__(self, walked: Walked, goal: Goal, window: Window, mind: Mind, redactor: Redactor) -> None:
        self._walked = walked
        self._goal = goal
        self._window = window
        self._mind = mind
        self._redactor = redactor
        self._sight = Sight("")
        self._state = 0
        self._moves = 0
        self._step_began = 0
        self._malformed = 0
        self._arrivals: Counter[str] = Counter()
        self._pictured: set[tuple[object, ...]] = set()
        self._menus: set[str] = set()
        self._screen_turners: set[str] = set()
        self._reached_page = ""
        self._unsaid_want = ""
        walked.redacted_pages = redactor.renamed_pages
        window.answer_prompt = self._answer_prompt

    async def walk(self, address: str) -> Outcome:
        effect = await self._window.visit(address)
        self._sight = effect.sight
        await self._record(Move("wait"), None, effect._replace(error=None), Judgement(None), action="view")
        steps = self._goal.steps
        self._start(steps[0] if steps else _WANDERING)
        while not self._is_done():
            if self._moves >= self._goal.max_steps:
                return "limit" if steps else "done"
            try:
                if not await self._take_turn():
                    return await self._give_up() if steps else "done"
                self._malformed = 0
            except MalformedAnswer as problem:
                self._record_malformed(str(problem))
        return "done"

    def _answer_prompt(self, question: str) -> str | None:
        steps = self._goal.steps[self._walked.step :]
        fact = forms.fact_for_prompt(question, steps[0].facts if steps else ())
        if fact is None:
            return None
        self._redactor.note_typed(fact.value)
        return fact.value

    def _is_met(self) -> bool:
        untils = self._window.untils
        return bool(untils) and self._sight.held[0] and untils[0].is_on_page(self._sight.address)

    def _is_done(self) -> bool:
        """Move on past each step that is met, and tell whether that was the last."""
        while self._is_met():
            if self._moves == self._step_began:
                self._walked.skipped_steps.add(self._walked.step)
            self._window.untils = self._window.untils[1:]
            self._sight = self._sight._replace(held=self._sight.held[1:])
            self._walked.step += 1
            self._walked.labels.clear()
            if not self._window.untils:
                has_page = self._goal.steps[-1].until.page
                self._walked.goal_page = self._page(self._sight.address) if has_page else ""
                return True
            self._start(self._goal.steps[self._walked.step])
        until = self._window.untils[0] if self._window.untils else Until()
        if until.page and until.is_on_page(self._sight.address):
            self._reached_page = self._page(self._sight.address)
        # A pattern is no page, so the one that met it is given, lest the session seem never to have arrived.
        sought = "" if "*" in until.page else self._redactor.address(_ORIGIN.sub("", until.page))
        self._walked.goal_page = self._reached_page or sought
        return False

    def _start(self, step: Step) -> None:
        self._mind.start(step)
        self._step_began = self._moves
        self._reached_page = ""
        self._unsaid_want = step.want and f"Wants to: {step.want}"

    async def _take_turn(self) -> bool:
        """Make the best move that can be made. False means that the persona has given up."""
        self._note_labels()
        moves = list(await self._mind.choose(self._sight))
        while moves:
            move = moves.pop(0)
            target = await self._window.aim(move.control) if move.control else None
            if move.control is None or target:
                await self._make(move, target)
                return True
            if other := self._mind.cannot_reach(move):
                moves.insert(0, other._replace(scent=0))
        return False

    async def _make(self, move: Move, target: Aim | None) -> None:
        named = self._name(target) if target else None
        first_sight = self._sight
        if move.action == "click" and move.control and move.control.opens:
            hover = move._replace(action="hover")
            effect = await self._window.do(hover, target)
            if self._reveals(effect.sight):
                self._menus.add(move.control.key)
                await self._record(hover, named, effect, Judgement(True))
                self._mind.learn(hover, first_sight, self._sight, True)
                return
            move, target = await self._aim_again(move, effect.sight)
            if not target:
                await self._record(hover, named, effect, Judgement(False))
                self._mind.learn(move, first_sight, self._sight, False)
                return
        if move.fact:
            self._redactor.note_typed(move.fact.value)
        retries = self._mind.retries if move.action == "click" else 0
        while True:
            effect = await self._window.do(move, target)
            judgement = self._judge(move, target, effect)
            changed = judgement.changed
            if move.control and _is_new_screen(self._sight, effect.sight):
                self._screen_turners.add(move.control.key)
            await self._record(move, named, effect, judgement)
            if changed is not False or not retries or self._is_met() or self._moves >= self._goal.max_steps:
                break
            retries -= 1
            move, target = await self._aim_again(move, effect.sight)
            if not target:
                break
        self._mind.learn(move, first_sight, self._sight, changed)

    async def _aim_again(self, move: Move, sight: Sight) -> tuple[Move, Aim | None]:
        for control in sight.controls:
            if move.control and control.key == move.control.key and control.usable:
                return move._replace(control=control), await self._window.aim(control)
        return move, None

    def _reveals(self, after: Sight) -> bool:
        known = {control.key for control in self._sight.controls if control.usable}
        return any(control.usable and control.key not in known for control in after.controls)

    def _judge(self, move: Move, aim: Aim | None, effect: Effect) -> Judgement:
        """Tell the shared rules what was seen of a click. Other moves need no rules."""
        control = move.control
        if move.action in ("type", "select") and control:
            # A menu of commands runs one and shows its title again, and a list may have had it chosen.
            was_chosen = move.text in control.value.split("\n")
            has_run = move.action == "select" and (bool(effect.answered) or was_chosen)
            return Judgement(effect.took_value or has_run or control.value == move.text)
        if move.action != "click" or control is None or aim is None:
            return Judgement(effect.answered)
        is_meant = move.scent >= STRONG_SCENT
        # A wizard's "Next" also finds its last result showing, but is a new button on each screen.
        is_reused = effect.result_shows and control.key in self._screen_turners
        click = Click(
            Target(aim.tag, {"role": aim.role} | aim.attributes, aim.name),
            page=self._sight.address,
            answered=bool(effect.answered),
            jumped_to_top=effect.jumped_to_top,
            watched=effect.answered is not None and (is_meant or not is_reused),
            known_control=True,
            meant=is_meant and not control.guessed,
            current=control.current or control.key in self._menus,
            result_shows=effect.result_shows and not is_reused,
            anchor_missing=control.anchor_missing,
            form_shows_error=aim.form_shows_error,
            form_empty=forms.has_nothing_to_send(control, self._sight.controls),
        )
        return judge(click)

    def _name(self, aim: Aim) -> Named:
        redactor = self._redactor
        attributes = {
            name: redactor.label(value) if name in _PROSE_ATTRIBUTES else redactor.identifier(value)
            for name, value in aim.attributes.items()
        }
        if "href" in attributes:
            attributes["href"] = redactor.address(_ORIGIN.sub("", aim.attributes["href"]))
        return name_element(aim.tag, attributes, redactor.label(aim.name), aim.role, [aim.path])

    def _add_event(self, action: str) -> Event:
        events = self._walked.events
        # The state is a count of the changes so far. A hash of the page would differ with every clock on it.
        page, state = self._page(self._sight.address), f"s{self._state}"
        events.append(Event(action, page, seq=len(events) + 1, state=state))
        return events[-1]

    def _page(self, address: str) -> str:
        return self._redactor.address(without_origin(address))

    def _line(self, text: str | None) -> str | None:
        return one_line(self._redactor.text(text), 300) if text else None

    async def _record(
        self, move: Move, named: Named | None, effect: Effect, judgement: Judgement, action: str = ""
    ) -> None:
        event = self._add_event(action or move.action)
        to_page = self._page(effect.sight.address)
        if named:
            event.element, event.spellings = named
        if to_page != event.page or action:
            event.to_page = to_page
        event.changed, event.doubt = judgement
        event.page_error, event.http_status = self._line(effect.error), effect.status
        event.agent_note = self._line(move.note or self._unsaid_want)
        self._unsaid_want = ""
        self._moves += not action
        self._state += bool(event.changed)
        has_arrived = bool(action) or plain_page(to_page) != plain_page(event.page or "")
        self._arrivals[plain_page(to_page)] += has_arrived
        self._sight = effect.sight
        is_dead = not event.changed and move.action in ("click", "type", "select")
        is_looping = has_arrived and self._arrivals[plain_page(to_page)] == 4
        if is_dead or is_looping or effect.error or (effect.status or 0) >= 400:
            await self._picture(event, None if effect.status else move.control)

    async def _picture(self, event: Event, control: Control | None) -> None:
        """Take a screenshot of a step that may become evidence, once for each kind of trouble."""
        trouble = (event.page, event.element, event.changed, event.page_error, event.to_page)
        if trouble not in self._pictured:
            self._pictured.add(trouble)
            event.screenshot = await self._window.screenshot(self._redactor, control)

    def _record_malformed(self, problem: str) -> None:
        event = self._add_event("invalid")
        event.valid, event.state, event.agent_note = False, None, self._line(problem)
        self._malformed += 1
        if self._malformed >= _MOST_MALFORMED:
            raise BrokenSession(f"the model gave {_MOST_MALFORMED} malformed answers in a row")

    async def _give_up(self) -> Outcome:
        event = self._add_event("give_up")
        if self._walked.goal_page:
            await self._picture(event, None)
        return "gave_up"

    def _note_labels(self) -> None:
        """Keep the labels of each page as it was first seen, to say what a stuck persona had to go on."""
        page = self._page(self._sight.address)
        if page not in self._walked.labels:
            labels = (control.label for control in self._sight.controls if control.usable)
            self._walked.labels[page] = [
                self._redactor.text(label) for label in dict.fromkeys(labels) if label
            ]


def _is_new_screen(before: Sight, after: Sight) -> bool:
    """Whether some controls have made way for others."""
    earlier, later = ({control.key for control in sight.controls} for sight in (before, after))
    return bool(earlier - later and later - earlier)
