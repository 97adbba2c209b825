"""What a team lead reads: the answer, what got through, and how far it can be trusted."""

import re

import pytest

from reviewer.common.job import Job
from reviewer.publish.report.rendering import render
from reviewer.publish.report.sources import Sources
from reviewer.workspace import Workspace
from tests.publish.support import DEFAULT_TEMPLATE, filled
from tests.publish.test_html import PNG, Page
from tests.record.support import HIT, Desk
from tests.support import copy_study, write_study


def sources_of(folder):
    return Sources(Workspace(folder), Job())


def cards(sources):
    """Give the line that counts them, and each card's text by its heading."""
    count, *sections = filled("{{ got_through }}", sources).split("### ")
    return count.strip(), dict(section.split("\n", 1) for section in sections)


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    """A suite that fails on one defect, passes on eight, and never meets one."""
    names = ["caught", "unmet", *(f"missed{number}" for number in range(8))]
    runs = [{"run_id": "clean"}] + [
        {
            "run_id": name,
            "defect_id": name,
            "exposed": name != "unmet",
            "closest_test": "<b>pays",
            "screenshot": f"{name}.png",
        }
        for name in names
    ]
    folder = write_study(
        tmp_path_factory.mktemp("suite"),
        "format = 2",
        defects=[
            {"defect_id": name, "page": "/", "element": "#a", "should_check": "Check the total."}
            for name in names
        ],
        runs=runs,
        tested=[
            {
                "run_id": run["run_id"],
                "test": "pays",
                "outcome": "failed" if run["run_id"] == "caught" else "passed",
            }
            for run in runs
        ],
        findings="run_id,finding_id,type,fingerprint\ncaught,1,test_failed,pays",
    )
    (folder / "missed0.png").write_bytes(PNG)
    return sources_of(folder)


def test_a_defect_that_got_through_has_its_picture_its_closest_test_and_its_remedy(suite):
    count, found = cards(suite)
    assert count == "8 defects went unnoticed." and list(found) == [f"missed{n}" for n in range(8)]
    assert "(../missed0.png)" in found["missed0"] and "![" not in found["missed1"]
    assert "No test failed on it. The test that came closest: “&lt;b&gt;pays”." in found["missed0"]
    assert "**What to do:** Check the total." in found["missed0"]
    assert "| unmet | / |" in filled("{{ never_met }}", suite)


@pytest.mark.slow
def test_the_page_leads_with_three_things_and_folds_the_rest(suite):
    html = render(DEFAULT_TEMPLATE, "default", suite, html=True).page
    page = Page(html)
    layouts = [attributes["class"] for tag, attributes in page.tags if tag == "section"]
    assert layouts[:2] == ["cards", "aside"] and set(layouts[2:]) == {"folded"}
    assert html.count("<article>") == 8 and html.partition("Show 2 more")[0].count("<article>") == 6
    assert page.pictures == [PNG] and "noticed 1 of 9 planted defects" in html.partition("</header>")[0]
    assert re.search(r'class="glance" href="#how-far[a-z-]*">Only 9 defects\. ', html)
    assert html.count("<details>") == html.count("</details>") and "<!--" not in html


def test_each_miss_is_given_its_own_cause(tmp_path):
    causes = {
        "standing": "The same is reported there with nothing planted",
        "possible": "Only a possible problem",
        "mistyped": "Something was reported there",
        "flaky": "A test failed, but nothing shows",
        "far": "No session came to its page",
        "unused": "none used the element",
    }
    write_study(
        tmp_path,
        defects=[{"defect_id": name, "page": f"/{name}", "element": "#a", "expects": "t"} for name in causes],
        runs=[
            {"run_id": "clean"},
            # These two have no control.
            *(
                {"run_id": name, "defect_id": name, "population": name * (name in ("flaky", "mistyped"))}
                for name in causes
            ),
        ],
        findings="""run_id,finding_id,type,page,element,certainty
            clean,1,t,/standing,#a,certain
            standing,1,t,/standing,#a,certain
            mistyped,1,other,/mistyped,#a,certain
            flaky,1,test_failed,/next,,certain
            possible,1,t,/possible,#a,possible""",
        events="run_id,session_id,seq,action,page\nfar,s,1,view,/\nunused,s,1,view,/unused",
    )
    _, found = cards(sources_of(tmp_path))
    assert [name for name, cause in causes.items() if cause not in found[name]] == []


def test_an_overturned_hit_got_through(worked):
    Desk(worked).rule(HIT, "overturned", "Too weak")
    sources = sources_of(worked)
    (card,) = (text for text in cards(sources)[1].values() if "/ · \\#coffee" in text)
    assert "of the time" not in card
    assert "Partly reviewed" in filled("{{ trust }}", sources)


@pytest.mark.slow
def test_of_several_detectors_the_best_ones_misses_are_shown(shared_data, tmp_path):
    sources = sources_of(copy_study(shared_data / "swag", tmp_path / "swag"))
    count, found = cards(sources)
    assert count == "1 defect got past every detector, and 2 more past suite, which leads."
    assert next(iter(found)) == "Backpack picture is a 404"
    assert "It was noticed by axe." in found["Postal code has no label"]
    assert "⚠ **No clear winner.**" in filled("{{ trust }}", sources)
