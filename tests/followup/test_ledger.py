import pytest

from tests.followup.logs import at, blocks, change, never_came_back, resolved, switch_back, write_rows
from tests.support import commit_all, git, reviewer, reviewer_json, rulings


@pytest.mark.parametrize(
    ("ratio", "bound", "result"),
    [
        (0.7, 0.9, "resolved"),
        (1.4, 0.9, "wrong"),
        (1.0, 0.9, "wrong"),
        (1.0, 1.1, "resolved"),
        (0.7, 0.71, "not_resolvable_yet"),
    ],
)
def test_a_prediction_is_set_against_the_interval(worked, ratio, bound, result):
    write_rows(worked / "log.csv", switch_back(ratio))
    change(worked, at_most=bound)
    reading = resolved(worked)["cache"]
    assert [reading[key] for key in ("result", "rows", "path", "design")] == [
        result,
        320,
        "log.csv",
        "switch_back",
    ]
    assert rulings(worked, "outcome") == []


def test_a_baseline_that_never_came_back_settles_nothing(worked):
    never_came_back(worked)
    change(worked, state=None, switches="switches.csv", at_most=None, at_least=1.01)
    reading = resolved(worked)["cache"]
    assert (reading["result"], reading["verdict"]) == ("not_resolvable_yet", "cannot_tell")
    assert [block["rows"] for block in reading["blocks"]] == [44, 79, 68]
    assert reading["confounders"][0]["name"] == "drift"
    assert "reads 1.30×, but off against off is 1.18×" in reviewer("resolve", "cache", "-C", worked).stdout


def test_it_says_what_is_still_needed(worked):
    change(worked)
    assert resolved(worked)["cache"]["needed"] == "There is no file log.csv."
    write_rows(worked / "log.csv", [{"time": at(0), "state": "on"}])
    assert "no column 'seconds'" in resolved(worked)["cache"]["needed"]
    write_rows(worked / "log.csv", blocks(("off", 3, 40), ("on", 1, 2)))
    reading = resolved(worked)["cache"]
    assert reading["result"] == "not_resolvable_yet"
    assert "1 more on row" in reading["needed"]


def test_an_entry_names_the_files_and_the_commit_that_it_changed(worked):
    commit_all(worked)
    head = git(worked, "rev-parse", "HEAD").strip()
    change(worked, "--file=src/cache.py", f"--file={worked / 'a b.toml'}", "--in-commit=HEAD")
    reading = resolved(worked)["cache"]
    assert (reading["files"], reading["commit"]) == (["src/cache.py", "a b.toml"], head)
    shown = reviewer("resolve", "cache", "-C", worked).stdout
    assert "src/cache.py, a b.toml" in shown and head in shown
    assert "as you gave it" in change(worked, id="other", in_commit="0123456").stderr
    assert resolved(worked)["other"]["commit"] == "0123456"
    assert "'mian' is no commit" in change(worked, id="third", in_commit="mian", status=2).stderr


def test_a_rate(worked):
    rows = switch_back(1, count=20, rows=60)
    for n, row in enumerate(rows):
        row["status"] = "ok" if n % (20 if row["state"] == "on" else 4) else "timeout"
    write_rows(worked / "log.csv", rows)
    change(worked, measure="rate_ratio", value="status", event="timeout", at_most=0.5)
    reading = resolved(worked)["cache"]
    assert (reading["result"], reading["ratio"]) == ("resolved", pytest.approx(0.2, abs=0.01))


@pytest.mark.parametrize(
    ("rows", "options", "result"),
    [
        (30, {"at_most": 3}, "resolved"),
        (30, {"at_most": 2}, "wrong"),
        (30, {"at_most": 3, "resolve_by": "2999-01-01"}, "not_resolvable_yet"),
        (30, {"at_most": 2, "resolve_by": "2999-01-01"}, "wrong"),
        (30, {"at_most": None, "at_least": 3, "resolve_by": "2999-01-01"}, "resolved"),
        (30, {"at_most": None, "at_least": 4}, "wrong"),
        (30, {"at_most": 2, "made_at": at(5)}, "resolved"),
        (2, {"at_most": 0}, "not_resolvable_yet"),
    ],
)
def test_a_count_settles_early_only_in_the_way_that_it_grows(worked, rows, options, result):
    write_rows(
        worked / "log.csv", [{"time": at(n), "status": "ok" if n % 10 else "crash"} for n in range(rows)]
    )
    change(worked, measure="count", value=None, state=None, where="status=crash", **options)
    assert resolved(worked)["cache"]["result"] == result


def test_a_count_of_something_never_seen_points_out_the_spelling(worked):
    write_rows(worked / "log.csv", [{"time": at(n), "status": "crashed"} for n in range(5)])
    change(worked, measure="count", value="status", event="crash", state=None, at_most=0)
    assert "Did you mean 'crashed'?" in resolved(worked)["cache"]["notes"][0]


def test_another_change_inside_the_window_is_a_confounder(worked):
    write_rows(worked / "log.csv", blocks(("off", 3, 300), ("on", 3, 300), noise=0.1))
    change(worked, at_most=1.1)
    change(worked, id="earlier", made_at=at(-5))
    assert resolved(worked)["cache"]["result"] == "resolved"
    change(worked, id="inside", made_at=at(310))
    reading = resolved(worked)["cache"]
    assert reading["result"] == "not_resolvable_yet"
    assert [c["name"] for c in reading["confounders"] if c["name"].startswith("change:")] == ["change:inside"]


