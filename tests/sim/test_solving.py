"""The search, on curves that are known."""

import pytest

from hoyle.numbers import ONE
from hoyle.sim.intervals import Estimate
from hoyle.sim.solving import Question, Search, solve
from hoyle.sim.sweeps import Span
from hoyle.sim.workers import Pool
from tests.sim.helpers import job_of


def solved(curve, span, target, margin=0):
    """The solution in floats, and the values that were tried."""
    tried = []

    def attempt(values):
        tried.extend(value / ONE for value in values)
        means = {value: round(curve(value / ONE) * ONE) for value in values}
        return {
            v: Estimate(9, m, m - round(margin * ONE), m + round(margin * ONE), 0) for v, m in means.items()
        }

    found, *rest = solve(Span.read(span, ONE), round(target * ONE), attempt)
    assert len(tried) == len(set(tried)) < 40
    return (found, *(None if value is None else value / ONE for value in rest)), tried


@pytest.mark.parametrize("sign", [1, -1])
def test_the_uncertainty_is_the_margin_over_the_slope(sign):
    (found, value, low, high, again), _ = solved(lambda x: sign * 2 * x, "0..100", sign * 75, margin=4)
    assert (found, value, again) == (True, 37.5, None)
    assert 34.5 < low < 35.5 < 39.5 < high < 40.5


def test_without_chance_it_narrows_to_one_step():
    assert solved(lambda x: x * x, "0..2", 2)[0] == (True, 1.414, 1.414, 1.415, None)


def test_only_the_steps_are_tried():
    solution, tried = solved(lambda x: x, "1..100:4", 30)
    assert solution == (True, 29, 29, 33, None)
    assert {value % 4 for value in tried} == {1}


def test_a_range_with_no_answer_gives_the_nearest():
    assert solved(lambda x: x, "0..10", 11)[0] == (False, 10, None, None, None)
    assert solved(lambda x: 3, "5..5", 11)[0] == (False, 5, None, None, None)


def test_an_answer_near_an_end_is_open_on_that_side():
    (found, value, low, high, _), _ = solved(lambda x: x, "0..10", 0.5, margin=1)
    assert (found, value, low) == (True, 0.5, None)
    assert 1.5 < high < 2


def test_a_plateau_gives_its_start():
    assert solved(lambda x: min(x, 7), "0..20:1", 7)[0] == (True, 7, 6, None, None)


def test_a_hump_has_two_answers_though_both_ends_miss():
    (found, value, _, high, again), _ = solved(lambda x: x * (10 - x), "0..10", 16, margin=0.5)
    assert (found, value) == (True, pytest.approx(2, abs=0.01))
    assert high < 2.3 < 8 < again


def test_the_true_value_is_within_the_uncertainty():
    job = job_of('const p = 0\nscenario "s" { measure hit = chance(p * p) }')
    question = Question("p", Span.read("0..1:0.02", ONE), "hit", ONE // 4)
    solutions = [Search(job._replace(seed=seed), question, 60).run(Pool()) for seed in range(12)]
    assert sum(s.low <= ONE // 2 <= s.high for s in solutions) >= 11
    assert max(s.high - s.low for s in solutions) < 0.4 * ONE
