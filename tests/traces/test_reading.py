import shutil

import pytest

from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.sessions.traces.reading import is_trace, trace_files
from reviewer.study.settings import Settings
from tests.traces.support import RECORDINGS, columns, events_of, read, saved


@pytest.fixture
def folder(tmp_path):
    for name, copy in (("playwright-faults.zip", "b/deep/trace.zip"), ("rrweb-faults.json", "a.json")):
        (tmp_path / copy).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(RECORDINGS / name, tmp_path / copy)
    saved(tmp_path, {"history": [{"iteration": 1}], "violations": []}, "other.json")
    (tmp_path / "notes.txt").write_text("Nothing")
    (tmp_path / "prices.csv").write_text("item,price\nsoup,3\n")
    return tmp_path


def test_a_folder_is_searched_at_any_depth_with_progress(folder):
    progress = []
    traces, sessions = read(folder, job=Job(lambda label, share: progress.append(share)), goal_page="/saved")
    assert [(s["session_id"], s["goal_page"]) for s, _ in sessions] == [
        ("a", "/saved"),
        ("b/deep/trace", "/saved"),
    ]
    assert (traces.passed_over, traces.notes, progress) == (3, [], [0, 0.2, 0.4, 0.6, 0.8])
    assert [path.name for path in trace_files(folder)] == ["a.json", "trace.zip"]
    assert [is_trace(folder / name, Settings()) for name in ("a.json", "other.json", "prices.csv")] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    ("name", "message"), [("a.json", "not valid JSON"), ("b/deep/trace.zip", "can't be unpacked")]
)
def test_a_damaged_trace_is_refused_alone_and_unusable_in_a_folder(folder, name, message):
    (folder / name).write_bytes((folder / name).read_bytes()[:3000])
    with pytest.raises(ReviewerError, match=message):
        read(folder / name)
    traces, sessions = read(folder)
    assert sorted(session["usable"] for session, _ in sessions) == [False, True]
    assert message in traces.notes[0]


def test_a_folder_without_traces_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("Nothing")
    with pytest.raises(ReviewerError, match="no readable trace among the 1 file"):
        read(tmp_path)


def test_a_plain_table_has_sessions_our_actions_and_no_typed_text(tmp_path):
    (tmp_path / "log.csv").write_text(
        "Session ID;Action;Page;Element;Value;To page;Outcome;Cookie;Device\n"
        "b;Navigate;/;;;;;id=0123456789;phone\n"
        "a;fill;/;#q;red shoes;;;;\n"
        "a;Click;/;#go;;/find?q=red+shoes;gave_up;;\n"
    )
    (first, typed), (second, viewed) = read(tmp_path / "log.csv")[1]
    assert (first["session_id"], first["outcome"], second["session_id"]) == ("a", "gave_up", "b")
    assert columns(typed, "seq", "action", "to_page") == [(1, "type", None), (2, "click", "/find?q=[typed]")]
    assert columns(viewed, "action", "Device") == [("view", "phone")]
    assert "shoes" not in repr(typed) and "0123456789" not in repr(viewed)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("seq,action,page\n1,click,/\n1,click,/\n", "seq 1 twice"),
        ("seq,action,page\n1,click,/\n,click,/\n", "seq is empty in 1"),
        ("run_id,action,page\na,click,/\nb,click,/\n", "2 runs"),
        ("action,url,element\nclick,/,#a\n", "no page"),
    ],
)
def test_a_table_that_is_wrong_is_refused(tmp_path, content, message):
    (tmp_path / "log.csv").write_text(content)
    with pytest.raises(ReviewerError, match=message):
        read(tmp_path / "log.csv")


def test_a_cell_that_cannot_be_read_gets_a_note(tmp_path):
    (tmp_path / "log.csv").write_text("action,page,changed\nclick,/,perhaps\n")
    assert "perhaps" in read(tmp_path / "log.csv")[0].notes[0]


def test_only_a_picture_beside_the_trace_is_copied(tmp_path):
    (tmp_path / "in").mkdir()
    for name, content in (("out.png", b"\x89PNG out"), ("in/a.png", b"\x89PNG in"), ("in/key.png", b"text")):
        (tmp_path / name).write_bytes(content)
    (tmp_path / "in/log.csv").write_text(
        "action,page,screenshot\nview,/,a.png\nview,/,../out.png\nview,/,key.png\n"
    )
    assert columns(events_of(tmp_path / "in/log.csv", screenshots=True), "screenshot") == [
        (b"\x89PNG in",),
        (None,),
        (None,),
    ]
    assert not any(event["screenshot"] for event in events_of(tmp_path / "in/log.csv"))


def test_keys_that_are_pressed_one_by_one_are_one_typed_text(tmp_path):
    presses = "".join(f"press,/,#pin,{key},\n" for key in [*"tulix", "Backspace", "p", "Enter"])
    (tmp_path / "log.csv").write_text(
        f"action,page,element,key,agent_note\n{presses}click,/,#go,,Sent tulip\n"
    )
    events = events_of(tmp_path / "log.csv")
    assert events[-1]["agent_note"] == "Sent [typed]" and not any(event.get("key") for event in events)


def test_a_secret_column_and_a_token_in_the_goal_page_go_on_any_action(tmp_path):
    (tmp_path / "log.csv").write_text(
        "action,page,password,agent_note,goal_page\n"
        "click,/,Fig-Heron-2208,Used Fig-Heron-2208,/bill?token=x9Yq\n"
    )
    ((session, events),) = read(tmp_path / "log.csv")[1]
    assert "Heron" not in repr(events) and session["goal_page"] == "/bill?token=[removed]"
