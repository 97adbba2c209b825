"""The ledger for someone who has logs, and no study."""

import gzip
import json

import pytest

from tests.followup.logs import COLUMNS, at, attribute, blocks, change, resolved, switch_back, write_rows
from tests.support import reviewer, reviewer_json

ROWS = switch_back(0.7, count=8, rows=10)
PATTERN = r"^(?P<time>\S+) INFO cache=(?P<state>\w+) took (?P<seconds>[\d.]+)s"


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    found = attribute(tmp_path_factory.mktemp("clean"), ROWS)
    assert (found["verdict"], found["rows"]) == ("caused", 80)
    return found["ratio"]


def with_column(name, off, on, rows=ROWS):
    return [
        {"time": row["time"], "seconds": row["seconds"], name: on if row["state"] == "on" else off}
        for row in rows
    ]


def as_text(rows):
    lines = [f"{row['time']} INFO cache={row['state']} took {row['seconds']}s" for row in rows]
    return "\r\n".join(["Starting", *lines[:5], "", "Traceback (most recent call last):", *lines[5:]])


def test_a_folder_with_only_a_log_keeps_a_ledger(tmp_path):
    assert "no changes" in reviewer("resolve", "-C", tmp_path).stdout
    # A study would take a file of this name for one of its tables.
    write_rows(tmp_path / "events.csv", ROWS)
    change(tmp_path, log="events.csv")
    assert resolved(tmp_path, "--apply")["cache"]["result"] == "resolved"
    assert resolved(tmp_path, "--apply")["cache"]["outcome"] is None


def test_a_log_outside_is_read_only_when_the_command_line_allows_it(tmp_path):
    folder, log = tmp_path / "ledger-here", write_rows(tmp_path / "var" / "log.csv", ROWS)
    folder.mkdir()
    assert "--allow" in change(folder, log=log, status=2).stderr
    change(folder, "--allow", log.parent, log=log)
    assert resolved(folder, "--allow", log)["cache"]["result"] == "resolved"
    assert "--allow" in resolved(folder)["cache"]["needed"]
    assert "--allow" in resolved(folder, "--allow", tmp_path / "other")["cache"]["needed"]


def test_nested_fields_have_dotted_names_and_can_be_confounders(tmp_path, clean):
    def write(host):
        lines = [
            {"at": r["time"], "step": {"took": {"s": float(r["seconds"])}, "cache": r["state"] == "on"}}
            | {"on": {"host": host(r)}}
            for r in ROWS
        ]
        (tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, lines)))
        flags = ("--time=at", "--value=step.took.s", "--state=step.cache")
        return reviewer_json("attribute", tmp_path / "log.jsonl", *flags)

    assert write(lambda row: "alpha")["ratio"] == pytest.approx(clean)
    tangled = write(lambda row: {"on": "alpha", "off": "beta"}[row["state"]])
    assert (tangled["verdict"], tangled["confounders"][0]["name"]) == ("cannot_tell", "column:on.host")


@pytest.mark.parametrize("name", ["app.log", "app.log.gz"])
def test_plain_text_is_read_through_a_pattern(tmp_path, clean, name):
    content = as_text(ROWS).encode()
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith("gz") else content)
    change(tmp_path, log=name, pattern=PATTERN)
    reading = resolved(tmp_path)["cache"]
    assert (reading["result"], reading["ratio"]) == ("resolved", pytest.approx(clean))
    assert "Passed over 2 lines of 82" in reading["notes"][0]


@pytest.mark.parametrize(
    ("pattern", "said"),
    [
        (r"(\S+)", "no named group"),
        ("(?P<time>", "can't be used"),
        ("(?P<time>zzz)", "No line"),
        ("", "--pattern"),
    ],
)
def test_a_pattern_that_cannot_work_says_why(tmp_path, pattern, said):
    (tmp_path / "app.log").write_text(as_text(ROWS))
    flags = (*COLUMNS, "--state=state", f"--pattern={pattern}")
    assert said in reviewer("attribute", tmp_path / "app.log", *flags, status=2).stderr


@pytest.mark.parametrize(
    ("conditions", "rows"),
    [
        (["size!=9"], 60),
        (["size != 9", "size!=10"], 40),
        (["size<10"], 40),
        (["size>9"], 40),
        (["size>=9", "size<=10"], 40),
        ([f"time<{at(50)}"], 50),
    ],
)
def test_where_compares_numbers_and_times(tmp_path, conditions, rows):
    write_rows(tmp_path / "log.csv", [row | {"size": (2, 9, 10, 100)[n % 4]} for n, row in enumerate(ROWS)])
    change(tmp_path, *(f"--where={condition}" for condition in conditions))
    assert resolved(tmp_path)["cache"]["rows"] == rows


