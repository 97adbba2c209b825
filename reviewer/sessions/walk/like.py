"""Turns a Playwright trace into a goal of walk.toml, with what was typed as facts and no secret."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import tomlkit

from reviewer.common.decoding import decode
from reviewer.common.errors import ReviewerError
from reviewer.common.files import write_atomically
from reviewer.common.text import one_line, quoted
from reviewer.common.words import slug
from reviewer.redaction import Redactor, Secret, is_secret_name
from reviewer.sessions import controls
from reviewer.sessions.event import Target
from reviewer.sessions.signals.elements import TEST_ID_ATTRIBUTES, is_generated
from reviewer.sessions.traces.recognising import read_playwright_file
from reviewer.sessions.traces.steps import Step
from reviewer.sessions.walk.goals import plain_page, without_origin
from reviewer.sessions.walk.walk_file import read_walk_file

_NAMING_ATTRIBUTES = ("aria-label", "placeholder", "title", "name", *TEST_ID_ATTRIBUTES, "id")
_PICKS_ONE_OF_MANY = re.compile(r"nth=|has-text|:has\(|internal:has|:nth-child|>>")
_LONGEST_TEXT = 60


class Liked(NamedTuple):
    """The goal's name, and for each variable that it names, the fact and its value in the trace."""

    name: str
    variables: dict[str, str]
    values: dict[str, str]


def add_goal_like(trace_path: Path, walk_path: Path, name: str | None) -> Liked:
    """Add the goal to the file, which keeps all that it had."""
    trace = read_playwright_file(trace_path)
    acts = [step for step in trace.steps if step.acts]
    secrets = {*trace.secrets, *(step.typed[0] for step in acts if step.typed and _is_secret(step))}
    drafter = _Drafter(Redactor(Secret(value, private=True) for value in secrets if value))
    goal = drafter.goal(acts)
    if not goal["steps"]:
        raise ReviewerError(
            f"{trace_path.name} has no click that led to another page or showed new text, so it gives no "
            "goal. Record it with snapshots, as `--trace on` does."
        )
    title = drafter.redactor.text(trace.ending.test.rpartition("›")[2])
    name = name or slug(title) or slug(trace_path.stem) or "trace"
    document = tomlkit.document()
    if walk_path.exists():
        read_walk_file(walk_path)
        document = tomlkit.parse(decode(walk_path.read_bytes()))
    goals = document.setdefault("goals", tomlkit.table(is_super_table=True))
    if name in goals and goals[name] != goal:
        raise ReviewerError(
            f"{walk_path.name} already has another goal {quoted(name)}. Name this one with --goal."
        )
    if name not in goals:
        goals[name] = _as_toml(goal, is_inline=isinstance(goals, tomlkit.items.InlineTable))
        write_atomically(walk_path, tomlkit.dumps(document))
    return Liked(name, drafter.variables, drafter.values)


