import shutil

import pytest

from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.sessions.traces.reading import is_trace, trace_files
from reviewer.sessions.traces.rows import SessionCleaner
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
    assert [is_trace(folder / name) for name in ("a.json", "other.json", "prices.csv")] == [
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


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("Typed 'S3cret pass!' as ANN", "Typed '[typed]' as [typed]"),
        ("GET /x?p=s3cret%20pass%21 failed", "GET /x?p=[typed] failed"),
        ("Planning 7 steps, typed '7'", "Planning 7 steps, typed '[typed]'"),
        ("Saved /home/kim/a.pdf and C:\\Users\\Kim Lee\\b.pdf", "Saved ~/a.pdf and ~\\b.pdf"),
        (
            "at file:///Users/kim/app.js, from http://site/home/feed",
            "at file://~/app.js, from http://site/home/feed",
        ),
        ("Sent Cookie: sid=abc; x=1", "Sent Cookie: [removed]"),
    ],
)
def test_notes_and_errors_are_cleaned(text, cleaned):
    assert SessionCleaner({"s3cret pass!", "ann", "7"}).prose(text) == cleaned


def test_a_path_or_id_is_kept_if_it_was_there_before_the_typing():
    cleaner = SessionCleaner({"admin", "Buy milk"})
    assert (
        cleaner.address("http://u:p@site/admin/login?token=abc&tab=2")
        == "http://site/admin/login?token=[removed]&tab=2"
    )
    cleaner.note_typing(["admin", "Buy milk"])
    assert (cleaner.address("/admin/users"), cleaner.identifier("admin-menu")) == (
        "/admin/users",
        "admin-menu",
    )
    assert not cleaner.renamed_pages
    assert (cleaner.address("/todo/buy-milk?q=Buy+m"), cleaner.label("Delete Buy milk")) == (
        "/todo/[typed]?q=[typed]",
        "Delete [typed]",
    )
    assert cleaner.renamed_pages
