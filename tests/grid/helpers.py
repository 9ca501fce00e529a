"""Tiles, points and terrains from plain numbers."""

from hoyle.numbers import ONE, from_decimal
from hoyle.values import Map


def at(row, col):
    return from_decimal(row), from_decimal(col)


def plain(pairs):
    return [(row / ONE, col / ONE) for row, col in pairs]


def terrain(*rows, obstacles=(), obstacle_cost=None):
    costs = Map({".": ONE, "~": 3 * ONE})
    return rows, costs, tuple(at(*tile) for tile in obstacles), obstacle_cost and obstacle_cost * ONE
