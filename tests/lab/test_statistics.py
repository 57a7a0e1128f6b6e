from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from rulebender import exact, simulate
from rulebender.workbench.lab.statistics.histograms import Histogram
from rulebender.workbench.lab.statistics.intervals import Ratio, student, wilson
from rulebender.workbench.lab.statistics.paired_intervals import critical, tango

# Between uniformly random players, counted in OpenSpiel 2.0.2: the first seat's wins, draws, mean payoff and length.
CLASSICS = {
    "tic_tac_toe": ({}, "737/1260", "8/63", "187/630", "3203/420"),
    "kuhn_poker": ({}, "9/16", "0", "1/8", "9/4"),
    "leduc_poker": ({}, "95/192", "5/64", "-5/64", "65/16"),
    "goofspiel": ({"cards": 4, "prize_order": "descending"}, "29/72", "7/36", "0", None),
}


@pytest.mark.parametrize(("hits", "games"), [(0, 1), (0, 50), (1, 3), (17, 40), (479, 1000), (50, 50)])
def test_a_rate_has_scipys_interval(hits, games):
    found = wilson(hits, games)
    assert (found.low, found.high) == pytest.approx(tuple(stats.binomtest(hits, games).proportion_ci(method="wilson")))


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 9, 30, 1000])
def test_students_t_is_scipys(freedom):
    assert student(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=2e-3)


def test_a_mean_has_scipys_interval_however_large_its_values():
    values, ratio = [10**9 - n * n % 17 for n in range(40)], Ratio()
    for value in values:
        ratio.add(value)
    low, high = stats.ttest_1samp([value - 10**9 for value in values], 0).confidence_interval()
    assert (ratio.mean().low - 10**9, ratio.mean().high - 10**9) == pytest.approx((low, high), abs=1e-5)


def test_playing_a_seed_twice_over_narrows_nothing():
    once, twice = Ratio(), Ratio()
    for seed in range(400):
        once.add(seed % 3 == 0)
        twice.add(2 * (seed % 3 == 0), 2)
    assert twice.rate().margin == pytest.approx(once.rate().margin, rel=0.01)


def test_a_histogram_stays_small_and_loses_nothing():
    spread = Histogram()
    for value in range(-50_000, 10**6, 97):
        spread.add(value, "end")
    assert len(spread.counts) <= 60
    assert sum(spread.counts.values()) == len(range(-50_000, 10**6, 97))


@pytest.mark.parametrize(("gain", "loss", "games"), [(0.05, 0.02, 200), (0.3, 0.3, 60), (0.01, 0.0, 300)])
def test_a_paired_interval_covers_the_true_difference(gain, loss, games):
    draws = np.random.default_rng(1).multinomial(games, [gain, loss, 1 - gain - loss], 2000)
    intervals = [tango(int(gained), int(lost), games, critical(1)) for gained, lost, _ in draws]
    assert 0.935 <= np.mean([low <= gain - loss <= high for low, high in intervals]) <= 0.99


@pytest.mark.parametrize(("gained", "lost"), [(0, 0), (4, 0), (3, 0), (20, 9), (20, 10), (0, 40), (40, 0)])
def test_a_paired_interval_agrees_with_mcnemars_test(gained, lost):
    low, high = tango(gained, lost, 40, critical(1))
    rejected = gained != lost and stats.chi2.sf((gained - lost) ** 2 / (gained + lost), 1) < 0.05
    assert -1 <= low <= (gained - lost) / 40 <= high <= 1
    assert (low > 0 or high < 0) == rejected


@pytest.mark.slow
@pytest.mark.parametrize("name", CLASSICS)
def test_intervals_cover_the_classics_exact_values_at_their_stated_rate(example, name):
    params, *truths = CLASSICS[name]
    rules, runs = example(f"classics/{name}", **params), 150
    results = [simulate(rules, games=80, seed=seed) for seed in range(runs)]
    found = [(run["win_rates"][0], run["draw_rate"], run["payoffs"][0], run["length"]) for run in results]
    for truth, estimates in zip(truths, zip(*found, strict=True), strict=True):
        if truth and any(estimate.value for estimate in estimates):
            covered = sum(not estimate.excludes(float(Fraction(truth))) for estimate in estimates)
            assert stats.binomtest(covered, runs, 0.95).pvalue > 0.001


@pytest.mark.parametrize("name", ["kuhn_poker", "leduc_poker", "goofspiel"])
def test_walking_a_classic_gives_its_exact_values(example, name):
    params, wins, draws, payoff, length = CLASSICS[name]
    found = exact(example(f"classics/{name}", **params)).to_json()
    assert (found["wins"][0], found["draws"], found["payoffs"][0]) == (wins, draws, payoff)
    assert length in (None, found["length"])


def test_the_jing_count_is_exact(example):
    only_the_count = example("experiments/jing_count").with_params({"only_the_count": True})
    found = exact(only_the_count).to_json()["metrics"]["first_jing_count"]
    assert found == {"2": "20/87", "3": "5/21", "4": "340/1827", "5": "632/1827"}
