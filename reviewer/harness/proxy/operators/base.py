"""What every operator has."""

from collections.abc import Collection
from typing import ClassVar, NamedTuple

from reviewer.harness.proxy.exchanges import Answer, Asked, SavedAnswers
from reviewer.harness.proxy.places import Element, Request, Stage


class Example(NamedTuple):
    """A page, a place in it, and what a visitor finds there without the defect and with it.

    `look` is a JavaScript expression that gives `clean` or `planted`. Before it, the visitor does `act`
    to the element: "click" or "type". The tests run each example, and --list-operators shows it.
    """

    html: str
    element: str
    look: str
    clean: str
    planted: str
    act: str = ""
    dose: str = ""


class Operator:
    """One way to break an app. Its docstring is its line in the manual."""

    name: ClassVar[str]
    # The stage at which a detector has had a fair chance.
    needs: ClassVar[Stage] = Stage.SHOWN
    # Sentences about `{it}`, the place.
    description: ClassVar[str]
    should_check: ClassVar[str]
    examples: ClassVar[tuple[Example, ...]]
    # Whether it can stop a write, which a later test may miss without ever meeting the place.
    can_stop_writes: ClassVar[bool] = False
    # Whether a browser's driver may see it and give up, so that an attempt leaves no trace in the page.
    can_deter: ClassVar[bool] = False

    def check_dose(self, dose: str) -> str | None:
        """Say what is wrong with a defect's `dose`, if anything."""
        return None


class PageOperator(Operator):
    """It has the page script apply one of the effects in `page/effects.js` to an element."""

    effect: ClassVar[str]
    default_dose: ClassVar[str] = ""
    # Whether a test that only looks at the element could notice.
    shows_untouched: ClassVar[bool] = True
    needs_element: ClassVar[bool] = True

    def fits(self, element: Element) -> bool:
        """Tell whether the defect can be planted on an element that the pilot met."""
        raise NotImplementedError

    def dose_for(self, element: Element, pages: Collection[str]) -> str | None:
        """Choose the dose, given the pages that were shown. None means that there is no good one."""
        return ""

    def name_of(self, element: Element, label: str) -> str:
        """Name an element in a sentence."""
        nouns = {"a": "link", "img": "image", "button": "button"}
        kinds = {"field": "field", "control": "control"}
        noun = nouns.get(element.tag) or next(filter(None, map(kinds.get, element.kinds)), "text")
        return f"the {noun} {label}"

    def effect_on(self, selector: str) -> str:
        return self.effect


class RequestOperator(Operator):
    """The proxy itself applies it to each request of one method and path."""

    needs = Stage.TRIGGERED
    needs_saved_answers: ClassVar[bool] = False
    changes_json: ClassVar[bool] = False

    def doses_for(self, request: Request, shown_text: str | None) -> list[str]:
        """List the doses with which it can be planted on a request. `shown_text` is all that pages showed."""
        return [""]

    def seconds_to_wait(self, dose: str) -> float:
        return 0

    def answer_instead(self, asked: Asked, saved: SavedAnswers) -> Answer | None:
        """Answer in place of the app, which then never gets the request."""
        return None

    def change_json(self, document: object, dose: str) -> object:
        return document
