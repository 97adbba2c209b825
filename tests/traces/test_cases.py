"""Recordings of controls that work in a way that is easy to miss. Each has a twin in which it is dead."""

import pytest

from reviewer.sessions.traces.recognising import is_recording
from tests.traces.support import CASES, certain, columns, events_of, findings_of, found


def reported(path):
    return {element for kind, element, _ in found(path) if kind in ("dead_click", "rage_click")}


@pytest.mark.parametrize(
    ("case", "suffix", "elements"),
    [
        ("masked-stepper", "json", {"#more"}),
        ("unseen-effects", "json", {"#invite", "#statement", "#courier", "#label"}),
        ("canvas-redraw", "zip", {"#week"}),
        ("form-validation", "json", {"#join"}),
        ("form-validation", "zip", {"#join"}),
        ("pushstate-link", "json", {"#orders"}),
    ],
)
def test_what_may_have_worked_unseen_is_not_certain_and_its_twin_is_reported(case, suffix, elements):
    assert certain(CASES / case / f"working.{suffix}") == set()
    assert reported(CASES / case / f"dead.{suffix}") == elements


@pytest.mark.parametrize(
    ("case", "suffix", "element"),
    [
        ("stylesheet-change", "json", "#larger"),
        ("mousedown-after-pause", "json", "#another"),
        ("masked-stepper", "json", "#more"),
        ("shadow-button", "json", "#pay"),
        ("form-validation", "zip", "#join"),
    ],
)
def test_what_was_seen_to_work_is_answered_and_its_twin_is_a_dead_click(case, suffix, element):
    working = CASES / case / f"working.{suffix}"
    assert {event["changed"] for event in events_of(working) if event["element"] == element} == {True}
    assert found(working) == set()
    assert ("dead_click", element) in {finding[:2] for finding in found(CASES / case / f"dead.{suffix}")}


def test_a_dead_submit_button_of_a_valid_form_is_certain_in_playwright():
    assert ("dead_click", "#join") in certain(CASES / "form-validation/dead.zip")


def test_a_link_that_a_script_follows_leads_to_its_address():
    working, dead = CASES / "link-destination/working.json", CASES / "link-destination/dead.json"
    assert columns(events_of(working), "element", "to_page")[1] == ("#orders", "http://localhost:8350/orders")
    places = {(finding["page"], finding["element"]) for finding in findings_of(working)}
    assert places == {("http://localhost:8350/orders", "#reorder")}
    assert reported(dead) == {"#orders"} and not any(event["to_page"] for event in events_of(dead)[1:])


def test_a_button_in_a_shadow_root_has_its_role_and_slotted_label():
    assert 'role=button[name="Pay now"]' in events_of(CASES / "shadow-button/dead.json")[1]["spellings"]


@pytest.mark.parametrize(
    ("packed", "plain"),
    [
        ("rrweb-packed/packed.json", "rrweb-packed/plain.json"),
        ("gzip-two-members/two.jsonl.gz", "gzip-two-members/one.jsonl.gz"),
    ],
)
def test_a_packed_recording_has_the_steps_of_the_plain_one(packed, plain):
    assert is_recording(CASES / packed) and events_of(CASES / packed) == events_of(CASES / plain)
    assert "#pay" in reported(CASES / packed)
