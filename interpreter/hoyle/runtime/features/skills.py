"""Skills: starting and ending. All their state is in ordinary props."""

from functools import partial

from hoyle import numbers
from hoyle.model.layout import FUEL
from hoyle.model.specs import Kind, SkillSpec
from hoyle.numbers import ONE
from hoyle.runtime.features.charging import Charger, Gain
from hoyle.runtime.props.writing import write, write_difference, write_sum
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.refusals import Refusal, attempting
from hoyle.runtime.state.watchers import Gate
from hoyle.runtime.time.events import Event, mention


def equip_skill(kind: Kind, skill: SkillSpec) -> None:
    props = kind.props
    props["time_left"].after_write = _idle_has_no_time
    props["points"].after_write = props["stored"].after_write = props["active"].after_write = bank
    props["time_left"].when_empty = deactivate
    if skill.mode in ("ammo", "next"):
        props["ammo_left"].when_empty = deactivate
    kind.at_birth = bank
    kind.wiring += [partial(Charger, skill=skill), *(partial(Gain, spec=gain) for gain in skill.gains)]
    if skill.triggers:
        kind.wiring.append(Trigger)


class Trigger(Gate):
    """Is armed while its skill would start."""

    __slots__ = ("charger",)

    def __init__(self, owner: Object) -> None:
        assert isinstance(owner.charger, Charger)
        super().__init__(owner, owner.world.triggers, owner.world.armed, owner.charger.would_start)
        self.charger = owner.charger
        self.charger.trigger = self

    def refresh(self, after_error: bool = False) -> None:
        if self.charger.bare and not self.charger.ready:
            self.open.pop(self, None)
        elif self.charger.skill.eager and self.owner.active:
            self.open[self] = None
        else:
            super().refresh(after_error)

    def run(self) -> None:
        _start(self.charger)


def bank(thing: Object) -> None:
    if thing.charger is not None:
        thing.charger.refresh()


def _idle_has_no_time(thing: Object) -> None:
    if isinstance(thing.charger, Charger) and not thing.values["active"]:
        thing.charger.time_left.run_for(0, False)


def check(thing: Object) -> Charger:
    """Raises the refusal that `activate` would meet."""
    try:
        if thing.active:
            bank(thing)
        charger = thing.charger
        if not isinstance(charger, Charger) or not thing.active or not thing.values["ready"]:
            raise Refusal("not_ready", subject=thing)
        if charger.skill.requires:
            charger.skill.requires(thing.world, thing)
    except Refusal as refusal:
        refusal.attempt = f"activating {thing}"
        raise
    return charger


def activate(thing: Object | None) -> None:
    if thing is not None and thing.kind.passive and thing.active:
        _start_passive(thing, thing.kind.passive)
    elif thing is not None:
        _start(check(thing))


def _start_passive(thing: Object, skill: SkillSpec) -> None:
    """It needs no charge, and never ends."""
    world = thing.world
    if skill.requires:
        with attempting("activating", thing):
            skill.requires(world, thing)
    write_sum(thing, "activations", ONE)
    for runnable in skill.on_start:
        if not thing.gone:
            world.run(runnable, thing)
    mention(world, world.started, thing)


def _start(charger: Charger) -> None:
    thing, world, mode = charger.owner, charger.world, charger.skill.mode
    charger.active.store(charger.active.base, True)
    stored = charger.stored.stored()
    charger.stored.store(stored, stored - ONE if stored > ONE else 0)
    charger.refresh()
    activations, ammo = charger.activations, charger.ammo_left
    activations.store(activations.base, count := activations.base + ONE)
    if mode == "ammo" or mode == "next":
        ammo.store(ammo.stored(), ONE if mode == "next" else thing.values["ammo"] or 0)
    elif ammo.base:
        write(thing, "ammo_left", 0)
    charger.time_left.run_for(
        thing.values["duration"] if mode == "duration" or mode == "ammo" else None, True
    )
    try:
        for runnable in charger.skill.on_start:
            if not thing.gone:
                world.run(runnable, thing)
        mention(world, world.started, thing)
    except BaseException:  # A limit, or Ctrl-C. Nothing else would ever end an instant skill.
        if mode == "instant" and not world.suspended:
            _go_idle(thing)
        raise
    spent = mode == "instant" or (mode == "ammo" and not thing.values["ammo_left"])
    if spent and thing.values["activations"] == count:
        deactivate(thing)


def deactivate(thing: Object | None) -> None:
    if thing is None or not isinstance(thing.charger, Charger) or not thing.charger.active.base:
        return
    world, on_end = thing.world, thing.charger.skill.on_end
    if on_end:
        if thing in world.skills_ending:
            return
        world.skills_ending.add(thing)
        try:
            for runnable in on_end:
                if not thing.gone:
                    world.run(runnable, thing)
        finally:
            world.skills_ending.discard(thing)
            if not world.suspended:
                _go_idle(thing)
    else:
        _go_idle(thing)
    if world.chain:
        world.deaf_since[thing] = world.fuel
    mention(world, world.ended, thing)


def _go_idle(thing: Object) -> None:
    """Its `on end` may have destroyed it, or made it a type that is no such skill."""
    charger = thing.charger
    if not isinstance(charger, Charger):
        if not thing.kind.passive:
            write(thing, "active", False)
            write(thing, "ammo_left", 0)
        return
    charger.active.store(charger.active.base, False)
    charger.wake()
    if charger.ammo_left.base or charger.ammo_left.slope:
        write(thing, "ammo_left", 0)
    charger.time_left.run_for(0, False)


def skill_gain(thing: Object, event: Event, amount: int | None) -> None:
    """Fuel only falls while rules run, so it tells whether the event began before the skill ended."""
    charger, ended = thing.charger, thing.world.deaf_since
    if not isinstance(charger, Charger) or amount is None:
        return
    if ended and thing in ended and event[FUEL] > ended[thing]:
        return
    if charger.taking:
        if not charger.points.add(amount):
            write_sum(thing, "points", amount)
    elif not (charger.active.base if charger.bare else thing.values["active"]):
        rate = thing.values["gain_rate"]
        write_sum(thing, "points", None if rate is None else numbers.multiply(amount, rate))


def skill_spend(thing: Object) -> None:
    if thing.values["active"]:
        write_difference(thing, "ammo_left", ONE)


def skill_trigger(thing: Object) -> None:
    try:
        charger = check(thing)
    except Refusal:
        return
    _start(charger)
