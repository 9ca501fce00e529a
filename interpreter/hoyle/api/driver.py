"""The one way to drive a world, for a host, a scenario and the prompt: start, run, save and reload.

Whatever stops the rules comes out as `Stopped`. After a passed limit, or any other exception, the world's
caches and queues cannot be trusted: it must be thrown away, or be `rebuilt` before it runs again.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypedDict, Unpack

from hoyle import ir, limits
from hoyle.diagnostics import NOWHERE, Diagnostic, Place
from hoyle.explain import failures
from hoyle.model.model import Model
from hoyle.runtime import saves
from hoyle.runtime.errors import FAULTS, LimitPassed
from hoyle.runtime.saves import save
from hoyle.runtime.saves.naming import Names
from hoyle.runtime.state.history import History
from hoyle.runtime.state.host import Host
from hoyle.runtime.state.journal import Journal
from hoyle.runtime.state.refusals import Refusal, Unmet
from hoyle.runtime.state.world import World
from hoyle.runtime.time import settling
from hoyle.runtime.wiring import observe

__all__ = ["Stopped", "begin", "rebuilt", "reload", "restore", "run", "running", "save", "settle", "start"]

Written = Sequence[tuple[int, str]]

STOPS = (Unmet, LimitPassed, *FAULTS)


class Stopped(Exception):
    """A refusal, an unmet expectation, an error or a passed limit came out of the very thing that was run."""

    def __init__(self, world: World, cause: Exception, place: Place) -> None:
        self.world, self.cause, self.place = world, cause, place
        self.refusal = cause if isinstance(cause, Refusal) else None

    def diagnose(self) -> Diagnostic:
        """To be asked before the world changes, since it explains things as they stand."""
        return failures.diagnose(self.world, self.cause, self.place)


def start(
    model: Model,
    seed: int,
    *,
    history: bool = False,
    invariants: bool = True,
    step: bool = False,
    journal: Journal | None = None,
    host: Host | None = None,
) -> World:
    return _explained(World(model, seed, step, journal, invariants, host), History() if history else None)


class _Options(TypedDict, total=False):
    """Of `saves.restore`."""

    drop: bool
    report: list[str] | None
    held: dict[str, Any] | None
    blocks: Iterable[ir.Block]
    journal: Journal | None
    invariants: bool
    host: Host | None


def restore(model: Model, text: str, *, history: bool = False, **options: Unpack[_Options]) -> World:
    """The world of a save, under these rules."""
    return _explained(saves.restore(model, text, **options), History() if history else None)


def reload(old: World, model: Model, report: list[str], retune: bool = False) -> World:
    """The same world under other rules. What no longer fits is dropped, and put in the `report`."""
    return _explained(_successor(old, model, save(old, retune=retune), report=report), old.history)


def written(world: World) -> Written:
    """Which props have been written. Retuning asks that, but it is not state, and so is in no save."""
    things = world.objects.values()
    return [(thing.id, name) for thing in things for name, cell in thing.cells.items() if cell.written]


def keep_written(props: Written, world: World) -> None:
    names = Names(world.program)
    for id, name in props:
        if thing := world.objects.get(id):
            name = name if name in thing.kind.props else names.of_prop(thing.kind.node, name) or name
            if cell := thing.cell(name):
                cell.written = True


def rebuilt(old: World) -> World:
    """The same world, from its stored state alone."""
    new = saves.rebuilt(old)
    if old.journal is not None and new is not old:
        observe(new, old.journal)
    keep_written(written(old), new)
    new.errors, new.suspended = old.errors | new.errors, old.suspended
    return _explained(new, old.history)


def rewound(old: World, text: str, held: dict[str, Any]) -> World:
    """The world as it was when it gave that save, with its observers, and a history of its own."""
    return _explained(_successor(old, old.model, text, held=held, settles=False), old.history and History())


def _successor(old: World, model: Model, text: str, **options: Any) -> World:
    """The world of a save, to take the place of `old` for its observers and its host."""
    invariants = old.checks_invariants
    new = saves.restore(
        model, text, drop=True, invariants=invariants, journal=old.journal, host=old.host, **options
    )
    keep_written(written(old), new)
    return new


def begin(world: World) -> None:
    """Gives the whole budget of work, for one call from a host or one input at the prompt."""
    world.refuel()
    world.turns = limits.WORK


@contextmanager
def running(world: World, place: Place = NOWHERE) -> Iterator[None]:
    """Around anything that runs rules. `place` stands in where a failure has none of its own."""
    try:
        yield
    except STOPS as cause:
        raise Stopped(world, cause, place) from None


def run(world: World, block: ir.Block, place: Place, locals: dict[ir.Local, Any] | None = None) -> None:
    """Runs statements, and settles after each. They can use `locals`, which get their new values."""
    compiler = world.model
    world.refuel()
    with running(world, place):
        if locals is None:
            compiler.block(block, settles=True)(world, None)
        else:
            values = list(locals.values())
            compiler.block_keeping(block, list(locals), settles=True)(world, None, values)
            locals.update(zip(list(locals), values, strict=True))


def settle(world: World) -> None:
    """Lets the rules react to what has been done."""
    with running(world):
        settling.settle(world)


def _explained(world: World, history: History | None) -> World:
    world.history, world.explain_invariant = history, failures.invariant
    return world
