"""The one answer: its denominator, its averaging, copies, rulings and the ranking."""

import json
from random import Random

import pytest

from reviewer import Study
from reviewer.render.answer_text import amount, bar, sentences
from reviewer.results.answer import Answer, Figures, defect_answers
from reviewer.results.compare import Comparison
from reviewer.results.tally import Tallies
from reviewer.workspace import Workspace
from tests.record.support import Desk
from tests.support import reviewer, reviewer_json, write_study

DETECTORS = 'analysis.populations = "detectors"'
FINDINGS = "run_id,finding_id,type,page,element\n"


def figures(row):
    return row["planted"], row["noticed"], row["located"]


def compared(folder):
    return Comparison.of(Workspace(folder).record.ruled())


def test_reruns_are_averaged_before_pairings_and_a_blind_spot_stays_planted(tmp_path):
    write_study(
        tmp_path,
        defects="defect_id,page,element\nd,/,#a\ncalm,/,#b\ncrashed,/,#c\nunmet,/,#d",
        runs="""run_id,defect_id,pairing,status,exposed
            clean,,desk,,
            a,d,desk,,
            b,d,desk,,
            c,d,desk,,
            e,d,desk,,
            phone,d,phone,,
            calm,calm,desk,,
            crashed,crashed,desk,failed,
            unmet,unmet,desk,,false""",
        findings=FINDINGS + "a,1,t,/,#a\nb,1,t,/next,\nphone,1,t,/,",
        sessions="run_id,session_id,struggled\ncalm,s,false",
    )
    store = Workspace(tmp_path).record.ruled()
    answer = Answer.of(store)
    assert answer.whole.ruled == Figures(2, 0.125, 0.5, 0.125, 1.25, 1, untried=2, not_exposed=1)
    assert Figures.total(one.ruled for one in defect_answers(store, answer.is_pooled)) == answer.whole.ruled
    assert "Coverage is 2 of 3 (67%)" in sentences(answer)[2]
    assert figures(reviewer_json("score", "-C", tmp_path)["tally"]) == (2, 0.75, 0.625)


def test_identical_runs_count_once_and_a_copy_is_no_second_control(tmp_path):
    runs = {"clean": "", "clean2": "", "first": "d", "copy": "d", "other": "d"}
    write_study(
        tmp_path,
        defects="defect_id,page\nd,/",
        runs=[{"run_id": run, "defect_id": defect} for run, defect in runs.items()],
        findings=FINDINGS + "clean,1,t,/a,\nclean2,1,t,/a,\nfirst,1,t,/,\ncopy,7,t,/,\nother,1,t,/next,",
        events=[{"run_id": run, "session_id": run, "seq": 1, "page": "/"} for run in runs],
    )
    printed = reviewer("score", "-C", tmp_path, "--json")
    assert "'clean2' (and 1 other run) has the same sessions and events" in " ".join(printed.stderr.split())
    tally = json.loads(printed.stdout)["tally"]
    assert (*figures(tally), tally["hits"], tally["scoreable"]) == (1, 0.5, 0.5, 1, 2)
    assert Study(tmp_path).stability()["run_ids"].to_list() == [["first", "other"]]
    desk = Desk(tmp_path)
    desk.rule("verdict:copy/d", "overturned")
    assert Answer.of(desk.record.ruled()).whole.ruled.noticed == 0


def test_the_headline_the_ranking_and_the_pairs_are_as_ruled(tmp_path):
    write_study(
        tmp_path,
        DETECTORS,
        defects="defect_id,page\nd,/d\ne,/e\nf,/f",
        runs="""run_id,defect_id,population,pairing,status
            clean,,suite,one,
            d,d,suite,one,
            e,e,suite,one,
            f,f,suite,one,failed
            scan,*,scanner,another,""",
        findings=FINDINGS + "d,1,t,/next,\ne,1,t,/next,\nscan,1,t,/d,",
    )
    before = compared(tmp_path)
    assert [one.population for one in before.detectors] == ["suite", "scanner"]
    assert (before.pairs[0].defects, before.pairs[0].difference) == (2, 0.5)
    desk = Desk(tmp_path)
    desk.rule("finding:e/1", "false_alarm")
    desk.rule("verdict:f/f", "overturned", to="miss")
    printed = reviewer_json("compare", "-C", tmp_path)
    scanner, suite = printed["detectors"]
    assert (figures(scanner), figures(suite)) == ((3, 1, 1), (3, 1, 0))
    assert (suite["planted_as_frozen"], suite["noticed_as_frozen"]) == (2, 2)
    assert (suite["scoreable"], suite["scoreable_as_ruled"], scanner["rate_as_ruled"]) == (2, 3, 1 / 3)
    assert (printed["pairs"][0]["defects"], printed["pairs"][0]["difference"]) == (3, 0)
    assert "As frozen, it is 2 of 2 noticed, 0 located for suite." in sentences(compared(tmp_path).answer)[2]
    verdicts = Study(tmp_path).sql(
        "SELECT noticed, noticed_as_ruled FROM verdicts WHERE run_id IN ('e', 'f')"
    )
    assert verdicts.rows() == [(True, False), (None, False)]


