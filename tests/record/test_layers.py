"""A hit and the findings behind it share their calls, and a cell is ruled on at once."""

import pytest

from reviewer import Study
from reviewer.common.errors import ReviewerError
from reviewer.results.answer import Answer
from reviewer.rulings.cells import overturnings
from reviewer.rulings.listing import state
from reviewer.rulings.subjects import Subject, parse_subject
from tests.record.support import SECOND, Desk, write_ruling
from tests.support import write_study

HIT, ELEMENT, PAGE, ASIDE = "verdict:hit/d", "finding:hit/element", "finding:hit/page", "finding:hit/aside"
BOTH = f"{ELEMENT} {PAGE}"
TABLES = {
    "defects": "defect_id,page,element\nd,/,#a\ne,/,#b",
    "runs": "run_id,defect_id\nclean,\nhit,d\nseen,d\nmissed,d\ntwo,d;e",
    "findings": """run_id,finding_id,type,page,element
        hit,element,t,/,#a
        hit,page,t,/,
        hit,aside,t,/next,
        seen,aside,t,/next,
        two,page,t,/,""",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("layers") / "study", **TABLES)


@pytest.fixture
def desk(folder, tmp_path):
    yield Desk(folder)
    if (folder / "rulings").exists():
        (folder / "rulings").rename(tmp_path / "rulings")


def calls(desk, subjects):
    sql = "SELECT call FROM calls WHERE kind = ? AND run_id = ? AND id = ?"
    return [desk.record.ruled().value(sql, list(parse_subject(name))) for name in subjects.split()]


def outcome(desk, run_id):
    sql = "SELECT outcome_as_ruled FROM ruled_verdicts WHERE run_id = ? AND defect_id = 'd'"
    return desk.record.ruled().value(sql, [run_id])


def test_a_call_on_all_the_findings_is_a_call_on_the_hit(desk, folder):
    desk.rule(ELEMENT, "confirmed")
    assert calls(desk, HIT) == [None]
    last = desk.rule(PAGE, "false_alarm")
    assert Study(folder).sql("SELECT call FROM verdicts WHERE run_id = 'hit'").item() == "upheld"
    desk.writer.withdraw(last.id)
    assert calls(desk, HIT) == [None]


@pytest.mark.parametrize(
    ("call", "implied"), [("qualified", "confirmed"), ("overturned", "false_alarm"), ("unsure", "unsure")]
)
def test_a_call_on_the_hit_is_a_call_on_its_findings(desk, call, implied):
    desk.rule(HIT, call)
    assert calls(desk, f"{BOTH} {ASIDE}") == [implied, implied, None]


def test_each_dismissal_leaves_what_the_other_findings_show(desk):
    for finding, left in ((ELEMENT, "page"), (PAGE, "elsewhere"), (ASIDE, "missed")):
        desk.rule(finding, "pre_existing")
        assert outcome(desk, "hit") == left


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ((BOTH, "confirmed"), (HIT, "overturned"), ["overturned", "false_alarm", "false_alarm"]),
        ((BOTH, "false_alarm"), (HIT, "upheld"), ["upheld", "confirmed", "confirmed"]),
        ((PAGE, "false_alarm"), (HIT, "upheld"), ["upheld", "confirmed", "false_alarm"]),
        ((HIT, "upheld"), (BOTH, "false_alarm"), ["overturned", "false_alarm", "false_alarm"]),
        ((HIT, "upheld"), (PAGE, "false_alarm"), ["upheld", "confirmed", "false_alarm"]),
        ((HIT, "qualified"), (BOTH, "confirmed"), ["qualified", "confirmed", "confirmed"]),
        ((HIT, "overturned"), (ELEMENT, "confirmed"), [None, "confirmed", None]),
        ((HIT, "unsure"), (BOTH, "confirmed"), ["upheld", "confirmed", "confirmed"]),
    ],
)
def test_changing_your_mind_on_the_other_layer_is_no_dispute_and_has_one_undo(desk, first, second, expected):
    desk.rule(*first)
    before = calls(desk, f"{HIT} {BOTH}")
    last = desk.rule(*second)
    assert calls(desk, f"{HIT} {BOTH}") == expected
    desk.writer.withdraw(last.id)
    assert calls(desk, f"{HIT} {BOTH}") == before


def test_contradicting_authors_are_disputed_until_someone_settles(desk, folder):
    theirs = Desk(folder, SECOND).rule(BOTH, "false_alarm")
    desk.rule(HIT, "upheld")
    assert calls(desk, f"{HIT} {BOTH}") == ["disputed"] * 3
    assert (state(theirs, desk.record.standing), desk.as_ruled(HIT)) == ("disputed", "hit")
    desk.rule(HIT, "upheld", settle=True)
    assert calls(Desk(folder), f"{HIT} {BOTH}") == ["upheld", "confirmed", "confirmed"]


def test_stored_calls_that_contradict_are_disputed_and_still_count_as_they_did(desk, folder):
    for name, subject, call in (("a", ELEMENT, "confirmed"), ("b", HIT, "overturned")):
        write_ruling(folder, f"{name}.md", f'---\nauthor: A\nsubjects: ["{subject}"]\ncall: {call}\n---\n')
    desk.record.refresh()
    assert (calls(desk, f"{HIT} {ELEMENT}"), desk.as_ruled(HIT)) == (["disputed", "disputed"], "miss")


def test_a_finding_behind_two_hits_carries_no_call_from_one_to_the_other(desk):
    subjects = "verdict:two/d verdict:two/e finding:two/page"
    desk.rule("verdict:two/d", "overturned")
    assert calls(desk, subjects) == ["overturned", None, None]
    desk.rule("finding:two/page", "confirmed")
    assert calls(desk, subjects) == ["overturned", "upheld", "confirmed"]


def test_a_cell_is_one_ruling_with_one_undo(desk):
    def noticed():
        return Answer.of(desk.record.ruled()).whole.ruled.noticed

    def overturn(*runs):
        ways = overturnings(desk.record, [Subject("verdict", run, "d") for run in runs])
        to = next(iter(ways))
        return desk.writer.rule(ways[to], "overturned", "For a reason.", to=to)

    assert noticed() == 1.75
    rejected = overturn("hit", "seen", "missed")
    assert (noticed(), calls(desk, "finding:seen/aside verdict:missed/d")) == (1.25, ["false_alarm", None])
    desk.writer.withdraw(rejected.id)
    assert noticed() == 1.75
    overturn("missed")
    assert noticed() == 2
    with pytest.raises(ReviewerError, match="already a miss"):
        desk.rule("verdict:missed/d", "overturned", to="miss")


@pytest.mark.slow
def test_a_call_on_a_defect_noticed_elsewhere_goes_stale_once_that_is_noise(tmp_path):
    ruling = Desk(write_study(tmp_path, **TABLES)).rule("verdict:seen/d", "upheld")
    write_study(tmp_path, findings=TABLES["findings"] + "\nclean,noise,t,/other,")
    assert Desk(tmp_path).status(ruling) == "stale"
