"""One persona's session: it looks, chooses, acts and records, until it is done or gives up."""

from dataclasses import dataclass, field
from typing import Literal

from reviewer.redaction import Redactor
from reviewer.sessions.event import Event
from reviewer.sessions.judging import Judgement
from reviewer.sessions.signals.elements import Named
from reviewer.sessions.walk import forms
from reviewer.sessions.walk.goals import Goal, Step, Until, plain_page
from reviewer.sessions.walk.hindsight import Done, mistakes, where_scent_ran_out
from reviewer.sessions.walk.journal import Journal
from reviewer.sessions.walk.mind import Mind
from reviewer.sessions.walk.people import Persona
from reviewer.sessions.walk.quotations import Quotations
from reviewer.sessions.walk.scent import own_words
from reviewer.sessions.walk.sight import Move, Sight
from reviewer.sessions.walk.tab import Aim
from reviewer.sessions.walk.traffic import BrokenSession
from reviewer.sessions.walk.vocabulary import ASIDES, RISKY, asks_for_action
from reviewer.sessions.walk.window import Effect, Window
from reviewer.sessions.walk.witness import Witness, is_meant

Outcome = Literal["done", "gave_up", "limit", "broken"]
_MOST_MALFORMED = 5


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
    # With no goal: it stopped at `max_steps`, with more to try.
    was_cut_short: bool = False


