"""The watchers that carry the lines of an object's passives to the props that they aim at."""

from typing import TYPE_CHECKING, Any

from hoyle import ir, limits
from hoyle.compile.unit import Compiled
from hoyle.numbers import FINE, ONE, rounded
from hoyle.runtime.cells import Cell
from hoyle.runtime.errors import RuleError
from hoyle.runtime.graph import Watcher, drain
from hoyle.runtime.kinds import ModifierSpec
from hoyle.runtime.lines import still
from hoyle.runtime.reading import watch

if TYPE_CHECKING:
    from hoyle.runtime.objects import Object
    from hoyle.runtime.world import World


class Contribution(Watcher):
    __slots__ = ()

    def _cell(self, thing: "Object | None", name: str) -> Cell | None:
        if thing is None or thing.gone:
            return None
        thing.readers[self] = None
        return thing.cells.get(name) or thing.cell(name)

    def _a_tick(self, amount: tuple[int, int], per: int) -> int:
        """The fine parts of a step that one tick takes of a fraction, once for each stack."""
        top, bottom = amount[0] * self.world.clock * FINE, amount[1] * per
        if self.owner.kind.status is None:
            return rounded(top, bottom)
        return rounded(top * still(watch(self.owner, "stacks", self)), bottom * ONE)


class Link(Contribution):
    """Keeps a modifier attached to its targets, which read its gate and amount when they need them."""

    __slots__ = ("attached", "spec")

    def __init__(self, owner: "Object", spec: ModifierSpec) -> None:
        super().__init__(owner, owner.world.links, spec.position)
        self.spec = spec
        self.attached: dict[Cell, list[tuple[Any, ...]]] = {}

    def refresh(self) -> None:
        found: dict[Cell, list[tuple[Any, ...]]] = {}
        if self.owner.active and not self.retired:
            name = self.spec.node.target.name
            for thing, bindings in self.evaluate(self.spec.targets, self.owner, ()):
                if cell := self._cell(thing, name):
                    found.setdefault(cell, []).append(bindings)
        old, self.attached = self.attached, found
        self.world.fuel -= 3 * len(old)
        for cell in old:
            if cell not in found and cell.links:
                del cell.links[self]
                cell.invalidate()
        for cell, each in found.items():
            if old.get(cell) != each:
                if cell.links is None:
                    cell.links = {}
                cell.links[self] = each
                cell.direct = False
                cell.invalidate()

    def retire(self) -> None:
        super().retire()
        for cell in self.attached:
            cell.owner.readers.pop(self, None)
        self.refresh()


def relink(world: "World") -> None:
    """Must follow every change, before rules read again: until then a modifier may be on the wrong props."""
    links = world.links
    rounds = 0
    while links:
        stale = drain(links)
        rounds += 1
        if rounds > limits.SETTLE_ROUNDS:
            what = f"what `{stale[0].spec.node.target.name}` is modified on keeps changing"
            world.record(
                RuleError("value-loop", f"a value depends on itself: {what}"), stale[0].spec.node.place
            )
            return
        for link in stale:
            link.refresh()


class RateWatcher(Contribution):
    """Keeps a rate's amounts in the sums of its targets. It is looked at only before a tick."""

    __slots__ = ("amounts", "function", "node")

    def __init__(self, owner: "Object", node: ir.Rate, function: Compiled) -> None:
        super().__init__(owner, owner.world.rates)
        self.node = node
        self.function = function
        self.amounts: list[tuple[Cell, int]] = []

    def _work_out(self, world: "World", owner: "Object") -> list[tuple[Cell, int]]:
        amounts = []
        for thing, amount in self.function(world, owner):
            cell = self._cell(thing, self.node.target.name) if amount and amount[0] else None
            if cell is not None and cell.spec.takes_rates:
                amounts.append((cell, self._a_tick(amount, self.node.per)))
        return amounts

    def refresh(self) -> None:
        acting = self.owner.active and not self.retired
        amounts = self.evaluate(self._work_out, self.owner, []) if acting else []
        if amounts != self.amounts:
            self.carry(amounts)

    def carry(self, amounts: list[tuple[Cell, int]]) -> None:
        restless = self.world.restless
        for cell, amount in self.amounts:
            cell.rate -= amount
            cell.direct = False  # What is left may no longer cancel out.
            restless[cell] = None
        for cell, amount in amounts:
            cell.rate += amount
            cell.direct = False
            restless[cell] = None
        self.amounts = amounts

    def retire(self) -> None:
        Watcher.retire(self)
        for cell, _ in self.amounts:
            cell.owner.readers.pop(self, None)
        self.carry([])
