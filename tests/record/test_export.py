import random
from datetime import date, datetime

import pytest
from markdown_it import MarkdownIt

from reviewer.common import markdown
from reviewer.freeze.amending import amend
from reviewer.freeze.freezing import freeze
from reviewer.publish.export import export_markdown
from reviewer.publish.export_csv import export_csv
from reviewer.rulings.blinding import unblind
from reviewer.rulings.subjects import Subject
from tests.record.support import (
    AWKWARD,
    HIT,
    MISS,
    SECOND,
    Desk,
    csv_rows,
    one_run,
    set_margin,
    subjects_of,
    write_ruling,
)
from tests.support import commit_all, copy_study, reviewer, reviewer_json, start_reviewer, write_study

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def literal_text(inline):
    """What a reader sees, with any markup other than a line break spelled out."""
    return "".join(
        child.content if child.type == "text" else "\n" if child.content == "<br>" else f"<{child.type}>"
        for child in inline.children
        if child.type != "text" or child.content
    )


def texts(document):
    return [literal_text(token) for token in PARSER.parse(document) if token.type == "inline"]


def table_rows(document):
    rows, header = [], []
    for token, following in zip(tokens := PARSER.parse(document), tokens[1:], strict=False):
        if token.type == "table_open":
            header = []
        elif token.type == "th_open":
            header.append(literal_text(following))
        elif token.type == "tr_open" and following.type == "td_open":
            rows.append({})
        elif token.type == "td_open":
            rows[-1][header[len(rows[-1])]] = literal_text(following)
    return rows


def exported(folder):
    return export_markdown(Desk(folder).workspace)


def test_random_punctuation_stays_text_wherever_it_is_put():
    pieces = [
        *"\\`*_{}[]()#+-.!|<>&~=$:\"' \n1a",
        "    ",
        "&amp;",
        "<br>",
        "---",
        "1. ",
        "```",
        "<!--",
        "](x)",
    ]
    chance = random.Random(4)
    for _ in range(1500):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 7))).strip() or "a"
        escaped = markdown.escape(text)
        document = markdown.document(
            [f"### {escaped}", f"- {escaped}", markdown.table([text, "b"], [[text, "c"]])]
        )
        assert texts(document) == [text, text, text, "b", text, "c"]


def test_a_fence_holds_any_backticks():
    (token,) = PARSER.parse(markdown.fenced("````\n# not a heading", "diff"))
    assert token.content == "````\n# not a heading\n"


def test_awkward_text_breaks_nothing_and_is_not_lost(worked):
    desk = Desk(worked, "A | <b> *c*")
    desk.rule(HIT, "qualified", AWKWARD)
    desk.writer.deviation(AWKWARD, AWKWARD, AWKWARD, "results", "favourable", subjects_of(HIT))
    desk.writer.outcome(desk.writer.decision(AWKWARD, AWKWARD).id, AWKWARD)
    document = exported(worked)
    *_, deviation, call = table_rows(document)
    assert [deviation[key] for key in ("Planned", "Done", "Why")] == [AWKWARD] * 3
    assert [deviation[key] for key in ("Had seen", "Direction", "Touches")] == ["results", "favourable", HIT]
    assert (call["Reason"], call["By"], call["When ruled"]) == (AWKWARD, "A | <b> *c*", "hit (element)")
    assert sum(AWKWARD in text for text in texts(document)) == 7
    headings = [line for line in document.splitlines() if line.startswith("## ")]
    assert headings == ["## Tallies", "## Deviations", "## Decisions", "## Calls"]


def test_every_state_of_a_call_is_shown(worked):
    desk = Desk(worked)
    desk.rule("verdict:009/tiny_button", "overturned", "agreed")
    Desk(worked, SECOND).rule("verdict:009/tiny_button", "upheld", "stale")
    desk.rule(HIT, "unsure", "superseded")
    desk.rule(HIT, "upheld", "disputed")
    desk.rule("finding:002/f1", "confirmed", "current; made blind", blind=True)
    desk.writer.withdraw(desk.rule(MISS, "upheld", "withdrawn").id, "Wrong row")
    late = Desk(worked, SECOND, day=date(2026, 1, 2), now=datetime.fromisoformat("2026-03-04T23:00-07:00"))
    late.rule(HIT, "overturned", "disputed; recorded later, on 2026-03-05")
    set_margin(worked, 1)
    rows = table_rows(exported(worked))
    calls = [row for row in rows if "Call" in row]
    assert len(calls) == 7
    assert all(row["Status"].startswith(row["Reason"]) for row in calls)
    assert (rows[-1]["Kind"], rows[-1]["Says"]) == ("withdrawal", "Wrong row")


