"""Exact numbers against fractions."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoyle import numbers
from hoyle.numbers import ONE

steps = st.integers(-(10**18), 10**18)
quick = settings(derandomize=True, max_examples=200, deadline=None)


@quick
@given(steps, steps)
def test_a_product_is_the_nearest_step_and_mirrors(a, b):
    assert abs(numbers.multiply(a, b) - Fraction(a * b, ONE)) <= Fraction(1, 2)
    assert numbers.multiply(-a, b) == -numbers.multiply(a, b)


@quick
@given(steps.map(abs))
def test_a_root_is_the_nearest_step(n):
    root = numbers.sqrt(n)
    assert max(0, 2 * root - 1) ** 2 <= 4 * n * ONE <= (2 * root + 1) ** 2


@quick
@given(steps)
def test_what_is_shown_reads_back(n):
    assert numbers.rounded(*(Fraction(numbers.show_number(n)) * ONE).as_integer_ratio()) == n
    if abs(n) >= numbers.SMALLEST:
        assert numbers.from_decimal(numbers.show_number(n)) == n


def test_showing():
    assert [numbers.show_number(n) for n in (0, -ONE // 2, 100 * ONE, ONE // 3)] == [
        "0",
        "-0.5",
        "100",
        "0.33333333333",
    ]
    assert [numbers.show_duration(s * ONE) for s in (0, 90_061, -5400)] == [
        "0s",
        "1d 1h 1min 1s",
        "-1h 30min",
    ]


@pytest.mark.parametrize(
    "text", ["1e999999999", "nan", "inf", "ten", "1.0000001e300", "9e-10", "-1e-999999999"]
)
def test_what_is_no_number_within_the_limit_is_refused(text):
    with pytest.raises(numbers.NumberError):
        numbers.from_decimal(text)
