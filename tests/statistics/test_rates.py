from itertools import product

import pytest

from reviewer.estimators.power import sessions_for_power
from reviewer.results.rates import rates_of
from tests.statistics.studies import caught_in, events_of, sessions, stats, store_of
from tests.support import reviewer

RUN = {"run_id": "r"}
CLUSTER_KEYS = ("design_effect", "icc", "effective_n", "cluster_interval")


def rates(folder, *arguments):
    return {row["run_id"]: row for row in stats(folder, *arguments)["rates"]}


def test_only_scored_verdicts_have_a_rate_and_the_missing_say_why(example):
    assert {(r.run_id, r.defect_id): r.no_rate or r.share for r in rates_of(example.store)} == {
        ("002", "dead_chip"): (2, 3),
        ("003", "no_entry"): "Nobody reached the defect.",
        ("005", "tiny_button"): (0, 3),
        ("008", "dead_chip"): (0, 1),
        ("009", "no_entry"): "Its finding names no sessions.",
        ("009", "tiny_button"): (1, 3),
        ("010", "dead_chip"): (0, 3),
    }
    unreached = rates(example.folder)["003"]
    assert unreached["n"] == 0
    assert {unreached[key] for key in ("rate", "interval", "sessions_for_power", *CLUSTER_KEYS)} == {None}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("second", "among", "counts"),
    [("chip", "reached", (2, 3, 1)), ("-", "arrived", (2, 4, 2)), ("-:/b", "usable", (2, 5, 3))],
)
def test_a_rate_is_of_all_who_came_as_near_as_one_that_caught_it(tmp_path, second, among, counts):
    events = events_of("r", s0="chip", s1=second, s2="chip", s3="menu", s4="-:/b")
    events += events_of("missed", s0="chip", s1="-", s2="-:/b")
    runs = [(RUN, sessions(2, 5)), ({"run_id": "missed"}, sessions(0, 3)), ({"run_id": "empty"}, [])]
    figures = stats(caught_in(tmp_path, runs, events=events))
    (hit, missed), (pooled,) = figures["rates"], figures["pooled_rates"]
    assert (hit["caught"], hit["n"], missed["n"]) == counts and hit["among"] == missed["among"] == among
    assert (pooled["caught"], pooled["n"]) == (2, hit["n"] + missed["n"])
    store = store_of(tmp_path)
    assert rates_of(store, store.query("rate_verdicts")[1:])[0].share.n == missed["n"]


@pytest.mark.slow
def test_misses_are_not_pooled_without_the_hits_whose_sessions_are_unknown(tmp_path):
    findings = "run_id,finding_id,type,page,element\nr,f,rage,/,#chip"
    caught_in(
        tmp_path, [({"run_id": run}, sessions(0, n)) for n, run in enumerate("rst", 2)], findings=findings
    )
    assert stats(tmp_path)["pooled_rates"] == []


@pytest.mark.slow
def test_a_few_sessions_never_pass_for_certainty(tmp_path):
    runs = {"one": sessions(1, 1), "none": sessions(0, 12), "few": sessions(1, 19)}
    runs["kinds"] = sessions(3, 3, "a") + sessions(3, 3, "b")
    found = rates(caught_in(tmp_path, [({"run_id": name}, people) for name, people in runs.items()]))
    assert found["one"]["interval"] == pytest.approx([0.025, 1])
    assert found["none"]["interval"] == pytest.approx([0, 0.2646], abs=1e-4)
    assert found["few"]["interval"] == pytest.approx([0, 0.2603], abs=1e-4)
    assert found["kinds"]["interval"] == pytest.approx([0.025 ** (1 / 6), 1])


@pytest.mark.slow
def test_the_bootstrap_draws_whole_personas(tmp_path):
    coupled = [("keen", None, True)] * 9 + [("idle", None, False)] * 10
    found = rates(caught_in(tmp_path, [(RUN, sessions(9, 19)), ({"run_id": "coupled"}, coupled)]))
    assert found["r"]["interval"] == pytest.approx([5 / 19, 13 / 19])
    assert found["coupled"]["interval"] == [0, 1]


@pytest.mark.slow
def test_the_order_of_rows_changes_nothing(tmp_path):
    people = [(f"p{n % 7}", f"a{n % 3}", n % 5 < 2) for n in range(30)]
    toml = "[analysis]\nresamples = 50"
    found = rates(caught_in(tmp_path, [(RUN, people), ({"run_id": "reversed"}, people[::-1])], toml))
    assert found["r"] == found["reversed"] | RUN


