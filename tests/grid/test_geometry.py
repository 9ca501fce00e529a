"""Tiles, points, offsets and directions."""

import random
from fractions import Fraction

import pytest

from hoyle.grid.geometry import (
    FORWARD,
    GridError,
    ahead,
    distance,
    indexes,
    rotated,
    seen_from,
    tile_of,
    touched,
    toward,
)
from hoyle.numbers import HALF, ONE, sqrt
from tests.grid.helpers import at


@pytest.mark.parametrize(
    ("facing", "expected"), [("right", (1, 2)), ("up", (2, -1)), ("left", (-1, -2)), ("down", (-2, 1))]
)
def test_an_offset_turns_with_its_owner_and_back(facing, expected):
    assert rotated(at(1, 2), facing) == at(*expected)
    assert seen_from(at(5, 7), facing, at(5 + expected[0], 7 + expected[1])) == at(1, 2)


def test_a_point_on_an_edge_belongs_to_the_even_tile():
    assert tile_of(at(0.49, 0.51)) == at(0, 1)
    assert tile_of(at(2.5, 3.5)) == at(2, 4)
    assert tile_of(at(-0.5, -1.5)) == at(0, -2)


def test_distance_rounds_as_a_square_root_does():
    assert distance(at(1, 1), at(4, 5)) == 5 * ONE
    assert distance(at(0, 0), at(1, 1)) == sqrt(2 * ONE)


def test_toward_stops_at_the_goal_and_backs_away():
    assert toward(at(0, 0), at(3, 4), ONE) == at(0.6, 0.8)
    assert toward(at(0, 0), at(3, 4), 9 * ONE) == at(3, 4)
    assert toward(at(0, 0), at(3, 4), -ONE) == at(-0.6, -0.8)
    assert toward(at(1, 1), at(1, 1), -ONE) == at(1, 1)


def test_ahead_takes_only_the_direction_of_its_heading():
    assert ahead(at(1, 1), at(0.3, 0.4), 10 * ONE) == at(7, 9)
    assert ahead(at(1, 1), at(0, 0), ONE) == at(1, 1)


def test_moving_is_the_same_after_a_turn():
    dice = random.Random(1)
    for _ in range(200):
        start, goal = ((dice.randrange(9 * ONE), dice.randrange(9 * ONE)) for _ in range(2))
        for facing in FORWARD:
            turned = toward(rotated(start, facing), rotated(goal, facing), ONE // 7)
            assert turned == rotated(toward(start, goal, ONE // 7), facing)


def meets(start, end, cell):
    low, high = Fraction(0), Fraction(1)
    for a, b, centre in zip(start, end, cell, strict=True):
        if a == b:
            if abs(a - centre * ONE) > HALF:
                return False
            continue
        ends = sorted(Fraction(centre * ONE + side - a, b - a) for side in (-HALF, HALF))
        low, high = max(low, ends[0]), min(high, ends[1])
    return low <= high


def test_a_segment_touches_exactly_the_squares_that_it_meets():
    dice = random.Random(2)
    cells = [(row, col) for row in range(-3, 4) for col in range(-3, 4)]
    for _ in range(300):
        start, end = (tuple(dice.randint(-8, 8) * ONE // 4 for _ in range(2)) for _ in range(2))
        assert sorted(touched(start, end)) == [cell for cell in cells if meets(start, end, cell)]


def test_a_tile_is_whole():
    with pytest.raises(GridError, match=r"whole numbers, not 1\.5 and 2"):
        indexes(at(1.5, 2))


def test_a_line_has_a_limit():
    with pytest.raises(GridError, match="limit on tiles"):
        list(touched(at(0, 0), at(0, 10**9)))
