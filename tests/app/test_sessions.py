"""Timelines, a study of one walk, the caveats about looking, and assertions."""

import pytest

from reviewer.store.caveats import CAVEATS
from tests.app.driver import running
from tests.support import commit_all, reviewer, rulings, write_study


@pytest.fixture
def walked(tmp_path):
    study = write_study(
        tmp_path / "study",
        defects="defect_id,page,element\nchip,/,#chip",
        runs="run_id,defect_id\nclean,\nseeded,chip",
        sessions="run_id,session_id,persona,outcome\nclean,a,p1,done\nseeded,b,p1,gave_up",
        events="""run_id,session_id,seq,action,page,element,changed,agent_note,screenshot
            clean,a,1,click,/,#menu,true,,
            clean,a,2,click,/,#chip,true,,
            seeded,b,1,click,/,#menu,true,,first.png
            seeded,b,2,click,/,#chip,false,Why is nothing happening,second.png""",
        findings="run_id,finding_id,type,page,element\nseeded,1,dead_click,/,#chip",
        evidence="run_id,finding_id,session_id,seq\nseeded,1,b,2",
    )
    (study / "second.png").write_bytes(b"")
    return study


@pytest.mark.slow
async def test_a_timeline_opens_its_evidences_screenshot_and_goes_beside_the_control(
    walked, opened_addresses
):
    async with running(walked) as app:
        await app.press("enter", "enter", "enter")
        await app.sees("Why is nothing happening", "evidence")
        await app.press("O")
        assert opened_addresses == [(walked / "second.png").as_uri()]
        await app.press("=")
        await app.sees("control clean / a", "They part here")
        await app.press("=")
        assert "They part here" not in app.text


@pytest.mark.slow
async def test_a_study_with_nothing_planted_opens_on_its_findings(walked):
    write_study(walked, defects="defect_id", runs="run_id\nclean\nseeded")
    async with running(walked) as app:
        assert "dead_click" in app.cursor_line
        await app.press("c", "1")
        await app.sees("1 finding in 2 runs", "1 gave up")
    assert [ruling["call"] for ruling in rulings(walked)] == ["confirmed"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("caveat", "sentence", "proof"),
    [
        ("not_scanned", "never looked there", "broke: label"),
        ("needs_review", "only a possible finding", "try that in What if"),
        ("fires_everywhere", "The page only", "10 pages; 10 were scanned"),
        ("invalid_evidence", "The element", "malformed ones are marked"),
    ],
)
async def test_the_caveats_about_looking_are_explained_and_proved(tmp_path, caveat, sentence, proof):
    pages = [f"/{number}" for number in range(10)]
    everywhere = [{"run_id": "r", "finding_id": page, "type": "region", "page": page} for page in pages]
    study = write_study(
        tmp_path / "study",
        defects="defect_id,page,element,expects\nunseen,/0,,label\nunsure,/1,,alt\nany,/2,,\nclicked,/3,#b,rage",
        runs="run_id,defect_id\nr,unseen;unsure;any\ns,clicked",
        scanned=[{"run_id": "r", "page": page, "type": "", "ok": "true"} for page in pages]
        + [{"run_id": "r", "page": "/0", "type": "label", "ok": "false"}],
        findings=[
            *everywhere,
            {"run_id": "r", "finding_id": "a", "type": "alt", "page": "/1", "certainty": "possible"},
            {"run_id": "s", "finding_id": "b", "type": "rage", "page": "/3", "element": "#b"},
        ],
        evidence="run_id,finding_id,session_id\ns,b,x",
        events="run_id,session_id,seq,action,page,element,valid\ns,x,1,click,/3,#b,false",
    )
    async with running(study) as app:
        await app.press("3", "v")
        await app.filter(f"caveat={caveat}")
        await app.sees(sentence)
        await app.press("enter", "g")
        await app.open(CAVEATS[caveat][:20])
        await app.sees(f"› {caveat.replace('_', ' ')}: verdict", proof)


@pytest.mark.slow
async def test_a_failed_assertion_is_overridden_from_the_record(walked):
    (walked / "study.toml").write_text(
        '[[assertions]]\nid = "quiet"\nsays = "Nothing is found"\nsql = "SELECT count(*) = 0 FROM findings"\n'
    )
    async with running(walked) as app:
        await app.sees("✗ 1 assertion fails")
        await app.press("4")
        await app.sees("✗ fails quiet: Nothing is found", "d override")
        await app.press("d")
        app.send(*"It was a bad guess", "ctrl+s")
        await app.sees("≈ overridden quiet")
        assert "assertion fails" not in app.text
    assert rulings(walked, "deviation")[0]["subjects"] == ["assertion:quiet"]


@pytest.mark.slow
async def test_results_that_were_edited_after_the_freeze_stay_in_view(walked):
    reviewer("freeze", "-C", commit_all(walked))
    write_study(walked, findings="run_id,finding_id,type,page,element\nseeded,1,dead_click,/,#other")
    reviewer("decision", "--question", "Go on?", "--answer", "Yes", "-C", walked)
    reviewer("amend", "--why", "Something else", "-C", walked)
    async with running(walked) as app:
        await app.sees("1 run edited")
        await app.press("4")
        await app.sees("1 run changed on the record: seeded", "Results were edited")
