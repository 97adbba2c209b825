from itertools import product

import numpy as np
import pytest
from scipy import stats

from reviewer.estimators.changes import Changes, steps_change_interval
from reviewer.estimators.clusters import Cluster, planned_design_effect
from reviewer.estimators.paired import holm, paired_difference, sign_flip_p, units_needed
from reviewer.estimators.power import streak_chances
from tests.statistics.simulation import simulate


def tried_once(only_a, only_b, defects):
    return np.array([1.0] * only_a + [-1.0] * only_b + [0.0] * (defects - only_a - only_b))


@pytest.mark.parametrize(("only_a", "only_b"), [(23, 14), (0, 6), (5, 5), (1, 0), (900, 700)])
def test_p_is_mcnemars_where_each_defect_is_tried_once(only_a, only_b):
    expected = stats.binomtest(only_a, only_a + only_b).pvalue
    assert sign_flip_p(tried_once(only_a, only_b, 2000)) == pytest.approx(expected, rel=1e-9)


def test_p_counts_every_way_to_sign_the_differences():
    chance = np.random.default_rng(3)
    signs = np.array(list(product((1, -1), repeat=9)))
    for _ in range(60):
        sites = chance.integers(1, 9, 9)
        differences = (chance.binomial(sites, 0.6) - chance.binomial(sites, 0.4)) / sites
        as_far = np.abs(signs @ differences) >= abs(differences.sum()) - 1e-9
        assert sign_flip_p(differences) == pytest.approx(as_far.mean())


def test_p_of_many_fine_differences_nears_the_normal_one():
    differences = np.random.default_rng(4).uniform(-0.9, 1, 800)
    z = differences.sum() / np.sqrt((differences**2).sum())
    assert sign_flip_p(differences) == pytest.approx(2 * stats.norm.sf(abs(z)), rel=0.1)


def test_the_interval_is_bonett_and_prices():
    a, b = 24 / 144, 15 / 144
    reach = 1.959964 * np.sqrt((a + b - (a - b) ** 2) / 144)
    found = paired_difference(tried_once(23, 14, 142))
    assert (found.mean, *found.interval) == pytest.approx((9 / 142, a - b - reach, a - b + reach))


def test_the_interval_holds_the_estimate_and_agrees_with_the_test():
    for only_a, only_b, size in product(range(12), range(4), (1, 0.2)):
        mean, (low, high), p = paired_difference(tried_once(only_a, only_b, 14) * size)
        assert -1 <= low <= mean <= high <= 1 and low < high
        assert low <= 0 <= high or p < 0.05
        assert size < 1 or (p < 0.05) == (low > 0 or high < 0)


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.005, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.025, 0.9])


@pytest.mark.parametrize(("only_a", "only_b", "defects"), [(23, 14, 142), (4, 0, 10), (3, 1, 20)])
def test_the_defects_needed_give_about_80_percent_power(only_a, only_b, defects):
    needed = units_needed(tried_once(only_a, only_b, defects), (only_a - only_b) / defects, 0.05)
    shares = tried_once(only_a, only_b, defects)
    a, b, _ = np.random.default_rng(5).multinomial(needed, [np.mean(shares == v) for v in (1, -1, 0)], 4000).T
    assert 0.78 <= np.mean(2 * stats.binom.cdf(np.minimum(a, b), a + b, 0.5) < 0.05) <= 0.93


@pytest.mark.parametrize(("defects", "rate"), [(6, 0.5), (25, 0.05), (25, 0.5), (60, 0.9)])
def test_equal_detectors_are_rarely_called_different(defects, rate):
    outcome = simulate(defects, (rate, rate), (5, 5), 0.5, 400)
    assert outcome.called_different <= 0.06 and outcome.covered >= 0.93


@pytest.mark.parametrize(("defects", "rates"), [(6, (0.9, 0.2)), (25, (0.15, 0.05)), (60, (0.6, 0.4))])
def test_intervals_cover_the_truth_where_defects_recur(defects, rates):
    outcome = simulate(defects, rates, (1, 8), 0.5, 400)
    assert outcome.covered >= 0.93 and outcome.rate_covered >= 0.93


def test_equal_rates_in_different_patterns_are_rarely_told_apart():
    """One finds every defect now and then, and the other finds a few always. The test alone is fooled."""
    chance = np.random.default_rng(6)
    studies = chance.binomial(8, 0.1, (400, 15)) / 8 - chance.binomial(1, 0.1, (400, 15))
    results = [paired_difference(differences) for differences in studies]
    assert np.mean([found.p < 0.05 for found in results]) > 0.1
    assert np.mean([found.interval.leaves_out_zero for found in results]) <= 0.06


def test_the_chance_of_a_streak():
    assert [round(streak_chances(0.5, 3, 14)[clicks], 4) for clicks in (2, 10, 14)] == [0, 0.5078, 0.6479]
    for failure, streak, clicks in product((0, 0.3, 1), (1, 2, 4), range(9)):
        walks = ("".join(walk) for walk in product("x.", repeat=clicks))
        expected = sum(
            failure ** walk.count("x") * (1 - failure) ** walk.count(".")
            for walk in walks
            if "x" * streak in walk
        )
        assert streak_chances(failure, streak, clicks)[clicks] == pytest.approx(expected)


def test_a_planned_design_effect_runs_from_1_to_the_cluster_size():
    assert planned_design_effect([Cluster.of([1] * 4), Cluster.of([0] * 4)] * 3) == pytest.approx(4)
    assert planned_design_effect([Cluster.of([1, 0, 1, 0])] * 6) == 1
    # Half of the clusters never get there, and the rest then toss a coin.
    assert planned_design_effect([Cluster.of([0.5] * 4), Cluster.of([0] * 4)] * 500) == pytest.approx(
        2, abs=0.01
    )


def test_each_end_for_a_change_in_steps_is_that_of_a_t_interval_with_one_more_person():
    changes = np.array([3, 10, -2, 7, 7, 1.5])
    found = steps_change_interval(Changes(6, changes.mean(), (changes**2).mean(), 6), 8, -2, 18)
    for end, imagined, side in zip(found, (-8, 24), (-1, 1), strict=True):
        more = np.append(changes, imagined)
        assert end == pytest.approx(more.mean() + side * stats.t.ppf(0.975, 6) * stats.sem(more))
    assert steps_change_interval(Changes(1, 3, 9, 1), 8, 3, 11) is None
