"""`transfer`, as a statement and as a line that acts on each tick."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from hoyle.diagnostics import Place
from hoyle.model.specs import OMITTED, FlowSpec, Omitted
from hoyle.numbers import FINE, in_steps, rounded
from hoyle.runtime.errors import FAULTS
from hoyle.runtime.props.contributions import a_tick
from hoyle.runtime.props.writing import writable, write_difference, write_sum
from hoyle.runtime.state.cells import Cell
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.watchers import Step
from hoyle.runtime.state.world import World


def _room(source: Cell, target: Cell, overflow: bool) -> tuple[int, int | None]:
    """What the source has to give, and what the target can take if there is a limit to it."""
    if source.stored() is None or target.stored() is None:
        return 0, 0
    room = None if overflow or target.high is None else target.high - target.stored()
    return source.stored() - (source.low or 0), room


class Transfer(NamedTuple):
    """`arriving` is `OMITTED` if it is the same as `amount`. `linked` props get their share too."""

    amount: int | None
    giver: Object | None
    gives: str
    taker: Object | None
    takes: str
    arriving: int | Omitted | None
    overflow: bool
    linked: tuple[tuple[Object | None, str, int | None], ...]


def _with_each(parts: Sequence[Any], change: Callable[..., int]) -> Transfer:
    """The transfer of those parts, with each of its amounts changed."""

    def changed(amount: object) -> int | None:
        return None if amount is None else change(amount)

    amount, giver, gives, taker, takes, arriving, overflow, others = parts
    linked = tuple((thing, name, changed(share)) for thing, name, share in others)
    arrives = OMITTED if arriving is OMITTED else changed(arriving)
    return Transfer(changed(amount), giver, gives, taker, takes, arrives, overflow, linked)


def transfer(amount: int | None, *rest: Any) -> None:
    if amount is not None and amount > 0:
        _move(Transfer(amount, *rest))
    else:
        _move(Transfer(None, *rest))  # Its props are still brought in line with their ranges.


def _move(transfer: Transfer) -> None:
    amount, giver, gives, taker, takes, arriving, overflow, linked = transfer
    source, target = writable(giver, gives), writable(taker, takes)
    if arriving is OMITTED:
        arriving = amount
    if source is None or target is None or amount is None or arriving is None:
        return
    available, room = _room(source, target, overflow)
    whole = amount or 1  # A slow transfer has ticks on which not even a step leaves.
    part = min(whole, available)  # Of the whole, the share that takes place.
    if room is not None and arriving > 0 and room * whole < part * arriving:
        part, whole = room, arriving
    if part <= 0:
        return
    write_difference(giver, gives, rounded(amount * part, whole))
    write_sum(taker, takes, rounded(arriving * part, whole))
    for thing, name, extra in linked:
        write_sum(thing, name, extra and rounded(extra * part, whole))


class FlowWatcher(Step):
    """Keeps the transfers that a line will make on the next tick, with amounts in fine parts of a step."""

    __slots__ = ("spec", "transfers")

    def __init__(self, owner: Object, spec: FlowSpec, position: int) -> None:
        super().__init__(owner, owner.world.flows, position)
        self.open, self.spec = owner.world.flowing, spec
        self.transfers: list[Transfer] = []

    def place(self) -> Place:
        return self.spec.node.place

    def _work_out(self, world: World, owner: Object) -> list[Transfer]:
        share = partial(a_tick, self, per=self.spec.node.per)
        transfers = [_with_each(parts, share) for parts in self.spec.transfers(world, owner)]
        return [each for each in transfers if each.amount is not None and each.amount > 0]

    def refresh(self) -> None:
        acting = self.owner.active and not self.retired
        self.transfers = self.evaluate(self._work_out, self.owner, []) if acting else []
        if self.transfers:
            self.open[self] = None
        else:
            self.open.pop(self, None)

    def can_run(self) -> bool:
        for amount, giver, gives, taker, takes, arriving, overflow, _ in self.transfers:
            source, target = writable(giver, gives), writable(taker, takes)
            if source is not None and target is not None:
                available, room = _room(source, target, overflow)
                takes_room = room is not None and ((amount if arriving is OMITTED else arriving) or 0) >= FINE
                if (available > 0 or source.slope > 0) and (not takes_room or room or target.slope < 0):
                    return True
        return False

    def _this_tick(self, fine: int) -> int:
        """What it takes to bring the total of all ticks so far to the nearest step."""
        return in_steps(fine * self.world.tick) - in_steps(fine * (self.world.tick - 1))

    def run(self) -> None:
        for each in self.transfers:
            if self.owner.active and not self.retired:
                try:
                    _move(_with_each(each, self._this_tick))
                except FAULTS as fault:
                    self.world.record(fault, self.place())
