"""Ranges, lists and grids as they are typed, and figures as they are shown."""

import pytest

from hoyle.numbers import MINUTE, from_decimal
from hoyle.program import WrongCall
from hoyle.sim.quantities import figure
from hoyle.sim.sweeps import Axis, grid


def axis(text, const="x"):
    return Axis.read(const, text, 15 * MINUTE)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1..4", "1 2 3 4"),
        ("-1 .. 1", "-1 0 1"),
        ("3..3", "3"),
        ("0..7:3", "0 3 6"),
        ("0.1..0.3", "0.1 0.2 0.3"),
        ("0..1:0.25", "0 0.25 0.5 0.75 1"),
        ("0..110", "0 20 40 60 80 100 110"),
        ("1_000..1_002", "1000 1001 1002"),
        ("0..50%:25%", "0% 25% 50%"),
        ("10%..12%", "10% 11% 12%"),
        ("0..2h:45min", "0s 45min 90min"),
        ("1d..3d", "1d 2d 3d"),
        ("58s..1min", "58s 59s 1min"),
        ("0.5s..0.7s", "500ms 600ms 700ms"),
        ("2 ticks..4 ticks", "30min 45min 1h"),
        ("0 ticks..22 ticks", "0s 75min 150min 225min 5h 330min"),
        ("5, 1,2,1", "5 1 2"),
        ("fire,water", "fire water"),
        ('"a,b","c..d"', '"a,b" "c..d"'),
        ("[1,2],[3],max(1,2)", "[1,2] [3] max(1,2)"),
    ],
)
def test_values(text, values):
    assert axis(text).values == tuple(values.split())


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "lacks a value"),
        ("1,,2", "lacks a value"),
        ("1..", "not a number"),
        ("a..b", "not a number"),
        ("1..2..3", "not a number"),
        ("10-40", "a range is written `10..40`"),
        ("5%-7.5%", "a range is written `5%..7.5%`"),
        ("5..1", "backwards"),
        ("1..5:0", "above 0"),
        ("1..5:-1", "above 0"),
        ("1..5h", "mixes"),
        ("0..1_000_000_000_000:0.001", "limit on a sweep"),
    ],
)
def test_mistakes(text, said):
    with pytest.raises(WrongCall, match=said):
        axis(text)


def test_the_first_const_of_a_grid_changes_fastest():
    points = grid([axis("1,2", "a"), axis("x,y", "b")])
    assert ["".join(value for _, value in point) for point in points] == ["1x", "2x", "1y", "2y"]
    with pytest.raises(WrongCall, match="limit on a sweep"):
        grid([axis("1..40:1", "a"), axis("1..40:1", "b")])


@pytest.mark.parametrize(
    ("value", "unit", "shown"),
    [
        ("0.12345", "bool", "12.3%"),
        ("0.99996", "bool", "99.996%"),
        ("0.0002", "bool", "0.02%"),
        ("-12.3456", "number", "-12.35"),
        ("123456.7", "number", "123457"),
        ("0.00012345", "number", "0.0001235"),
        ("59.123", "duration", "59.12s"),
        ("90061", "duration", "25.02h"),
    ],
)
def test_figures(value, unit, shown):
    assert figure(from_decimal(value), unit) == shown
