"""Operators that break requests and scripts."""

import re

from reviewer.harness.proxy.exchanges import Answer, Asked, SavedAnswers, is_plumbing
from reviewer.harness.proxy.operators.base import Example, PageOperator, RequestOperator
from reviewer.harness.proxy.operators.controls import is_control
from reviewer.harness.proxy.places import Element, Request, Stage

_MOST_SECONDS = 300
_ERROR_PAGE = b"<!doctype html><html lang=en><title>Server error</title><main><h1>Server error</h1></main>"


class FailedRequest(RequestOperator):
    """A request is answered with status 500, and never reaches the app."""

    name = "failed_request"
    can_stop_writes = True
    description = "{it} fails with status 500."
    should_check = "Check what the page shows after {it}, or fail on any answer of status 500."
    examples = (Example("", "GET /api/cart", "(await fetch('/api/cart')).status", "200", "500"),)

    def answer_instead(self, asked: Asked, saved: SavedAnswers) -> Answer:
        if asked.is_document:
            return Answer(500, [("Content-Type", "text/html; charset=utf-8")], _ERROR_PAGE)
        return Answer(500, [("Content-Type", "application/json")], b'{"error": "Internal Server Error"}')


class SlowRequest(RequestOperator):
    """A request is held up for `dose` seconds, or else for 6."""

    name = "slow_request"
    description = "{it} takes several seconds longer."
    should_check = "Put a time limit on what waits for {it}."
    examples = (
        Example(
            "<script>started = performance.now()</script>",
            "GET /api/cart",
            "await fetch('/api/cart').then(() => performance.now() - started >= 6000)",
            "false",
            "true",
        ),
    )

    def check_dose(self, dose: str) -> str | None:
        is_seconds = re.fullmatch(r"[0-9]*\.?[0-9]+", dose) and 0 < float(dose) <= _MOST_SECONDS
        return None if is_seconds else f"a number of seconds, up to {_MOST_SECONDS}"

    def seconds_to_wait(self, dose: str) -> float:
        return float(dose or 6)


class WrongJson(RequestOperator):
    """The values of the key `dose` in a JSON answer are wrong. With no dose, all but ids and links are."""

    name = "wrong_json"
    changes_json = True
    description = "The answer to {it} has wrong values."
    should_check = "Check the values that the page shows from {it}."
    examples = (
        Example(
            "",
            "GET /api/cart",
            "await (await fetch('/api/cart')).text()",
            '{"id":7,"item":"Tea","price":3}',
            '{"id":7,"item":"Tea","price":4}',
            dose="price",
        ),
    )

    def doses_for(self, request: Request, shown_text: str | None) -> list[str]:
        # A value that no page shows could be wrong without anything being broken.
        return [
            key
            for key, values in request.values.items()
            if key and (shown_text is None or any(_is_in(value, shown_text) for value in values))
        ]

    def change_json(self, document: object, dose: str) -> object:
        return _changed(document, "", dose)


def _is_in(value: str, text: str) -> bool:
    return re.search(rf"(?<![\w.]){re.escape(value)}(?:\.?0+)?(?!\w)", text) is not None


def _changed(value: object, key: str, wanted: str) -> object:
    if isinstance(value, dict):
        return {name: _changed(inner, name, wanted) for name, inner in value.items()}
    if isinstance(value, list):
        return [_changed(inner, key, wanted) for inner in value]
    is_wanted = key == wanted if wanted else not is_plumbing(key, value)
    if not is_wanted or value is None:
        return value
    if isinstance(value, bool):
        return not value
    if isinstance(value, (int, float)):
        return round(value + 1, 10)
    return "undefined"


class ScriptError(PageOperator):
    """A script throws an uncaught error when the element is pressed or, with none, when the page loads."""

    name = "script_error"
    effect = "throwOnPress"
    needs = Stage.TRIGGERED
    shows_untouched = False
    needs_element = False
    description = "{it} throws an uncaught error."
    should_check = "Fail on uncaught errors in the page, as with page.on('pageerror')."
    examples = (
        Example(
            "<script>onerror = () => document.title = 'Error'</script><button>Pay</button>",
            "button",
            "document.title",
            "",
            "Error",
            act="click",
        ),
        Example(
            "<script>onerror = () => document.title = 'Error'</script>", "", "document.title", "", "Error"
        ),
    )

    def fits(self, element: Element) -> bool:
        return element.tag == "body" or (is_control(element) and element.is_used)

    def name_of(self, element: Element, label: str) -> str:
        return "the page" if element.tag == "body" else super().name_of(element, label)

    def effect_on(self, selector: str) -> str:
        return "throwOnLoad" if selector == "body" else self.effect


class LostSave(RequestOperator):
    """A write is answered as the app answered it in the pilot, and never reaches the app."""

    name = "lost_save"
    can_stop_writes = True
    needs_saved_answers = True
    description = "{it} is answered as if it was saved, but nothing is."
    should_check = "After {it}, load the page again and check that the change is still there."
    examples = (
        Example(
            "",
            "POST /notes",
            "[(await fetch('/notes', {method: 'POST'})).status, await (await fetch('/notes')).text()]",
            "201,1 saved",
            "201,0 saved",
        ),
    )

    def doses_for(self, request: Request, shown_text: str | None) -> list[str]:
        return [""] if request.is_save else []

    def answer_instead(self, asked: Asked, saved: SavedAnswers) -> Answer | None:
        return None if asked.is_read else saved.like(asked)
