"""All that the proxy and the page script see while a detector runs once."""

import time
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import Literal, NamedTuple

import msgspec

from reviewer.harness.proxy.defects import Defect
from reviewer.harness.proxy.exchanges import Answer, Asked, is_plumbing, leaves, parsed_json
from reviewer.harness.proxy.operators import PageOperator
from reviewer.harness.proxy.places import (
    Element,
    Place,
    Request,
    Stage,
    page_of,
    pages_pattern,
    route_of,
)

_SNAPSHOTS_TO_SETTLE = 3
_MOST_ASSET_BYTES = 30_000_000
_MOST_VALUES = 2000


class Snapshot(msgspec.Struct):
    """A page without its scripts. The defect's elements have the attribute `data-planted`."""

    html: str
    address: str
    width: int
    height: int


class Beacon(msgspec.Struct):
    """A message from the page script. The first of each page load has no `load`."""

    page: str
    load: int | None = None
    seen: list[Element] = []
    used: list[Element] = []
    stages: list[tuple[int, Literal["applied", "shown", "triggered"]]] = []
    snapshot: Snapshot | None = None


class Meeting(NamedTuple):
    time: float
    place: Place
    stage: Stage


class Visit(NamedTuple):
    """A sign of life from a page. `is_arrival` says that it was loaded just then."""

    time: float
    page: str
    is_arrival: bool


class Sightings:
    """With `defect`, it follows that one. Otherwise it may `survey` every page, and `watch` some places."""

    def __init__(
        self, defect: Defect | None = None, survey: bool = False, watch: Sequence[Defect] = ()
    ) -> None:
        self.defect = defect
        self.survey = survey
        self._watched = [defect] if defect else list({one.place: one for one in watch}.values())
        self._in_pages = [one for one in self._watched if isinstance(one.operator, PageOperator)]
        self.stage = Stage.NONE
        self.meetings: list[Meeting] = []
        self.visits: list[Visit] = []
        self.write_times: list[float] = []
        self.elements: dict[Place, Element] = {}
        self.requests: dict[str, Request] = {}
        self.loads = 0
        self.answered = 0
        self.refused: Counter[str] = Counter()
        # Why the app couldn't be reached, if that is how the last try went.
        self.outage = ""
        self.snapshot: Snapshot | None = None
        self.assets: dict[str, Answer] = {}
        self._asset_bytes = 0
        self._snapshots = 0
        self._first_asked_on: dict[str, str] = {}
        self._pictured_load: int | None = None

    def reach(self, stage: Stage) -> None:
        self.stage = max(self.stage, stage)

    def hear(self, beacon: Beacon) -> dict[str, object]:
        """Take in a message from the page script, and give the answer to it."""
        now = time.time()
        self.visits.append(Visit(now, beacon.page, beacon.load is None))
        if self.survey:
            self._note_elements(beacon)
        for index, name in beacon.stages:
            if 0 <= index < len(self._in_pages):
                self.meetings.append(Meeting(now, self._in_pages[index].place, Stage[name.upper()]))
                self.reach(Stage[name.upper()])
        if beacon.snapshot and self._wants_picture(beacon.load) and self.stage >= Stage.SHOWN:
            self.snapshot, self._pictured_load = beacon.snapshot, beacon.load
            self._snapshots += 1
        if beacon.load is not None:
            return {"wants_picture": self._wants_picture(beacon.load)}
        self.loads += 1
        self.reach(Stage.ALIVE)
        return {
            "load": self.loads,
            "survey": self.survey,
            "places": [self._order(defect) for defect in self._in_pages],
            "wants_picture": self._wants_picture(self.loads),
        }

    def _wants_picture(self, load: int | None) -> bool:
        """The first snapshot may be of a page that is still being drawn, so a few later ones replace it."""
        return (
            self.defect is not None
            and self._pictured_load in (None, load)
            and self._snapshots < _SNAPSHOTS_TO_SETTLE
        )

    def _order(self, defect: Defect) -> dict[str, str]:
        assert isinstance(defect.operator, PageOperator)
        return {
            "pages": pages_pattern(defect.page),
            "selector": defect.element,
            "effect": defect.operator.effect_on(defect.element) if self.defect else "watch",
            "value": defect.dose or defect.operator.default_dose,
        }

    def _note_elements(self, beacon: Beacon) -> None:
        page = route_of(beacon.page)
        for element in beacon.used:
            element.is_used = True
        for element in (Element("body", [], "body"), *beacon.seen, *beacon.used):
            known = self.elements.setdefault(Place(page, element.selector), element)
            known.on_phone |= element.on_phone
            if element.is_used and not known.is_used:
                known.is_used, known.is_disabled, known.name = True, False, element.name
                known.kinds = sorted({*known.kinds, *element.kinds})

    def note_asked(self, asked: Asked) -> None:
        now = time.time()
        if asked.is_document and asked.method == "GET":
            self.visits.append(Visit(now, page_of(asked.path), True))
        if self.survey and self.loads and not asked.is_document:
            self._first_asked_on.setdefault(asked.name, self.visits[-1].page)
        if not asked.is_read:
            self.write_times.append(now)
        self.meetings += [
            Meeting(now, one.place, Stage.TRIGGERED) for one in self._watched if one.is_in(asked)
        ]

    def note_answered(self, asked: Asked, referer: str, json_body: bytes) -> None:
        """Note a request for a page or for data, which the app answered well."""
        # The Referer header lacks a `#/` route.
        referer = self._first_asked_on.get(asked.name, referer)
        if not referer or (asked.is_document and asked.method == "GET"):
            referer = asked.path
        new = Request(route_of(page_of(referer)), asked.is_document, asked.is_save)
        request = self.requests.setdefault(asked.name, new)
        for key, value in islice(leaves(parsed_json(json_body)), _MOST_VALUES):
            if not is_plumbing(key, value) and len(request.values.setdefault(key, set())) < 20:
                request.values[key].add(str(value))

    def keep_asset(self, address: str, answer: Answer) -> None:
        """Keep a style sheet, image or font, so that a snapshot can be drawn without asking the app."""
        if address not in self.assets and self._asset_bytes + len(answer.body) <= _MOST_ASSET_BYTES:
            self.assets[address] = answer
            self._asset_bytes += len(answer.body)