@pytest.mark.parametrize(
    ("versions", "rivals"), [(("walk 1", "walk 2"), False), (("ruff 1", "bandit 1"), True)]
)
def test_reseeds_are_one_detector_but_different_tools_never_are(tmp_path, in_memory, versions, rivals):
    runs = "run_id,defect_id,population,detector_version\na,d,first,{}\nb,d,second,{}".format(*versions)
    write_study(tmp_path, defects="defect_id,page\nd,/", runs=runs, findings=FINDINGS + "b,1,t,/,")
    comparison = Comparison.of(in_memory(tmp_path))
    leaders = [(one.name, one.ruled.noticed) for one in comparison.answer.detectors]
    assert leaders == ([("second", 1), ("first", 0)] if rivals else [("all", 0.5)])
    assert bool(comparison.pairs) == rivals


@pytest.mark.slow
def test_a_suite_and_a_scanner_are_rivals_though_they_name_no_tool(tmp_path, in_memory):
    def rivals(name, versions=("", ""), **tables):
        runs = "run_id,defect_id,population,detector_version\na,d,one,{}\nb,d,other,{}".format(*versions)
        tables |= {"defects": "defect_id,page\nd,/", "runs": runs, "findings": FINDINGS + "b,1,t,/,"}
        return Answer.of(in_memory(write_study(tmp_path / name, **tables))).rivals

    assert rivals("suite", tested="run_id,test,outcome\na,t,passed")
    assert rivals("scanner", sessions="run_id,session_id\na,s", scanned="run_id,page\nb,/")
    assert not rivals("commits", ("abc123", "def456"), sessions="run_id,session_id\na,s")


@pytest.mark.slow
def test_the_first_line_hides_no_defect_and_a_single_try_wins_nothing(tmp_path, in_memory):
    def answer(name, **statuses):
        """Each letter is a run of one defect: a hit, a miss, a false alarm, or a failure."""
        runs = [{"run_id": f"{who} clean", "population": who} for who in statuses]
        findings = []
        for who, letters in statuses.items():
            for number, letter in enumerate(letters):
                run = {"run_id": f"{who}{number}", "status": "failed" if letter == "f" else "ok"}
                runs.append(run | {"defect_id": number, "population": who})
                findings += [f"{who}{number},1,t,/{number},"] * (letter == "h")
                findings += [f"{who}{number},1,t,/far,"] * (letter == "a")
            findings += [f"{who} clean,1,t,/known,"]
        defects = [{"defect_id": number, "page": f"/{number}"} for number in range(4)]
        tables = {"defects": defects, "runs": runs, "findings": FINDINGS + "\n".join(findings)}
        return sentences(Answer.of(in_memory(write_study(tmp_path / name, DETECTORS, **tables))))

    alone = answer("alone", a="hfff")[0]
    assert alone == "a noticed 1 of 1 planted defect (100%), and had no fair try at 3 more."
    assert answer("uneven", lucky="hfff", steady="hhha") == [
        "Of the defects that each had a fair try at, steady noticed 3 of 4 and lucky 1 of 1.",
        "Alarms that neither a defect nor a control explains: 1 for steady.",
    ]
    assert answer("tied", loud="hmma", quiet="hmmm")[0].endswith("quiet noticed 1 and loud 1.")
    assert answer("apart", a="hmff", b="ffhh")[0].endswith("b noticed 2 of 2 and a 1 of 2.")


def test_a_call_that_makes_a_failed_run_a_miss_adds_it_to_the_denominator_as_ruled(tmp_path):
    write_study(
        tmp_path,
        defects="defect_id,page\nd,/d\ne,/e",
        runs="run_id,defect_id,status\nclean,,\nd,d,\ne,e,failed",
        findings=FINDINGS + "clean,1,t,/a,\nd,1,t,/d,\nd,2,t,/b,\nd,3,t,/c,",
    )
    desk = Desk(tmp_path)
    desk.rule("verdict:e/e", "overturned", to="miss")
    desk.rule("finding:d/2", "pre_existing")
    tallies = Tallies.of(desk.record.ruled())
    assert (tallies.whole.frozen_text, tallies.whole.ruled_text) == ("1 hit in 1", "1 hit in 2")
    # A false positive that turned out to be a real problem isn't held against the detector.
    assert tallies.answer.whole.unexplained == 1