def test_entries_of_every_other_sort_are_included(worked):
    desk = Desk(worked)
    decision = desk.writer.decision("Cache it?", "Yes")
    desk.writer.decision("Still open?", "Yes")
    change, audit = Subject("change", "", "cache"), Subject("audit", "gain", "different_units")
    with desk.record.writing():
        desk.writer.write("outcome", "", "Faster", [change, *subjects_of(f"ruling:{decision.id}")])
        desk.writer.write("outcome", "", "Slower", [change], details={"result": "wrong"})
        desk.writer.write("triage", "", "Agreed", [change], details={"call": "upheld"})
        desk.writer.write("triage", "", "Real", [audit], details={"call": "confirmed", "ticket": 7})
        desk.writer.write("erratum", "", "Table 2", details={"page": [3]})
    unblind(desk.writer)
    write_ruling(worked, "later.md", "---\nid: [\n---\n")
    document = exported(worked)
    changed, audited, outcome, erratum, unblinding = table_rows(document)[-5:]
    assert (audited["Subject"], audited["Status"]) == ("audit gain/different_units", "current; ticket: 7")
    assert (changed["Subject"], changed["Reason"]) == ("change cache", "Agreed")
    assert (outcome["About"], outcome["Status"]) == ("change:cache", "current; result: wrong")
    assert (erratum["Kind"], erratum["Status"], unblinding["Kind"]) == (
        "erratum",
        "current; page: [3]",
        "unblinding",
    )
    assert "**Outcome:** Faster (change:cache, " in document
    assert document.count("not yet recorded") == 1
    assert "- rulings/later.md can't be read" in document


@pytest.mark.slow
def test_tallies_follow_the_freeze_and_its_amendments(worked):
    def whole():
        row = next(row for row in table_rows(exported(worked)) if "As ruled" in row)
        return [row.get(key) for key in ("As first registered", "As frozen", "As ruled")]

    assert "has not been frozen" in exported(worked) and "as frozen" not in exported(worked).lower()
    freeze(Desk(commit_all(worked)).workspace)
    Desk(worked).rule(HIT, "overturned")
    assert whole() == [None, "4 hits in 6", "3 hits in 6"]
    assert "not a pre-registration" in exported(worked)
    set_margin(worked, 1)
    assert whole() == [None, "3 hits in 5 (unamended)", "2 hits in 5 (unamended)"]
    assert {row["notes"] for row in csv_rows(export_csv(Desk(worked).workspace))} == {"unamended"}
    amend(Desk(worked).workspace, "A margin | of one")
    assert whole() == ["4 hits in 6", "3 hits in 5", "2 hits in 5"]
    assert table_rows(exported(worked))[-1]["Why"] == "A margin | of one"


@pytest.mark.slow
def test_a_synthetic_study_says_so(worked):
    assert "synthetic" not in exported(worked)
    (worked / "study.toml").write_text("synthetic = true\n")
    assert "This study is synthetic" in exported(worked)
    assert csv_rows(export_csv(Desk(worked).workspace))[0]["notes"] == "synthetic"


@pytest.mark.slow
def test_the_same_record_gives_the_same_bytes_in_any_zone_and_folder(tmp_path):
    folder = one_run(tmp_path / "one", ("1", "#a", "é"))
    Desk(folder, now=datetime.fromisoformat("2026-10-05T19:40:44-07:00")).rule(
        "finding:r/1", "confirmed", "表"
    )
    places = {"AAA+12": folder, "BBB-14": copy_study(folder, tmp_path / "two")}
    started = [
        start_reviewer("export", "-C", place, env={"TZ": zone}, encoding=None)
        for zone, place in places.items()
    ]
    assert {process.communicate()[0] for process in started} == {exported(folder).encode()}
    assert table_rows(exported(folder))[-1]["Date"] == "2026-10-06"


def test_a_long_reason_for_many_subjects_is_given_once(worked):
    Desk(worked).rule(f"{HIT} {MISS}", "qualified", "Long. " * 100)
    first, second = table_rows(exported(worked))[-2:]
    assert (len(first["Reason"]), second["Reason"]) == (599, f"As given above for ruling {first['Ruling']}.")


def test_the_calls_of_all_runs_share_one_table(worked):
    Desk(worked).rule(f"{MISS} {HIT} verdict:009/tiny_button", "upheld")
    calls = exported(worked).partition("## Calls")[2]
    assert [row["Run"] for row in table_rows(calls)] == ["002", "008", "009"] and len(calls.splitlines()) == 7