@pytest.mark.parametrize(
    ("where", "said"), [("state>1", "must be a number"), ("seconds>1.2.3", "is neither")]
)
def test_what_has_no_order_is_refused(tmp_path, where, said):
    flags = (*COLUMNS, "--state=state", f"--where={where}")
    assert said in reviewer("attribute", write_rows(tmp_path / "log.csv", ROWS), *flags, status=2).stderr


@pytest.mark.parametrize(
    ("column", "flags"),
    [
        (("workers", 4, 16), ["--state=workers>4"]),
        (("model", "small", "large"), ["--state=model=large"]),
        (("model", "small", "large"), ["--state=model!=small"]),
        (("a>b", "off", "on"), ["--state=a>b"]),
        (("version", "1.9", "1.10"), ["--state=version", "--before=1.9", "--after=1.10"]),
        (("version", "v1.0", "v1.1"), ["--state=version", "--before=1.0", "--after=1.1"]),
        (("version", "1", "2"), ["--state=version", "--before=1", "--after=2"]),
        (("flag", "0", "1"), ["--state=flag", "--before=1", "--after=2"]),
    ],
)
def test_the_state_comes_from_a_condition_or_from_versions(tmp_path, clean, column, flags):
    found = reviewer_json(
        "attribute", write_rows(tmp_path / "log.csv", with_column(*column)), *COLUMNS, *flags
    )
    assert (found["verdict"], found["ratio"]) == ("caused", pytest.approx(clean))


def test_other_versions_are_left_out_with_a_note(tmp_path):
    older = [{"time": at(-n - 1), "seconds": 9, "version": "1.3"} for n in range(200)]
    write_rows(tmp_path / "log.csv", older + with_column("version", "1.4", "1.5"))
    change(tmp_path, state="version", before="1.4", after="1.5")
    reading = resolved(tmp_path)["cache"]
    assert (reading["result"], reading["rows"]) == ("resolved", 80)
    assert "Left out 200 rows" in reading["notes"][0]


def test_a_switch_files_columns_have_any_names(tmp_path, clean):
    log = write_rows(tmp_path / "log.csv", [{"time": r["time"], "seconds": r["seconds"]} for r in ROWS])
    switches = [{"n": n, "Cache": r["state"], "Deployed": r["time"]} for n, r in enumerate(ROWS[::10], 2)]
    flags = (log, *COLUMNS, "--switches", tmp_path / "switches.csv")
    write_rows(tmp_path / "switches.csv", switches)
    assert reviewer_json("attribute", *flags)["ratio"] == pytest.approx(clean)
    write_rows(tmp_path / "switches.csv", [row | {"approved": "yes", "asked": at(0)} for row in switches])
    assert "--switch-state" in reviewer("attribute", *flags, status=2).stderr
    assert "--switch-time" in reviewer("attribute", *flags, "--switch-state=cache", status=2).stderr
    named = reviewer_json("attribute", *flags, "--switch-state=cache", "--switch-time=deployed")
    assert named["ratio"] == pytest.approx(clean)


@pytest.mark.parametrize(
    ("options", "said", "status"),
    [
        ({}, "Resolved", 0),
        ({"at_most": 0.4}, "To revert it: Set CACHE=0", 1),
        ({"log": "later.csv"}, "Overdue: it was to be settled by 2026-04-01", 1),
        ({"log": "later.csv", "resolve_by": "2999-01-01"}, "Still needed", 0),
    ],
)
def test_strict_fails_on_what_needs_attention(tmp_path, options, said, status):
    write_rows(tmp_path / "log.csv", ROWS)
    change(tmp_path, **options)
    assert said in reviewer("resolve", "-C", tmp_path, "--strict", status=status).stdout
    assert resolved(tmp_path)["cache"]["overdue"] == said.startswith("Overdue")


@pytest.mark.parametrize(
    ("spec", "bound", "held"),
    [
        ([("off", 16, 40), ("on", 3, 40)], 0.5, True),
        ([("off", 16, 40), ("on", 3, 40)], 0.18, False),
        ([("off", 24, 20), ("off", 11, 20), ("on", 3, 40)], 0.5, False),
        ([("off" if n < 4 else "on", 16 * 0.7**n, 10) for n in range(8)], 0.9, False),
        ([("off", 16, 30), ("on", 3, 30), ("off", 15, 30)], 0.5, True),
        ([("off", 16, 30), ("on", 3, 30), ("off", 5, 30)], 0.9, False),
    ],
)
def test_a_large_one_way_move_holds_without_proving_its_cause(tmp_path, spec, bound, held):
    write_rows(tmp_path / "log.csv", blocks(*spec))
    change(tmp_path, at_most=bound)
    reading = resolved(tmp_path)["cache"]
    assert (reading["result"], reading["held_uncontrolled"]) == ("not_resolvable_yet", held)
    assert ("The prediction held, though the design doesn't prove" in reading["summary"]) == held
    assert reading["overdue"] != held
