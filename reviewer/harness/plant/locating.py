"""Completes the place that a finding names, so that scoring can tell whether it is the defect's.

It adds no place where the detector named none: a test that only went red has noticed, and not located.
"""

import re

from selectolax.lexbor import LexborHTMLParser

from reviewer.harness.plant.trials import Trial, alarm_of
from reviewer.harness.proxy.defects import Defect, is_selector, spellings_in
from reviewer.harness.proxy.operators import PageOperator
from reviewer.harness.proxy.places import page_of, pages_pattern
from reviewer.harness.proxy.sightings import Snapshot
from reviewer.runs.tables import Cells
from reviewer.store.store import Row

_BY_LABEL = re.compile(r"""get_?by_?label\((["'])(.*?)\1[^()]*\)""", re.IGNORECASE)


def located(
    finding: Cells, defect: Defect, row: Row, repeat: Trial | None, snapshot: Snapshot | None
) -> Cells:
    """Add the page on which a test failed, and the defect's spelling if both mean one element."""
    if not finding.get("element"):
        return finding
    page = finding.get("page") or (repeat and _last_page(repeat, alarm_of(finding)))
    if not page:
        return finding
    given = finding.get("spellings") or []
    spellings = spellings_in(given) if isinstance(given, str) else list(given)
    ours = spellings_in(row["element"])
    if (
        ours
        and isinstance(defect.operator, PageOperator)
        and re.fullmatch(pages_pattern(defect.page), page_of(page))
    ):
        element = finding["element"]
        if _is_its_label(element, ours) or (snapshot and _selects_only(element, defect, snapshot)):
            spellings = list(dict.fromkeys([*spellings, ours[0]]))
    return {**finding, "page": page, "spellings": spellings}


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
    page = LexborHTMLParser(snapshot.html)
    named = {node.mem_id for node in page.css(selector)}
    planted = {node.mem_id for place in ("[data-planted]", defect.element) for node in page.css(place)}
    return bool(named) and named <= planted
