"""A world, as a host drives it. It settles after each call, and then tells its subscribers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from hoyle import explain, ir, numbers
from hoyle.api import driver
from hoyle.api.arguments import Duration, Importer, duration, writable_prop
from hoyle.api.boundary import READ_ONLY, Boundary
from hoyle.api.calls import replayable
from hoyle.api.errors import Question, Refused, RuleError, unknown
from hoyle.api.feeds import Feed
from hoyle.api.hosting import Hosting
from hoyle.api.objects import Object, Option, option_for
from hoyle.api.questions import Questions
from hoyle.api.subscriptions import ERRORS, Callback, Subscriptions, announced
from hoyle.api.tasks import Task
from hoyle.api.values import Record, to_python
from hoyle.diagnostics import Diagnostic
from hoyle.explain import Why
from hoyle.model.specs import OMITTED
from hoyle.runtime.features import interactions, mutations, piles, skills, statuses
from hoyle.runtime.objects import becoming, lifecycle
from hoyle.runtime.props.writing import write, write_sum
from hoyle.runtime.reactive.graph import Condition, Node
from hoyle.runtime.state import world as runtime
from hoyle.runtime.state.objects import Object as Thing
from hoyle.runtime.time import clock, events
from hoyle.runtime.time.events import snapshot

if TYPE_CHECKING:
    from hoyle.api.rules import Rules


class World(Boundary):
    """Made by `Rules.world` or `Rules.restore`. Worlds share no state."""

    rules: "Rules"
    changes: list[str]  # What the latest restore or reload dropped, or changed to fit.
    _host: Hosting
    _subscriptions: Subscriptions

    def __init__(self, rules: "Rules", start: Callable[..., runtime.World], work_limit: int | None) -> None:
        self.rules = rules
        self.changes = []
        self._subscriptions = Subscriptions(self)
        self._importer = Importer(self)
        self._batches = 0
        self._questions: Questions | None = None
        self._host = Hosting(self, work_limit)
        self._inner = start(host=self._host)

    def __repr__(self) -> str:
        return f"<World at {numbers.show_duration(self._inner.now)}, {len(self._inner.objects)} objects>"

    @property
    def now(self) -> float:
        """In seconds."""
        return numbers.to_float(self._inner.now)

    @property
    def errors(self) -> list[Diagnostic]:
        """Errors in rules, each of which abandoned its own block: one for each place."""
        return list(self._inner.errors.values())

    def objects(self, kind: str | None = None) -> list[Object]:
        """All living objects, oldest first; or `instances` of a type, a trait or a tag."""
        inner = self._inner
        found = inner.objects.values() if kind is None else inner.roster(self.rules._kinds(kind)).read()
        return [Object(self, thing) for thing in sorted(found, key=lambda thing: thing.id)]

    def object(self, which: int | Object) -> Object:
        """The living object with that id, or the twin here of an object of another world."""
        id = which.id if isinstance(which, Object) else which
        if id not in self._inner.objects:
            raise KeyError(f"no object #{id} lives in this world")
        return Object(self, self._inner.objects[id])

    def signals(self, name: str) -> int:
        """How often a signal or an event has been announced."""
        names = {full for _, full in announced(self._inner.program, name)}
        return sum(self._inner.counts.get(full, 0) for full in names)

    @replayable
    def spawn(
        self,
        type: str,
        values: Mapping[str, Any] | None = None,
        /,
        *,
        into: Object | None = None,
        slot: str | None = None,
        **props: Any,
    ) -> Object:
        """First values are given by name, or in `values`. If nothing takes the object, it is `gone`."""
        inner = self._inner
        name = self._importer.declared(type, inner.program.types, "type")
        given = self._importer.first_values(inner.program.types[name], values, props)
        place = None if into is None and slot is None else self._importer.place(into, slot)
        if place is None:
            thing = self._act(lifecycle.spawn_beside, inner, name, given, None)
        else:
            thing = self._act(lifecycle.spawn_into, inner, name, given, *place)
        assert thing is not None
        return Object(self, thing)

    @replayable
    def move(self, thing: Object, into: Object, slot: str | None = None, *, at: int | None = None) -> bool:
        """At once; in an ordered slot, to the position `at`. Says whether it is there afterwards."""
        inner, place = self._importer.thing(thing), self._importer.place(into, slot)
        position = self._importer.value(at, ir.NUMBER, "`at`")

        def move() -> bool:
            if position is None:
                lifecycle.move(inner, *place)
            else:
                piles.move_to(inner, *place, position)
            return thing.parent == into and not thing.gone and place[1] in (None, thing.slot_name)

        return self._act(move)

    @replayable
    def put(self, thing: Object, into: Object, slot: str | None = None) -> None:
        """As a player would: it takes the slot's time, and can be `Refused`."""
        self._act(interactions.put, self._importer.thing(thing), *self._importer.place(into, slot))

    def refusal_to_put(self, thing: Object, into: Object, slot: str | None = None) -> Refused | None:
        """What `put` would meet before any time passes."""
        inner, place = self._importer.thing(thing), self._importer.place(into, slot)
        try:
            self._act(interactions.check_put, inner, *place, acts=False)
        except Refused as refused:
            return refused
        return None

    @replayable
    def destroy(self, thing: Object) -> None:
        self._act(lifecycle.destroy, self._importer.thing(thing))

    @replayable
    def become(self, thing: Object, type: str) -> None:
        name = self._importer.declared(type, self._inner.program.types, "type")
        self._act(becoming.become, self._importer.thing(thing), name)

    @replayable
    def advance(self, span: Duration, until: str | Iterable[str] = ()) -> str | None:
        """Lets time pass: seconds, a `timedelta`, or a text such as `"1h"` or `"3 ticks"`.

        It stops after the tick on which one of the signals or events `until` comes, and returns that name.
        """
        inner, steps = self._inner, duration(span, self._inner.clock, "`advance`")
        if self._host.is_running:
            raise RuntimeError(READ_ONLY)
        if steps < 0:
            raise ValueError("time cannot go back")
        if until == ():
            self._act(clock.advance, inner, steps, acts=False)
            return None
        known = {*inner.program.signals, *inner.program.records}
        names = {
            full: name
            for name in ([until] if isinstance(until, str) else until)
            for _, full in announced(inner.program, self._importer.heir(name, known))
        }
        before = {full: events.signals(inner, full, None) for full in names}

        def heard(reader: Node | None) -> str | None:
            return next(
                (names[full] for full in names if events.signals(inner, full, reader) > before[full]), None
            )

        def wait() -> str | None:
            condition = Condition(inner, lambda *_: heard(inner.reader), None)
            try:
                clock.advance(inner, steps, condition if names else None)
            finally:
                condition.retire()
            return heard(None)

        return self._act(wait, acts=False)

    @replayable
    def do(
        self, thing: Object, name: str, instrument: Object | None = None, agent: Object | None = None
    ) -> None:
        """An interaction, with the time that it takes. Raises `Refused`, and `RuleError`."""
        attempt = self._importer.interaction(thing, name, instrument, agent)
        if fault := self._act(interactions.do, *attempt, False):
            raise RuleError(attempt[0].world.diagnose(fault))

    @replayable
    def start(
        self, thing: Object, name: str, instrument: Object | None = None, agent: Object | None = None
    ) -> Task:
        """`do` that does not wait: it is `Refused` now, or ends by itself when its time has passed."""
        return self._act(self._host.start, *self._importer.interaction(thing, name, instrument, agent))

    @property
    def tasks(self) -> list[Task]:
        """Those under way, oldest first."""
        return self._host.under_way()

    def interactions(
        self, thing: Object, instrument: Object | None = None, agent: Object | None = None
    ) -> list[Option]:
        """What can be done to it now, and what cannot. The instrument is tried on those that take one."""
        inner = self._importer.thing(thing)
        tool, doer = self._importer.optional(instrument), self._importer.optional(agent)
        nodes = inner.kind.node.interactions.values()
        return [self._act(option_for, self, inner, node, tool, doer, acts=False) for node in nodes]

    def call(self, name: str, /, *arguments: Any, **named: Any) -> Any:
        """A top-level formula or action; `Object.call` has an object's. Raises `Refused`."""
        return self._call(None, name, arguments, named)

    @replayable
    def emit(self, event: str, /, **fields: Any) -> Record:
        """Runs its handlers, and gives the event as they left it, with `cancelled`."""
        inner = self._inner
        known = {name: record for name, record in inner.program.records.items() if record.event}
        node = known[self._importer.declared(event, known, "event")]
        given = self._importer.fields(node, node.fields[:-1], fields)
        left = self._act(events.announce, inner, node.name, *given)
        record: Record = self._export(snapshot(inner.model.record(node.name), left))
        return record

    @replayable
    def apply(
        self,
        status: str,
        to: Object,
        values: Mapping[str, Any] | None = None,
        /,
        *,
        duration: Duration | None = None,
        turns: float | None = None,
        source: Object | None = None,
        **props: Any,
    ) -> None:
        """With no `duration` and no `turns` it has no end."""
        program = self._inner.program
        known = {name: node for name, node in program.types.items() if node.status}
        name = self._importer.declared(status, known, "status")
        if turns is not None and "turns" in known[name].props:  # Its own prop hides the keyword.
            props["turns"], turns = turns, None
        given = self._importer.first_values(known[name], values, props)
        count = OMITTED if turns is None else self._importer.value(turns, ir.NUMBER, "`turns`")
        span = OMITTED if duration is None else self._importer.value(duration, ir.DURATION, "`duration`")
        target, giver = self._importer.thing(to), self._importer.to_keep(source)
        self._act(statuses.apply, name, given, target, span, giver, count)

    @replayable
    def remove(self, name: str, thing: Object) -> None:
        """Takes a status or a mutation off an object."""
        inner = self._importer.thing(thing)
        name = self._importer.heir(
            name, {*inner.kind.node.mutations, *self._inner.program.kinds}, inner.kind.name
        )
        if name in inner.kind.node.mutations:
            self._act(mutations.lose, name, inner)
        else:
            self._act(statuses.remove, inner, self.rules._kinds(name), None)

    @replayable
    def grant(self, mutation: str, thing: Object) -> None:
        inner = self._importer.thing(thing)
        mutation = self._importer.member(inner, mutation, inner.kind.node.mutations, "mutation")
        self._act(mutations.grant, mutation, inner)

    @replayable
    def remember(self, thing: Object, memory: str, /, **fields: Any) -> None:
        inner = self._importer.thing(thing)
        known = {name: prop.type for name, prop in inner.kind.node.props.items() if prop.keeps}
        kind = known[memory := self._importer.member(inner, memory, known, "memory")]
        assert isinstance(kind, ir.ListType)
        self._act(mutations.remember, inner, memory, self._importer.value(fields, kind.item, f"`{memory}`"))

    @replayable
    def activate(self, skill: Object) -> None:
        """Raises `Refused`."""
        self._act(skills.activate, self._importer.skill(skill))

    @replayable
    def deactivate(self, skill: Object) -> None:
        self._act(skills.deactivate, self._importer.skill(skill))

    def on(self, name: str, callback: Callback) -> Callable[[], None]:
        """Subscribes to an event, a signal, `"spawn"` or `"destroy"`. Returns a function that ends that."""
        if name in ("spawn", "destroy") and name not in self._inner.program.signals:
            return self._subscriptions.add([("spawn" if name == "spawn" else "destroy", name)], callback)
        return self._subscriptions.add(announced(self._inner.program, name), callback)

    def on_stage(self, callback: Callback, prop: str | None = None) -> Callable[[], None]:
        """Subscribes to every change of stage, or to those of props of one name."""
        staged = {
            p.name for node in self._inner.program.types.values() for p in node.props.values() if p.stages
        }
        if prop is not None and prop not in staged:
            raise unknown("there is no prop with stages called", prop, staged)
        return self._subscriptions.add([("stage", prop)], callback)

    def on_error(self, callback: Callable[[Diagnostic], Any]) -> Callable[[], None]:
        """Subscribes to every error in rules, each time. The logger `hoyle` then hears of none."""
        return self._subscriptions.add([ERRORS], callback)

    def bind(self, name: str, function: Callable[..., Any] | None) -> None:
        """The host's function stands in for a top-level action, until `None` is bound."""
        self._host.bind(name, function)

    def take_over(self, name: str, values: Mapping[str, Any] | None = None, /, **fields: Any) -> None:
        """From now on the decision raises `Question`, wherever its arguments match those given."""
        self._questions = self._questions or Questions(self)
        self._questions.take_over(name, {**(values or {}), **fields})

    def hand_back(self, name: str) -> None:
        """Leaves the decision to its bot again."""
        (self._questions or Questions(self)).hand_back(name)

    @property
    def question(self) -> Question | None:
        """While one is open, the world can be read and saved, and not changed."""
        return self._questions.open if self._questions else None

    def answer(self, option: Any) -> Any:
        """Goes on from the open question. It gives what the call would have, or raises the next one."""
        return (self._questions or Questions(self)).answer(option)

    def watch(self, *props: str) -> Feed:
        """A feed of the changes, from now on, to the effective values of props of those names."""
        feed = Feed(self, props)
        self._host.feeds.add(feed)
        return feed

    @contextmanager
    def batch(self) -> Iterator[None]:
        """The world settles once, at the end, and its subscribers hear then."""
        self._batches += 1
        try:
            yield
        finally:
            self._batches -= 1
            if self.question is None:
                self._settle()
            elif not self._batches:
                self._subscriptions.deliver()

    @replayable
    def _settle(self) -> None:
        self._act(lambda: None, acts=False)

    def why(
        self,
        thing: Object,
        name: str | None = None,
        *,
        instrument: Object | None = None,
        agent: Object | None = None,
    ) -> Why:
        """Explains a prop, an interaction or a mutation; with no name, whether a skill is ready."""
        inner = self._importer.thing(thing)
        if name is None:
            if inner.kind.node.skill is None:
                raise TypeError(f'{thing} is no skill, so say what to explain: `world.why(thing, "prop")`')
            return self._act(explain.why_skill, inner, acts=False)
        known = [*inner.kind.props, *inner.kind.node.interactions, *inner.kind.node.mutations]
        if name not in known:
            raise unknown(f"{thing} has no prop, interaction or mutation", name, known)
        tool, doer = self._importer.optional(instrument), self._importer.optional(agent)
        return self._act(explain.why_member, inner, name, tool, doer, acts=False)

    def history(self, thing: Object, prop: str) -> Why:
        """The writes to a stored value, in a world made with `history=True`."""
        return explain.history_of(self._importer.thing(thing), thing._prop(prop).name)

    def save(self) -> str:
        """Versioned JSON text that holds everything. Equal worlds give equal text."""
        return self._questions.save() if self._questions else driver.save(self._inner)

    def fork(self) -> "World":
        """A twin to look ahead in, with the same chance to come and no subscribers."""
        history = self._inner.history
        invariants, work_limit = self._inner.checks_invariants, self._host.work_limit or None
        twin = self.rules.restore(self.save(), invariants=invariants, work_limit=work_limit)
        twin._host.inherit(self._host)
        driver.keep_written(driver.written(self._inner), twin._inner)
        twin._inner.history = None if history is None else history.copy()
        return twin

    def reload(self, rules: "Rules", *, retune: bool = False) -> list[str]:
        """Lets other rules take over. Handles and subscriptions stay good. Returns what no longer fitted.

        With `retune`, a prop that still has its old first value, and was never written, takes the new one.
        """
        changes: list[str] = []
        if self._questions:
            self._questions.require_none()
        with self._subscriptions.reloading(rules._program):
            self._inner = driver.reload(self._inner, rules._model, changes, retune)
        self._inner.refuel()
        self._host.follow()
        changes += self._questions.follow() if self._questions else ()
        self.rules, self.changes = rules, changes
        if not self._batches:
            self._subscriptions.deliver()
        return changes

    def _export(self, value: Any) -> Any:
        return to_python(value, self._inner.program, self)

    def _follow(self, old: Thing) -> Thing:
        """An object from before a reload or an answer, as it is now. One that did not come along is gone."""
        if self._questions:
            old = self._questions.heirs.get(old.world.token, {}).get(old.id, old)
        if old.id not in self._inner.objects and not old.gone:
            lifecycle.discard(old)
        return self._inner.objects.get(old.id, old)

    @replayable
    def _cancel(self, id: str) -> None:
        self._act(self._host.cancel, int(id))

    @replayable
    def _write(self, thing: Object, name: str, value: Any, adds: bool) -> None:
        inner, how = self._importer.thing(thing), write_sum if adds else write
        name = self._importer.member(inner, name, inner.kind.node.props, "prop")
        prop = writable_prop(inner.kind.node, name, inner)
        self._act(how, inner, name, self._importer.value(value, prop.type, f"`{name}` of {inner}"))

    @partial(replayable, reads=lambda world, thing, name, *_: world._importer.function(thing, name).pure)
    def _call(self, thing: Object | None, name: str, given: Sequence[Any], named: Mapping[str, Any]) -> Any:
        function, receiver = self._importer.function(thing, name), self._importer.optional(thing)
        arguments = self._importer.arguments(function, given, named)
        inner = self._inner
        compiled, acts = inner.model.function(function), not (function.pure or function.waits)
        if function.waits and self._host.is_running:
            raise RuntimeError(READ_ONLY)
        run, first = (
            (inner.metered, compiled) if inner.work_limit and not function.waits else (compiled, inner)
        )
        return self._export(self._act(run, first, receiver, *arguments, acts=acts))
