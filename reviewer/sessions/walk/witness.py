"""Tells the shared rules what the walker saw of a move, and what it knows of the control."""

from reviewer.sessions.event import Target
from reviewer.sessions.judging import Click, Judgement, judge
from reviewer.sessions.walk import forms
from reviewer.sessions.walk.goals import plain_page
from reviewer.sessions.walk.scent import STRONG_SCENT, is_menu, own_words
from reviewer.sessions.walk.sight import Control, Move, Sight
from reviewer.sessions.walk.tab import Aim
from reviewer.sessions.walk.vocabulary import FOR_ROWS, ONWARD, SAVING, overlap, plainly, words
from reviewer.sessions.walk.window import Effect


def is_meant(move: Move) -> bool:
    """Tell whether the persona knows what a move should do: what it wants, or open a menu."""
    return move.scent >= STRONG_SCENT or bool(
        move.control and is_menu(move.control) and not move.control.informal
    )


class Witness:
    """Remembers what each control has done in one session. `menus` are those that opened under the mouse."""

    def __init__(self) -> None:
        self.menus: set[str] = set()
        self._screen_turners: set[str] = set()
        self._worked: set[tuple[str, str, str]] = set()

    def judge(self, move: Move, aim: Aim | None, before: Sight, effect: Effect, want: str) -> Judgement:
        """Decide whether a move was answered. Only a click needs the rules."""
        control = move.control
        if control and _is_new_screen(before, effect.sight):
            self._screen_turners.add(control.key)
        if aim and aim.obstacle:
            # Whatever took the press may have passed it on, or have been a menu's backdrop.
            return Judgement(effect.answered)
        if move.action in ("type", "select") and control:
            # A menu of commands runs one and shows its title again, and a list may have had it chosen.
            was_chosen = move.text in control.value.split("\n")
            has_run = move.action == "select" and (bool(effect.answered) or was_chosen)
            return Judgement(effect.took_value or has_run or control.value == move.text)
        if move.action != "click" or control is None or aim is None:
            return Judgement(effect.answered)
        is_wanted = move.scent >= STRONG_SCENT
        place = (plain_page(before.address), aim.markup.path, control.name)
        # A form's button has something new to send each time.
        worked_before = place in self._worked and not _sends(control)
        if effect.answered:
            self._worked.add(place)
        # A wizard's "Next" also finds its last result showing, but is a new button on each screen.
        is_reused = effect.result_shows and control.key in self._screen_turners
        is_plain_link = (
            control.address and "#" not in control.address and not (control.family or control.sorts)
        )
        tag, attributes, name, role, _ = aim.markup
        click = Click(
            Target(tag, {"role": role, **attributes}, name),
            page=before.address,
            answered=bool(effect.answered),
            jumped_to_top=effect.jumped_to_top,
            watched=effect.answered is not None and (is_wanted or not is_reused),
            known_control=True,
            meant=is_wanted and not control.guessed,
            in_passing=control.guessed or (bool(want) and not is_meant(move) and not is_plain_link),
            worked_before=worked_before,
            lacks_selection=_lacks_selection(control, before, want),
            current=control.current or control.key in self.menus,
            result_shows=effect.result_shows and not is_reused,
            anchor_missing=control.anchor_missing,
            names_heading=control.names_heading,
            form_shows_error=aim.form_shows_error,
            form_empty=forms.has_nothing_to_send(control, before.controls),
        )
        return judge(click)


def _sends(control: Control) -> bool:
    return control.submits or bool(own_words(control) & (SAVING | ONWARD))


def _lacks_selection(control: Control, sight: Sight, want: str) -> bool:
    """Tell whether a button may be an editor's command, or one for ticked rows while none is ticked."""
    if control.kind != "button" or _sends(control) or is_menu(control):
        return False
    name = own_words(control)
    ticks = [other.value == "true" for other in sight.controls if other.kind == "tick" and other.is_in_rows]
    if ticks and not any(ticks) and not control.row and name & FOR_ROWS:
        return True
    has_editor = any(other.type == "textarea" for other in sight.controls)
    return has_editor and bool(control.region) and overlap(name, words(plainly(want))) < 0.7


def _is_new_screen(before: Sight, after: Sight) -> bool:
    """Whether some controls have made way for others."""
    earlier, later = ({control.key for control in sight.controls} for sight in (before, after))
    return bool(earlier - later and later - earlier)
