"""Writes a world's state. Equal worlds give equal text, whatever each has happened to cache."""

import json
from operator import itemgetter
from typing import Any

from hoyle import ir, limits
from hoyle.model.analysis import is_pure
from hoyle.model.specs import PropSpec, clamped
from hoyle.numbers import show_number
from hoyle.runtime.errors import FAULTS
from hoyle.runtime.features.tasks import Task, under_way
from hoyle.runtime.saves.blocks import Keyed, catalog_of
from hoyle.runtime.saves.format import NAME, VERSION, SaveError
from hoyle.runtime.state.cells import Countdown
from hoyle.runtime.state.objects import STATUSES, Object, Slot, Timer
from hoyle.runtime.state.world import World
from hoyle.runtime.time.settling import StageWatcher, WhenWatcher
from hoyle.values import Dice, Map, Record, Symbol


def save(world: World, held: dict[str, tuple[object, ir.Type]] | None = None, retune: bool = False) -> str:
    """`held` are named values that the caller keeps, such as the prompt's locals, to be saved along.

    With `retune` it lists the props that are as they began, to which a restore gives their first values.
    """
    if world.chain:
        raise SaveError("a world cannot be saved while one of its rules is running")
    try:
        return _Saver(world, retune).text(held or {})
    except RecursionError:
        raise SaveError("a value in this world passes the limit on nesting") from None


def local_names(kept: list[ir.Local]) -> list[str]:
    """A timer's locals by name; one that hides another of its name is marked."""
    names = [local.name for local in kept]
    return [name + "'" * names[:i].count(name) for i, name in enumerate(names)]


def _slot_name(slot: Slot) -> str:
    return slot.spec.name if slot.spec else STATUSES


def _is_as_it_began(thing: Object, spec: PropSpec) -> bool:
    """Whether the prop was never written, and has what its first value, free of chance, works out to now."""
    world, cell = thing.world, thing.cells.get(spec.name)
    if spec.derived or spec.countdown or (cell and cell.written):
        return False
    if cell is None:
        return True
    first = spec.initial
    if spec.first is not None:
        if not is_pure(spec.node.first, world.program):
            return False
        try:
            with world.quietly():
                first = spec.first(world, thing)
        except FAULTS:
            return False
    return bool(cell.stored() == clamped(first, cell.low, cell.high))


def _filled(**parts: object) -> dict[str, object]:
    return {key: value for key, value in parts.items() if value}


