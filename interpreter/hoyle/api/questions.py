"""Decisions that a host has taken over, and the question that is open.

Rules are Python functions, which cannot be put by half way. So a question abandons the call, and leaves the
runtime's world *suspended*, only to be read. An answer plays the call again on a world restored from before
it, with the answers so far. Chance is in the save, so it goes the same way. All that happens before the
newest answer has been heard of already, and is dropped.

A save before each call would make a small one cost as much as the world is large. So the `base` is saved only
now and then, and the `calls` since then are kept. Every change to the world must be among them.
"""

import json
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from hoyle import ir
from hoyle.api import driver
from hoyle.api.arguments import full_name
from hoyle.api.calls import METHODS, Call, bound_in, copied, decode, encode
from hoyle.api.errors import Question, Refused, RuleError, unknown
from hoyle.api.objects import Object
from hoyle.api.values import Record, visible_name
from hoyle.model.specs import OMITTED
from hoyle.runtime import errors
from hoyle.runtime.chance import Chance
from hoyle.runtime.saves.format import Entry, SaveError, part, shaped
from hoyle.runtime.saves.naming import Names
from hoyle.runtime.state import world as runtime
from hoyle.runtime.state.asking import Asked, Suspended
from hoyle.runtime.state.host import Token
from hoyle.runtime.state.objects import Object as Thing
from hoyle.values import short_name

if TYPE_CHECKING:
    from hoyle.api.world import World

GONE = "gone arguments"  # What the base holds along: the objects of the first call that it would leave out.
_PATIENCE = 4  # The base is saved anew once the calls since then have taken this many times as long as that.
_WRONG = (TypeError, ValueError, KeyError, AttributeError)  # What a call that does not fit the rules raises.


