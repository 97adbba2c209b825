"""Completes the place that a finding or an event names, so that scoring can tell whether it is the defect's.

It adds no place where the detector named none: a test that only went red has noticed, and not located.
"""

import re
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser

from reviewer.harness.plant.trials import Trial, alarm_of
from reviewer.harness.proxy.defects import Defect, is_selector, spellings_in
from reviewer.harness.proxy.exchanges import parsed_json
from reviewer.harness.proxy.operators import PageOperator
from reviewer.harness.proxy.places import page_of, pages_pattern
from reviewer.harness.proxy.sightings import Snapshot
from reviewer.runs.tables import Cells
from reviewer.store.store import Row

_parsed = lru_cache(maxsize=1)(LexborHTMLParser)
_BY_LABEL = re.compile(r"""get_?by_?label\((["'])(.*?)\1[^()]*\)""", re.IGNORECASE)


def located(
    finding: Cells, defect: Defect, row: Row, repeat: Trial | None, snapshot: Snapshot | None
) -> Cells:
    """Add the page on which a test failed, and the defect's spelling if both mean one element."""
    if pictures := finding.get("broken_images"):
        page = finding.get("to_page") or finding.get("page") or ""
        listed = parsed_json(pictures.encode()) if isinstance(pictures, str) else pictures
        if isinstance(listed, list) and all(names and isinstance(names, list) for names in listed):
            completed = [[*names, *_ours(names, page, defect, row, snapshot)] for names in listed]
            finding = {**finding, "broken_images": completed}
    if not finding.get("element"):
        return finding
    page = finding.get("page") or (repeat and _last_page(repeat, alarm_of(finding)))
    if not page:
        return finding
    given = finding.get("spellings") or []
    spellings = spellings_in(given) if isinstance(given, str) else list(given)
    spellings += _ours([finding["element"], *spellings], page, defect, row, snapshot)
    return {**finding, "page": page, "spellings": spellings}


def _ours(names: list[str], page: str, defect: Defect, row: Row, snapshot: Snapshot | None) -> list[str]:
    """Give the defect's spelling if these are the names of its element, and lack it."""
    ours = spellings_in(row["element"])
    if not ours or ours[0] in names or not isinstance(defect.operator, PageOperator):
        return []
    if not re.fullmatch(pages_pattern(defect.page), page_of(page)):
        return []
    # Of the other spellings only a whole path will do, since a class may fit other elements at other times.
    selectors = [names[0], *(f"body > {name}" for name in names if " > " in name)]
    is_selected = snapshot and any(_selects_only(selector, defect, snapshot) for selector in selectors)
    return ours[:1] if is_selected or _is_its_label(names[0], ours) else []


def _last_page(trial: Trial, test: str) -> str | None:
    """Tell where a test was when it failed. Of tests that overlapped, that isn't known."""
    if not trial.was_in_order:
        return None
    pages = [visit.page for visit in trial.sightings.visits if trial.test_at(visit.time) == test]
    return pages[-1] if pages else None


def _is_its_label(locator: str, spellings: list[str]) -> bool:
    by_label = _BY_LABEL.fullmatch(locator)
    return by_label is not None and f"text={by_label[2]}".lower().rstrip(":") in [
        one.lower().rstrip(":") for one in spellings
    ]


def _selects_only(selector: str, defect: Defect, snapshot: Snapshot) -> bool:
    if not is_selector(selector):
        return False
    page = _parsed(snapshot.html)
    named = {node.mem_id for node in page.css(selector)}
    planted = {node.mem_id for place in ("[data-planted]", defect.element) for node in page.css(place)}
    return bool(named) and named <= planted
