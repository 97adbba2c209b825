"""Which defects are chosen from what a control met."""

from collections import Counter

import pytest

from reviewer.harness.plant.choosing import candidates_in, spread
from reviewer.harness.proxy.places import Element
from reviewer.harness.proxy.sightings import Beacon, Sightings
from reviewer.redaction import Redactor


def candidates(pages, *operators):
    sightings = Sightings(survey=True)
    for page, used in pages.items():
        sightings.hear(Beacon(page, 1, used=used))
    return candidates_in(sightings, operators, Redactor())


def test_defects_are_spread_over_operators_and_then_over_pages_by_the_seed():
    pages = {
        f"/{page}": [Element(f"#{page}-{name}", ["control"], "button") for name in "abcdef"] for page in "xyz"
    }
    found = candidates(pages, "dead_control", "missing_element")

    def chosen(seed, among=found):
        return [candidate.defect for candidate in spread(among, 6, seed)]

    assert sorted(Counter(defect.operator.name for defect in chosen(1)).values()) == [3, 3]
    assert sorted(Counter(defect.page for defect in chosen(1)).values()) == [2, 2, 2]
    assert chosen(1) == chosen(1, found[::-1]) != chosen(2)


@pytest.mark.parametrize(
    ("leads_to", "shown", "dose"),
    [
        ("/home/", ["/home", "/"], "/"),
        ("/home/", ["/home", "/help"], "/help"),
        # The root may redirect to the link's own page, and so may the link to any other.
        ("/home/", ["/home"], "/elsewhere"),
        ("/start", ["/home", "/help"], "/elsewhere"),
    ],
)
def test_a_wrong_link_leads_to_a_page_that_is_known_to_be_another(leads_to, shown, dose):
    link = Element("#back", ["control"], "a", {"href": leads_to}, leads_to=leads_to)
    (only,) = candidates({"/item/7": [link], **{page: [] for page in shown}}, "wrong_link")
    assert only.defect.dose == dose
