"""Draws a session's timeline, alone or beside the same persona's session in the control.

Each line comes with the step that it belongs to, so that the app can put a cursor on steps.
"""

from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from rich.text import Text

from reviewer.common.text import one_line
from reviewer.render.cutting import cut
from reviewer.render.page import wrapped
from reviewer.render.timeline import Step, Timeline

StepLine = tuple[Text, Step | None]
_Block = tuple[Step | None, list[Text]]
_LONGEST_CELL = 300
_LONGEST_WORDS = 1000
_ROOM_FOR_CONTEXT = 6
_DIVIDER = Text(" │ ", "dim")
# Two sessions don't part over how long they waited, or over what a script looked at.
_WATCHING = ("wait", "expect", "read", "script")
_TROUBLES = {
    "page_error": "an error follows the same step",
    "obstacle": "the control can't be pressed",
    "failed_request": "a request fails",
    "is_slow": "the answer is slow",
    "broken_images": "a picture is broken",
}


class Parting(NamedTuple):
    """Where two sessions first differ: the `seq` in each, or None in one that has ended, and how."""

    seq: int | None
    control_seq: int | None
    reason: str


def timeline_lines(session: Timeline, width: int) -> list[StepLine]:
    """Draw each step with its effect, its error and the agent's words, under the page that it was on."""
    return [(line, step) for step, lines in _blocks(session.steps, width, _gutter(session)) for line in lines]


def parting(session: Timeline, control: Timeline) -> Parting | None:
    """Find the first step at which two sessions do different things, or get different answers."""
    for (seq, step), (control_seq, twin) in zip_longest(
        _acts(session), _acts(control), fillvalue=(None, None)
    ):
        if step is None:
            return Parting(None, control_seq, "this session ends, and the control goes on")
        if twin is None:
            return Parting(seq, None, "the control ends, and this session goes on")
        if reason := _difference(step, twin):
            return Parting(seq, control_seq, reason)
    return None


def side_by_side(session: Timeline, control: Timeline, width: int) -> list[StepLine]:
    """Draw a session on the left and its control on the right, with a rule where the two part."""
    half = (width - _DIVIDER.cell_len) // 2
    gutter = max(_gutter(session), _gutter(control))
    point = parting(session, control)
    left = _parted_blocks(session, point.seq if point else None, half, gutter)
    right = _parted_blocks(control, point.control_seq if point else None, half, gutter)

    def rows(ones: list[_Block], others: list[_Block]) -> list[StepLine]:
        lines: list[StepLine] = []
        absent: _Block = (None, [])
        for (step, own), (twin, theirs) in zip_longest(ones, others, fillvalue=absent):
            lines += [
                (_beside(*pair, half), step or twin) for pair in zip_longest(own, theirs, fillvalue=Text())
            ]
        return lines

    titles = [Text(one_line(f"{side.run_id} / {side.session_id}"), "bold") for side in (session, control)]
    lines: list[StepLine] = [(_beside(titles[0], Text.assemble(("control ", "dim"), titles[1]), half), None)]
    lines += rows(left[0], right[0])
    if point is None:
        verdict = "The two sessions never part." if session.steps else "Neither session has events."
        return [*lines, (Text(verdict, "dim"), None)]
    for line in wrapped(Text(f"── They part here: {point.reason}", "bold yellow"), width):
        line.append(" " + "─" * (width - line.cell_len - 1) if line.cell_len < width - 1 else "")
        lines.append((line, None))
    return lines + rows(left[1], right[1])


