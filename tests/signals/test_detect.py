import shutil

import pytest

from reviewer.common.connection import connect
from reviewer.common.errors import ReviewerError
from reviewer.common.resources import bundled
from reviewer.runs.writer import RunDiffers
from reviewer.sessions.signals.detection import attach_cached_events
from reviewer.sessions.traces.detecting import detect_runs
from reviewer.study.detections import stale_notices
from reviewer.study.settings import read_settings
from reviewer.workspace import Workspace
from tests.support import reviewer, reviewer_json

EVENTS = "run_id,session_id,seq,action,page,element,changed\n"


@pytest.fixture
def study(tmp_path):
    (tmp_path / "defects.csv").write_text("defect_id,page,element\nd,/,#pay\n")
    (tmp_path / "runs.csv").write_text("run_id,defect_id\nclean,\nseeded,d\nscan,d\n")
    clicks = [
        f"seeded,a,{seq},click,/,{element},false\n" for seq, element in enumerate(["#ad"] * 3 + ["#pay"] * 4)
    ]
    (tmp_path / "events.csv").write_text(EVENTS + "clean,a,1,click,/,#pay,true\n" + "".join(clicks))
    return tmp_path


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".reviewer" not in path.parts)
    return {path: path.read_bytes() for path in files}


@pytest.mark.slow
def test_detecting_again_changes_nothing_and_never_reads_the_defects(study):
    (study / "defects.csv").write_text('not,a\n"table')
    printed = reviewer_json("detect", "--all", "-C", study)
    assert [(run["run_id"], run["action"], run["types"]) for run in printed["runs"]] == [
        ("clean", "added", {}),
        ("seeded", "added", {"dead_click": 2, "rage_click": 2}),
    ]
    assert printed["notes"] == ["1 run ('scan') has no events, and nothing was detected there."]
    before = contents(study)
    assert [run.action for run in detect_runs(study, ["seeded"]).runs] == ["unchanged"]
    assert contents(study) == before


@pytest.mark.slow
def test_new_thresholds_get_a_notice_need_replace_and_keep_the_rulings(study):
    detect_runs(study, [])
    workspace = Workspace(study)
    finding = workspace.store.value(
        "SELECT finding_id FROM findings WHERE type = 'rage_click' AND element = '#pay'"
    )
    reviewer("rule", f"finding:seeded/{finding}", "--as", "confirmed", "--author", "Tester", "-C", study)
    (study / "study.toml").write_text("[signals.rage_click]\nstreak = 4\n")
    assert any("older thresholds" in notice and "streak" in notice for notice in Workspace(study).notices())
    before = contents(study)
    with pytest.raises(RunDiffers, match="--replace"):
        detect_runs(study, [])
    assert contents(study) == before
    assert [run.action for run in detect_runs(study, [], replace=True).runs] == ["unchanged", "replaced"]
    assert stale_notices(study, read_settings(study)) == []
    ruled = (
        Workspace(study)
        .record.ruled()
        .rows("SELECT element, call FROM ruled_findings WHERE type = 'rage_click'")
    )
    assert ruled == [{"element": "#pay", "call": "confirmed"}]


@pytest.mark.slow
def test_the_cache_is_used_only_while_it_has_the_events_as_they_are(study):
    (study / "findings.csv").write_text("run_id,finding_id,type\nseeded,mine,dead_click\n")
    Workspace(study)
    with connect() as connection:
        assert attach_cached_events(connection, study)
    (run,), (note,) = detect_runs(study, ["seeded"])
    assert len(run.numbered.findings) == 4 and "your own table" in note
    (study / "events.csv").write_text(EVENTS + "seeded,a,1,click,/,#pay,true\n")
    assert detect_runs(study, ["seeded"], replace=True).runs[0].numbered.findings == {}


def test_a_file_of_the_user_in_the_detected_folder_gets_no_notice(tmp_path):
    (tmp_path / "detected").mkdir()
    (tmp_path / "detected" / "mine.json").write_text('{"run_id": "r", "thresholds": {"score": 1}}')
    assert stale_notices(tmp_path, read_settings(tmp_path)) == []


def test_a_run_in_which_nothing_fired_gets_the_notice_too(study):
    detect_runs(study, ["clean"])
    (study / "study.toml").write_text("[signals.dead_click]\nignore = ['#ad']\n")
    (notice,) = stale_notices(study, read_settings(study))
    assert "'clean'" in notice and "dead_click.ignore" in notice


@pytest.mark.parametrize(
    ("run_id", "message"), [("seedd", "Did you mean 'seeded'"), ("scan", "has no events")]
)
def test_a_run_that_cannot_be_detected_is_refused(study, run_id, message):
    with pytest.raises(ReviewerError, match=message):
        detect_runs(study, [run_id])


def test_rules_that_could_not_have_fired_are_noted(study):
    (study / "events.csv").write_text(EVENTS + "clean,a,1,Click,/,#pay,\nseeded,a,1,click,/,#pay,\n")
    clickless, blind, _ = detect_runs(study, []).notes
    assert "'clean'" in clickless and "lower case" in clickless
    assert "'seeded'" in blind and "neither `changed` nor `state`" in blind


def test_dead_chip_has_rage_clicks_on_the_chip_in_65_sessions(tmp_path):
    for name in ("study.toml", "defects.csv", "runs.csv", "sessions.csv", "events.csv"):
        shutil.copy(bundled("sample_data") / "dead-chip" / name, tmp_path)
    findings = [row for run in detect_runs(tmp_path, []).runs for row in run.numbered.findings.values()]
    on_chip = [row for row in findings if (row["type"], row["element"]) == ("rage_click", "#coffee-chip")]
    assert sum(row["affected"] for row in on_chip) == 65
    assert {row["certainty"] for row in on_chip} == {"certain"}
