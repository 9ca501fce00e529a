"""Memories, and gaining and losing mutations. Both are kept in ordinary props."""

from hoyle import ir
from hoyle.numbers import ONE
from hoyle.runtime.props.writing import write, write_sum
from hoyle.runtime.state.memory import note_items
from hoyle.runtime.state.objects import Object
from hoyle.values import MUTATION, Record, symbol


def remember(thing: Object | None, name: str, record: Record | None) -> None:
    spec = thing.kind.props.get(name) if thing else None
    if thing is None or spec is None or spec.keeps is None or record is None:
        return
    kept = (*thing.values[name], record)
    thing.world.spend(len(kept) >> 6)
    note_items(thing.world, len(record) + 1)
    write(thing, name, kept[max(0, len(kept) - spec.keeps) :])
    write_sum(thing, ir.total_of(name), ONE)


def grant(name: str | None, thing: Object | None) -> None:
    _change(name, thing, gained=True)


def lose(name: str | None, thing: Object | None) -> None:
    _change(name, thing, gained=False)


def _change(name: str | None, thing: Object | None, gained: bool) -> None:
    if name is None or thing is None or thing.gone or name not in thing.kind.node.mutations:
        return
    world, had = thing.world, thing.values[ir.MUTATIONS]
    if (name in had) == gained:
        return
    mutation = thing.kind.mutations[name]
    write(
        thing, ir.MUTATIONS, (*had, symbol(MUTATION, name)) if gained else tuple(m for m in had if m != name)
    )
    if world.journal is not None:
        world.journal.mutated(thing, name, gained)
    for runnable in mutation.on_gained if gained else mutation.on_lost:
        if not thing.gone:
            world.run(runnable, thing)
