"""The watchers that carry the lines of an object's passives to the props that they aim at."""

from functools import lru_cache

from hoyle.diagnostics import Place
from hoyle.model.specs import ModifierSpec, RateSpec
from hoyle.numbers import FINE, ONE, rounded
from hoyle.runtime.state.cells import Aim, Cell
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.watchers import Watcher
from hoyle.runtime.state.world import World


def a_tick(watcher: Watcher, amount: tuple[int, int], per: int) -> int:
    """The fine parts of a step that one tick takes of a fraction, once for each stack."""
    owner = watcher.owner
    return _fine(amount, per, owner.world.clock, ONE if owner.kind.status is None else owner.stacks(watcher))


@lru_cache(1024)  # Most objects of a type have the same few rates.
def _fine(amount: tuple[int, int], per: int, clock: int, stacks: int) -> int:
    return rounded(amount[0] * clock * stacks * FINE, amount[1] * per * ONE)


class Contribution(Watcher):
    __slots__ = ()

    def _cell(self, thing: Object | None, name: str) -> Cell | None:
        if thing is None or thing.gone:
            return None
        if thing is not self.owner:  # It is retired when that goes, or becomes something else.
            thing.readers[self] = None
        return thing.cells.get(name) or thing.cell(name)


class Link(Contribution):
    """Keeps a modifier attached to its targets, which read its gate and amount when they need them."""

    __slots__ = ("attached", "spec")

    def __init__(self, owner: Object, spec: ModifierSpec) -> None:
        Watcher.__init__(self, owner, owner.world.links, spec.position)
        self.spec = spec
        self.attached: dict[Cell, list[Aim]] = {}

    def __str__(self) -> str:
        return f"what `{self.spec.node.target.name}` is modified on"

    def place(self) -> Place:
        return self.spec.node.place

    def refresh(self) -> None:
        found: dict[Cell, list[Aim]] = {}
        spec, owner = self.spec, self.owner
        if owner.active and not self.retired:
            name = spec.node.target.name
            for thing, bindings in self.evaluate(spec.targets, owner, ()):
                if cell := self._cell(thing, name):
                    found.setdefault(cell, []).append((spec, owner, bindings))
        old, self.attached = self.attached, found
        self.world.fuel -= 3 * len(old)
        for cell in old:
            if cell not in found:
                cell.detach(self)
        for cell, aims in found.items():
            if old.get(cell) != aims:
                cell.attach(self, aims)

    def retire(self) -> None:
        Watcher.retire(self)
        for cell in self.attached:
            cell.owner.readers.pop(self, None)
        self.refresh()


class RateWatcher(Contribution):
    """Keeps a rate's amounts in the sums of its targets. It is looked at only before a tick."""

    __slots__ = ("amounts", "given", "spec")

    def __init__(self, owner: Object, spec: RateSpec, given: tuple[Object, ...] = ()) -> None:
        Watcher.__init__(self, owner, owner.world.rates)
        self.spec, self.given = spec, given
        self.amounts: list[tuple[Cell, int]] = []

    def place(self) -> Place:
        return self.spec.node.place

    def _work_out(self, world: World, owner: Object) -> list[tuple[Cell, int]]:
        amounts, node = [], self.spec.node
        function, given = self.spec.amounts, self.given
        for thing, amount in function(world, owner, *given) if given else function(world, owner):
            cell = self._cell(thing, node.target.name) if amount and amount[0] else None
            if cell is not None and cell.spec.takes_rates:
                amounts.append((cell, a_tick(self, amount, node.per)))
        return amounts

    def refresh(self) -> None:
        acting = self.owner.active and not self.retired
        amounts = self.evaluate(self._work_out, self.owner, []) if acting else []
        if amounts != self.amounts:
            self.carry(amounts)

    def carry(self, amounts: list[tuple[Cell, int]]) -> None:
        for cell, amount in self.amounts:
            cell.add_rate(-amount)
        for cell, amount in amounts:
            cell.add_rate(amount)
        self.amounts = amounts

    def retire(self) -> None:
        Watcher.retire(self)
        for cell, _ in self.amounts:
            cell.owner.readers.pop(self, None)
        self.carry([])