def from_parting(session: Timeline, control: Timeline | None, width: int, most: int) -> list[Text]:
    """Draw a title, and both sessions from where they part, in at most so many lines."""
    who = one_line(session.persona or session.session_id, 40)
    point = control and parting(session, control)
    if control and point:
        half = (width - _DIVIDER.cell_len) // 2
        title = Text.assemble((f"{who}, seeded │ clean. ", "bold"), f"They part: {point.reason}.")
        gutter = max(_gutter(session), _gutter(control))
        sides = [
            _lines_from(side, seq, half, gutter, most - 1)
            for side, seq in ((session, point.seq), (control, point.control_seq))
        ]
        return [
            cut(title, width),
            *(_beside(one, other, half) for one, other in zip_longest(*sides, fillvalue=Text())),
        ]
    title = Text.assemble((f"{who}: ", "bold"), "the seeded and the clean session never part.")
    if control is None:
        title = Text.assemble((f"{who}: ", "bold"), "no control has this session, so it stands alone.")
    marked = [step for step in session.steps if step.evidence or step.on_defect] or session.steps[-1:]
    seq = marked[0].first_seq if marked else None
    return [cut(title, width), *_lines_from(session, seq, width, _gutter(session), most - 1)]


def _lines_from(session: Timeline, seq: int | None, width: int, gutter: int, most: int) -> list[Text]:
    """Draw the steps from `seq` on, after the one that led there if there is room for it."""
    before, after = _split(session.steps, seq)
    earlier = before[-1:] if most > _ROOM_FOR_CONTEXT else []
    here = next((step.to_page or step.page for step in reversed(before[: len(before) - len(earlier)])), None)
    steps = [replace(step, time=None, screenshot=None) for step in earlier + after[:most]]
    if not earlier:
        steps = [replace(step, agent_note=None) for step in steps]
    blocks = _blocks(steps, width, gutter, here if most <= _ROOM_FOR_CONTEXT else None)
    lines = [line for _, block in blocks for line in block]
    if len(after) <= most:
        lines.append(
            Text(" " * (gutter + 1) + f"ends: {one_line(session.outcome or 'no more steps')}", "dim")
        )
    return lines[:most]


def _beside(left: Text, right: Text, half: int) -> Text:
    padded = cut(left, half)
    padded.pad_right(half - padded.cell_len)
    return Text.assemble(padded, _DIVIDER, cut(right, half))


def _acts(session: Timeline) -> list[tuple[int | None, Step | None]]:
    steps = [step for step in session.steps if step.valid and step.action not in _WATCHING]
    return [(seq, step) for step in steps for seq in step.seqs]


def _difference(step: Step, twin: Step) -> str | None:
    if step.page != twin.page:
        return "they are on different pages"
    if (step.action, step.element) != (twin.action, twin.element):
        return "they do different things"
    if (step.to_page or step.page) != (twin.to_page or twin.page):
        return "the same step leads to different pages"
    if _is_error(step.http_status) != _is_error(twin.http_status):
        return "the page loads with an error status in only one"
    for trouble, reason in _TROUBLES.items():
        if bool(getattr(step, trouble)) != bool(getattr(twin, trouble)):
            return f"{reason} in only one"
    if None not in (step.changed, twin.changed) and step.changed != twin.changed:
        return "the same step has an effect in only one"
    return None


def _is_error(status: int | None) -> bool:
    return status is not None and status >= 400


def _parted_blocks(
    session: Timeline, seq: int | None, width: int, gutter: int
) -> tuple[list[_Block], list[_Block]]:
    before, after = _split(session.steps, seq)
    blocks = _blocks(before + after, width, gutter)
    return blocks[: len(before)], blocks[len(before) :]


def _split(steps: list[Step], seq: int | None) -> tuple[list[Step], list[Step]]:
    """Divide steps into those before `seq` and the rest, cutting a run of clicks in two if need be."""
    parts: tuple[list[Step], list[Step]] = ([], [])
    for step in steps:
        earlier = [one for one in step.seqs if seq is None or one < seq]
        for part, seqs in zip(parts, (earlier, step.seqs[len(earlier) :]), strict=True):
            if seqs == step.seqs:
                part.append(step)
            elif seqs:
                part.append(replace(step, first_seq=seqs[0], last_seq=seqs[-1], count=len(seqs), seqs=seqs))
    return parts


