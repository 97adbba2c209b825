import tomllib

import pytest

from reviewer.estimators.power import sessions_for_exact_power
from reviewer.results.design import Design
from tests.statistics.studies import CHIP, NO_FINDINGS, STREAK_OF_3, events_of, store_of
from tests.support import commit_all, reviewer, reviewer_json, write_study

DEFECTS = """
    defect_id,page,element,expects,dose
    half,/,#chip,rage,50%
    page,/b,,rage,
    typo,/,#chips,rage,1
    nowhere,,,rage,
    vague,/,#menu,long,"""
# Two reach the chip, with 10 and 3 clicks from there on. The unusable session counts for nothing.
WALKS = {"s1": "menu chip" + " menu" * 9 + " !menu", "s2": "chip -:/b menu:/b chip", "s3": "menu", "s4": "-"}
HEADER = "defect_id,population,pairing,replicate,sessions"


def pilot(folder, toml="", **tables):
    sessions = [{"run_id": "pilot", "session_id": name, "usable": name != "s5"} for name in (*WALKS, "s5")]
    made = {
        "defects": DEFECTS,
        "runs": "run_id,defect_id,population,pairing\npilot,,first,goal",
        "findings": NO_FINDINGS,
        "sessions": sessions,
        "events": events_of("pilot", **WALKS, s5="chip"),
    }
    return write_study(
        folder, f'# Mine.\n{STREAK_OF_3}[signals.long]\nlevel = "none"\n{toml}', **made | tables
    )


@pytest.fixture(scope="module")
def piloted(tmp_path_factory):
    return pilot(tmp_path_factory.mktemp("pilot"))


def test_the_coverage_map(piloted):
    coverage = reviewer_json("design", "-C", piloted)["coverage"]
    assert [(row["page"], row["element"], row["reached"]) for row in coverage] == [
        ("/", None, 4),
        ("/", "#chip", 2),
        ("/", "#menu", 2),
        ("/b", None, 1),
        ("/b", "#menu", 1),
    ]
    assert {(row["pairing"], row["sessions"]) for row in coverage} == {("goal", 4)}


def test_the_ceiling_averages_each_sessions_own_budget(piloted):
    half, page, typo, *_ = reviewer_json("design", "-C", piloted)["defects"]
    ceiling = (0.5078125 + 0.125) / 2
    assert (half["reached"], half["ceiling"]) == (2, ceiling)
    assert half["sessions_for_power"] == sessions_for_exact_power(ceiling / 2, 0) == 49
    assert (page["reached"], page["ceiling"], page["best_case"], page["sessions_for_power"]) == (
        1,
        None,
        True,
        31,
    )
    assert (typo["reached"], typo["ceiling"], typo["sessions_for_power"]) == (0, None, None)


def test_clicks_sets_the_budget(piloted):
    assert round(reviewer_json("design", "-C", piloted, "--clicks", 14)["defects"][0]["ceiling"], 4) == 0.6479
    text = " ".join(reviewer("design", "-C", piloted, "--clicks", 2).stdout.split())
    assert "half: Its ceiling is 0 in goal" in text and "It assumes independent clicks." in text


def test_warnings(piloted):
    warnings = Design.of(store_of(piloted)).warnings
    assert [(warning.defect_id, warning.kind) for warning in warnings] == [
        ("typo", "unreached"),
        ("nowhere", "cannot_be_hit"),
        ("vague", "cannot_be_hit"),
    ]
    assert "the nearest that they reached is #chip" in warnings[0].message


@pytest.mark.slow
def test_the_criterion_the_plan_and_the_pilots_findings_give_warnings(tmp_path):
    findings = "run_id,finding_id,type,page,element\npilot,f,rage,/,#chip"
    folder = pilot(
        tmp_path, "[criterion]\npage_signals = false", findings=findings, plan=f"{HEADER}\nhalf,,,,5"
    )
    design = Design.of(store_of(folder), clicks=100)
    kinds = {(warning.defect_id, warning.kind) for warning in design.warnings}
    assert kinds >= {("page", "cannot_be_hit"), ("half", "fires_without_defect"), ("half", "underpowered")}
    half = design.prospects[0]
    assert half.sessions_for_power == sessions_for_exact_power(half.rate, 0.25)


def test_personas_that_repeat_themselves_need_more_sessions(tmp_path):
    walks = {f"s{n}": "chip chip chip" if n < 6 else "menu" for n in range(12)}
    sessions = [{"run_id": "pilot", "session_id": f"s{n}", "persona": f"p{n // 3}"} for n in range(12)]
    defects = "defect_id,page,element,expects,dose\nchip,/,#chip,rage_click,1"
    design = Design.of(
        store_of(pilot(tmp_path, defects=defects, sessions=sessions, events=events_of("pilot", **walks)))
    )
    (chip,) = design.prospects
    assert (chip.ceiling, chip.persona_icc, chip.design_effect, design.pilots[0].steps_correlation) == (
        1,
        1,
        3,
        1,
    )
    assert chip.sessions_for_power == 3 * sessions_for_exact_power(0.5, 0)