def test_the_json_has_the_tallies_verdicts_and_rulings(worked):
    ruling = Desk(worked).rule(HIT, "overturned", "=Weak")
    record = reviewer_json("export", "-C", worked)
    assert (record["tallies"]["hits"], record["tallies"]["hits_as_ruled"], record["freeze"]) == (4, 3, None)
    assert [(entry["id"], entry["status"]) for entry in record["rulings"]] == [(ruling.id, "current")]
    (ruled,) = (verdict for verdict in record["verdicts"] if verdict["call"])
    assert (ruled["as_ruled"], ruled["reason"], ruled["rulings"]) == ("miss", "=Weak", [ruling.id])
    assert "not both" in reviewer("export", "--json", "--csv", "-C", worked, status=2).stderr


def test_the_csv_has_each_verdict_with_its_call_and_reason(worked):
    desk = Desk(worked)
    desk.rule(HIT, "overturned", AWKWARD)
    desk.rule(MISS, "upheld", "Yes")
    desk.rule("finding:003/f1", "false_alarm")
    Desk(worked, SECOND).rule(MISS, "unsure", "Perhaps")
    rows = csv_rows(reviewer("export", "--csv", "-C", worked).stdout)
    by_run = {row["run_id"]: row for row in rows}
    assert len(rows) == 9
    assert [by_run["002"][key] for key in ("verdict", "call", "as_ruled", "reason", "caveats")] == [
        *("hit", "overturned", "miss", AWKWARD, "not_reproduced;single_archetype")
    ]
    assert by_run["008"]["call"] == "disputed"
    assert by_run["008"]["reason"] == "First Reviewer (upheld): Yes\nSecond Reviewer (unsure): Perhaps"
    assert by_run["003"]["notes"] == "each finding behind it was dismissed"


def test_no_cell_of_the_csv_starts_a_formula(tmp_path):
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "＝1", '=HYPERLINK("x","y")']
    runs = [{"run_id": text, "defect_id": "d", "population": text} for text in formulas]
    write_study(tmp_path, defects="defect_id\nd", runs=runs, findings="run_id,finding_id,type")
    desk = Desk(tmp_path, "=author")
    for text in formulas:
        desk.writer.rule([Subject("verdict", text, "d")], "qualified", f"\t\r{text}")
    for text, row in zip(formulas, csv_rows(export_csv(desk.workspace)), strict=True):
        assert [row[key] for key in ("run_id", "population", "reason", "authors")] == [f"'{text}"] * 3 + [
            "'=author"
        ]


@pytest.mark.parametrize(
    "name",
    [
        *("findings.csv", "Runs.CSV", "plan.csv", "events/more.csv", "study.toml", "rulings/export.md"),
        *("freeze/MANIFEST.json", "ledger/a.md", "notes/../defects.csv", "protocol.md", "chip.patch"),
    ],
)
def test_an_export_never_replaces_or_joins_the_study(tmp_path, name):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.glob("[!.]*") if path.is_file()}

    write_study(
        tmp_path,
        defects="defect_id,patch\nd,chip.patch",
        runs="run_id,defect_id\nr,d",
        findings="run_id,finding_id,type",
    )
    for file in ("protocol.md", "chip.patch"):
        (tmp_path / file).write_text("Ours.")
    if name == "protocol.md":
        freeze(Desk(commit_all(tmp_path)).workspace, [name])
    before = contents()
    assert "Choose another" in reviewer("export", "-o", tmp_path / name, "-C", tmp_path, status=2).stderr
    assert contents() == before


def test_an_export_is_written_where_the_command_is_run(worked, monkeypatch):
    monkeypatch.chdir(worked.parent)
    (worked.parent / "appendix.md").write_text("An earlier export.")
    reviewer("export", "-o", "appendix.md", "-C", worked)
    assert (worked.parent / "appendix.md").read_bytes() == exported(worked).encode()


def test_every_form_of_the_export_has_the_answer_that_score_gives(worked):
    Desk(worked).rule(HIT, "overturned", "Too weak")
    scored, document = (reviewer_json(command, "-C", worked) for command in ("score", "export"))
    assert scored["tally"]["noticed"] < scored["tally"]["noticed_as_frozen"]
    assert document["tallies"].items() >= scored["tally"].items()
    assert document["tallies"]["populations"] == scored["tally_by_population"]
    assert exported(worked).split("\n\n")[1].startswith(f"**{document['answer'][0]}**")
    keys = ("planted", "noticed", "located")
    rows = csv_rows(export_csv(Desk(worked).workspace))
    assert {row["population"]: [float(row[f"population_{key}"]) for key in keys] for row in rows} == {
        tally["population"]: [tally[key] for key in keys] for tally in scored["tally_by_population"]
    }
