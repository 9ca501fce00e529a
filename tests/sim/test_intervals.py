"""Intervals against published values, and their coverage against closed forms."""

import math

import pytest

from hoyle.numbers import ONE
from hoyle.sim.intervals import difference, estimate, student
from tests.sim.helpers import DICE, job_of, sample_of


def floats(found):
    return [value / ONE for value in found[1:4]]


def bools(hits, runs):
    return [ONE] * hits + [0] * (runs - hits)


@pytest.mark.parametrize("freedom", [*range(1, 20), 30, 100, 5000])
def test_student_leaves_five_percent_outside(freedom):
    scale = math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2)) / math.sqrt(freedom * math.pi)
    step = student(freedom) / 2000
    heights = ((1 + ((n + 0.5) * step) ** 2 / freedom) ** (-(freedom + 1) / 2) for n in range(2000))
    assert 2 * scale * step * sum(heights) == pytest.approx(0.95, abs=2e-6)


@pytest.mark.parametrize(
    ("hits", "runs", "low", "high"),
    [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0, 0.1611), (1, 29, 0.0061, 0.1718)],
)
def test_wilson(hits, runs, low, high):
    assert floats(estimate(bools(hits, runs), "bool")) == pytest.approx([hits / runs, low, high], abs=5e-5)


def test_wilson_reaches_the_ends_exactly():
    for runs in range(1, 300):
        assert (estimate(bools(0, runs), "bool").low, estimate(bools(runs, runs), "bool").high) == (0, ONE)


def test_student_interval():
    found = estimate([n * ONE for n in (2, 4, 4, 4, 5, 5, 7, 9)], "number")
    assert floats(found) == pytest.approx([5, 3.212512, 6.787488], abs=1e-6)
    assert found.deviation / ONE == pytest.approx(math.sqrt(32 / 7))


def test_a_vast_constant_is_exact_and_one_run_has_no_interval():
    value = 10**17 * ONE + ONE // 10
    assert estimate([value] * 7, "number") == (7, value, value, value, 0)
    assert estimate([value], "number") == (1, value, None, None, None)
    assert estimate([], "bool") is None


def test_bools_that_never_disagree_may_still_differ():
    assert floats(difference([(ONE, ONE)] * 98, "bool")) == pytest.approx([0, -0.027718, 0.027718], abs=1e-6)


def test_means_agree_with_closed_forms():
    sample = sample_of(job_of(DICE), 6000)
    truths = {
        "hit": (0.3, math.sqrt(0.21)),
        "total": (7, math.sqrt(35 / 6)),
        "time": (60, 120 / math.sqrt(12)),
    }
    for name, (mean, deviation) in truths.items():
        found = estimate(sample.values(name), sample.units[name])
        assert found.mean / ONE == pytest.approx(mean, abs=3 * deviation / math.sqrt(6000))
        assert found.deviation / ONE == pytest.approx(deviation, rel=0.03)


def test_intervals_hold_the_truth_95_times_in_100():
    job, trials = job_of(DICE), 300
    held = dict.fromkeys(["hit", "total", "time", "hit's change", "time's change"], 0)
    for seed in range(trials):
        plain = sample_of(job._replace(seed=seed), 30)
        other = sample_of(job._replace(seed=seed, values=(("luck", "60%"), ("delay", "3min"))), 30)
        for name, truth in (("hit", 3 * ONE // 10), ("total", 7 * ONE), ("time", 60 * ONE)):
            held[name] += not estimate(plain.values(name), plain.units[name]).side_of(truth)
        for name, truth in (("hit", 3 * ONE // 10), ("time", 30 * ONE)):
            held[f"{name}'s change"] += not difference(other.pairs(plain, name), plain.units[name]).side_of(
                truth
            )
    # Three standard errors of a share of 95% in so many trials.
    assert {name: count / trials for name, count in held.items()} == pytest.approx(
        dict.fromkeys(held, 0.95), abs=0.038
    )
