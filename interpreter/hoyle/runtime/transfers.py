"""`transfer`, as a statement and as a line that acts on each tick."""

from typing import TYPE_CHECKING, Any

from hoyle import ir
from hoyle.compile.unit import Compiled
from hoyle.numbers import FINE, in_steps, rounded
from hoyle.runtime.cells import Cell
from hoyle.runtime.contributions import Contribution
from hoyle.runtime.errors import FAULTS
from hoyle.runtime.library import OMITTED
from hoyle.runtime.writing import writable, write_difference, write_sum

if TYPE_CHECKING:
    from hoyle.runtime.objects import Object
    from hoyle.runtime.world import World


def _room(source: Cell, target: Cell, overflow: bool) -> tuple[int, int | None]:
    """What the source has to give, and what the target can take if there is a limit to it."""
    if source.stored() is None or target.stored() is None:
        return 0, 0
    room = None if overflow or target.high is None else target.high - target.stored()
    return source.stored() - (source.low or 0), room


def transfer(amount: int | None, *rest: Any) -> None:
    _move(amount if amount is not None and amount > 0 else None, *rest)


def _move(
    amount: int | None,
    giver: "Object | None",
    gives: str,
    taker: "Object | None",
    takes: str,
    arriving: Any,
    overflow: bool,
    linked: "tuple[tuple[Object | None, str, int | None], ...]",
) -> None:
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


class FlowWatcher(Contribution):
    """Keeps the transfers that a line will make on the next tick, with amounts in fine parts of a step."""

    __slots__ = ("function", "node", "transfers")

    def __init__(self, owner: "Object", node: ir.Flow, function: Compiled, position: int) -> None:
        super().__init__(owner, owner.world.flows, position)
        self.node = node
        self.function = function
        self.transfers: list[tuple[Any, ...]] = []

    def _work_out(self, world: "World", owner: "Object") -> list[tuple[Any, ...]]:
        def a_tick(amount: Any) -> Any:
            return amount if amount is None or amount is OMITTED else self._a_tick(amount, self.node.per)

        return [
            (
                a_tick(amount),
                *props,
                a_tick(arriving),
                overflow,
                tuple((o, p, a_tick(n)) for o, p, n in linked),
            )
            for amount, *props, arriving, overflow, linked in self.function(world, owner)
        ]

    def refresh(self) -> None:
        acting = self.owner.active and not self.retired
        self.transfers = self.evaluate(self._work_out, self.owner, []) if acting else []
        if self.transfers:
            self.world.flowing[self] = None
        else:
            self.world.flowing.pop(self, None)

    def retire(self) -> None:
        super().retire()
        self.refresh()


def can_flow(flow: FlowWatcher) -> bool:
    for amount, giver, gives, taker, takes, arriving, overflow, _ in flow.transfers:
        source, target = writable(giver, gives), writable(taker, takes)
        if source is not None and target is not None and amount and amount > 0:
            available, room = _room(source, target, overflow)
            takes_room = room is not None and (amount if arriving is OMITTED else arriving or 0) >= FINE
            if (available > 0 or source.slope > 0) and (not takes_room or room or target.slope < 0):
                return True
    return False


def run_flow(world: "World", flow: FlowWatcher) -> None:
    def share(fine: Any) -> Any:
        """What it takes to bring the total of all ticks so far to the nearest step."""
        if fine is None or fine is OMITTED:
            return fine
        return in_steps(fine * world.tick) - in_steps(fine * (world.tick - 1))

    for amount, giver, gives, taker, takes, arriving, overflow, linked in flow.transfers:
        if flow.owner.active and not flow.retired and amount is not None and amount > 0:
            try:
                shares = tuple((thing, name, share(fine)) for thing, name, fine in linked)
                _move(share(amount), giver, gives, taker, takes, share(arriving), overflow, shares)
            except FAULTS as fault:
                world.record(fault, flow.node.place)