@pytest.mark.slow
def test_cluster_figures_need_two_named_archetypes(tmp_path):
    runs = {
        "none": sessions(2, 6),
        "one": sessions(2, 6, "a") + sessions(1, 2),
        "two": sessions(2, 6, "a") + sessions(1, 2, "b"),
    }
    caught_in(tmp_path, [({"run_id": name}, people) for name, people in runs.items()])
    assert [rate.no_clusters for rate in rates_of(store_of(tmp_path))] == [
        "No archetypes are named.",
        "There is only one archetype.",
        None,
    ]
    found = rates(tmp_path)
    assert all(found["one"][key] is None and found["two"][key] is not None for key in CLUSTER_KEYS)


@pytest.mark.slow
def test_a_pairings_own_ceiling_comes_first(tmp_path):
    ceiling = '[[ceilings]]\ndefect_id = "chip"\n'
    toml = f'{ceiling}rate = 1\n{ceiling}pairing = "b"\nrate = 0'
    found = rates(caught_in(tmp_path, [({"run_id": p, "pairing": p}, sessions(1, 2)) for p in "ab"], toml))
    assert (found["a"]["ceiling"], found["b"]["ceiling"]) == (1, 0)


@pytest.mark.slow
def test_power_is_against_all_the_controls(tmp_path):
    controls = [({"run_id": f"c{caught}", "defect_id": ""}, sessions(caught, 10)) for caught in (0, 4)]
    others = [({"run_id": "level"}, sessions(2, 10)), ({"run_id": "alone", "pairing": "x"}, sessions(9, 19))]
    found = rates(caught_in(tmp_path, [*controls, (RUN, sessions(6, 10)), *others]))
    assert (found["r"]["control_rate"], found["r"]["sessions_for_power"]) == (
        0.2,
        sessions_for_power(0.6, 0.2),
    )
    assert found["level"]["sessions_for_power"] is None
    assert (found["alone"]["control_rate"], found["alone"]["sessions_for_power"]) == (None, 12)


@pytest.mark.slow
def test_set_rescores_and_says_so(example):
    assert (
        "not the frozen criterion"
        in reviewer("stats", "-C", example.folder, "--set", "min_sessions=0").stderr
    )
    assert rates(example.folder, "--set", "min_sessions=0").keys() - rates(example.folder).keys() == {"006"}


@pytest.mark.slow
def test_a_study_without_sessions_says_so_once(ma11y):
    assert reviewer("stats", "-C", ma11y).stdout.count("This study has no sessions") == 1


@pytest.mark.slow
def test_independent_sessions_get_the_exact_interval_over_personas(tmp_path):
    once = [(f"p{n}", f"kind{n % 3}", True) for n in range(12)]
    twice = [(f"p{n}", f"kind{n % 3}", n < 2) for n in range(6)] * 2
    runs = [({"run_id": "once"}, once), ({"run_id": "twice"}, twice)]
    folder = caught_in(tmp_path, runs, "[analysis]\nindependent_sessions = true")
    first, second = stats(folder)["rates"]
    assert first["interval"] == pytest.approx([0.025 ** (1 / 12), 1])
    assert second["interval"] == pytest.approx([0.0433, 0.7772], abs=1e-4)  # 2 of 6, and not 4 of 12
    assert first["cluster_interval"] is None
    assert "Clopper-Pearson interval over personas" in reviewer("stats", "-C", folder).stdout


@pytest.mark.slow
def test_archetypes_that_clearly_differ_overrule_independence(tmp_path):
    split = sessions(0, 16, "careful") + sessions(20, 20, "hasty")
    figures = stats(caught_in(tmp_path, [(RUN, split)], "[analysis]\nindependent_sessions = true"))
    (rate,), (pooled,) = figures["rates"], figures["pooled_rates"]
    assert rate["effective_n"] < 2 and rate["cluster_interval"] == pytest.approx(pooled["interval"])
    assert pooled["interval"][0] < 0.05 and pooled["interval"][1] > 0.95
    assert "its archetypes clearly differ on chip" in " ".join(
        reviewer("stats", "-C", tmp_path).stdout.split()
    )


@pytest.mark.slow
def test_one_hit_in_five_reruns_does_not_survive(tmp_path):
    runs = [({"run_id": "first", "population": "first"}, sessions(1, 2))]
    for population, rerun in product("abcde", range(5)):
        runs.append(
            ({"run_id": f"{population}{rerun}", "population": population}, sessions(rerun == 0, 2 + rerun))
        )
    survival = stats(caught_in(tmp_path, runs))["survival"]
    assert [(row["result"], row["hits"], row["runs"]) for row in survival] == [("lost", 1, 5)] * 5
    assert "5 of 25 survival tests pass; by defect, 0 of 1" in reviewer("stats", "-C", tmp_path).stdout
