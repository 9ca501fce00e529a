"""The index of who is where, against looking at everyone."""

import random

from hoyle.grid.geometry import tile_of
from hoyle.grid.spatial_hash import SpatialHash
from hoyle.numbers import ONE
from tests.grid.helpers import at


def test_placing_tells_the_old_tile_and_the_new():
    index = SpatialHash()
    assert index.place("a", at(1, 1.2)) == (None, at(1, 1))
    assert index.place("a", at(1, 1.6)) == (at(1, 1), at(1, 2))
    assert index.place("a", None) == (at(1, 2), None)
    assert not index.standing


def test_answers_match_a_scan():
    dice, index, points = random.Random(3), SpatialHash(), {}

    def somewhere():
        return tuple(dice.randint(-12, 12) * ONE // 4 for _ in range(2))

    for _ in range(500):
        thing = dice.randrange(30)
        points[thing] = somewhere() if dice.random() < 0.9 else None
        index.place(thing, points[thing])
        placed = {thing: point for thing, point in points.items() if point}
        (row, col), radius = somewhere(), dice.randint(-1, 16) * ONE // 2
        near = [
            t for t, (r, c) in placed.items() if radius >= 0 and (r - row) ** 2 + (c - col) ** 2 <= radius**2
        ]
        assert sorted(index.within((row, col), radius)) == sorted(near)
        tile = tile_of((row, col))
        assert index.on([tile, tile]) == {t for t, point in placed.items() if tile_of(point) == tile}
