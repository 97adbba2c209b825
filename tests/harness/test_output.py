"""What counts as an arm's result, and what reaches the study from it."""

import json

import pytest

from reviewer.harness.addresses import Addresses
from reviewer.harness.halt import BrokenArm
from reviewer.harness.output_checks import check_output
from reviewer.importing.output import NoOutput, OutputOptions, read_output
from reviewer.study.settings import Settings

AXE = {
    "testEngine": {"name": "axe-core", "version": "4.10.0"},
    "url": "http://localhost:5123/cart",
    "violations": [{"id": "label", "nodes": [{"target": ["#a"], "html": "<input id=a>"}]}],
    "incomplete": [{"id": "color-contrast", "nodes": [{"target": ["#b"], "html": "<p id=b>"}]}],
}
EVENTS = "session_id,seq,page\na,1,/\na,2,/\n"


def read(folder, files, is_control=False, reports_in_control=0, **options):
    for name, content in files.items():
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    addresses = Addresses([folder / "tree"], [])
    chosen = OutputOptions(**options, rewrite=addresses.normalise_pages, page_start=addresses.page_start)
    output = read_output(folder, Settings(), chosen)
    check_output(output, folder, is_control, reports_in_control)
    return output.tables, output


@pytest.mark.parametrize("stray", ["[]", "{}", "null", "[ ]\n"])
def test_a_stray_file_is_no_report(tmp_path, stray):
    with pytest.raises(NoOutput, match="wrote no report"):
        read(tmp_path, {"cache.json": stray})


def test_an_empty_list_is_a_clean_scan_only_of_a_named_page(tmp_path):
    tables, output = read(tmp_path, {"pa11y.json": []}, reports_in_control=1, page="/a")
    assert (tables.findings, [row["page"] for row in tables.scanned], tables.detect) == ([], ["/a"], None)
    assert "taken as a clean scan" in output.notes[0]
    with pytest.raises(BrokenArm, match="one is missing"):
        read(tmp_path, {}, reports_in_control=2, page="/a")


def test_a_report_brings_what_import_would(tmp_path):
    tables, _ = read(tmp_path, {"axe.json": AXE, "stray.json": []}, needs_review=True)
    assert [(row["page"], row["certainty"]) for row in tables.findings] == [
        ("/cart", "certain"),
        ("/cart", "possible"),
    ]
    assert [row["page"] for row in tables.scanned] == ["/cart"]
    other_port, _ = read(tmp_path, {"axe.json": AXE | {"url": "http://localhost:6001/cart"}})
    assert [row["fingerprint"] for row in other_port.findings] == [tables.findings[0]["fingerprint"]] != [""]


def test_a_root_and_a_reported_failure_are_taken_as_told(tmp_path):
    place = {"physicalLocation": {"artifactLocation": {"uri": "file:///src/app.py"}}}
    run = {
        "tool": {"driver": {"name": "linter"}},
        "invocations": [{"executionSuccessful": False}],
        "results": [{"ruleId": "r", "message": {"text": "Bad"}, "locations": [place]}],
    }
    with pytest.raises(BrokenArm, match="didn't finish"):
        read(tmp_path, {"out.sarif": {"version": "2.1.0", "runs": [run]}})
    tables, _ = read(tmp_path, {}, accept_failed=True, roots=("/src",))
    assert [row["page"] for row in tables.findings] == ["/app.py"]


def test_a_run_without_a_usable_session_is_broken(tmp_path):
    files = {"sessions.csv": "session_id,usable\na,false\nb,false\n", "findings.csv": "type\n"}
    with pytest.raises(BrokenArm, match="none of its 2 sessions is usable"):
        read(tmp_path, files)


def test_being_stuck_breaks_only_a_control(tmp_path):
    files = {"events.csv": EVENTS, "stuck.txt": "They saw: Home, Help\n"}
    assert read(tmp_path, files)[0].detect
    with pytest.raises(BrokenArm, match=r"\| They saw: Home, Help"):
        read(tmp_path, files, is_control=True)


def test_a_findings_table_is_never_detected_over(tmp_path):
    tables, _ = read(tmp_path, {"events.csv": EVENTS, "findings.csv": "type\n"})
    assert tables.detect is None


def test_only_pictures_in_the_output_folder_are_copied(tmp_path):
    (tmp_path / "private.png").write_text("")
    (output := tmp_path / "output").mkdir()
    events = "session_id,seq,page,screenshot\na,1,/,own.png\na,2,/,../private.png\n"
    tables, result = read(output, {"events.csv": events, "own.png": "picture"})
    assert [row["screenshot"] for row in tables.sessions[-1].events] == [output / "own.png", "../private.png"]
    assert "'../private.png'" in result.notes[0]


def test_traces_become_sessions(tmp_path):
    page = {
        "type": 0,
        "id": 1,
        "childNodes": [{"type": 2, "id": 2, "tagName": "button", "attributes": {"id": "go"}}],
    }
    recording = [
        {"type": 4, "timestamp": 1000, "data": {"href": "http://localhost:5123/cart"}},
        {"type": 2, "timestamp": 1001, "data": {"node": page}},
        {"type": 3, "timestamp": 2000, "data": {"source": 2, "type": 2, "id": 2}},
    ]
    tables, _ = read(tmp_path, {"visit.json": recording})
    session, steps = tables.sessions
    assert session.session["session_id"] == "visit" and tables.detect
    assert [(step["page"], step["element"]) for step in steps.events if step["action"] == "click"] == [
        ("/cart", "#go")
    ]
