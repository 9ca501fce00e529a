"""Tiles, ranges and paths: exact geometry for any game, in the steps of `hoyle.numbers`."""
