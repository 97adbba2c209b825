import copy
import gzip
import json
import random
import sys

import pytest

from reviewer.common.errors import ReviewerError
from reviewer.importing.files import reports_among
from reviewer.scanners import reports, scan
from reviewer.scanners.scan_tables import OutputOptions, scan_tables
from reviewer.study.settings import Settings
from tests.intake.reports import axe, issue, lighthouse, pa11y_ci, result, sarif, save, scan_of
from tests.support import reviewer, start_reviewer

SAMPLES = [
    axe(("label", ["iframe", ["a", "b"]], "Why")),
    sarif(
        result(ruleIndex=0, artifact={"index": 0}, suppressions=[{"status": "rejected"}]),
        result(rule={"toolComponent": {"index": 0}}, message={"id": "m", "arguments": ["x"]}),
        driver={"rules": [{"id": "R1", "messageStrings": {"m": {"text": "{0}"}}}]},
        artifacts=[{"location": {"uri": "a", "uriBaseId": "LOOP"}}],
        originalUriBaseIds={"LOOP": {"uri": "x/", "uriBaseId": "LOOP"}},
        invocations=[{"executionSuccessful": True, "startTimeUtc": "2026-01-01T00:00:00Z"}],
    ),
    lighthouse(),
    [issue(runnerExtras={"impact": "minor"})],
    pa11y_ci(a=[issue()]),
]
ODD = [
    None,
    True,
    -1,
    10**30,
    1.5,
    float("nan"),
    "",
    " ",
    "\0\ud800\r\n",
    "0001-01-01T00:00+23:00",
    [],
    [[]],
    {},
    [{}],
]


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


@pytest.mark.parametrize("sample", SAMPLES)
def test_fuzz_ends_in_a_result_or_a_clear_error(tmp_path, sample):
    chance, path, outcomes = random.Random(4), tmp_path / "report.json", set()
    for _ in range(300):
        document = copy.deepcopy(sample)
        for holder, key in chance.sample(list(slots(document)), 2):
            holder[key] = copy.deepcopy(chance.choice(ODD))
        content = bytearray(json.dumps(document).encode())
        if chance.random() < 0.2:
            content[chance.randrange(len(content))] = chance.randrange(256)
        path.write_bytes(content)
        try:
            scans = [reports.read_report(path)]
        except ReviewerError as error:
            assert "report.json" in str(error)
            outcomes.add("refused")
        else:
            scan_tables(scans, OutputOptions(needs_review=True))
            assert all(finding.type and "".join(finding).encode() for finding in scans[0].findings)
            outcomes.add("read")
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    path = tmp_path / "report.json.gz"
    path.write_bytes(gzip.compress(json.dumps(axe(("label", "#café")), ensure_ascii=False).encode(encoding)))
    assert reports.read_report(path).findings[0].element == "#café"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ('{"violations": [', "line 1, column 17"),
        ("[" * 201 + "]" * 201, "200 levels"),
        ("[" * 100_000, "200 levels"),
        ("[" * 200 + "]" * 200, "not a report"),
        ("1" * 5000, "too long"),
    ],
    ids=range(6),
)
def test_bad_json(tmp_path, content, message):
    (tmp_path / "report.json").write_text(content)
    with pytest.raises(ReviewerError, match=message):
        reports.read_report(tmp_path / "report.json")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is set with a Linux rlimit")
@pytest.mark.parametrize(
    ("filler", "copies", "message"), [(b"    ", 1000, "200 MB"), (b"{},", 30, "10,000,000")]
)
def test_input_past_a_limit_is_refused_under_a_memory_cap(tmp_path, worked, filler, copies, message):
    import resource

    path = tmp_path / "report.json.gz"
    path.write_bytes(gzip.compress(b"[") + gzip.compress(filler * 1_000_000) * copies)
    process = start_reviewer(
        *("import", path, "--run", "big", "-C", worked),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (700 << 20, 700 << 20)),
    )
    assert message in process.communicate()[1]
    assert process.returncode == 2


def test_shared_text_cant_grow_without_end(tmp_path, monkeypatch):
    with pytest.raises(ReviewerError, match="arguments fill"):
        scan_of(tmp_path, sarif(result(message={"text": "{0}" * 10_000, "arguments": ["x" * 10_000]})))
    monkeypatch.setattr(scan, "MAX_TEXT", 5000)
    with pytest.raises(ReviewerError, match="5,000 characters"):
        scan_of(
            tmp_path,
            sarif(*[result(artifact={"index": 0})] * 9, artifacts=[{"location": {"uri": "a" * 999}}]),
        )


@pytest.mark.slow
def test_awkward_text_is_stored_and_recognised_again(tmp_path, worked):
    report = save(
        tmp_path / "a.json", axe(("label", 'a[x="1;2"]\r\n\0\ud800', '"é, ' * 100_000), ("NULL", "\t"))
    )
    reviewer("import", report, "--run", "odd", "-C", worked)
    reviewer("score", "-C", worked)
    assert "Nothing changed" in reviewer("import", report, "--run", "odd", "-C", worked).stdout


def test_limits_hold_for_the_sum_of_a_runs_reports(tmp_path, monkeypatch):
    content = json.dumps(axe(("label", "#a", "x" * 400))).encode()
    for name in "abc":
        (tmp_path / f"{name}.json.gz").write_bytes(gzip.compress(content))
    assert len(reports_among([tmp_path], (), Settings())) == 3
    monkeypatch.setattr(reports, "MAX_UNPACKED", 2 * len(content))
    with pytest.raises(ReviewerError, match=r"up to c\.json\.gz unpack to is larger than the limit"):
        reports_among([tmp_path], (), Settings())
    monkeypatch.setattr(scan, "MAX_TEXT", 800)
    with pytest.raises(ReviewerError, match=r"b\.json\.gz: the run's findings hold more than the limit"):
        reports_among(sorted(tmp_path.iterdir()), (), Settings())