def _gutter(session: Timeline) -> int:
    return max((len(str(step.first_seq)) for step in session.steps), default=1)


def _blocks(steps: list[Step], width: int, gutter: int, here: str | None = None) -> list[_Block]:
    """Draw each step as some lines. A step on a page that the last one didn't lead to names it first."""
    blocks: list[_Block] = []
    states_differ = len({step.state for step in steps}) > 1
    for step in steps:
        lines = []
        if step.page and step.page != here:
            lines.append(
                cut(Text(" " * (gutter + 1) + f"on {one_line(step.page, _LONGEST_CELL)}", "blue"), width)
            )
        shown = step if states_differ else replace(step, state=None)
        blocks.append((step, lines + _step_lines(shown, width, gutter)))
        here = step.to_page or step.page or here
    return blocks


def _step_lines(step: Step, width: int, gutter: int) -> list[Text]:
    lead = Text.assemble((f"{step.first_seq:>{gutter}} ", "dim"), _sign(step), " ")
    room = max(width - lead.cell_len, 8)
    action = one_line(step.action or "", 20) + (f" ×{step.count}" if step.count > 1 else "")
    what = Text(action, "" if step.valid else "dim")
    if step.element:
        what.append(" " + one_line(step.element, _LONGEST_CELL), "bold cyan" if step.on_defect else "bold")
    lines = [cut(what, room)]
    for remark in _remarks(step):
        if lines[-1].cell_len + 2 + remark.cell_len <= room:
            lines[-1] = Text.assemble(lines[-1], "  ", remark)
        else:
            lines.append(Text.assemble("  ", cut(remark, room - 2)))
    for text, shape, style in (
        (step.page_error, "error: {}", "red"),
        (step.failed_request, "request failed: {}", "red"),
        (step.failure, "failed: {}", "dim"),
        (step.doubt, "not certain: {}", "dim"),
        (step.abandoned_step, "gave up on: {}", "yellow"),
        (step.agent_note, "“{}”", "italic"),
    ):
        if text:
            words = Text(shape.format(one_line(text, _LONGEST_WORDS)), style)
            lines += [Text.assemble("  ", line) for line in wrapped(words, room - 2)]
    indent = Text(" " * gutter + " │ ", "dim")
    return [cut(Text.assemble(indent if number else lead, line), width) for number, line in enumerate(lines)]


def _sign(step: Step) -> tuple[str, str]:
    if not step.valid:
        return "×", "dim"
    if step.masked:
        return "◆", "bold magenta"
    if step.evidence:
        return "●", "bold green"
    if step.streak:
        return "◆", "yellow"
    return ("▶", "cyan") if step.arrival else ("│", "dim")


def _remarks(step: Step) -> list[Text]:
    """List a step's effect, and then what marks it out."""
    remarks = []
    if step.to_page and (step.to_page != step.page or step.action == "view"):
        remarks.append(Text(f"→ {one_line(step.to_page, _LONGEST_CELL)}", "blue"))
    elif step.changed is not None and step.action in ("type", "select"):
        remarks.append(Text("took the value", "green") if step.changed else Text("value not taken", "red"))
    elif step.changed is not None:
        remarks.append(Text("changed", "green") if step.changed else Text("no effect", "red"))
    elif step.state:
        remarks.append(Text(f"state {one_line(step.state, 24)}", "dim"))
    if _is_error(step.http_status):
        remarks.append(Text(f"status {step.http_status}", "bold red"))
    remarks += [Text(mark, "bold green" if mark == "evidence" else "yellow") for mark in step.marks]
    if step.screenshot:
        remarks.append(Text("screenshot", "cyan"))
    if step.time:
        remarks.append(Text(_short_time(step.time), "dim"))
    return remarks


def _short_time(time: str) -> str:
    """Of an ISO time, only the time of day is shown."""
    is_iso = len(time) >= 19 and time[4] == "-" and time[10] in "T "
    return time[11:19] if is_iso and time.isprintable() else one_line(time, 20)
