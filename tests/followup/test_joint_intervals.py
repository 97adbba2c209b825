"""An interval over several arrays says little by itself: the tested array must add up to the effect."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

import reviewer

OFFER, NOISE_A, NOISE_B = np.random.default_rng(3).normal(0, 1, (3, 16))
A, B = 0.2 * OFFER + NOISE_A, 1 + 0.9 * OFFER + NOISE_B
CENTRED = OFFER - OFFER.mean()
CONTRIBUTIONS = CENTRED * (B - A) / (CENTRED**2).sum()


def slope_gap(offer, a, b):
    return (np.cov(offer, b)[0, 1] - np.cov(offer, a)[0, 1]) / np.var(offer, ddof=1)


GAP = slope_gap(OFFER, A, B)


def helpers():
    def boot(*arrays):
        return [float(np.min(arrays)), float(np.max(arrays))]

    def boot_rows(rows):
        return [float(-len(rows)), float(len(rows))]

    def flip(*arrays):
        return float(np.mean(np.asarray(arrays[0]) > 0))

    return SimpleNamespace(**locals())


def codes(interval, tested, value, **options):
    own = helpers()
    with reviewer.trace(own, intervals=["boot", "boot_rows"], tests=["flip"], **options) as traced:
        effect = {"value": value, "ci95": interval(own), "p_value": own.flip(*tested)}
    return [problem["code"] for problem in traced.audit({"slopes": effect})]


def three_arrays(own):
    return own.boot(OFFER, A, B)


def one_matrix(own):
    return own.boot_rows(np.column_stack([OFFER, A, B]))


def with_scipy(_own):
    options = {"paired": True, "vectorized": False, "method": "percentile", "n_resamples": 9, "rng": 1}
    return stats.bootstrap((OFFER, A, B), slope_gap, **options).confidence_interval


def positions(own):
    return own.boot_rows(np.arange(16))


def records(own):
    return own.boot_rows([{"a": a, "b": b} for a, b in zip(A, B, strict=True)])


@pytest.mark.parametrize("interval", [three_arrays, one_matrix, with_scipy])
@pytest.mark.parametrize("level_gap", [[B - A], [A - B], [A, B]])
def test_the_gap_in_level_is_no_test_of_the_gap_in_slope(interval, level_gap):
    assert codes(interval, level_gap, GAP) == ["different_arrays"]


@pytest.mark.parametrize("interval", [three_arrays, one_matrix, with_scipy, positions, records])
@pytest.mark.parametrize("tested", [CONTRIBUTIONS, 16 * CONTRIBUTIONS, -CONTRIBUTIONS])
@pytest.mark.parametrize("value", [GAP, round(GAP, 4), 100 * GAP])
def test_each_units_contribution_is_clean(interval, tested, value):
    assert codes(interval, [tested], value) == []


@pytest.mark.parametrize(
    ("interval", "tested", "value"),
    [
        (three_arrays, [CONTRIBUTIONS], None),
        (three_arrays, [B - A], None),
        (three_arrays, [CONTRIBUTIONS], round(GAP, 1)),
        (three_arrays, [OFFER, A, B], GAP),
        (positions, [B - A], GAP),
        (records, [B - A], None),
    ],
)
def test_what_cannot_be_told_is_unknown(interval, tested, value):
    assert codes(interval, tested, value) == ["untraced"]


@pytest.mark.parametrize(
    ("tested", "value", "code"),
    [
        ([B - A], GAP, "different_arrays"),
        ([A - B], round(GAP, 3), "different_arrays"),
        ([A, B], GAP, "different_arrays"),
        ([CONTRIBUTIONS], GAP, "untraced"),
        ([16 * CONTRIBUTIONS], round(GAP, 1), "untraced"),
        ([B - A], np.median(B - A), "untraced"),
        ([B - A], np.exp(np.mean(B - A)), "untraced"),
        ([A, B], B.mean() / A.mean(), "untraced"),
        ([OFFER, B - A], GAP, "untraced"),
        ([OFFER, A, B], GAP, "untraced"),
        ([B - A], None, "untraced"),
    ],
)
def test_with_an_interval_computed_in_line_the_test_is_held_against_the_value(tested, value, code):
    own = helpers()
    with reviewer.trace(own, tests=["flip"]) as traced:
        effect = {"value": value, "ci95": [GAP - 1, GAP + 1], "p_value": own.flip(*tested)}
    assert [problem["code"] for problem in traced.audit({"slopes": effect})] == [code]


def test_scipys_statistic_stands_in_for_a_missing_value():
    assert codes(with_scipy, [CONTRIBUTIONS], None) == []
    assert codes(with_scipy, [B - A], None) == ["different_arrays"]


def test_a_test_that_reports_the_effect_as_its_statistic_is_clean():
    with reviewer.trace() as traced:
        ci95 = with_scipy(None)
        test = stats.permutation_test(
            (OFFER, A, B), slope_gap, permutation_type="pairings", vectorized=False, n_resamples=9, rng=1
        )
    assert traced.audit({"value": GAP, "ci95": ci95, "p_value": test.pvalue}) == []


@pytest.mark.parametrize(
    ("interval", "value", "usual", "strict"),
    [
        (lambda own: own.boot(CONTRIBUTIONS), GAP, [], []),
        (lambda own: own.boot(CONTRIBUTIONS), 2 * GAP, [], ["different_arrays"]),
        (lambda own: own.boot(CONTRIBUTIONS), None, [], ["untraced"]),
        (lambda own: own.boot(3 * CONTRIBUTIONS), GAP, [], ["different_arrays"]),
        (three_arrays, GAP, [], ["different_arrays"]),
    ],
)
def test_strict_mode_requires_one_array_for_all_three(interval, value, usual, strict):
    assert codes(interval, [CONTRIBUTIONS], value) == usual
    assert codes(interval, [CONTRIBUTIONS], value, strict=True) == strict


@pytest.mark.parametrize(("values", "expected"), [(32, ["multiple_of_units"]), (16, []), (15, []), (33, [])])
def test_a_multiple_of_the_declared_units_is_a_warning(values, expected):
    array = np.random.default_rng(1).normal(size=values)
    assert codes(lambda own: own.boot(array), [array], array.mean(), units=16) == expected


def test_a_number_of_units_that_makes_no_sense_is_refused():
    with pytest.raises(reviewer.ReviewerError, match="whole number"):
        reviewer.trace(units=0)


def test_every_effect_that_can_disagree_is_listed_once():
    def analyse(seed):
        record = {"first": seed in (3, 5), "second": seed == 4, "third": False}
        return record, dict.fromkeys(record, False)

    found = reviewer.trace.all_disagreements(analyse, draws=10)
    assert [(one["effect"], one["seed"], one["seeds"]) for one in found] == [
        ("first", 3, [3, 5]),
        ("second", 4, [4]),
    ]
    assert reviewer.trace.all_disagreements(analyse, draws=3) == []