class Walker:
    """Walks one session, and fills in `walked` as it goes, so that a broken one keeps its events."""

    def __init__(self, walked: Walked, goal: Goal, window: Window, mind: Mind, redactor: Redactor) -> None:
        self._walked = walked
        self._goal = goal
        self._window = window
        self._mind = mind
        self._redactor = redactor
        self._journal = Journal(walked.events, window, redactor)
        self._moves = 0
        self._malformed = 0
        self._witness = Witness()
        # The sections that the navigation offered, and the pages that were visited.
        self._offered: set[str] = set()
        self._visited: set[str] = set()
        self._mistakes: list[Event] = []
        self._saw_way_there = False
        walked.redacted_pages = redactor.renamed_pages
        window.answer_prompt, window.agrees_to = self._answer_prompt, mind.agrees_to

    @property
    def _sight(self) -> Sight:
        return self._journal.sight

    async def walk(self, address: str) -> Outcome:
        steps = self._goal.steps
        self._step = steps[0] if steps else Step("", Until(), self._goal.known)
        effect = await self._window.visit(address)
        await self._journal.record(Move("view"), None, None, effect, Judgement(None))
        self._start(self._step)
        while not self._is_done():
            if self._moves >= self._goal.max_steps:
                self._walked.was_cut_short = not steps
                return await self._abandon("limit") if steps else "done"
            try:
                if not await self._take_turn():
                    return await self._abandon("gave_up") if steps else "done"
                self._malformed = 0
            except MalformedAnswer as problem:
                self._record_malformed(str(problem))
        for event in self._mistakes:
            event.mistaken = True
        return "done"

    def _answer_prompt(self, question: str) -> str | None:
        fact = forms.fact_for_prompt(question, self._step.facts or Quotations(self._step.want).values[-1:])
        if fact is None:
            return None
        self._redactor.note_typed(fact.value)
        return fact.value

    def _is_met(self) -> bool:
        untils = self._window.untils
        return bool(untils) and self._sight.held[0] and untils[0].is_on_page(self._sight.address)

    def _is_done(self) -> bool:
        """Move on past each step that is met, and tell whether that was the last."""
        walked, here = self._walked, self._journal.page(self._sight.address)
        while self._is_met():
            if not self._done:
                walked.skipped_steps.add(walked.step)
            self._mistakes += mistakes(self._done)
            self._window.untils = self._window.untils[1:]
            self._journal.sight = self._sight._replace(held=self._sight.held[1:])
            walked.step += 1
            walked.labels.clear()
            if not self._window.untils:
                walked.goal_page = here if self._step.until.page else ""
                return True
            self._start(self._goal.steps[walked.step])
        until = self._step.until
        if until.page and until.is_on_page(self._sight.address):
            self._reached_page = here
        # A pattern is no page, so the one that met it is given, lest the session seem never to have arrived.
        walked.goal_page = self._reached_page or ("" if "*" in until.page else self._journal.link(until.page))
        links = [control for control in self._sight.controls if control.usable and control.address]
        self._visited.add(plain_page(self._sight.address))
        sections = (link for link in links if link.region == "navigation" and not link.family)
        self._offered |= {
            plain_page(one.address) for one in sections if not own_words(one) & (RISKY | ASIDES)
        }
        if until.page:
            self._saw_way_there |= any(until.is_on_page(link.address) for link in links)
        return False

    def _start(self, step: Step) -> None:
        self._step = step
        self._mind.start(step)
        self._began_after = self._walked.events[-1]
        self._done: list[Done] = []
        self._reached_page = ""
        self._saw_way_there = False

    async def _take_turn(self) -> bool:
        """Make the best move that can be made. False means that the persona has given up."""
        self._note_labels()
        moves = list(await self._mind.choose(self._sight))
        while moves:
            move = moves.pop(0)
            aim = await self._window.aim(move.control) if move.control else None
            if aim and aim.obstacle == "unreachable":
                # Only a control that it is after does a person go looking for.
                if not is_meant(move) and self._goal.steps:
                    aim = None
                else:
                    await self._record(
                        move, aim, self._journal.name(aim.markup), Effect(self._sight), Judgement(None)
                    )
                    self._mind.learn(move, self._sight, self._sight, False)
                    return True
            if move.control is None or aim:
                await self._make(move, aim)
                return True
            if other := self._mind.cannot_reach(move):
                moves.insert(0, other)
        return False

    async def _make(self, move: Move, aim: Aim | None) -> None:
        named = self._journal.name(aim.markup) if aim else None
        first_sight = self._sight
        if (
            move.action == "click"
            and move.control
            and move.control.opens
            and move.control.key not in self._hovered()
        ):
            hover = move._replace(action="hover")
            effect = await self._window.do(hover, aim)
            if self._reveals(effect.sight):
                self._witness.menus.add(move.control.key)
                await self._record(hover, None, named, effect, Judgement(True))
                self._mind.learn(hover, first_sight, self._sight, True)
                return
            move, aim = await self._aim_again(move, effect.sight)
            if not aim:
                await self._record(hover, None, named, effect, Judgement(False))
                self._mind.learn(move, first_sight, self._sight, False)
                return
        if move.fact:
            self._redactor.note_typed(move.fact.value)
        retries = self._mind.retries if move.action == "click" else 0
        unanswered: list[Event] = []
        while True:
            effect = await self._window.do(move, aim)
            judgement = self._witness.judge(move, aim, self._sight, effect, self._step.want)
            event = await self._record(move, aim, named, effect, judgement)
            if (
                event.changed is not False
                or not retries
                or self._is_met()
                or self._moves >= self._goal.max_steps
            ):
                break
            retries -= 1
            unanswered.append(event)
            move, aim = await self._aim_again(move, effect.sight)
            if not aim:
                break
        # The answer to one press may only have been late. More presses than that were ignored.
        if event.changed and len(unanswered) == 1:
            unanswered[0].changed, unanswered[0].doubt = None, "an answer came after another press"
        self._mind.learn(move, first_sight, self._sight, False if event.obstacle else event.changed)

    def _hovered(self) -> set[str]:
        """The control whose menu the last move opened. Pressing it now is pressing it."""
        last = self._done[-1].move if self._done else None
        return {last.control.key} if last and last.action == "hover" and last.control else set()

    async def _aim_again(self, move: Move, sight: Sight) -> tuple[Move, Aim | None]:
        for control in sight.controls:
            if move.control and control.key == move.control.key and control.usable:
                aim = await self._window.aim(control)
                return move._replace(control=control), None if aim and aim.obstacle == "unreachable" else aim
        return move, None

    def _reveals(self, after: Sight) -> bool:
        known = {control.key for control in self._sight.controls if control.usable}
        return any(control.usable and control.key not in known for control in after.controls)

    async def _record(
        self, move: Move, aim: Aim | None, named: Named | None, effect: Effect, judgement: Judgement
    ) -> Event:
        if not self._done and self._step.want and not move.note:
            move = move._replace(note=f"Wants to: {self._step.want}")
        if move.control and move.control.address:
            self._visited.add(plain_page(move.control.address))
        reveals = self._reveals(effect.sight)
        event = await self._journal.record(move, aim, named, effect, judgement)
        self._done.append(Done(move, event, effect.wrote, reveals))
        self._moves += 1
        return event

    def _record_malformed(self, problem: str) -> None:
        event = self._journal.add("invalid")
        event.valid, event.state, event.agent_note = False, None, self._journal.line(problem)
        self._malformed += 1
        if self._malformed >= _MOST_MALFORMED:
            raise BrokenSession(f"the model gave {_MOST_MALFORMED} malformed answers in a row")

    async def _abandon(self, outcome: Outcome) -> Outcome:
        lost_after = where_scent_ran_out(self._done) or self._began_after
        lost_after.abandoned_step = self._journal.line(f"{self._walked.step + 1}. {self._step.want}")
        if outcome == "gave_up":
            event = self._journal.add("give_up")
            event.goal_in_view = self._saw_way_there or None
            if self._step.until.page and (self._step.facts or asks_for_action(self._step.want)):
                event.doubt = "the page follows an action, and is not one to look for"
            elif self._step.until.page and self._offered - self._visited:
                event.doubt = "it left some of the navigation untried"
            if self._walked.goal_page:
                await self._journal.picture(event, None)
        return outcome

    def _note_labels(self) -> None:
        """Keep the labels of each page as it was first seen, to say what a stuck persona had to go on."""
        page = self._journal.page(self._sight.address)
        if self._goal.steps and page not in self._walked.labels:
            labels = (control.label for control in self._sight.controls if control.usable)
            self._walked.labels[page] = [
                self._redactor.text(label) for label in dict.fromkeys(labels) if label
            ]