class Questions:
    """`taken` has, for each decision, the arguments for which it is taken over, encoded."""

    def __init__(self, world: "World") -> None:
        self.world = world
        self.taken: dict[str, list[Entry]] = {}
        self.open: Question | None = None
        self._asked: Asked | None = None
        self.is_running = self.is_replaying = False
        self.base, self.calls = "", list[Call]()
        self._reached: runtime.World | None = None  # What the base and the calls lead to.
        self._credit = 0.0
        self._call = Call("", (), {}, False, [])  # The one that is running.
        self._ahead: deque[Entry] = deque()  # What is left of its tape.
        self._functions: dict[str, Callable[..., object]] = {}  # The host's own, by their actions' names.
        self._gone: dict[int, Thing] = {}
        self._suspended: runtime.World | None = None  # What a replay has yet to catch up with.
        self._unheard: list[Any] = []
        self.heirs: WeakKeyDictionary[Token, dict[int, Thing]] = WeakKeyDictionary()

    def take_over(self, name: str, fields: Mapping[str, Any]) -> None:
        world, decision = self.world, self._decision(name)
        types, wanted = {local.name: local.type for local, _ in decision.parameters}, {}
        for key, value in sorted(fields.items()):
            if key not in types:
                raise unknown(f"`{name}` has no parameter", key, types)
            wanted[key] = self._data(world._importer.value(value, types[key], f"`{key}` of `{name}`"))
        if wanted not in self.taken.setdefault(decision.name, []):
            self.taken[decision.name].append(wanted)

    def hand_back(self, name: str) -> None:
        self.require_none()
        self.taken.pop(self._decision(name).name, None)

    def follow(self) -> list[str]:
        """Finds the decisions in rules that may have been edited, and lists those that are gone."""
        program, old, self.taken = self.world._inner.program, self.taken, {}
        names = {saved: Names(program).of_global(saved, _decisions(program)) for saved in old}
        for saved, name in names.items():
            if name:
                types = {local.name: local.type for local, _ in program.functions[name].parameters}
                self.taken[name] = [
                    {k: self._anew(v, types.get(k)) for k, v in x.items()} for x in old[saved]
                ]
        return [f"the decision `{short_name(saved)}`" for saved, name in names.items() if not name]

    def require_none(self) -> None:
        if self.open is not None:
            raise RuntimeError(f"the question `{self.open.name}` is open, so the world cannot be changed")

    def perform(self, method: str, arguments: Sequence[Any], named: Mapping[str, Any]) -> Any:
        self.require_none()
        world, inner = self.world, self.world._inner
        if not self.taken:
            self._reached = None
            return METHODS[method](world, *arguments, **named)
        arguments, named, gone = copied(arguments), copied(named), list[Thing]()
        data = (
            encode(arguments, partial(self._id_of, gone=gone)),
            encode(named, partial(self._id_of, gone=gone)),
        )
        call = Call(method, *data, bool(world._batches), sorted(inner.bound))
        began = perf_counter()
        if gone or inner is not self._reached or (self._credit < 0 and not self.calls[-1].batched):
            self._rebase(inner, gone)
            self._credit = (_PATIENCE + 1) * (perf_counter() - began)
        self.calls.append(call)
        if any(thing.world is not inner for thing in gone):  # Only a restore can bring it into this world.
            return self._driving(self._replay)
        try:
            return self._driving(partial(self._run, call, arguments, named))
        except _WRONG:
            call.wrong = True
            raise
        finally:
            self._credit -= perf_counter() - began

    def answer(self, option: Any) -> Any:
        question, world = self.open, self.world
        if question is None or self._asked is None:
            raise ValueError("no question is open")
        node, options = self._asked.node, self._asked.options
        what, offered = f"an answer to `{question.name}`", [self._data(each) for each in options]
        data = self._encode(option)
        if data not in offered:
            data = self._data(world._importer.value(option, node.type, what))
        if data not in offered:
            raise ValueError(f"{what} must be one of its options, and {option!r} is not")
        self.calls[-1].tape.append({"name": node.name, "value": data, "bound": sorted(world._inner.bound)})
        try:
            return self._driving(self._replay)
        except BaseException:
            if self.open is question:  # It was interrupted before it had caught up.
                self.calls[-1].tape.pop()
            raise

    def save(self) -> str:
        """At a question it is the world before the call, or before its batch, and the calls from there."""
        more: Entry = {"taken_over": dict(sorted(self.taken.items()))} if self.taken else {}
        if self.open is None:
            text = driver.save(self.world._inner)
        else:
            first = max((at + 1 for at, call in enumerate(self.calls[:-1]) if not call.batched), default=0)
            if first:
                with self._rewound(first) as inner:
                    self.base, self.calls = driver.save(inner), self.calls[first:]
            text, more["calls"] = self.base, [asdict(call) for call in self.calls]
        parts = (f",\n {json.dumps(key)}: {json.dumps(value)}" for key, value in more.items())
        return text.removesuffix("}\n") + "".join(parts) + "}\n"

    def resume(self, data: Entry, gone: object, drop: bool) -> None:
        """Takes up what `save` added, in a world that has just been restored."""
        world, taken = self.world, part(data, "taken_over", dict, optional=True)
        self.taken = {name: [shaped(x, dict, "a match") for x in part(taken, name, list)] for name in taken}
        missing, inner = self.follow(), world._inner
        if calls := [Call.read(entry) for entry in part(data, "calls", list, optional=True)]:
            heir = partial(Names(inner.program).of_global, known=inner.program.functions)
            for call in calls:
                call.bound = [heir(name) or name for name in call.bound]
                for entry in call.tape:
                    entry["name"] = heir(part(entry, "name", str)) or entry["name"]
                    if "bound" in entry:
                        entry["bound"] = [heir(name) or name for name in bound_in(entry)]
            self._rebase(inner, [x for x in gone if isinstance(x, Thing)] if type(gone) is tuple else [])
            self.calls, tape = calls, list(calls[-1].tape)
            try:
                with suppress(Question, Refused, RuleError):
                    self._driving(self._replay)
            except SaveError:
                raise
            except _WRONG as error:
                missing.append(f"the call that stood at a question: {error}")
            else:
                if self.open is None or calls[-1].tape != tape:
                    world.changes.append("the call that stood at a question now goes another way")
        if missing and not drop:
            raise SaveError("this save names things that the rules no longer have:", missing)
        world.changes += missing

    def _rebase(self, inner: runtime.World, gone: Sequence[Thing]) -> None:
        self.base = driver.save(inner, {GONE: (tuple(gone), ir.UNKNOWN)} if gone else None)
        self.calls, self._reached = [], inner

    def _driving(self, work: Callable[[], Any]) -> Any:
        """Subscribers hear only once it is over, since what they do are calls of their own."""
        world, subscriptions = self.world, self.world._subscriptions
        self.is_running, delivering, subscriptions.delivering = True, subscriptions.delivering, True
        try:
            return work()
        except Suspended as stop:
            self.open, self._asked, self._reached = self._question(stop.asked), stop.asked, None
            raise self.open from None
        finally:
            self.is_running, subscriptions.delivering = False, delivering
            if not world._batches:
                subscriptions.deliver()

    def _run(
        self, call: Call, arguments: Sequence[Any], named: Mapping[str, Any], closes: bool = False
    ) -> Any:
        world, inner = self.world, self.world._inner
        self._call, self._ahead, self._functions = call, deque(call.tape), inner.bound
        inner.chooser = self._choose
        self._lend(call.bound)
        if self._suspended and call is self.calls[-1] and not call.tape:
            self._catch_up()
        try:
            try:
                return METHODS[call.method](world, *arguments, **named)
            finally:
                if closes and not inner.suspended:
                    call.closes, world._batches = True, 0
                    world._settle()
        finally:
            inner.chooser, inner.bound = None, self._functions

    def _play(self, call: Call) -> Any:
        world = self.world
        batches, world._batches = world._batches, int(call.batched)
        closes = call.closes or (call.batched and not batches and call is self.calls[-1])
        try:
            arguments, named = decode([call.arguments, call.named], self._handle)
            with self._following():
                return self._run(call, arguments, named, closes)
        finally:
            world._batches = batches

    @contextmanager
    def _following(self) -> Iterator[None]:
        was, self.is_replaying = self.is_replaying, True
        try:
            yield
        finally:
            self.is_replaying = was

    def _anew(self, data: Any, kind: ir.Type | None) -> Any:
        """A value that may have been encoded before a member, a field or a type in it was renamed."""
        if kind is not None and self.world._inner.program.renames:
            with suppress(*_WRONG), self._following():
                value = decode(data, lambda id: self._handle(id) or NotImplemented)
                return self._data(self.world._importer.value(value, kind, ""))
        return data

    @contextmanager
    def _rewound(self, count: int) -> Iterator[runtime.World]:
        """The world after that many of the calls. Unless it then catches up, the old one comes back."""
        world, old = self.world, self.world._inner
        held: dict[str, Any] = {GONE: ir.UNKNOWN}
        waiting, running = world._subscriptions.waiting, self.is_running
        self._suspended, self._unheard, self.is_running = old, list(waiting), True
        delivering, world._subscriptions.delivering = world._subscriptions.delivering, True
        try:
            inner = world._inner = driver.rewound(old, self.base, held)
            self._gone = {thing.id: thing for thing in held[GONE] or () if thing}
            for call in self.calls[:count]:
                try:
                    self._play(call)
                except Exception as error:  # The host has seen it, unless edited rules are the cause.
                    if isinstance(error, _WRONG) and not call.wrong:
                        raise
            yield inner
        finally:
            self.is_running, world._subscriptions.delivering = running, delivering
            if self._suspended is not None:
                self._mute()
                world._inner = old

    def _replay(self) -> Any:
        with self._rewound(len(self.calls) - 1):
            try:
                result = self._play(self.calls[-1])
            except (Suspended, Refused, RuleError):
                self._catch_up()
                raise
            self._catch_up()
            return result

    def _mute(self) -> None:
        waiting = self.world._subscriptions.waiting
        waiting.clear()
        waiting += self._unheard
        self._suspended = None

    def _catch_up(self) -> None:
        """The replay has come as far as the suspended world, and takes its place."""
        old, new = self._suspended, self.world._inner
        if old is not None:
            self._mute()
            new.history, new.errors = old.history, old.errors
            self.open, self.heirs[old.token] = None, old.objects
            for past, things in list(self.heirs.items()):
                self.heirs[past] = {id: new.objects.get(id, thing) for id, thing in things.items()}

    def _recall(self, name: str) -> Entry | None:
        """The next thing on the tape. Under edited rules it may be another, and the rest is then dropped."""
        if self._ahead and self._ahead[0].get("name") != name:
            self._derail()
        return self._ahead[0] if self._ahead else None

    def _pass(self) -> None:
        self._ahead.popleft()
        if not self._ahead and self._call is self.calls[-1]:
            self._catch_up()

    def _derail(self) -> None:
        del self._call.tape[-len(self._ahead) :]
        self._ahead = deque([{}])
        self._pass()

    def _choose(self, inner: runtime.World, asked: Asked) -> object:
        name = asked.node.name
        if self.world._host.is_running:  # A bound function is only reading.
            return OMITTED
        if (entry := self._recall(name)) is not None:
            if "value" not in entry:
                self._pass()
                return OMITTED
            offered = [self._data(each) for each in asked.options]
            if (data := self._anew(entry["value"], asked.node.type)) in offered:
                self._lend(bound_in(entry))
                self._pass()
                return asked.options[offered.index(data)]
            self._derail()
        given = dict(zip(_parameters(asked), asked.arguments, strict=True))
        for wanted in self.taken.get(name, ()):
            if all(key in given and self._data(given[key]) == data for key, data in wanted.items()):
                inner.suspend(asked)
        self._call.tape.append({"name": name})
        return OMITTED

    def _lend(self, names: Sequence[str]) -> None:
        inner = self.world._inner
        inner.bound = {name: partial(self._stand_in, name) for name in names}

    def _stand_in(self, name: str, *arguments: object) -> object:
        """A bound function is called once, and its result is then taken from the tape."""
        world, inner = self.world, self.world._inner
        if (entry := self._recall(name)) is not None:
            self._pass()
            for stream in (drawn := part(entry, "chance", dict, optional=True)):
                inner.chance.stream(stream[1:] if stream else None).state = int(part(drawn, stream, str), 16)
            if "error" in entry:
                raise errors.RuleError("host-failed", str(entry["error"]))
            result = inner.program.functions[name].result
            return world._importer.value(decode(entry.get("value"), self._handle), result, f"`{name}`")
        function = self._functions.get(name)
        if function is None:  # A save that has gone another way, before the host could bind it.
            del inner.bound[name]
            return inner.model.function(inner.program.functions[name])(inner, None, *arguments)
        entry, before = {"name": name}, _states(inner.chance)
        self._call.tape.append(entry)
        try:
            value = function(*arguments)
            entry["value"] = self._data(value)
            return value
        except errors.RuleError as error:
            entry["error"] = error.message
            raise
        finally:
            if (after := _states(inner.chance)) != before:  # It has called a formula that draws.
                entry["chance"] = {stream: f"{state:x}" for stream, state in after.items()}

    def _question(self, asked: Asked) -> Question:
        world, name = self.world, asked.node.name
        short = visible_name(world._inner.program, name)
        fields = Record(
            short, dict(zip(_parameters(asked), map(world._export, asked.arguments), strict=True))
        )
        return Question(short, fields, world._export(asked.options), world.rules.doc(name))

    def _decision(self, name: str) -> ir.Function:
        program = self.world._inner.program
        return program.functions[full_name(program, name, _decisions(program), "decision")]

    def _data(self, value: object) -> Any:
        return self._encode(self.world._export(value))

    def _encode(self, value: object) -> Any:
        return encode(value, self._id_of)

    def _id_of(self, value: object, gone: list[Thing] | None = None) -> int | None:
        if not isinstance(value, Object) or value.world is not self.world:
            return None
        if gone is not None and value.gone and value._inner.world.model is self.world._inner.model:
            gone.append(value._inner)
        return value.id

    def _handle(self, id: int) -> Object | None:
        thing = self.world._inner.objects.get(id) or self._gone.get(id)
        return Object(self.world, thing) if thing else None


def _decisions(program: ir.Program) -> dict[str, ir.Function]:
    return {name: function for name, function in program.functions.items() if function.decision}


def _parameters(asked: Asked) -> list[str]:
    return [each.local.name for each in asked.node.arguments]


def _states(chance: Chance) -> dict[str, int]:
    return {"": chance.state} | {f" {name}": stream.state for name, stream in chance.streams.items()}
