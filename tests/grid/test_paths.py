"""Flow fields, smoothing, advancing and pushing."""

import random
from itertools import pairwise

import pytest

from hoyle.grid.geometry import FORWARD, GridError, rotated, touched
from hoyle.grid.maps import glyph_at, turned_map
from hoyle.grid.paths import (
    advance,
    in_sight,
    passable,
    path_cost,
    path_length,
    pushed,
    smooth_path,
    tile_path,
)
from hoyle.numbers import ONE
from hoyle.values import Map
from tests.grid.helpers import at, plain, terrain

WALL = terrain("...", ".#.", ".#.")


def test_a_way_goes_round_a_wall_and_cuts_no_corner():
    assert path_cost(WALL, at(0, 0), at(0, 2)) == 6 * ONE
    assert plain(smooth_path(WALL, at(0, 0), at(0, 2))) == [(2, 0), (2, 2), (0, 2)]


def test_open_ground_is_crossed_in_one_line():
    assert plain(smooth_path(terrain("....", "....", "...."), at(0, 0), at(2, 3))) == [(2, 3)]


def test_dear_ground_is_avoided_and_no_shortcut_crosses_it():
    marsh = terrain("...", "~~.", "~~.")
    assert plain(tile_path(marsh, at(2, 0), at(0, 2))) == [(2, 0), (2, 1), (2, 2), (1, 2), (0, 2)]
    assert plain(smooth_path(marsh, at(2, 0), at(0, 2))) == [(2, 2), (0, 2)]


def test_an_obstacle_is_a_wall_unless_it_has_a_cost():
    assert smooth_path(terrain("...", obstacles=[(0, 1)]), at(0, 0), at(0, 2)) is None
    costly = terrain("...", obstacles=[(0, 1)], obstacle_cost=1000)
    assert path_cost(costly, at(0, 0), at(0, 2)) == 1001 * ONE
    assert not passable(costly, at(0, 1))


def test_one_who_stands_in_a_wall_can_leave_it_but_nobody_enters():
    assert plain(tile_path(WALL, at(0, 1), at(0, 2))) == [(0, 1), (0, 2)]
    assert tile_path(WALL, at(0, 2), at(0, 1)) is None


def test_one_who_is_off_centre_steps_back_only_to_clear_a_corner():
    bend = terrain(".#.", "...", "...")
    assert plain(smooth_path(bend, at(0, 0), at(1, 2))) == [(1, 2)]
    hook = terrain("#...", "....")
    assert plain(smooth_path(hook, at(0, 0), at(1, 3))) == [(1, 3)]
    assert plain(smooth_path(hook, at(0.45, -0.4), at(1, 3))) == [(0, 0), (1, 3)]
    assert plain(smooth_path(hook, at(0.2, 0), at(0, 0))) == [(0, 0)]


def test_sight_is_stopped_by_what_lies_between():
    assert in_sight(WALL, at(2, 0), at(2, 2))
    assert in_sight(WALL, at(0, 0), at(0, 1))
    assert not in_sight(WALL, at(0, 0), at(0, 2))


def test_advancing_carries_round_corners():
    path = (at(0, 1), at(2, 1))
    assert advance(at(0, 0), path, ONE * 3 // 2) == (at(0.5, 1), path[1:])
    assert advance(at(0, 0), path, 3 * ONE) == (at(2, 1), ())
    assert advance(at(0, 0), path, -ONE) == (at(0, 0), path)
    assert path_length(at(0, 0), path) == 3 * ONE


def test_a_push_ends_short_of_a_wall_or_an_edge():
    lane = terrain("...#")
    assert pushed(lane, at(0, 0), at(0, 1), ONE * 5 // 4) == at(0, 1.25)
    assert pushed(lane, at(0, 0), at(0, 1), 10**15 * ONE) == at(0, 2.4)
    assert pushed(lane, at(0, 0), at(0, -1), ONE) == at(0, -0.4)
    assert pushed(lane, at(0, 0), at(0, 0), 10**15 * ONE) == at(0, 0)


def test_a_cost_must_be_positive():
    with pytest.raises(GridError, match="above 0, not 0"):
        passable(((".",), Map({".": 0}), (), None), at(0, 0))


def about_the_middle(point, facing):
    row, col = rotated((point[0] - 3 * ONE, point[1] - 3 * ONE), facing)
    return row + 3 * ONE, col + 3 * ONE


@pytest.mark.parametrize("seed", range(40))
def test_ways_on_random_maps_keep_off_walls_and_turn_with_the_map(seed):
    dice = random.Random(seed)
    rows = tuple("".join(dice.choices(".~#", [7, 1, 1], k=7)) for _ in range(7))
    floor = [at(r, c) for r in range(7) for c in range(7) if glyph_at(rows, at(r, c)) != "#"]
    start, goal = dice.sample(floor, 2)
    path = smooth_path(terrain(*rows), start, goal)
    for facing in FORWARD:
        ends = about_the_middle(start, facing), about_the_middle(goal, facing)
        turned = smooth_path(terrain(*turned_map(rows, facing)), *ends)
        assert turned == (path and tuple(about_the_middle(point, facing) for point in path))
    if path:
        assert path[-1] == goal
        assert path_length(start, path) <= path_cost(terrain(*rows), start, goal)
        for a, b in pairwise((start, *path)):
            assert all(at(*cell) in floor for cell in touched(a, b))
