"""What the player tries next: mostly what has been tried least, on whatever it has just had in hand."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import NamedTuple

from hoyle import ir
from hoyle.explore.playing import Play, Step, Verb
from hoyle.model.analysis import free_locals
from hoyle.model.specs import Kind
from hoyle.runtime.state.objects import Object

_TRIES = 40  # Before the player gives up on finding something that is not refused.
_WAITS = (1, 1, 2, 3, 5, 20, 100)  # In ticks on which something happens.


class Move(NamedTuple):
    """A sort of step, whichever objects take part."""

    verb: Verb
    type: str = ""
    name: str = ""


class Player:
    """`tried` counts the moves that have been made, in earlier plays too."""

    def __init__(self, play: Play, draw: Random, tried: Counter[Move]) -> None:
        self.play, self.draw, self.tried = play, draw, tried
        self.in_hand: list[Object] = []

    def move(self) -> Move | None:
        """Takes one step, if it can find one."""
        play, by_kind = self.play, dict[Kind, list[Object]]()
        for thing in play.world.objects.values():
            by_kind.setdefault(thing.kind, []).append(thing)
        moves = {move: by_kind[kind] for kind in by_kind for move in _moves_of(kind, by_kind)}
        moves[Move("wait")] = []
        weights = {move: (1 + self.tried[move]) ** -0.5 for move in moves}
        weights[Move("wait")] = sum(weights.values()) / 8
        refused: set[Step | None] = set()
        for _ in range(_TRIES):
            [move] = self.draw.choices(list(weights), list(weights.values()))
            step = self._step(move, moves[move], by_kind)
            if step and step not in refused and play.take(step, self.draw.choice):
                self.in_hand = [thing for thing in play.played[-1].things if thing] or self.in_hand
                self.tried[move] += 1
                return move
            refused.add(step)
            weights[move] *= 0.7
        return None

    def _step(self, move: Move, subjects: list[Object], by_kind: dict[Kind, list[Object]]) -> Step | None:
        play = self.play
        id = max(len(play.scenario.body.statements), play.played[-1].step.id + 1 if play.played else 0)
        if move.verb == "wait":
            return Step(id, "wait", busy=self.draw.choice(_WAITS))
        things: list[Object | None] = [subject := self._one(subjects, self.in_hand)]
        if move.verb == "put":
            takers = [
                each for kind in by_kind if _takes(kind, move.name, subject.kind) for each in by_kind[kind]
            ]
            things.append(self._one(takers, [subject]))
        elif move.verb == "do":
            node, everyone = subject.kind.interactions[move.name].node, list(play.world.objects.values())
            tools = [
                each for each in everyone if each.kind.name in (node.accepts or ()) and each.kind.node.usable
            ]
            if node.accepts is not None and not tools:
                return None
            things.append(self._one(tools, [subject]) if tools else None)
            agents = [each for each in everyone if each.kind.status is None]
            things.append(self._one(agents, [subject]) if _has_agent(node) and agents else None)
        return Step(
            id, move.verb, tuple(play.origins[each.id] if each else None for each in things), move.name
        )

    def _one(self, things: list[Object], near: list[Object]) -> Object:
        """As often as not, one that shares its root with one of `near`."""
        roots = [thing.lineage()[-1] for thing in near] if self.draw.random() < 0.6 else []
        close = [thing for thing in things if thing.lineage()[-1] in roots] if roots else []
        return self.draw.choice(close or things)


@lru_cache(maxsize=1_000)
def _has_agent(node: ir.Interaction) -> bool:
    return node.agent in free_locals(node)


def _takes(holder: Kind, slot: str, kind: Kind) -> bool:
    spec = holder.slots.get(slot)
    return spec is not None and spec.node.manual and kind.status is None and spec.accepts(kind.name)


def _moves_of(kind: Kind, present: dict[Kind, list[Object]]) -> Iterator[Move]:
    name = str(kind.name)
    yield from (Move("do", name, each) for each in kind.interactions)
    yield from (
        Move("put", name, slot) for other in present for slot in other.slots if _takes(other, slot, kind)
    )
    if kind.skill is not None:
        yield from (Move("activate", name), Move("deactivate", name))