@pytest.mark.slow
def test_write_shows_and_then_saves_the_ceilings_and_the_arms(tmp_path):
    shown = reviewer("design", "-C", pilot(tmp_path), "--write").stdout
    assert shown.index("Ceilings for study.toml") < shown.index("Arms to add") < shown.index("Wrote")
    settings = (tmp_path / "study.toml").read_text()
    assert settings.startswith("# Mine.")
    assert tomllib.loads(settings)["ceilings"] == [{"defect_id": "half", "pairing": "goal", "rate": 0.3164}]
    arms = [f"{name},first,goal,,49" for name in ("", "half", "page", "typo", "nowhere", "vague")]
    assert (tmp_path / "plan.csv").read_text().split() == [HEADER, *arms]
    assert reviewer_json("design", "-C", tmp_path, "--write")["written"] == []


@pytest.mark.slow
def test_write_leaves_a_plan_of_the_users_own_alone(tmp_path):
    own = "defect_id,population,pairing,sessions,note\nhalf,first,goal,5,keep me\n"
    pilot(tmp_path, plan=own)
    settings = tmp_path / "study.toml"
    settings.write_text('ceilings = [{ defect_id = "page", rate = 0.9 }]\n' + settings.read_text())
    assert "Give half · first · goal 49 sessions" in reviewer("design", "-C", tmp_path, "--write").stdout
    assert (tmp_path / "plan.csv").read_text() == own
    assert "half" not in (tmp_path / "plan" / "design.csv").read_text()
    assert [ceiling["rate"] for ceiling in tomllib.loads(settings.read_text())["ceilings"]] == [0.9, 0.3164]


@pytest.mark.slow
def test_write_takes_populations_and_replicates_and_stops_at_the_freeze(tmp_path):
    flags = ("--population", "a", "--population", "b", "--replicates", 2, "--sessions", 60)
    reviewer("design", "-C", pilot(tmp_path), "--write", *flags)
    plan = (tmp_path / "plan.csv").read_text().split()
    assert len(plan) == 1 + 6 * 4 and "half,b,goal,2,60" in plan
    fewer = " ".join(reviewer("design", "-C", tmp_path, "--write", "--sessions", 12).stdout.split())
    assert "half in goal gets 12 sessions, for a power of 3%; 80% takes 49." in fewer
    assert (tmp_path / "plan.csv").read_text().split() == [row.replace(",60", ",12") for row in plan]
    commit_all(tmp_path)
    reviewer("freeze", "-C", tmp_path)
    assert "The study is frozen" in reviewer("design", "-C", tmp_path, "--write", status=2).output


def test_without_a_pilot_it_says_how_to_make_one(tmp_path):
    write_study(tmp_path, defects=CHIP, runs="run_id,defect_id\nr,chip", findings=NO_FINDINGS)
    assert "There is no pilot" in reviewer("design", "-C", tmp_path, status=2).output


def test_an_arm_is_large_enough_for_the_exact_test(tmp_path):
    events = events_of("pilot", **dict.fromkeys(WALKS, "chip chip chip"))
    (chip,) = Design.of(store_of(pilot(tmp_path, defects=CHIP, events=events))).prospects
    assert (chip.rate, chip.sessions_for_power, chip.power_with(2)) == (1, 4, 0)


@pytest.mark.slow
def test_write_plans_no_sessions_for_a_detector_that_has_none(tmp_path):
    runs = "run_id,defect_id,population,pairing\npilot,,first,goal\nscan,,axe,goal"
    pilot(tmp_path, '[analysis]\npopulations = "detectors"', runs=runs, plan=f"{HEADER}\nhalf,axe,goal,,")
    reviewer(
        "design", "-C", tmp_path, "--write", *(f"--population={name}" for name in ("first", "axe", "new"))
    )
    rows = [row.split(",") for row in (tmp_path / "plan.csv").read_text().split()[1:]]
    assert {(row[1], row[4]) for row in rows} == {("first", "49"), ("axe", ""), ("new", "")} and len(
        rows
    ) == 18
    reviewer("design", "-C", tmp_path, "--write", "--sessions", 9)
    assert "half,axe,goal,,\n" in (tmp_path / "plan.csv").read_text()


@pytest.mark.slow
def test_the_plan_holds_no_formula_and_reads_back_as_it_was(tmp_path):
    pilot(tmp_path, defects="defect_id,page\n=1+1,/")
    for sessions in (5, 7):
        reviewer("design", "-C", tmp_path, "--write", "--population", "@me", "--sessions", sessions)
    assert (tmp_path / "plan.csv").read_text().split()[1:] == [",'@me,goal,,7,", "'=1+1,'@me,goal,,7,"]
    assert [(row["planted"], row["population"]) for row in store_of(tmp_path).query("design_plan")][1] == (
        ["=1+1"],
        "@me",
    )
