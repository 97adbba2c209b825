import pytest

from reviewer.results.statistics import Statistics
from tests.statistics.studies import stats, store_of
from tests.support import write_study


def study_of(folder, runs, toml=""):
    """Each run is DEFECT,POPULATION,PAIRING,VERDICT. A defect named `nowhere` can't be scored."""
    rows = [
        dict(zip(("defect_id", "population", "pairing", "is"), run.split(","), strict=True)) for run in runs
    ]
    rows = [
        row | {"run_id": f"r{n}", "status": "failed" if row["is"] == "short" else "ok"}
        for n, row in enumerate(rows)
    ]
    names = dict.fromkeys(row["defect_id"] for row in rows if row["defect_id"])
    return write_study(
        folder,
        toml,
        defects=[{"defect_id": name, "page": "" if name == "nowhere" else "/"} for name in names],
        runs=rows,
        sessions=[
            {"run_id": row["run_id"], "session_id": "a", "struggled": row["is"] != "no_effect"}
            for row in rows
        ],
        findings="run_id,finding_id,type,page\n"
        + "\n".join(f"{row['run_id']},f,x,/" for row in rows if row["is"] == "hit"),
    )


def results(folder, key):
    return {
        (row["defect_id"], row["population"], row["pairing"]): row["result"] for row in stats(folder)[key]
    }


@pytest.mark.slow
def test_survival_results(tmp_path):
    runs = ["a,z,p,hit", "a,b,p,hit", "a,c,p,no_effect", "a,d,p,short", "a,e,q,hit"]
    runs += ["b,z,p,miss", "b,b,p,hit", "b,c,p,miss", "c,z,p,short", "c,b,p,hit"]
    runs += ["d,z,p,miss", "d,z,p,hit", "d,b,p,hit", "d,b,p,miss", "nowhere,z,p,hit", "nowhere,b,p,hit"]
    assert results(study_of(tmp_path, runs), "survival") == {
        ("a", "b", "p"): "survived",
        ("a", "c", "p"): "lost",
        ("b", "b", "p"): "gained",
        ("b", "c", "p"): "absent",
        ("d", "b", "p"): "survived",
    }
    survival = Statistics.of(store_of(tmp_path)).survival
    assert (survival.tests, survival.by_defect) == ((2, 4), (0, 2))


@pytest.mark.slow
def test_the_reference_is_that_of_the_first_row_even_a_control(tmp_path):
    runs = [",second,p,", "a,first,p,hit", "a,second,p,miss"]
    assert results(study_of(tmp_path, runs), "survival") == {("a", "first", "p"): "gained"}
    study_of(tmp_path, runs, '[analysis]\nreference_population = "first"')
    assert results(tmp_path, "survival") == {("a", "second", "p"): "lost"}


@pytest.mark.slow
def test_an_empty_population_or_pairing_is_one_like_any_other(tmp_path):
    study_of(tmp_path, ["a,,,hit", "a,,,hit", "a,other,,miss"])
    assert results(tmp_path, "survival") == {("a", "other", None): "lost"}
    assert results(tmp_path, "stability") == {("a", None, None): "found_every_time"}


@pytest.mark.slow
def test_stability_results(tmp_path):
    cases = {
        "hit hit hit": "found_every_time",
        "miss miss": "same",
        "short short": "same",
        "hit miss": "detector_changed",
        "miss no_effect": "detector_changed",
        "hit short": "harness_changed",
        "hit miss short": "harness_changed",
    }
    runs = [f"{case},z,p,{verdict}" for case in cases for verdict in case.split()]
    runs += ["nowhere,z,p,miss", "nowhere,z,p,miss", "once,z,p,hit", "once,z,q,miss", "once,y,p,miss"]
    assert results(study_of(tmp_path, runs), "stability") == {
        (case, "z", "p"): r for case, r in cases.items()
    }
    assert Statistics.of(store_of(tmp_path)).stability.moved == (4, 7)