def _as_toml(goal: dict[str, Any], is_inline: bool) -> dict[str, Any]:
    """Keep a step's facts and `until` on a line each, as people write them."""

    def inline(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        table = tomlkit.inline_table()
        table.update({key: inline(inner) for key, inner in value.items()})
        return table

    return (
        goal
        if is_inline
        else goal | {"steps": [{key: inline(value) for key, value in step.items()} for step in goal["steps"]]}
    )


class _Drafter:
    def __init__(self, redactor: Redactor) -> None:
        self.redactor = redactor
        self.variables: dict[str, str] = {}
        self.values: dict[str, str] = {}

    def goal(self, acts: Sequence[Step]) -> dict[str, Any]:
        first = next((step for step in acts if step.action not in ("view", "switch", "resize")), None)
        if first is None:
            return {"steps": []}
        start = without_origin(first.page or "/")
        if self.redactor.address(start) != start:
            start = (
                urlsplit(start).path
                if self.redactor.address(urlsplit(start).path) == urlsplit(start).path
                else "/"
            )
        return {"start": start, "steps": list(self._steps(acts[acts.index(first) :]))}

    def _steps(self, acts: Sequence[Step]) -> Iterator[dict[str, Any]]:
        """Give a step for each act whose result can be told. The acts before it are part of that step."""
        wants: list[str] = []
        facts: dict[str, Any] = {}
        for step in acts:
            target = step.target
            if target and (step.typed or step.action == "select"):
                self._add_fact(facts, step, target)
                continue
            if step.action == "view" and step.to_page:
                wants.append(f"Go to {_spaced(self._page(step.to_page)) or 'the home page'}")
            elif step.action == "press" and step.key == "Enter":
                wants += [] if wants else [f"Enter the {next(reversed(facts), 'form')}"]
            elif (
                target
                and step.action in ("click", "check")
                and not (controls.is_field(target) and target.tag in ("input", "textarea"))
            ):
                wants.append(self._want(step, target, bool(facts)))
            else:
                continue
            if until := self._until(step):
                yield {"want": ", then ".join(wants), **({"facts": facts} if facts else {}), "until": until}
                wants, facts = [], {}

    def _add_fact(self, facts: dict[str, Any], step: Step, target: Target) -> None:
        name = self.redactor.text(_name_of(target)) or "text"
        value = step.typed[0] if step.typed else step.chosen
        if self.redactor.text(value) != value or (value and _is_secret(step)):
            stem = f"WALK_{slug(name).replace('-', '_').upper() or 'SECRET'}"
            # One name may stand for two secrets, as when an administrator sets someone else's password.
            candidates = (
                stem if number == 1 else f"{stem}_{number}" for number in range(1, len(self.values) + 2)
            )
            variable = next(one for one in candidates if self.values.get(one, value) == value)
            facts[name] = {"env": variable}
            self.variables[variable], self.values[variable] = name, value
        elif value:
            facts[name] = value[:2000]

    def _want(self, step: Step, target: Target, sends_form: bool) -> str:
        want = _name_of(target)
        own_id = next(
            (target.attributes[name] for name in TEST_ID_ATTRIBUTES if name in target.attributes), ""
        )
        if (
            target.label
            and _spaced(own_id).lower().startswith(f"{want.lower()} ")
            and not is_generated(own_id)
        ):
            want = _spaced(own_id).capitalize()
        elif not sends_form and (
            not target.label or _PICKS_ONE_OF_MANY.search(" ".join(target.selectors[:1]))
        ):
            want = f"{want}: {' '.join(step.row_text().split()[:6])}".strip(": ")
        # A persona would type what a want has in quotation marks.
        return re.sub(r"""["“”]|(?<!\w)'|'(?!\w)""", "", self.redactor.text(want)) or "Continue"

    def _until(self, step: Step) -> dict[str, str]:
        if step.to_page and self._page(step.to_page) != self._page(step.page or ""):
            return {"page": self._page(step.to_page)}
        if step.action == "check" and step.target and step.target.tag == "input":
            state = ":not(:checked)" if step.chosen == "false" else ":checked"
            own_id = step.target.attributes.get("id", "")
            if re.fullmatch(r"[A-Za-z][\w-]*", own_id) and not is_generated(own_id):
                return {"selector": f"#{own_id}{state}"}
        texts = [
            text[:_LONGEST_TEXT]
            for text in step.new_texts()
            if re.search(r"[^\W\d]{2}", text) and self.redactor.text(text) == text
        ]
        # A time, a count or an order's number may well be another the next time.
        steady = [text for text in texts if not re.search(r"\d", text)]
        return {"text": (steady or texts)[0]} if texts else {}

    def _page(self, address: str) -> str:
        """Return a page with `:id` for each part that is generated or secret."""
        page = plain_page(address)
        parts = zip(page.split("/"), self.redactor.address(page).split("/"), strict=False)
        return "/".join(":id" if part != safe or is_generated(part) else part for part, safe in parts)


def _name_of(target: Target) -> str:
    named = (_spaced(target.attributes.get(name, "")) for name in _NAMING_ATTRIBUTES)
    in_selector = re.search(r'(?:name="|label=|text=)([^"\]]+)', " ".join(target.selectors[:1]))
    names = [
        target.label,
        in_selector[1] if in_selector else "",
        *named,
        _spaced(target.attributes.get("class", "")),
    ]
    return one_line(next(filter(str.strip, names), ""), 80)


def _spaced(identifier: str) -> str:
    return " ".join(re.sub(r":id\b|[-_/#]", " ", identifier).split())


def _is_secret(step: Step) -> bool:
    attributes = step.target.attributes if step.target else {}
    names = [*(attributes.get(name, "") for name in (*_NAMING_ATTRIBUTES, "type", "autocomplete"))]
    if step.target:
        names += [step.target.label, _name_of(step.target), *step.target.selectors[:1]]
    return any(map(is_secret_name, names)) or attributes.get("autocomplete", "").startswith(
        ("cc-", "one-time")
    )