class _Saver:
    def __init__(self, world: World, retune: bool) -> None:
        self.world, self.retune = world, retune
        self.known = set(world.objects)
        self.pending = list(world.objects.values())  # Gone objects join as something is found to name them.
        self.named: dict[str, str] = {}
        self.room = limits.SAVE_CHARACTERS // 10

    def text(self, held: dict[str, tuple[object, ir.Type]]) -> str:
        world = self.world
        timers = [self.timer(timer) for timer in sorted(world.timers, key=lambda timer: timer.id)]
        started = [self.task(task) for task in under_way(world)]
        values = {name: self.value(*held[name]) for name in sorted(held)}
        answers = {
            name: [self.value(answer.value, world.program.functions[name].result) for answer in given]
            for name, given in sorted(world.answers.items())
            if given
        }
        spent = self.spent(world.spent, world.program.handlers)
        objects = sorted((self.entry(thing) for thing in self.pending), key=itemgetter("id"))
        head = {
            "format": NAME,
            "version": VERSION,
            "now": show_number(world.now),
            "chance": f"{world.chance.state:016x}",
            "seed": f"{world.chance.seed:016x}",
            **_filled(
                streams={name: f"{each.state:016x}" for name, each in sorted(world.chance.streams.items())}
            ),
            "objects_made": world.objects_made,
            "timers_made": world.timers_made,
            "signals": dict(sorted(world.counts.items())),
            **_filled(idle_since=world.idle_since is not None and show_number(world.idle_since)),
            **_filled(tasks_made=world.tasks_made, tasks=started),
            **_filled(spent=spent, held=values, answers=answers),
        }
        # One block, object or timer a line keeps a save readable and its differences small.
        lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in head.items()]
        blocks = json.dumps(catalog_of(world.model).listed(self.named), separators=(",\n  ", ": "))
        lines.append(f'"blocks": {blocks}')
        for key, entries in (("objects", objects), ("timers", timers)):
            lines.append(f'"{key}": [' + ",".join(f"\n  {json.dumps(entry)}" for entry in entries) + "\n ]")
        return "{" + ",\n ".join(lines) + "}\n"

    def key(self, node: Keyed) -> str:
        self.named[node.key] = node.words
        return node.key

    def spent(self, keys: frozenset[str], handlers: tuple[ir.Handler, ...]) -> list[str]:
        return sorted(self.key(handler) for handler in handlers if handler.key in keys)

    def id(self, thing: Object) -> int:
        if thing.id not in self.known:
            self.known.add(thing.id)
            self.pending.append(thing)
        return thing.id

    def timer(self, timer: Timer) -> dict[str, object]:
        kept = timer.spec.kept
        values = zip(local_names(kept), timer.kept, kept, strict=True)
        return {
            "id": timer.id,
            "block": self.key(timer.spec.node),
            **(
                {"rests": True} if timer.rest else {"left" if timer.paused else "due": show_number(timer.due)}
            ),
            **_filled(
                owner=timer.owner and timer.owner.id,
                locals={name: self.value(value, local.type) for name, value, local in values},
            ),
        }

    def task(self, task: Task) -> dict[str, object]:
        party = [thing and self.id(thing) for thing in task.party]
        times = {"began": show_number(task.began), "due": show_number(task.due)}
        return {"id": task.id, "name": task.name, "party": party, **times}

    def entry(self, thing: Object) -> dict[str, object]:
        entry: dict[str, object] = {"id": thing.id, "type": thing.kind.name}
        slot, props = thing.slot, thing.kind.props
        if slot is not None:
            entry |= {"parent": self.id(slot.owner), "slot": _slot_name(slot)}
            if thing.seat is not None:
                entry["cell"] = thing.seat
            if not thing.gone and slot.spec is not None and not slot.spec.accepts(thing.kind.name):
                entry["lodged"] = True  # It became what its slot would not have let in.
        cells = thing.cells
        entry["props"] = {
            name: self.value(
                cells[name].stored() if name in cells else thing.values[name] if thing.gone else spec.initial,
                spec.node.type,
            )
            for name, spec in sorted(props.items())
            if not spec.derived
        }
        return entry | (self.remains(thing) if thing.gone else self.workings(thing))

    def remains(self, thing: Object) -> dict[str, object]:
        props, cells = sorted(thing.kind.props.items()), sorted(thing.cells.items())
        ranges = {name: self.value(cell.ends.value, ir.UNKNOWN) for name, cell in cells if cell.ends}
        last = {name: self.value(thing.values[name], spec.node.type) for name, spec in props}
        return {"gone": True, **_filled(last=last, ranges=ranges)}

    def workings(self, thing: Object) -> dict[str, object]:
        cells = sorted(thing.cells.items())
        stages = {
            w.spec.name: w.spec.node.stages[w.state].name if w.state >= 0 else None
            for w in thing.watchers
            if isinstance(w, StageWatcher)
            and w.state is not None
            and any(s.on_enter or s.on_exit for s in w.spec.node.stages)
        }
        return _filled(
            displaced=thing.displaced,
            orders={
                name: [each.id for each in slot.members]
                for name, slot in sorted(thing.slots.items())
                if slot.in_order and slot.members
            },
            retune=self.retune
            and [n for n, spec in thing.kind.props.items() if _is_as_it_began(thing, spec)],
            carries={name: str(carry) for name, cell in cells if (carry := cell.carried())},
            running={
                name: None if cell.deadline is None else show_number(cell.deadline)
                for name, cell in cells
                if isinstance(cell, Countdown) and cell.running
            },
            ratios={n: list(map(show_number, c.ends.ratio)) for n, c in cells if c.ends and c.ends.ratio},
            stages=dict(sorted(stages.items())),
            holding=sorted(
                self.key(w.spec.node) for w in thing.watchers if isinstance(w, WhenWatcher) and w.state
            ),
            spent=self.spent(thing.spent, thing.kind.node.handlers) if thing.spent else None,
        )

    def value(self, value: Any, kind: ir.Type) -> object:
        self.room -= 1
        if self.room < 0:
            raise SaveError(
                f"this world passes the limit on a save's size, {limits.SAVE_CHARACTERS:_} characters"
            )
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, int):
            return {"seconds": show_number(value)} if kind == ir.DURATION else show_number(value)
        if isinstance(value, Symbol):
            return {"name": str(value), "of": value.domain}
        if isinstance(value, Dice):
            return {"dice": str(value)}
        if isinstance(value, str):
            return {"text": value}
        if isinstance(value, Object):
            return {"object": self.id(value)}
        if isinstance(value, Slot):
            return {"place": _slot_name(value), "of": self.id(value.owner)}
        if isinstance(value, Record):
            fields = zip(self.world.program.records[value.name].fields, value, strict=True)
            return {"record": value.name, "fields": {f.name: self.value(item, f.type) for f, item in fields}}
        if isinstance(value, Map):
            keys, items = (kind.key, kind.value) if isinstance(kind, ir.MapType) else (ir.UNKNOWN, ir.UNKNOWN)
            return {"map": [[self.value(k, keys), self.value(v, items)] for k, v in value.items()]}
        return [
            self.value(item, kind.item if isinstance(kind, ir.ListType) else ir.UNKNOWN) for item in value
        ]
