"""Superseding, undo, disputes, and what calls do to the tally."""

import os

import pytest

from reviewer.common.errors import ReviewerError
from reviewer.results.preview import tallies_after
from reviewer.results.tally import Tallies
from reviewer.rulings import calls
from reviewer.rulings.subjects import Subject, parse_subject
from tests.record.support import (
    FIRST,
    HIT,
    MISS,
    SECOND,
    SHORT,
    THIRD,
    Desk,
    one_run,
    set_margin,
    subjects_of,
)
from tests.support import write_study

F1, F2, F3 = (f"finding:002/f{number}" for number in (1, 2, 3))


def test_a_new_call_supersedes_the_old_for_that_subject_alone(worked):
    desk = Desk(worked)
    many = desk.rule(f"{F1} {F2} {F3}", "confirmed")
    one = desk.rule(F2, "duplicate")
    assert one.supersedes == [many.id]
    for view in (desk, Desk(worked)):
        assert view.finding_calls() == {"f1": "confirmed", "f2": "duplicate", "f3": "confirmed"}
        assert view.status(many) == "current"
    desk.rule(f"{F1} {F3}", "unsure")
    assert desk.status(many) == "superseded"


def test_undo_restores_the_earlier_call_and_redo_takes_it_away_again(worked):
    desk = Desk(worked)
    first, second = desk.rule(F1, "confirmed"), desk.rule(F1, "false_alarm")
    last = second
    for expected in ("confirmed", "false_alarm", "confirmed", "false_alarm"):
        last = desk.writer.withdraw(last.id)
        assert desk.finding_calls() == Desk(worked).finding_calls() == {"f1": expected}
    assert (desk.status(first), desk.status(second)) == ("superseded", "current")


def test_undoing_every_call_leaves_none_and_deletes_nothing(worked):
    desk = Desk(worked)
    ruling = desk.rule(F1, "confirmed")
    assert desk.finding_calls()
    desk.writer.withdraw(ruling.id[:6])
    assert desk.finding_calls() == {}
    assert desk.status(ruling) == "withdrawn"
    assert (worked / ruling.path).is_file()
    with pytest.raises(ReviewerError, match="already withdrawn"):
        desk.writer.withdraw(ruling.id)


def test_withdrawing_the_middle_of_three_calls_leaves_the_last(worked):
    desk = Desk(worked)
    first, middle, last = (desk.rule(F1, call) for call in ("confirmed", "duplicate", "unsure"))
    desk.writer.withdraw(middle.id)
    assert (desk.call(F1), desk.status(first)) == ("unsure", "superseded")
    desk.writer.withdraw(last.id)
    assert desk.finding_calls() == {"f1": "confirmed"}


def test_differing_authors_are_disputed_until_someone_settles(worked):
    first = Desk(worked).rule(HIT, "overturned")
    second = Desk(worked, SECOND).rule(HIT, "upheld")
    desk = Desk(worked, THIRD)
    assert (desk.call(HIT), desk.as_ruled(HIT)) == ("disputed", "hit")
    settled = desk.rule(HIT, "overturned", settle=True)
    assert settled.supersedes == [first.id, second.id]
    assert (desk.call(HIT), desk.as_ruled(HIT)) == ("overturned", "miss")
    desk.writer.withdraw(settled.id)
    assert (desk.call(HIT), desk.as_ruled(HIT)) == ("disputed", "hit")


def test_authors_who_agree_stand_side_by_side(worked):
    rulings = [Desk(worked, author).rule(F1, "confirmed") for author in (FIRST, SECOND)]
    desk = Desk(worked)
    assert desk.call(F1) == "confirmed"
    assert [desk.status(ruling) for ruling in rulings] == ["current", "current"]


def test_overturning_to_different_things_is_a_dispute(worked):
    Desk(worked).rule(SHORT, "overturned", to="hit")
    desk = Desk(worked, SECOND)
    desk.rule(SHORT, "overturned", to="miss")
    assert (desk.call(SHORT), desk.as_ruled(SHORT)) == ("disputed", "short")