def test_a_pair_leaves_out_the_pairings_that_only_one_was_run_in(tmp_path, in_memory):
    runs = "run_id,defect_id,population,pairing\na,d,both,desk\nb,d,both,phone\nc,d,one,desk"
    write_study(tmp_path, DETECTORS, defects="defect_id,page\nd,/", runs=runs, findings=FINDINGS + "b,1,t,/,")
    (pair,) = Comparison.of(in_memory(tmp_path)).pairs
    assert (pair.a, pair.defects, pair.difference) == ("both", 1, 0)


def test_a_control_that_really_did_the_same_again_is_a_second_control(tmp_path, in_memory):
    runs = {"clean": "", "again": "", "seeded": "d"}
    write_study(
        tmp_path,
        defects="defect_id,page\nd,/",
        runs=[{"run_id": run, "defect_id": defect} for run, defect in runs.items()],
        findings=FINDINGS + "clean,1,t,/a,\nagain,1,t,/a,\nseeded,1,t,/next,",
        events=[
            {"run_id": run, "session_id": "s", "seq": 1, "page": "/", "time": f"2026-01-01T10:0{minute}:00Z"}
            for minute, run in enumerate(runs)
        ],
    )
    answer = Answer.of(in_memory(tmp_path))
    assert (answer.copies, answer.whole.controls, answer.whole.ruled.noticed) == (1, 2, 1)


def test_one_is_better_only_after_holms_correction(tmp_path, in_memory):
    """Seven defects to none has a p of 0.016. Corrected, it is under 0.05 for three pairs and not for six."""

    def first_pair(rivals):
        runs = [{"run_id": name, "defect_id": "*", "population": name} for name in ["best", *rivals]]
        defects = [{"defect_id": number, "page": f"/{number}"} for number in range(7)]
        findings = FINDINGS + "\n".join(f"best,{number},t,/{number}," for number in range(7))
        folder = write_study(tmp_path / rivals, DETECTORS, defects=defects, runs=runs, findings=findings)
        return Comparison.of(in_memory(folder)).pairs[0]

    few, many = first_pair("ab"), first_pair("abc")
    assert (few.p, many.p) == (pytest.approx(1 / 64), pytest.approx(1 / 64))
    assert (few.told_apart, many.told_apart) == (True, False)


def test_a_part_of_a_defect_never_looks_whole():
    assert [amount(count) for count in (7.0, 3.5, 1 / 3, 9.96, 0.004)] == ["7", "3.5", "0.3", "9.96", "0.004"]
    assert bar(Figures(10, 2, 1, 4, 3), 10).plain == "●●○◇◇◇◇···"


@pytest.mark.slow
def test_noise_and_a_constant_report_outrank_an_honest_detector_no_more_often_than_chance(tmp_path):
    """Each trial has its own populations. The honest one sees half the defects, and nothing else."""
    random, trials, defects = Random(1), 40, 10
    places = [(f"/{page}", f"#{element}") for page in range(defects) for element in range(5)]
    noisy = {
        f"random{rate}x{controls}": (rate, controls) for rate in (0.01, 0.02, 0.1, 0.5) for controls in (1, 2)
    }
    runs, findings = [], []

    def add(population, defect, reported):
        run = {"run_id": len(runs)}
        runs.append(run | {"defect_id": defect, "population": population})
        for number, (page, element) in enumerate(reported):
            findings.append(run | {"finding_id": number, "type": "t", "page": page, "element": element})

    for trial in range(trials):
        for name, (rate, controls) in noisy.items():
            for defect in [""] * controls + list(range(defects)):
                add(f"{name} {trial}", defect, [place for place in places if random.random() < rate])
        for defect in ["", *range(defects)]:
            add(f"constant {trial}", defect, places)
            seen = defect != "" and random.random() < 0.5
            add(f"honest {trial}", defect, [(f"/{defect}", random.choice(["#0", "#1"]))] * seen)
    planted = [{"defect_id": number, "page": f"/{number}", "element": "#0"} for number in range(defects)]
    write_study(tmp_path, DETECTORS, defects=planted, runs=runs, findings=findings)
    ranked = Answer.of(Workspace(tmp_path).record.ruled()).detectors
    rank = {one.population: number for number, one in enumerate(ranked)}
    wins = {
        name: sum(rank[f"{name} {trial}"] < rank[f"honest {trial}"] for trial in range(trials))
        for name in [*noisy, "constant"]
    }
    assert {one.ruled.noticed for one in ranked if one.name.startswith("constant")} == {0}
    assert max(wins.values()) < trials / 2, wins
