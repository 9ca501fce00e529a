"""The person at the prompt answers decisions. Each reply runs the input again, with the replies so far."""

import re
from typing import NamedTuple

from hoyle import ir
from hoyle.model.specs import OMITTED
from hoyle.runtime.state.asking import Asked
from hoyle.runtime.state.world import World
from hoyle.session.mistakes import wrong

Replies = tuple[int | None, ...]  # Positions among the options. None leaves all the rest to the bots.


class Person:
    """A world's `chooser`. `chosen` has each answer that it gave."""

    def __init__(self, replies: Replies = ()) -> None:
        self.replies = replies
        self.chosen: list[tuple[ir.Decide, object]] = []

    def __call__(self, world: World, asked: Asked) -> object:
        if len(self.chosen) == len(self.replies):
            world.suspend(asked)
        position = self.replies[len(self.chosen)]
        if position is None or position >= len(asked.options):  # A replay may be under other rules.
            return OMITTED
        self.chosen.append((asked.node, asked.options[position]))
        return asked.options[position]


class Progress(NamedTuple):
    """How far an input has come: the replies to it, and how many of its moments have been told."""

    replies: Replies = ()
    told: int = 0


def position_in(typed: str, asked: Asked) -> int | None:
    """Of the option whose number is all that was typed."""
    if not re.fullmatch(r"[0-9]{1,9}", typed):
        return None
    if not 1 <= int(typed) <= len(asked.options):
        raise wrong(f"there is no option {typed}", how_to_answer(asked))
    return int(typed) - 1


def how_to_answer(asked: Asked) -> str:
    numbers = "1" + f" to {len(asked.options)}" * (len(asked.options) > 1)
    return f"type {numbers}; `:bot` leaves it to the bot, and `:undo` takes the input back"
