"""Warns of handlers that always set each other off. Wherever something could end that, it says nothing."""

from collections.abc import Hashable, Iterator, Sequence

from hoyle import ir
from hoyle.check.analysis import Analysis
from hoyle.check.declarations.assembly import Assembler
from hoyle.check.review.loops import Edge, cycles
from hoyle.check.symbols.entries import Holder
from hoyle.diagnostics import Note
from hoyle.trees import Placed, children, walk
from hoyle.values import short_name

_LEAVES = (ir.Return, ir.Require, ir.Do, ir.Activate)  # The last three can be refused.
_UNSEATS = (ir.Destroy, ir.Become, ir.Remove, ir.Move, ir.Apply, ir.Transfer, ir.Spawn, ir.Settle, ir.Do)
_LAZY = (ir.Block, ir.Conditional, ir.Query, ir.Timer, ir.Try)


class _EventGraph:
    """`holders` has every handler, with the body that it is a member of, if any."""

    def __init__(self, an: Analysis) -> None:
        self.an = an
        entries = an.names.standing() + an.kinds.defined
        self.holders: dict[ir.Handler, Holder | None] = {
            handler: entry.holder for entry in entries if entry.pieces for _, handler in entry.pieces.handlers
        }
        self.hearers: dict[str, list[ir.Handler]] = {}
        for handler in self.holders:
            self.hearers.setdefault(handler.event, []).append(handler)
        self.emitted: dict[ir.Block, list[ir.Emit]] = {}

    def callees(self, part: Placed) -> list[ir.Function]:
        if isinstance(part, ir.MethodCall) and isinstance(part.receiver.type, ir.ObjectType):
            return [e.made for e in self.an.kinds.members(part.receiver.type.kinds, ("function",), part.name)]
        return [part.function] if isinstance(part, ir.Call) else []

    def reached(self, roots: Sequence[Placed], through_events: bool = False) -> Iterator[Placed]:
        waiting, seen = list(roots), set(roots)
        for root in waiting:
            for part in walk(root):
                yield part
                more = [function.body for function in self.callees(part) if not function.pure]
                if through_events and isinstance(part, ir.Emit):
                    more += (handler.body for handler in self.hearers.get(part.name, ()))
                waiting += (body for body in more if body not in seen)
                seen.update(more)

    def surely_emitted(self, block: ir.Block) -> list[ir.Emit]:
        if block not in self.emitted:
            found = self.emitted[block] = []
            for statement in block.statements:
                found += list(self._within(statement))
                refuses = (isinstance(part, _LEAVES[1:]) for part in self.reached([statement]))
                if any(isinstance(part, _LEAVES) for part in walk(statement)) or any(refuses):
                    break
        return self.emitted[block]

    def _within(self, part: Placed) -> Iterator[ir.Emit]:
        if isinstance(part, _LAZY):
            return
        is_lazy = isinstance(part, ir.Binary) and part.op in ("and", "or", "??")
        for child in list(children(part))[: 1 if is_lazy or isinstance(part, ir.For) else None]:
            yield from self._within(child)
        called = self.callees(part)
        if isinstance(part, ir.Emit):
            yield part
        elif isinstance(part, ir.If) and part.otherwise:
            others = self.surely_emitted(part.otherwise)
            for emit in self.surely_emitted(part.then):
                if any(other.name == emit.name for other in others):
                    yield ir.Emit(emit.name, (), place=emit.place)  # Its fields are in doubt.
        elif len(called) == 1 and isinstance(getattr(part, "receiver", None), ir.Self | None):
            yield from dict.fromkeys(self.surely_emitted(called[0].body))

    def edges(self, handler: Hashable) -> list[Edge]:
        assert isinstance(handler, ir.Handler)
        return [
            Edge(hearer, emit.place)
            for emit in self.surely_emitted(handler.body)
            for hearer in self.hearers.get(emit.name, ())
            if _is_ungated(hearer)
            and all(
                emit.fields and self._passes(handler, emit.fields[i], hearer, v) for i, v in hearer.filters
            )
        ]

    def _passes(self, sender: ir.Handler, given: ir.Expr, hearer: ir.Handler, wanted: ir.Expr) -> bool:
        given, wanted = (each.value if isinstance(each, ir.Narrow) else each for each in (given, wanted))
        match given:
            case ir.Field(ir.LocalOf(local), index) if local is sender.local:
                given = dict(sender.filters).get(index, given)
                given = given.value if isinstance(given, ir.Narrow) else given
        if isinstance(given, ir.Value) and isinstance(wanted, ir.Value):
            return bool(given.value == wanted.value)
        mine, theirs = self.holders[sender], self.holders[hearer]
        is_shared = mine and theirs and not mine.kinds.isdisjoint(theirs.kinds)
        return bool(is_shared) and type(given) is type(wanted) and _is_near(given) and _is_near(wanted)

    def may_end(self, loop: Sequence[ir.Handler]) -> bool:
        """Another handler may stop the event; and a member may be overridden, or its object be taken away."""
        others = [other for handler in loop for other in self.hearers[handler.event]]
        if any(isinstance(part, ir.Halt) for part in self.reached([other.body for other in others])):
            return True
        members = {handler for handler in loop if self.holders[handler]}
        if not members:
            return False
        types = list(map(Assembler(self.an).type_def, self.an.kinds.types()))
        hooked = {
            p.name for node in types for p in node.props.values() if p.on_min or p.on_max or not p.writable
        }
        hooked |= {"stacks", "remaining", "turns_left"}
        return not members <= {handler for node in types for handler in node.handlers} or any(
            isinstance(part, _UNSEATS)
            or (
                isinstance(part, ir.Assign)
                and isinstance(part.target, ir.Read)
                and part.target.name in hooked
            )
            for part in self.reached([other.body for other in others], through_events=True)
        )


def _is_ungated(handler: ir.Handler) -> bool:
    return not (handler.once or handler.guards or handler.counts)


def _is_near(value: ir.Expr) -> bool:
    return isinstance(value.target if isinstance(value, ir.Parent) else value, ir.Self)


def check_event_loops(an: Analysis) -> None:
    graph, told = _EventGraph(an), set[str]()
    for steps in cycles([each for each in graph.holders if _is_ungated(each)], graph.edges):
        loop = [handler for handler, _ in steps if isinstance(handler, ir.Handler)]
        is_new = told.isdisjoint(handler.event for handler in loop)
        told.update(handler.event for handler in loop)
        if is_new and not graph.may_end(loop):
            names = [f"`{short_name(handler.event)}`" for handler in (*loop, loop[0])]
            message = f"{names[0]} always sets itself off again, without end: {' -> '.join(names[:20])}"
            help = "give a handler a `when` or an `if` that ends it, or emit later, with `after`"
            later = zip(names[2:10], steps[1:], strict=False)
            notes = [Note(f"{name} is emitted here", place) for name, (_, place) in later]
            an.out.warn("endless-events", message, steps[0][1], help, *notes)
