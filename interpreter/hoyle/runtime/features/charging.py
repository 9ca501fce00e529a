"""How a skill turns points into charges, and the watchers that act only while it can gain or start."""

from hoyle.model.specs import RateSpec, SkillSpec
from hoyle.numbers import ONE, floor
from hoyle.runtime.props.contributions import RateWatcher
from hoyle.runtime.reactive.lines import still
from hoyle.runtime.state.cells import Cell, Countdown, watch
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.watchers import Gate, Watcher
from hoyle.runtime.state.world import World


class Charger(Watcher):
    """Holds a skill's own props, and banks when its terms change or a rate brings enough points.

    Each start flips `active` and `stored` to and fro, so gains and triggers do not watch those. They are
    woken when `gaining` or `ready` changes. That holds if the skill is `bare`: no modifier or rate in the
    program aims at those props. Otherwise they watch them like any others.
    """

    __slots__ = (
        "activations", "active", "ammo_left", "at_par", "bare", "charges", "cost", "full", "gaining", "gains",
        "most", "points", "ready", "skill", "stale", "stored", "taking", "time_left", "trigger",
    )  # fmt: skip

    def __init__(self, owner: Object, skill: SkillSpec) -> None:
        super().__init__(owner, owner.world.upkeep)
        owner.charger = self
        self.points, self.stored = _own(owner, "points"), _own(owner, "stored")
        self.active, self.activations = _own(owner, "active"), _own(owner, "activations")
        self.ammo_left, self.full = _own(owner, "ammo_left"), _own(owner, "was full")
        time_left = _own(owner, "time_left")
        assert isinstance(time_left, Countdown)
        self.time_left = time_left
        self.points.sentry = self.stored.sentry = self
        self.skill, self.bare = skill, skill.bare
        self.stale = True  # Its terms must be read again: `cost`, `charges`, `most` and `at_par`.
        self.cost = self.charges = self.most = 0
        self.at_par = False  # Its `gain_rate` is known to be 1.
        self.taking = False  # A gain is known to add just its amount.
        self.gaining = False
        self.ready = not self.active.base and (self.stored.base or 0) >= ONE
        self.gains: tuple[Gain, ...] = ()
        self.trigger: Gate | None = None

    def invalidate(self) -> None:
        if not self.retired:
            self.stale, self.taking = True, False
            self.points.unfence()
            self.queue[self] = None

    def look(self) -> None:
        self.stale = False
        self.cost, self.charges, self.at_par = self.evaluate(_terms, self.owner, (0, 0, False))
        self.most = floor(self.charges)

    def refresh(self) -> None:
        """Turns points into charges, and wakes the gains and the trigger that this concerns."""
        if self.retired:
            return
        if self.stale:
            self.look()
        cell, cost, most = self.points, self.cost, self.most
        had_points = cell.stored() if cell.slope else cell.base
        had_stored = self.stored.base if self.bare else self.stored.stored()
        points, stored = had_points or 0, had_stored or 0
        if stored < most:
            if self.full.base:
                points = 0
            if points >= cost:
                stored += points // cost * ONE if cost else most
                points = points % cost if cost else points
        full = stored >= most
        if full:
            points, stored = cost, most
        if cell.trip != (trip := None if full else cost):
            cell.trip = trip
            cell.unfence()
            if cell.rate:
                self.world.restless[cell] = None
            elif trip is not None and not cell.slope:
                cell.fence()
        if points != had_points:
            cell.store(had_points, points)
        if stored != had_stored:
            self.stored.store(had_stored, stored)
        if full is not self.full.base:
            self.full.store_unseen(full)
        self.wake()

    def would_start(self, world: object, _: object) -> object:
        """Watched."""
        skill, thing, reader = self.skill, self.owner, self.world.reader
        if not self.bare and (watch(thing, "stored", reader) < ONE or watch(thing, "active", reader)):
            return False
        return any(test(world, thing) for test in skill.triggers) and (
            skill.allowed is None or skill.allowed(world, thing)
        )

    def wake(self) -> None:
        """Must follow a change to `active` or `stored`."""
        if self.active.base:
            gaining = ready = self.taking = False
        else:
            self.taking = self.at_par and self.bare and not self.stale
            stored = self.stored.base or 0
            gaining, ready = stored < self.charges, stored >= ONE
        if gaining is not self.gaining:
            self.gaining = gaining
            for gain in self.gains:
                gain.nudge()
        if ready is not self.ready:
            self.ready = ready
            trigger = self.trigger
            if trigger is not None and self.bare:
                if ready:
                    trigger.nudge()
                else:
                    self.world.armed.pop(trigger, None)


def _own(skill: Object, name: str) -> Cell:
    cell = skill.cell(name)
    assert cell is not None
    return cell


def _terms(world: World, skill: Object) -> tuple[int, int, bool]:
    """`gain_rate` is watched only if it is at hand: to work it out could fail, or make every tick busy."""
    reader = world.reader
    at_par = "gain_rate" in skill.values and watch(skill, "gain_rate", reader) == ONE
    return still(watch(skill, "cost", reader)) or 0, still(watch(skill, "charges", reader)) or 0, at_par


class Gain(RateWatcher):
    """A bare skill's `gain … per`. Its spec leaves to the charger whether the skill can gain at all."""

    __slots__ = ("charger", "earned")

    def __init__(self, owner: Object, spec: RateSpec) -> None:
        super().__init__(owner, spec)
        assert isinstance(owner.charger, Charger)
        self.charger = owner.charger
        self.charger.gains += (self,)
        self.earned: list[tuple[Cell, int]] | None = None

    def invalidate(self) -> None:
        self.earned = None
        super().invalidate()

    def refresh(self) -> None:
        amounts: list[tuple[Cell, int]] | None = []
        if self.charger.gaining and self.owner.active and not self.retired:
            amounts = self.earned
        if amounts is None:
            amounts = self.earned = self.evaluate(self._work_out, self.owner, [])
        if amounts != self.amounts:
            self.carry(amounts)
