"""Telling a host of events, signals and changes of stage."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from hoyle import ir, values
from hoyle.api.errors import unknown
from hoyle.api.objects import Object
from hoyle.api.values import Record
from hoyle.diagnostics import Diagnostic
from hoyle.runtime.saves.naming import Names
from hoyle.runtime.state import objects
from hoyle.runtime.state.journal import Journal
from hoyle.runtime.time.settling import StageWatcher
from hoyle.runtime.wiring import observe

if TYPE_CHECKING:
    from hoyle.api.world import World

Sort = Literal["event", "signal", "stage", "spawn", "destroy"]


class Happening(NamedTuple):
    """`time` is in seconds. An event has `fields`; a signal has the `subject` that gave it, if any.

    For a change of stage, `name` is the prop of `subject`, and `old` and `new` are the stages.
    """

    kind: Sort
    name: str
    time: float
    subject: Object | None = None
    fields: Record | None = None
    old: str | None = None
    new: str | None = None


Callback = Callable[[Happening], object]
Key = tuple[Sort | Literal["error"], str | None]

ERRORS: Key = ("error", None)


def announced(program: ir.Program, name: str) -> list[tuple[Sort, str]]:
    """The signal and the event that a name stands for, each with its full name. It may stand for both."""
    events = [full for full, record in program.records.items() if record.event]
    full = program.names.get(name, name)
    keys: list[tuple[Sort, str]] = [("signal", name)] if name in program.signals else []
    if full in events:
        keys.append(("event", full))
    if not keys:
        raise unknown("there is no event or signal", name, [*events, *program.signals])
    return keys


def _idle_stages(thing: objects.Object) -> dict[str, str | None]:
    """The stage of each prop whose stages have no block. No save holds it, so no restore sees it change."""
    return {
        each.spec.name: None if each.state < 0 else each.spec.stages[each.state].node.name
        for each in thing.watchers
        if isinstance(each, StageWatcher)
        and each.state is not None
        and not any(stage.on_enter or stage.on_exit for stage in each.spec.stages)
    }


class Subscriptions(Journal):
    """Keeps what happens until the host's call is over, so that a callback finds the world at rest."""

    def __init__(self, world: "World") -> None:
        self.world = world
        self.callbacks: dict[Key, dict[object, Callable[[Any], object]]] = {}
        self.waiting: deque[tuple[Callable[[Any], object], Happening | Diagnostic]] = deque()
        self.delivering = False

    def add(self, keys: Sequence[Key], callback: Callable[[Any], object]) -> Callable[[], None]:
        if not callable(callback):
            raise TypeError(f"a function to call is wanted here, not {callback!r}")
        if self.world._inner.journal is None and keys != [ERRORS]:
            observe(self.world._inner, self)
        token = object()
        for key in keys:
            self.callbacks.setdefault(key, {})[token] = callback

        def unsubscribe() -> None:
            for callbacks in self.callbacks.values():  # A reload may have given it other keys.
                callbacks.pop(token, None)

        return unsubscribe

    @contextmanager
    def reloading(self, program: ir.Program) -> Iterator[None]:
        """Follows the `renamed` lines of the new rules, and notes what they change by merely being loaded."""
        old, callbacks, waiting = self.world._inner, self.callbacks, list(self.waiting)
        names, self.callbacks = Names(program), {}
        for (kind, name), some in callbacks.items():
            known = {"event": program.records, "signal": program.signals}.get(kind)
            found = names.of_props(name) if name and kind == "stage" else []
            found += [names.of_global(name, known) or name] if name and known is not None else []
            for new in found if found else (name,):
                self.callbacks.setdefault((kind, new), {}).update(some)
        try:
            yield
        except BaseException:
            self.callbacks, self.waiting = callbacks, deque(waiting)
            raise
        for thing in list(old.objects.values()) if old.journal else ():
            if heir := self.world._inner.objects.get(thing.id):
                now = _idle_stages(heir)
                for prop, was in _idle_stages(thing).items():
                    prop = names.of_prop(heir.kind.node, prop) or prop
                    stage = now.get(prop, was)
                    if was != stage:
                        self._note("stage", prop, subject=heir, old=was, new=stage)
            elif names.of_global(thing.kind.name, program.types) is None:
                self.destroyed(thing)

    def deliver(self) -> None:
        if self.delivering:
            return
        self.delivering = True
        try:
            while self.waiting:
                callback, happening = self.waiting.popleft()
                callback(happening)
        finally:
            self.delivering = False

    def _note(self, kind: Sort, name: str, **parts: Any) -> None:
        callbacks = [
            *self.callbacks.get((kind, name), {}).values(),
            *self.callbacks.get((kind, None), {}).values(),
        ]
        if callbacks:
            told = {key: self.world._export(value) for key, value in parts.items()}
            happening = Happening(kind, values.short_name(name), self.world.now, **told)
            self.waiting.extend((callback, happening) for callback in callbacks)

    def emitted(self, event: values.Record) -> None:
        self._note("event", event.name, fields=event)

    def spawned(self, thing: objects.Object) -> None:
        self._note("spawn", "spawn", subject=thing)

    def destroyed(self, thing: objects.Object) -> None:
        self._note("destroy", "destroy", subject=thing)

    def signalled(self, name: str, thing: objects.Object | None) -> None:
        self._note("signal", name, subject=thing)

    def staged(self, thing: objects.Object, prop: str, old: ir.Stage | None, new: ir.Stage | None) -> None:
        self._note("stage", prop, subject=thing, old=old and old.name, new=new and new.name)