def test_an_open_record_supersedes_what_another_process_wrote(worked):
    early, late = Desk(worked), Desk(worked)
    ruling = early.rule(F1, "confirmed")
    assert late.rule(F1, "unsure").supersedes == [ruling.id]
    assert early.record.refresh()
    assert early.finding_calls() == {"f1": "unsure"}
    assert not early.record.refresh()


def test_it_does_so_even_where_a_folders_time_is_too_coarse_to_tell(worked):
    first = Desk(worked).rule(F2, "confirmed")
    early, late = Desk(worked), Desk(worked)
    folder = (worked / first.path).parent
    before = folder.stat()
    ruling = early.rule(F1, "confirmed")
    os.utime(folder, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert late.rule(F1, "unsure").supersedes == [ruling.id]


def test_rulings_move_the_ruled_tally_and_never_the_frozen_one(worked):
    desk = Desk(worked)
    desk.rule(f"{HIT} {MISS}", "overturned")
    desk.rule(SHORT, "overturned", to="hit")
    desk.rule("verdict:003/no_entry", "qualified")
    assert [desk.as_ruled(subject) for subject in (HIT, MISS, SHORT)] == ["miss", "hit", "hit"]
    assert (desk.tally.frozen_text, desk.tally.ruled_text) == ("4 hits in 6", "5 hits in 7")
    assert desk.tally.hits_by_call == {"overturned": 1, "qualified": 1, "unreviewed": 2}


def test_a_hit_falls_only_when_every_finding_behind_it_is_dismissed(tmp_path):
    desk = Desk(one_run(tmp_path, ("1", "#a", "one"), ("2", "#a", "two"), ("3", "#b", "elsewhere")))
    desk.rule("finding:r/1", "false_alarm")
    desk.rule("finding:r/2", "duplicate")
    assert desk.as_ruled("verdict:r/d") == "hit"
    desk.rule("finding:r/2", "pre_existing")
    assert desk.as_ruled("verdict:r/d") == "miss"
    assert desk.tally.calls_text == "1 overturned"
    desk.rule("verdict:r/d", "unsure")
    assert desk.tally.calls_text == "1 unsure"
    assert desk.as_ruled("verdict:r/d") == "hit"


def test_a_call_on_a_verdict_is_stale_while_the_verdict_differs(worked):
    subject = "verdict:009/tiny_button"
    ruling = Desk(worked).rule(subject, "upheld")
    set_margin(worked, 1)
    desk = Desk(worked)
    assert (desk.status(ruling), desk.call(subject), desk.as_ruled(subject)) == ("stale", None, "miss")
    assert desk.note(ruling) == "it was hit (element), and is now miss"
    assert desk.record.ruled().value("SELECT count(*) FROM ruled_verdicts WHERE stale") == 1
    set_margin(worked, 0)
    assert Desk(worked).call(subject) == "upheld"


def test_an_overturning_that_the_scoring_comes_to_share_is_agreed_and_no_stale_work(worked):
    subject = "verdict:009/tiny_button"
    ruling = Desk(worked).rule(subject, "overturned")
    set_margin(worked, 1)
    desk = Desk(worked)
    assert (desk.status(ruling), desk.call(subject), desk.as_ruled(subject)) == ("agreed", None, "miss")
    assert desk.record.ruled().value("SELECT count(*) FROM ruled_verdicts WHERE stale") == 0
    set_margin(worked, 0)
    assert Desk(worked).call(subject) == "overturned"


@pytest.mark.slow
def test_a_new_basis_makes_a_call_stale_and_another_look_supersedes_it(tmp_path):
    ruling = Desk(one_run(tmp_path, ("1", "#a", ""))).rule("verdict:r/d", "upheld")
    desk = Desk(one_run(tmp_path, ("1", "", "")))
    assert desk.status(ruling) == "stale"
    desk.rule("verdict:r/d", "qualified")
    assert desk.status(ruling) == "superseded"


@pytest.mark.parametrize(
    ("subjects", "call", "options", "message"),
    [
        (F1, "upheld", {}, "not a call on finding"),
        (f"{F1} {HIT}", "confirmed", {}, "not a call on verdict"),
        (HIT, "overturned", {"why": " "}, "Give a reason"),
        (HIT, "qualified", {"why": ""}, "Give a reason"),
        (SHORT, "overturned", {}, "--to hit or --to miss"),
        (HIT, "overturned", {"to": "hit"}, "already a hit"),
        (HIT, "overturned", {"to": "short"}, "not to 'short'"),
        (HIT, "upheld", {"to": "miss"}, "only with --as overturned"),
        (f"{F1} finding:002/f9", "confirmed", {}, "no 'finding:002/f9'"),
        ("verdict:001/dead_chip", "upheld", {}, "no 'verdict:001/dead_chip'"),
        ("item:study.toml", "upheld", {}, "not items"),
        ("", "upheld", {}, "from 1 to"),
    ],
)
def test_a_call_that_cannot_be_made_writes_nothing(worked, subjects, call, options, message):
    with pytest.raises(ReviewerError, match=message):
        Desk(worked).rule(subjects, call, **options)
    assert not (worked / "rulings").exists()


def test_too_many_subjects_are_refused():
    subjects = [Subject("finding", "r", str(number)) for number in range(calls.MAX_SUBJECTS + 1)]
    with pytest.raises(ReviewerError, match="not 100,001"):
        calls.check_call(subjects, "confirmed", None)


def test_ids_with_slashes_and_percent_signs(tmp_path):
    findings = [{"run_id": "a/b", "finding_id": id, "type": "t"} for id in ("5%", "x/y", "x%2Fy")]
    write_study(tmp_path, defects="defect_id\nd", runs="run_id,defect_id\na/b,d", findings=findings)
    ruling = Desk(tmp_path).rule("finding:a%2Fb/5%25 finding:a%2fb/x%2Fy", "confirmed")
    assert ruling.subjects == ["finding:a%2Fb/5%25", "finding:a%2Fb/x%2Fy"]
    Desk(tmp_path).rule("finding:a%2Fb/x%252Fy", "unsure")
    assert Desk(tmp_path).finding_calls() == {"5%": "confirmed", "x/y": "confirmed", "x%2Fy": "unsure"}
    with pytest.raises(ReviewerError, match="%2F"):
        parse_subject("finding:a/b/c")


@pytest.mark.parametrize(
    ("subjects", "call", "options", "expected"),
    [
        (f"{HIT} verdict:009/no_entry", "overturned", {}, "2 hits in 6"),
        (f"{HIT} verdict:009/no_entry", "overturned", {"settle": True}, "1 hit in 6"),
        (SHORT, "overturned", {"to": "hit"}, "4 hits in 7"),
        ("finding:003/f1 finding:009/f2", "false_alarm", {}, "2 hits in 6"),
        ("finding:009/f2", "confirmed", {}, "4 hits in 6"),
        ("verdict:009/tiny_button", "upheld", {}, "4 hits in 6"),
    ],
)
def test_the_preview_is_what_the_call_then_gives(worked, subjects, call, options, expected):
    Desk(worked, SECOND).rule(HIT, "upheld")
    desk = Desk(worked)
    desk.rule("verdict:009/tiny_button", "overturned")
    before = desk.tally
    preview = tallies_after(
        desk.record, subjects_of(subjects), call, options.get("to"), FIRST, "settle" in options
    )
    assert desk.tally == before
    assert len(Desk(worked).record.rulings) == 2
    desk.rule(subjects, call, **options)
    assert preview == Tallies.of(desk.record.ruled())
    assert preview.whole.ruled_text == expected
