"""Auras on all that some slots hold, or on all of a type, which pay only for who comes and goes."""

from hoyle.diagnostics import Place
from hoyle.model.specs import AuraSpec, ModifierSpec
from hoyle.runtime.props.contributions import RateWatcher
from hoyle.runtime.state.cells import Cell
from hoyle.runtime.state.objects import Group, Object
from hoyle.runtime.state.watchers import Watcher


class Aura(Watcher):
    """Follows some groups while its outer gates hold. `reached` has what it has put on each member."""

    __slots__ = ("groups", "is_stale", "pending", "reached", "spec")

    def __init__(self, owner: Object, spec: AuraSpec) -> None:
        if isinstance(spec.line, ModifierSpec):
            super().__init__(owner, owner.world.links, spec.line.position)
        else:
            super().__init__(owner, owner.world.rates)
        self.spec, self.is_stale = spec, True
        self.groups: tuple[Group, ...] = ()
        self.pending: dict[Object, None] = {}
        self.reached: dict[Object, Cell | RateWatcher] = {}

    def __str__(self) -> str:
        return f"what `{self.spec.line.node.target.name}` is modified on"

    def place(self) -> Place:
        return self.spec.line.node.place

    def invalidate(self) -> None:
        self.is_stale = True
        super().invalidate()

    def moved(self, thing: Object) -> None:
        self.pending[thing] = None
        self.nudge()

    def refresh(self) -> None:
        if self.is_stale:
            self.is_stale = False
            is_on = self.owner.active and not self.retired
            self._follow(self.evaluate(self.spec.groups, self.owner, ()) if is_on else ())
        pending, self.pending = self.pending, {}
        self.world.fuel -= 5 * len(pending)  # Each link is kept, so this bounds memory too.
        for thing in pending:
            had = self.reached.pop(thing, None)
            if isinstance(had, Cell):
                had.detach(self)
            elif had is not None:
                had.retire()
            if not thing.gone and any(thing in group.members for group in self.groups):
                self._reach(thing)

    def _follow(self, groups: tuple[Group, ...]) -> None:
        if groups != self.groups:
            for group in self.groups:
                group.followers = tuple(each for each in group.followers if each is not self)
            self.groups, self.pending = groups, dict.fromkeys(self.reached)
            for group in groups:
                group.followers += (self,)
                self.pending |= group.members

    def _reach(self, thing: Object) -> None:
        line = self.spec.line
        if not isinstance(line, ModifierSpec):
            self.reached[thing] = RateWatcher(self.owner, line, (thing,))
        elif cell := thing.cell(line.node.target.name):
            self.reached[thing] = cell
            cell.attach(self, [(line, self.owner, (thing,))])

    def retire(self) -> None:
        super().retire()
        self.is_stale = True
        self.refresh()
