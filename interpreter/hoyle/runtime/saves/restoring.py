"""Builds a world from a save. Nothing in the save is run, and nothing that had run is run again."""

import re
from collections import deque
from collections.abc import Iterable
from typing import Any

from hoyle import ir, limits
from hoyle.diagnostics import NOWHERE
from hoyle.model.analysis import contains
from hoyle.model.model import Model
from hoyle.numbers import FINE, SECOND
from hoyle.runtime.builtins.display import show
from hoyle.runtime.errors import FAULTS, LimitPassed, describe
from hoyle.runtime.features.interactions import take_part
from hoyle.runtime.features.tasks import Task
from hoyle.runtime.objects import lifecycle
from hoyle.runtime.objects.placement import find_slot
from hoyle.runtime.reactive.graph import NO_READERS
from hoyle.runtime.saves.decoding import Misfit
from hoyle.runtime.saves.format import Entry, SaveError, bits, count, damaged, part, shaped, steps, unwrap
from hoyle.runtime.saves.reading import Reader, is_log
from hoyle.runtime.saves.saving import save
from hoyle.runtime.state.asking import Given
from hoyle.runtime.state.cells import Countdown, freeze_as, make_cell
from hoyle.runtime.state.host import Host
from hoyle.runtime.state.journal import Journal
from hoyle.runtime.state.objects import STATUSES, Object, Slot, Timer
from hoyle.runtime.state.world import World
from hoyle.runtime.time import timers
from hoyle.runtime.time.clock import idle_until
from hoyle.runtime.time.settling import StageWatcher, WhenWatcher, settle
from hoyle.values import short_name


def restore(
    model: Model,
    text: str,
    *,
    drop: bool = False,
    report: list[str] | None = None,
    held: dict[str, Any] | None = None,
    blocks: Iterable[ir.Block] = (),
    step: bool = False,
    journal: Journal | None = None,
    invariants: bool = True,
    settles: bool = True,
    host: Host | None = None,
) -> World:
    """What the rules no longer have is an error, or with `drop` is left out.

    `report` is given a line for each thing dropped or changed to fit. `held` takes names to types, and
    is left with the values that were saved along under those names. `blocks` are any outside the program
    that may have set timers.
    """
    data = unwrap(text)
    world = World(model, step=step, journal=journal, invariants=invariants, host=host)
    restorer = _Restorer(world, data, list(blocks))
    try:
        restorer.run(held if held is not None else {})
        if restorer.missing and not drop:
            raise SaveError("this save names things that the rules no longer have:", list(restorer.missing))
        restorer.finish()
        if settles:
            settle(world)
        idle_until(world, restorer.now)
    except (*FAULTS, LimitPassed) as fault:
        raise SaveError(f"this save cannot be opened under these rules: {describe(fault)[1]}") from fault
    if report is not None:
        report += [*restorer.missing, *restorer.changed]
    return world


def rebuilt(world: World) -> World:
    """The same state with new caches and queues, for a world in which a call was broken off anywhere."""
    world.chain.clear()
    try:
        return restore(
            world.model,
            save(world),
            drop=True,
            invariants=world.checks_invariants,
            settles=False,
            host=world.host,
        )
    except SaveError:  # It holds too much to be written down.
        return world


