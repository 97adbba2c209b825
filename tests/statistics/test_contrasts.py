import pytest
from scipy import stats as reference

from reviewer import Study
from reviewer.estimators.intervals import clopper_pearson
from reviewer.results.contrasts import Contrasts
from reviewer.results.statistics import Statistics
from tests.statistics.contrast_simulation import SHARES, STEPS, share_coverage, steps_coverage
from tests.statistics.studies import CHIP, NO_FINDINGS, events_of, stats, store_of
from tests.support import write_study

# For each run, its defect, population and replicate, and each persona's steps, outcome and first click.
RUNS = {
    "c1": ("", "x", 1, {"a": (2, "done", "chip"), "b": (3, "done", "chip"), "c": (4, "Done", "chip")}),
    "s1": (
        "chip",
        "x",
        1,
        {"a": (12, "done", "chip"), "b": (9, "limit", "chip"), "c": (5, "gave up", "menu")},
    ),
    "c2": ("", "x", 2, {"a": (2, "done", "chip"), "b": (5, "done", "chip")}),
    "s2": (
        "chip",
        "x",
        2,
        {"a": (14, "done", "chip"), "b": (9, "done", "chip"), "new": (50, "limit", "menu")},
    ),
    "c3": ("", "y", 1, {"d": (1, "done", "chip")}),
    "s3": ("chip", "y", 1, {"d": (4, "done", "chip")}),
}


def walked(folder, runs=RUNS):
    tables = {"runs": [], "sessions": [], "events": []}
    for run_id, (defect, population, replicate, people) in runs.items():
        run = {"run_id": run_id}
        tables["runs"].append(run | {"defect_id": defect, "population": population, "replicate": replicate})
        for persona, (steps, outcome, first) in people.items():
            tables["sessions"].append(run | {"session_id": persona, "persona": persona, "outcome": outcome})
            tables["events"] += events_of(run_id, **{persona: first + " menu" * (steps - 1) + " !chip"})
    findings = "run_id,finding_id,type,page,element\ns1,f,rage,/,#chip\ns2,f,rage,/,#chip"
    evidence = "run_id,finding_id,session_id\ns1,f,a\ns2,f,a"
    caught = {"findings": findings, "evidence": evidence} if runs is RUNS else {"findings": NO_FINDINGS}
    return write_study(folder, defects=CHIP, **tables, **caught)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return walked(tmp_path_factory.mktemp("walked"))


@pytest.mark.slow
def test_each_persona_is_paired_with_itself_and_counts_once(folder):
    (contrast,) = stats(folder)["contrasts"]
    control, seeded = [2, 4, 4, 1], [13, 9, 5, 4]
    assert (contrast["personas"], contrast["steps"]["control"], contrast["steps"]["change"]) == (4, 2.75, 5)
    changes = [after - before for before, after in zip(control, seeded, strict=True)]
    low, high = (
        reference.ttest_1samp([*changes, imagined], 0).confidence_interval() for imagined in (-2.75, 13)
    )
    assert contrast["steps"]["interval"] == pytest.approx([low.low, high.high])
    assert (contrast["completion"]["seeded"], contrast["reach"]["change"]) == (0.625, -0.25)
    assert [(one["population"], one["personas"]) for one in contrast["by_population"]] == [("x", 3), ("y", 1)]


def test_limits_and_spreads(folder):
    control, seeded = stats(folder)["arms"]
    assert (control["arm"], control["at_limit"], seeded["at_limit"], seeded["share_at_limit"]) == (
        None,
        0,
        2,
        2 / 7,
    )
    # Of the seeded arm's two personas that came twice, one took 12 and 14 steps and the other 9 and 9.
    assert seeded["steps"]["between_reruns"] == 1 < seeded["steps"]["between_personas"]
    assert seeded["catch"]["between_reruns"] == 0


def test_a_pooled_rate_gains_nothing_from_a_persona_that_comes_again(folder):
    (pooled,) = stats(folder)["pooled_rates"]
    assert (pooled["caught"], pooled["n"], pooled["populations"], pooled["runs"]) == (2, 5, 2, 3)
    assert pooled["interval"] == pytest.approx(list(clopper_pearson(0.4 * 25 / 9, 25 / 9)))


@pytest.mark.slow
def test_the_panel_and_the_frame_have_the_same_figures(folder):
    store = store_of(folder)
    assert Statistics.of(store).contrasts == Contrasts.of(store)
    frame = Study(folder).contrasts()
    assert dict(frame.select("measure", "change").rows()) == {
        "completion": -0.375,
        "steps": 5,
        "reach": -0.25,
    }


@pytest.mark.slow
def test_an_unknown_outcome_leaves_completion_unknown(tmp_path):
    people = {"a": (2, "bought", "chip"), "b": (2, "gave up", "chip")}
    printed = stats(walked(tmp_path, {"c": ("", "x", 1, people), "s": ("chip", "x", 1, people)}))
    (contrast,) = printed["contrasts"]
    assert contrast["completion"] is printed["arms"][0]["at_limit"] is None
    low, high = contrast["steps"]["interval"]
    assert low < contrast["steps"]["change"] == 0 < high


@pytest.mark.parametrize("coupling", [(1, 0), (3, 0.5)])
def test_contrasts_cover_93_percent_with_12_personas(coupling):
    assert min(steps_coverage(12, coupling, kind, 300) for kind in STEPS) >= 0.93
    assert min(share_coverage(12, coupling, shares, 300) for shares in SHARES) >= 0.93


@pytest.mark.slow
def test_archetypes_that_change_unlike_overrule_independence(tmp_path):
    people = [(f"p{n}", "lost" if n < 6 else "fine") for n in range(12)]
    sessions = [
        {"run_id": run, "session_id": name, "persona": name, "archetype": kind}
        | {"outcome": "gave_up" if (run, kind) == ("s", "lost") else "done"}
        for run in "cs"
        for name, kind in people
    ]
    tables = {"defects": CHIP, "runs": "run_id,defect_id\nc,\ns,chip", "findings": NO_FINDINGS}
    write_study(tmp_path, "[analysis]\nindependent_sessions = true", sessions=sessions, **tables)
    low, high = stats(tmp_path)["contrasts"][0]["completion"]["interval"]
    assert low < -0.9 and high > 0


@pytest.mark.slow
def test_a_copy_of_a_run_changes_no_statistic(tmp_path):
    runs = {name: RUNS[name] for name in ("c1", "s1", "c3", "s3")}
    copies = {f"{name}-again": (*run[:2], 2, run[3]) for name, run in runs.items()}
    once, twice = walked(tmp_path / "once", runs), walked(tmp_path / "twice", runs | copies)
    for key in ("answer", "survival", "stability", "contrasts", "arms", "pooled_rates"):
        assert stats(once)[key] == stats(twice)[key]
    once, twice = Statistics.of(store_of(once)), Statistics.of(store_of(twice))
    assert [rate.as_json() for rate in once.rates] == [rate.as_json() for rate in twice.rates]
    assert once.design.as_json() == twice.design.as_json()
    assert "Every rerun is a copy" in twice.stability.headline