def test_the_changes_own_versions_are_no_confounder(worked):
    rows = [row | {"build": {"off": "1.4", "on": "1.5"}[row["state"]]} for row in switch_back(0.7)]
    write_rows(worked / "log.csv", rows)
    change(worked, before="1.4", after="1.5")
    change(worked, id="unversioned")
    assert [r["result"] for r in resolved(worked).values()] == ["resolved", "not_resolvable_yet"]


def test_an_entry_written_after_its_change_says_so(worked):
    assert "written after" not in change(worked, made_at=None, resolve_by="2999-01-01").stderr
    assert not resolved(worked)["cache"]["recorded_later"]
    assert "written after" in change(worked, id="late").stderr
    write_rows(worked / "log.csv", switch_back(0.7))
    assert [reading["recorded_later"] for reading in resolved(worked).values()] == [True, True]


def test_applying_gives_the_decision_its_outcome_and_a_later_reading_supersedes(worked):
    decision = reviewer_json("decision", "-C", worked, "--question=Cache?", "--answer=Yes")["id"]
    write_rows(worked / "log.csv", switch_back(0.7, count=2))
    change(worked, decision=decision[:6])
    first = resolved(worked, "--apply")["cache"]["outcome"]
    assert resolved(worked, "--apply")["cache"]["outcome"] is None
    write_rows(worked / "log.csv", switch_back(0.7))
    second = resolved(worked, "--apply")["cache"]["outcome"]
    by_id = {r["id"]: r for r in rulings(worked)}
    assert (by_id[first]["status"], by_id[decision]["outcomes"]) == ("superseded", [second])
    assert by_id[second]["subjects"] == ["change:cache", f"ruling:{decision}"]
    assert by_id[second]["why"].startswith("Resolved: ")
    assert "Read 320 rows of log.csv; design: switch_back." in by_id[second]["why"]


@pytest.mark.slow
def test_outcomes_and_audit_calls_reach_the_export_and_amendments(worked):
    write_rows(worked / "log.csv", switch_back(0.7))
    (worked / "results.json").write_text('{"effects": {"lift": {"ci95": [1, 2], "p_value": 0.3}}}')
    commit_all(worked)
    reviewer("freeze", "-C", worked, "--commit")
    change(worked, "--commit")
    reviewer("resolve", "-C", worked, "--apply", "--commit")
    assert git(worked, "status", "--porcelain") == ""
    reviewer("rule", "-C", worked, "audit:lift/interval_and_p_disagree", "--as=confirmed", "--why=Wrong test")
    for command in (["export"], ["amend", "--why=Follow up", "--dry-run"]):
        printed = reviewer(*command, "-C", worked).stdout
        assert "Read 320 rows of log.csv" in printed
        assert "Wrong test" in printed


def test_only_what_exists_can_be_ruled_on(worked):
    change(worked)
    reviewer("rule", "-C", worked, "change:cache", "--as=upheld")
    assert (
        "Did you mean 'cache'?"
        in reviewer("rule", "-C", worked, "change:cach", "--as=upheld", status=2).stderr
    )
    assert "no item" in reviewer("rule", "-C", worked, "audit:a/untraced", "--as=confirmed", status=2).stderr


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"at_most": None}, "--at-most"),
        ({"state": None}, "--state or --switches"),
        ({"at_least": 2}, "--at-least is above"),
        ({"at_most": "nan"}, "must be a number"),
        ({"log": "../outside.csv"}, "leads outside"),
        ({"id": "../x"}, "letters, digits"),
        ({"resolve_by": "soon"}, "ISO 8601"),
        ({"resolve_by": "2020-01-01"}, "before the change"),
        ({"decision": "nothing"}, "has the id 'nothing'"),
        ({"why": " "}, "Say why"),
    ],
)
def test_a_bad_entry_is_refused_and_not_written(worked, options, said):
    assert said in change(worked, status=2, **options).stderr
    assert not (worked / "ledger").exists()


def test_an_id_is_used_once(worked):
    change(worked)
    assert "already has" in change(worked, what="Something else", status=2).stderr


def test_a_log_may_be_anywhere_in_the_repository_but_not_beyond(worked, tmp_path):
    write_rows(tmp_path / "log.csv", switch_back(0.7))
    change(worked)
    (entry,) = (worked / "ledger").iterdir()
    entry.write_text(entry.read_text("utf-8").replace('"log.csv"', '"../log.csv"'), "utf-8")
    assert "leads outside" in resolved(worked)["cache"]["needed"]
    commit_all(tmp_path)
    assert resolved(worked)["cache"]["result"] == "resolved"


def test_an_unreadable_entry_hides_no_other(worked):
    change(worked)
    (worked / "ledger" / "broken.md").write_text("---\nwhat: [\n---\n")
    (worked / "ledger" / "newer.md").write_text("---\nformat: 2\n---\n")
    listing = reviewer_json("resolve", "-C", worked)
    assert [entry["id"] for entry in listing["changes"]] == ["cache"]
    assert "ledger/broken.md" in listing["unreadable"][0]
    assert "Upgrade reviewer" in listing["unreadable"][1]