class _Restorer:
    def __init__(self, world: World, data: Entry, blocks: list[ir.Block]) -> None:
        self.world = world
        self.data = data
        self.reader = reader = Reader(world.model, data, blocks)
        self.objects, self.entries, self.missing = reader.objects, reader.entries, reader.missing
        self.decoder, self.names = reader.decoder, reader.names
        self.changed: dict[str, None] = {}
        self.saved: list[tuple[Object, str, object]] = []
        self.homeless: list[tuple[Object, Object | None]] = []
        self._all_entries: dict[int, Entry] = {}
        self._last_timer = 0

    def run(self, held: dict[str, Any]) -> None:
        world, data = self.world, self.data
        self._read_head()
        entries = [shaped(entry, dict, "an object") for entry in part(data, "objects", list)]
        if len(entries) > 2 * limits.OBJECTS:
            raise SaveError(f"this save passes the limit on the number of objects, {limits.OBJECTS:_}")
        for entry in entries:
            self._make(entry)
        order = self._parents_first({entry["id"]: entry for entry in entries})
        for thing in order:
            world.refuel()
            self._give_values(thing)
        # Until all are in, rules see half a world; what they make of it is dropped as the rest arrives.
        with world.quietly():
            for thing in order:
                world.refuel()
                self._place(thing)
        world.objects = dict(sorted(world.objects.items()))
        for thing in world.objects.values():
            self._resume(thing)
        world.spent = self.reader.keys(data, "spent", None, "the handler")
        for entry in part(data, "timers", list):
            self._timer(shaped(entry, dict, "a timer"))
        world.tasks_made = count(data, "tasks_made") if "tasks_made" in data else 0
        for entry in part(data, "tasks", list, optional=True):
            self._task(shaped(entry, dict, "a task"))
        for name in (answers := part(data, "answers", dict, optional=True)):
            self._answers(name, part(answers, name, list))
        for name, kind in list(held.items()):
            try:
                held[name] = self.decoder.value(part(data, "held", dict, optional=True).get(name), kind)
            except Misfit:
                held[name] = None

    def finish(self) -> None:
        """Lets what the rules have gained take hold."""
        world = self.world
        for thing in list(world.objects.values()):
            world.refuel()
            lifecycle.give_first_values(thing)
        for thing, name, old in self.saved:
            cell = thing.cells[name]
            if cell.stored() != old and not cell.spec.node.countdown:
                before, after = (show(v, cell.spec.node.type, world.program) for v in (old, cell.stored()))
                self.changed[f"{cell} was {before}, and is now {after} to fit its range"] = None
        for thing, holder in self.homeless:
            slot = (
                None if thing.kind.status else find_slot(thing, holder, None, falls=not thing.kind.node.bound)
            )
            if slot is None:
                lifecycle.destroy(thing)
            elif not thing.gone:
                lifecycle.relocate(thing, slot)
            self.changed[f"{thing} is now {f'in {slot}' if slot else 'gone, as nothing takes it'}"] = None
        for thing in list(world.objects.values()):
            world.refuel()
            lifecycle.note_birth_stages(thing)
        since = world.now
        idle_until(world, self.now)
        for thing in [thing for thing in world.objects.values() if thing.kind.node.timers]:
            timers.start_members(thing)
        idle_until(world, since)

    def _read_head(self) -> None:
        world, data = self.world, self.data
        self.now = steps(data.get("now"), "`now`")
        since = steps(data["idle_since"], "`idle_since`") if "idle_since" in data else self.now
        if not 0 <= since <= self.now <= limits.SECONDS * SECOND:
            raise damaged("`now` is out of range")
        world.tick = self.now // world.clock
        world.now = max(since, world.tick * world.clock)
        chance = world.chance
        chance.state = bits(data, "chance")
        chance.seed = bits(data, "seed" if "seed" in data else "chance")
        for name in (streams := part(data, "streams", dict, optional=True)):
            chance.stream(name).state = bits(streams, name)
        world.objects_made, world.timers_made = count(data, "objects_made"), count(data, "timers_made")
        known = {*world.program.signals, *world.program.records}
        for name in (signals := part(data, "signals", dict)):
            world.channel(self.names.of_global(name, known) or name).count = count(signals, name)

    def _make(self, entry: Entry) -> None:
        id, saved = count(entry, "id"), part(entry, "type", str)
        if id in self.objects or not 0 < id <= self.world.objects_made:
            raise damaged(f"the id #{id} is used twice, or was never given out")
        name = self.names.of_global(saved, self.world.program.types)
        thing = self.objects[id] = Object(self.world, self.world.model.kind(name), id) if name else None
        if thing is None:
            self.missing[f"the type `{short_name(saved)}`"] = None
        else:
            self.entries[thing] = entry

    def _parents_first(self, entries: dict[int, Entry]) -> list[Object]:
        self._all_entries = entries

        def depth(thing: Object) -> int:
            entry = self.entries[thing]
            for levels in range(2 * limits.TREE_DEPTH):
                if "parent" not in entry:
                    return levels
                self.decoder.thing(entry["parent"])
                entry = entries[entry["parent"]]
            raise damaged(f"{thing} is inside itself")

        return sorted(self.entries, key=lambda thing: (depth(thing), thing.id))

    def _give_values(self, thing: Object) -> None:
        entry, props = self.entries[thing], thing.kind.props
        gone = part(entry, "gone", bool, optional=True)
        listed = (shaped(old, str, "a prop") for old in part(entry, "retune", list, optional=True))
        retuned = {self.reader.member(thing, old, props) for old in listed}
        for name, value in self.reader.stored(thing, gone).items():
            spec = props[name]
            if name in retuned:
                continue
            if name == "active" and thing.kind.passive and not gone:
                continue  # It may have been saved as a skill of another kind.
            if gone or value != spec.initial or name not in thing.kind.constants:
                make_cell(thing, spec, value)
                if not gone:
                    self.saved.append((thing, name, value))
        if gone:
            last, ranges = (
                self.reader.values(thing, "last", optional=True),
                part(entry, "ranges", dict, optional=True),
            )
            for name, spec in props.items():
                cell = thing.cells.get(name) or make_cell(thing, spec, () if is_log(spec) else None)
                freeze_as(cell, last.get(name, cell.base))
                if cell.ends and type(ends := ranges.get(name)) is list and len(ends) == 2:
                    low, high = (None if end is None else steps(end, "an end") for end in ends)
                    cell.ends.value = (low, high)
            thing.gone, thing.active, thing.readers = True, False, NO_READERS

    def _place(self, thing: Object) -> None:
        entry = self.entries[thing]
        slot = self._slot(thing, entry) if "parent" in entry else None
        if thing.gone:
            thing.parent, thing.slot = slot.owner if slot else None, slot
            return
        if thing.kind.node.singleton and thing.kind.name in self.world.singletons:
            raise SaveError(
                f"this save has more than one `{short_name(thing.kind.name)}`, which is a singleton"
            )
        if (
            slot is not None
            and slot.spec is not None
            and slot.spec.cell_count is not None
            and "cell" in entry
        ):
            seat = count(entry, "cell")
            if seat < slot.spec.cell_count and all(
                x.kind is thing.kind for x in slot.stacks.get(seat, ())[:1]
            ):
                thing.seat = seat
        thing.displaced = part(entry, "displaced", bool, optional=True) and bool(
            thing.kind.status and thing.kind.status.by
        )
        thing.parent, thing.slot = slot.owner if slot else None, slot
        for name in thing.kind.countdowns:
            thing.cell(name)
        lifecycle.install(thing, slot)

    def _slot(self, thing: Object, entry: Entry) -> Slot | None:
        parent, saved = self.decoder.thing(entry["parent"]), part(entry, "slot", str)
        name = (
            saved
            if parent is None or saved == STATUSES
            else self.reader.member(parent, saved, parent.kind.slots)
        )
        slot = parent.slot_named(name) if parent and name else None
        if thing.gone:
            return slot or (Slot(parent, None) if parent else None)
        if parent is not None:
            where = f"the slot `{saved}` of `{short_name(parent.kind.name)}`"
            if parent.gone:
                self.missing[f"a place for {thing}, since {parent} is gone"] = None
            elif slot is None:
                self.missing[where] = None
            elif (slot.spec is None) != (thing.kind.status is not None) or not (
                slot.spec is None or "lodged" in entry or slot.spec.accepts(thing.kind.name)
            ):
                self.missing[f"a place for `{short_name(thing.kind.name)}` in {where}"] = None
            else:
                return slot
        while parent is None and "parent" in (entry := self._all_entries[entry["parent"]]):
            parent = self.objects[entry["parent"]]
        self.homeless.append((thing, parent))
        return None

    def _resume(self, thing: Object) -> None:
        """Gives its watchers and countdowns the states that they had."""
        entry, node = self.entries[thing], thing.kind.node
        thing.spent = self.reader.keys(entry, "spent", thing, "the handler") or thing.spent
        holding = self.reader.keys(entry, "holding", thing, "the block")
        stages = {
            self.reader.member(thing, k, node.props): v for k, v in part(entry, "stages", dict, True).items()
        }
        for watcher in thing.watchers:
            if isinstance(watcher, WhenWatcher):
                watcher.state = watcher.spec.node.key in holding
            elif isinstance(watcher, StageWatcher) and watcher.spec.name in stages:
                stage = stages[watcher.spec.name]
                watcher.state = (
                    -1 if stage is None else watcher.spec.stage_index.get(shaped(stage, str, "a stage"))
                )
        for old, ids in part(entry, "orders", dict, optional=True).items():
            order = [self.decoder.thing(id) for id in shaped(ids, list, "the order of a slot")]
            slot = thing.slots.get(self.reader.member(thing, old, node.slots) or "")
            if slot is not None and slot.in_order:
                slot.arrange([x for x in dict.fromkeys((*order, *slot.members)) if x and x in slot.members])
        for name, deadline in part(entry, "running", dict, optional=True).items():
            cell = thing.cells.get(name)
            if isinstance(cell, Countdown):
                cell.run_for(
                    cell.base if deadline is None else steps(deadline, "a deadline") - self.world.now
                )
        for old, ratio in part(entry, "ratios", dict, optional=True).items():
            cell = thing.cells.get(self.reader.member(thing, old, node.props) or "")
            figures = [steps(figure, "a ratio") for figure in shaped(ratio, list, "a ratio")]
            if len(figures) != 3 or figures[1] <= 0:
                raise damaged("a ratio should be three numbers")
            if cell is not None and cell.ends:
                cell.ends.ratio = (figures[0], figures[1], figures[2])
        for old, carry in part(entry, "carries", dict, optional=True).items():
            if (
                not re.fullmatch(r"-?[0-9]{1,40}", shaped(carry, str, "a carry"))
                or abs(int(carry)) > FINE // 2
            ):
                raise damaged("a carry should be less than half a step")
            if cell := thing.cell(self.reader.member(thing, old, node.props) or ""):
                cell.carry = int(carry)
        self.world.relink()

    def _answers(self, saved: str, values: list[object]) -> None:
        functions = self.world.program.functions
        name = self.names.of_global(saved, functions)
        try:
            if name is None or not functions[name].decision:
                raise Misfit("it is no longer a decision")
            given = (Given(self.decoder.value(value, functions[name].result), NOWHERE) for value in values)
            self.world.answers[name] = deque(given)
        except Misfit as misfit:
            self.missing[f"the answers to `{short_name(saved)}`: {misfit}"] = None

    def _task(self, entry: Entry) -> None:
        id, old, ids = count(entry, "id"), part(entry, "name", str), part(entry, "party", list)
        began, due = steps(entry.get("began"), "`began`"), steps(entry.get("due"), "`due`")
        if not next(reversed(self.world.tasks), 0) < id <= self.world.tasks_made:
            raise damaged(f"the task id {id} is out of order, or was never given out")
        if len(ids) != 3 or not 0 <= began <= min(due, self.now):
            raise damaged(f"the task {id} should have a party of three, and times in order")
        thing, instrument, agent = party = [
            None if each is None else self.decoder.thing(each) for each in ids
        ]
        name = thing and self.reader.member(thing, old, thing.kind.interactions)
        if thing and name and party.count(None) == ids.count(None):
            Task(id, name, (thing, instrument, agent), began, due)
        else:
            self.missing[f"the interaction `{old}` that is under way on {thing or 'what is left out'}"] = None
            take_part(tuple(party), False)

    def _timer(self, entry: Entry) -> None:
        world, key = self.world, part(entry, "block", str)
        owner = self.decoder.thing(entry["owner"]) if "owner" in entry else None
        if "owner" in entry and (owner is None or owner.gone):
            return
        node = self.reader.block(key, owner)
        if not isinstance(node, ir.Timer):
            self.reader.lose("the timer", key)
            return
        if owner is None and contains(node, ir.Self):
            raise damaged(f"the timer `{key}` has no owner")
        if (values := self.reader.locals(entry, node)) is None:
            return
        rests, left = part(entry, "rests", bool, optional=True), 0
        if "left" in entry:
            left = steps(entry["left"], "`left`")
        elif not rests:
            left = steps(entry.get("due"), "`due`") - world.now
        elif not node.repeats:
            self.reader.lose("the timer", key)
            return
        timer = Timer(
            count(entry, "id"),
            world.model.timer(node),
            owner,
            values,
            max(left, -world.now),
            owner is not None and not owner.active,
        )
        if not self._last_timer < timer.id <= world.timers_made:
            raise damaged(f"the timer id {timer.id} is out of order, or was never given out")
        self._last_timer = timer.id
        if not timer.paused:
            timer.due += world.now
        if rests:
            timers.Rest(world, timer)
        timers.keep(world, timer)
