import csv

import numpy as np
import pytest
from scipy import stats

from reviewer.estimators.clusters import clustering
from reviewer.estimators.intervals import Share, bootstrap_interval, clopper_pearson
from reviewer.estimators.power import exact_power, sessions_for_exact_power, sessions_for_power


@pytest.mark.parametrize(
    ("group", "design_effect", "icc"), [("CTRL", 1.232, 0.02909), ("TREAT", 3.953, 0.37213)]
)
def test_rat_litters_give_the_published_figures(shared_data, group, design_effect, icc):
    rows = csv.DictReader((shared_data / "clustered" / "rats.csv").read_text().splitlines())
    found = clustering(Share(int(row["y"]), int(row["n"])) for row in rows if row["group"] == group)
    assert found.design_effect == pytest.approx(design_effect, abs=5e-4)
    assert found.icc == pytest.approx(icc, abs=5e-6)


@pytest.mark.slow
@pytest.mark.parametrize("clusters", [3, 5, 10, 20])
def test_cluster_interval_covers_at_least_90_percent(clusters):
    dice, studies = np.random.default_rng(clusters), 1000
    for correlation in (0, 0.1, 0.3, 0.555, 0.9):
        for truth in (0.1, 0.5):
            sizes = dice.integers(3, 11, (studies, clusters))
            spread = 1 / max(correlation, 1e-9) - 1
            caught = dice.binomial(sizes, dice.beta(truth * spread, (1 - truth) * spread, sizes.shape))
            intervals = [
                clustering(map(Share, x, m)).interval
                for x, m in zip(caught.tolist(), sizes.tolist(), strict=True)
            ]
            assert sum(low <= truth <= high for low, high in intervals) >= 0.9 * studies, (correlation, truth)


def test_effective_n_between_its_bounds_follows_the_t_ratio():
    shares = [Share(x, 10) for x in (2, 4, 5, 5, 6, 8, 3, 7, 1, 9)]
    variance = 10 / 9 * sum((x - 5) ** 2 for x, _ in shares) / 100**2
    expected = 0.25 / variance * (stats.t.ppf(0.975, 99) / stats.t.ppf(0.975, 9)) ** 2
    assert 10 < expected < 100
    assert clustering(shares).effective_n == pytest.approx(expected)


def test_clusters_that_say_nothing_about_coupling():
    none = clustering([Share(0, 6), Share(0, 6), Share(0, 7)])
    assert (none.design_effect, none.icc, none.interval.low) == (None, None, 0)
    assert none.effective_n == pytest.approx(361 / 121)
    assert clustering([Share(3, 3), Share(2, 2)]).interval.high == 1
    assert clustering([Share(1, 1), Share(0, 1)]).icc is None
    assert clustering([Share(1, 3), Share(2, 6)]).design_effect == 0


@pytest.mark.parametrize("caught", [0, 1, 9, 19])
def test_clopper_pearson_is_the_exact_interval(caught):
    assert clopper_pearson(caught, 19) == pytest.approx(tuple(stats.binomtest(caught, 19).proportion_ci()))


def test_bootstrap_of_9_in_19():
    assert str(bootstrap_interval([Share(1, 1)] * 9 + [Share(0, 1)] * 10, 20261006, 10_000)) == "26.3%–68.4%"


def test_bootstrap_depends_on_the_seed_but_not_the_order():
    units = [Share(n % 4, 3 + n) for n in range(12)]
    assert bootstrap_interval(units, 1, 200) == bootstrap_interval(units[::-1], 1, 200)
    assert bootstrap_interval(units, 1, 200) != bootstrap_interval(units, 2, 200)


def test_bootstrap_of_many_units_nears_the_normal_interval():
    found = bootstrap_interval([Share(1, 1), Share(0, 1)] * 200, 1, 10_000)
    assert found == pytest.approx((0.451, 0.549), abs=0.004)


def test_sessions_for_power():
    assert [sessions_for_power(caught / 19, 0) for caught in (9, 1, 0)] == [12, 145, None]
    assert sessions_for_power(0.3, 0.5) is None
    assert sessions_for_power(1, 0) == 2


@pytest.mark.parametrize(("rate", "control"), [(0.6, 0.3), (9 / 19, 0), (1, 0), (1, 0.8)])
def test_the_sessions_needed_are_the_fewest_that_give_fishers_test_80_percent_power(rate, control):
    def power(n):
        seeded, clean = np.ogrid[: n + 1, : n + 1]
        shown = 2 * stats.hypergeom.sf(seeded - 1, 2 * n, seeded + clean, n) < 0.05
        return (stats.binom.pmf(seeded, n, rate) * stats.binom.pmf(clean, n, control) * shown).sum()

    needed = sessions_for_exact_power(rate, control)
    assert power(needed - 1) < 0.8 <= power(needed) == pytest.approx(exact_power(rate, control, needed))


def test_exact_power_at_its_extremes():
    assert [exact_power(1, 0, sessions) for sessions in (0, 2, 3, 4, 10**6)] == [0, 0, 0, 1, 1]
    assert 1 < sessions_for_exact_power(0.5, 0.499) / sessions_for_power(0.5, 0.499) < 1.02
