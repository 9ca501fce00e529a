"""Writes checked expressions as Python.

Code is *watched* when a cached value or a gate is being worked out. It then tells every source that it
reads who is reading, and a number may be a line that moves with the clock.
"""

import ast
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from hoyle import ir
from hoyle.compile import build as b
from hoyle.compile.arithmetic import FractionWriter
from hoyle.compile.unit import identifier
from hoyle.model import analysis
from hoyle.model.functions import BUILTINS, DRAWS
from hoyle.model.layout import FLAGS
from hoyle.runtime.builtins.library import LIBRARY, TAKES_NONE

if TYPE_CHECKING:
    from hoyle.compile.compiler import Compiler

_ORDERINGS = frozenset({"<", "<=", ">", ">="})
_MAKERS = (ir.ListOf, ir.MapOf, ir.RecordOf, ir.Query, ir.Emit)


class ExpressionWriter:
    """Writes the expressions of one function."""

    def __init__(self, compiler: "Compiler", watched: bool = False) -> None:
        self.compiler = compiler
        self.watched = watched
        self.constant = compiler.unit.constant
        self._locals: dict[ir.Local, str] = {}
        self._namesakes = Counter[str]()
        self._temporaries = 0
        self.written: tuple[str, ir.Local] | None = None  # After `=`: the prop, and what holds its object.

    def name(self, local: ir.Local) -> str:
        if local not in self._locals:
            stem = identifier(local.name)
            earlier = self._namesakes[stem]
            self._namesakes[stem] += 1
            self._locals[local] = f"{stem}__{earlier + 1}_" if earlier else f"{stem}_"
        return self._locals[local]

    def temporary(self) -> str:
        self._temporaries += 1
        return f"t{self._temporaries}"

    @property
    def reader(self) -> ast.expr:
        return b.attribute("w", "reader") if self.watched else b.literal(None)

    def expr(self, expr: ir.Expr | None) -> ast.expr:
        if expr is None:
            return b.literal(None)
        code = self._write(expr)
        if self._is_new(expr) and self.compiler.nests(expr.type):
            code = b.call("weighed", "w", code)
        return self.compiler.unit.mark(code, expr.place)

    def _is_new(self, expr: ir.Expr) -> bool:
        """Whether it puts a value together from others."""
        if isinstance(expr, ir.LocalOf):
            return expr.local in self.compiler.live_events
        return isinstance(expr, _MAKERS) or (isinstance(expr, ir.Binary) and expr.op in ("join", "merge"))

    def _scanned(self, expr: ir.Expr, code: ast.expr) -> ast.expr:
        """Pays for going through a list or a map, unless it is written out."""
        is_long = isinstance(expr.type, ir.ListType | ir.MapType) and not isinstance(expr, _MAKERS)
        return b.call("scanned", "w", code) if is_long else code

    def still(self, expr: ir.Expr | None) -> ast.expr:
        """As `expr`, but never a line."""
        code = self.expr(expr)
        moves = expr is not None and self.watched and analysis.may_move(expr.type)
        return b.call("still", code) if moves and not isinstance(code, ast.Constant) else code

    def someone(self, expr: ir.Expr) -> ast.expr:
        """An object, with a stand-in for `none` that has nothing."""
        return b.load("self") if isinstance(expr, ir.Self) else b.either(self.expr(expr), "NOBODY")

    def collection(self, expr: ir.Expr) -> ast.expr:
        return b.either(self.expr(expr), b.tuple_of(()))

    def groups(self, expr: ir.Expr) -> ast.expr:
        """The slots, or the list of a type's objects, whose members `expr` gives."""
        if isinstance(expr, ir.Instances):
            return b.tuple_of([b.call(b.attribute("w", "roster"), self.constant(expr.kinds))])
        assert isinstance(expr, ir.Items | ir.Contents)
        names = (expr.name, None) if isinstance(expr, ir.Items) else (None, expr.which)
        return b.call("slots_in", self.expr(expr.target), *map(b.literal, names), self.reader)

    def kinds(self, kinds: frozenset[str] | ir.Expr) -> ast.expr:
        return self.constant(kinds) if isinstance(kinds, frozenset) else b.tuple_of([self.expr(kinds)])

    def values(self, values: Sequence[tuple[str, ir.Expr]]) -> ast.expr:
        return ast.Dict([b.literal(name) for name, _ in values], [self.expr(value) for _, value in values])

    def into(self, into: ir.Into) -> list[ast.expr]:
        return [self.expr(into.target), b.literal(into.slot)]

    def emit(self, expr: ir.Emit) -> ast.expr:
        """Gives the live event."""
        fields = [*map(self.expr, expr.fields), *map(b.literal, FLAGS), b.attribute("w", "fuel")]
        return b.call("emit", "w", b.literal(expr.name), b.list_of(fields))

    def _write(self, expr: ir.Expr) -> ast.expr:
        if (self.compiler.on_types or isinstance(expr, ir.FirstOf)) and (code := self._about_types(expr)):
            return code
        match expr:
            case ir.Value():
                return self.constant(expr.value)
            case ir.ConstOf():
                return self.constant(self.compiler.const(expr.name), expr.name)
            case ir.LocalOf(local):
                if local in self.compiler.live_events and isinstance(local.type, ir.RecordType):
                    return b.call("snapshot", self._record(local.type.name), self.name(local))
                return b.load(self.name(local))
            case ir.Self():
                return b.load("self")
            case ir.Read():
                return self._read(expr)
            case _ if ir.is_arithmetic(expr):
                return self._arithmetic(expr, FractionWriter.rounded)
            case ir.Binary():
                return self._binary(expr)
            case ir.Unary("not", operand):
                return b.negate(self.expr(operand))
            case ir.Between():
                return b.call("between", self.expr(expr.value), self.expr(expr.low), self.expr(expr.high))
            case ir.Conditional():
                return b.choose(self.expr(expr.test), self.expr(expr.then), self.expr(expr.otherwise))
            case ir.Call():
                return self._call(expr)
            case ir.MethodCall():
                return self._method_call(expr)
            case ir.Builtin():
                return self._builtin(expr)
            case ir.Decide():
                return self._decide(expr)
            case ir.Spawn():
                made = [self.expr(expr.what), self.values(expr.values)]
                if expr.copies:
                    made = [ast.Starred(b.call("likeness", made[0]), ast.Load())]
                if expr.into is None:
                    return b.call("spawn_beside", "w", *made, "self")
                return b.call("spawn_into", "w", *made, *self.into(expr.into))
            case ir.Emit():
                return b.call("snapshot", self._record(expr.name), self.emit(expr))
            case ir.Try():
                free = analysis.free_locals(expr)
                attempt = self.constant(self.compiler.attempt(expr.attempt, free))
                return b.call("attempt", "w", attempt, "self", *map(self.name, free))
        return self._about_data(expr) or self._about_objects(expr)

    def _about_types(self, expr: ir.Expr) -> ast.expr | None:
        """What is asked of a type; or in the code of its first values, of the type that stands for `self`."""
        firsts = self.compiler.first_values
        match expr:
            case ir.FirstOf(target, name, facet) | ir.Read(target, name, facet):
                if (name, facet) not in firsts.wanted:
                    firsts.wanted.append((name, facet))
                return b.call(
                    self.constant(firsts.read), self.expr(target), b.literal(name), b.literal(facet)
                )
            case ir.InStage(target):
                return b.call(self.constant(firsts.in_stage), self.expr(target), self.constant(expr))
            case ir.MethodCall(receiver, name, arguments):
                given = [self.expr(receiver), *self._arguments(arguments)]
                return b.call(self.constant(firsts.call), b.literal(name), "w", *given)
            case ir.Is(subject, kinds):
                return b.compare(b.either(self.expr(subject), b.literal("")), "in", self.kinds(kinds))
            case ir.Builtin("type_of", (thing,)):
                return self.expr(thing)
        return None

    def _about_data(self, expr: ir.Expr) -> ast.expr | None:
        match expr:
            case ir.ListOf():
                return b.tuple_of(map(self.still, expr.items))
            case ir.MapOf():
                pairs = (b.tuple_of([self.still(key), self.still(value)]) for key, value in expr.entries)
                return b.call("Map", b.tuple_of(pairs))
            case ir.RecordOf():
                return b.call(self._record(expr.name), b.tuple_of(map(self.still, expr.fields)))
            case ir.Field(ir.LocalOf(local), index) if local in self.compiler.live_events:
                return b.item(self.name(local), index)
            case ir.Field(target, index):
                return self._unless_none([self.expr(target)], lambda record: b.item(record, index))
            case ir.Subscript(target, key):
                helper = "look_up" if isinstance(target.type, ir.MapType) else "item_at"
                return b.call(helper, self.expr(target), self.still(key))
            case ir.Query():
                return self._query(expr, None)
            case ir.Aggregate(name, ir.Query() as query):
                return self._query(query, name)
            case ir.Aggregate(name, source):
                items = self.collection(source)
                # A list's length is at hand, but that of a slot or of `instances` may need sorting first.
                is_quick = name in ("count", "first") and isinstance(
                    source, ir.LocalOf | ir.Read | ir.ConstOf
                )
                return b.aggregate(name, items if is_quick else self._scanned(source, items))
        return None

    def _about_objects(self, expr: ir.Expr) -> ast.expr:
        match expr:
            case ir.Now():
                return b.call("watch_now", "w") if self.watched else b.attribute("w", "now")
            case ir.Singleton():
                return b.call("singleton", "w", b.literal(expr.name), self.reader)
            case ir.Instances():
                return b.call("instances", "w", self.constant(expr.kinds), self.reader)
            case ir.Signals():
                return b.call("signals", "w", b.literal(expr.name), self.reader)
            case ir.Parent():
                return b.attribute(self._shape(expr.target), "parent")
            case ir.IsGone():
                return b.attribute(self._shape(expr.subject), "gone")
            case ir.Ancestor():
                return b.call("ancestor", self.expr(expr.target), b.literal(expr.having), self.reader)
            case ir.Items():
                return b.call("items", self.expr(expr.target), b.literal(expr.name), self.reader)
            case ir.Contents():
                return b.call("contents", self.expr(expr.target), b.literal(expr.which), self.reader)
            case ir.Is(subject, kinds) if isinstance(subject.type, ir.TypeType):
                name = b.either(self.expr(subject), b.literal(""))
                return b.compare(name, "in", self.kinds(kinds))
            case ir.Is(subject, kinds):
                return b.compare(b.attribute(self._shape(subject), "kind", "name"), "in", self.kinds(kinds))
            case ir.InStage():
                test = [b.literal(text) for text in (expr.name, expr.stage, expr.mode)]
                return b.call("in_stage", self.expr(expr.target), *test, self.reader)
            case ir.Has():
                subject_code, mutation = self.expr(expr.subject), b.literal(expr.mutation)
                return b.call("has", subject_code, self.kinds(expr.kinds), mutation, self.reader)
            case ir.Narrow():
                return b.call(
                    "narrow", self.expr(expr.value), self.constant(expr.kinds), b.literal(expr.wanted)
                )
        raise NotImplementedError(type(expr).__name__)

    def _shape(self, expr: ir.Expr) -> ast.expr:
        """An object whose type or place is about to be read."""
        return b.call("watch_shape", self.expr(expr), self.reader) if self.watched else self.someone(expr)

    def _record(self, name: str) -> ast.expr:
        return self.constant(self.compiler.record(name))

    def _read(self, expr: ir.Read) -> ast.expr:
        if expr.facet != "value":
            return b.call(f"read_{expr.facet}", self.expr(expr.target), b.literal(expr.name), self.reader)
        if self.written and self.written[0] == expr.name:
            return b.call(
                "read_for", self.name(self.written[1]), self.expr(expr.target), b.literal(expr.name)
            )
        if self.watched:
            return b.call("watch", self.expr(expr.target), b.literal(expr.name), self.reader)
        return b.item(b.attribute(self.someone(expr.target), "values"), expr.name)

    def _unless_none(
        self,
        operands: list[ast.expr],
        combine: Callable[..., ast.expr],
        otherwise: bool | None = None,
        lazy: bool = True,
    ) -> ast.expr:
        """`combine(*operands)`, or `otherwise` if one is `none`. All are evaluated, once and in order."""
        absent: list[ast.expr] = []
        present: list[ast.expr] = []
        for code in operands:
            if isinstance(code, ast.Constant) and code.value is not None:
                present.append(code)
                continue
            name = code.id if isinstance(code, ast.Name) else self.temporary()
            test = b.is_none(name if isinstance(code, ast.Name) else b.named(name, code))
            if absent and (not lazy or any(isinstance(part, ast.Call) for part in ast.walk(code))):
                absent = [b.operate(b.any_of(absent), "|", test)]
            else:  # Evaluating it could have no effect, so it may be passed over.
                absent.append(test)
            present.append(b.load(name))
        result = combine(*present)
        return b.choose(b.any_of(absent), b.literal(otherwise), result) if absent else result

    def _binary(self, expr: ir.Binary) -> ast.expr:
        op = expr.op
        if op == "in" and isinstance(expr.right, ir.Items):
            # Asking the object where it is spares a large slot from telling all its members of each change.
            slot = [self.expr(expr.right.target), b.literal(expr.right.name)]
            return b.call("is_inside", self.expr(expr.left), *slot, self.reader)
        if op in ("and", "or"):
            tests = [self._truth(expr.left), self._truth(expr.right)]
            return b.all_of(tests) if op == "and" else b.either(*tests)
        if op in ("in", ".."):
            left = self.still(expr.left)
            if op == "in":
                among, is_map = self.collection(expr.right), isinstance(expr.right.type, ir.MapType)
                return b.compare(left, "in", among if is_map else self._scanned(expr.right, among))
            return b.call("span", "w", left, self.still(expr.right))
        left, right = self.expr(expr.left), self.expr(expr.right)
        if op in ("==", "!="):
            if isinstance(right, ast.Constant) and right.value is None:
                return b.compare(left, "is" if op == "==" else "is not", right)
            is_short = isinstance(expr.right, (ir.Value, *_MAKERS))
            return b.compare(left if is_short else self._scanned(expr.left, left), op, right)
        if op in _ORDERINGS:
            return self._unless_none([left, right], lambda x, y: b.compare(x, op, y), otherwise=False)
        if op == "??":
            name = self.temporary()
            return b.choose(b.is_none(b.named(name, left)), right, name)
        if op in ("join", "merge"):
            return b.call(op, "w", left, right)
        return b.call("remainder", left, right)

    def exact(self, expr: ir.Expr) -> ast.expr:
        """A number that is not rounded: a top and a bottom, or `none`."""
        return self.compiler.unit.mark(self._arithmetic(expr, FractionWriter.exact), expr.place)

    def _arithmetic(self, expr: ir.Expr, finish: Callable[[FractionWriter], ast.expr]) -> ast.expr:
        def combine(*operands: ast.expr) -> ast.expr:
            return finish(
                FractionWriter(expr, operands, self.watched, self.temporary, self.compiler.unit.mark)
            )

        return self._unless_none([self.expr(operand) for operand in ir.operands(expr)], combine)

    def _truth(self, expr: ir.Expr) -> ast.expr:
        """A condition as a bool, so that `and` and `or` never give `none`."""
        code = self.expr(expr)
        sure = isinstance(expr, ir.Is | ir.IsGone | ir.InStage | ir.Has | ir.Between | ir.Unary) or (
            isinstance(expr, ir.Binary) and expr.op != "??"
        )
        return code if sure else b.negate(b.negate(code))

    def _arguments(self, arguments: Sequence[ir.Expr | None]) -> list[ast.expr]:
        return [b.load("OMITTED") if a is None else self.expr(a) for a in arguments]

    def _call(self, expr: ir.Call) -> ast.expr:
        parameters, arguments = expr.function.parameters, self._arguments(expr.arguments)
        match expr.function.body.statements, expr.arguments:
            case [ir.Return(ir.Builtin(name))], _ if "." in name:
                # A library's formula is only a signature. Called in place, it fails on the author's line.
                given = (a or default for a, (_, default) in zip(expr.arguments, parameters, strict=True))
                return self._builtin(ir.Builtin(name, tuple(a or ir.Value(None) for a in given)))
            case _, [ir.LocalOf(event)] if expr.receiver and event in self.compiler.live_events:
                # `super()` in a handler: what it replaced acts on the very same event.
                self.compiler.live_events.add(parameters[0][0])
                arguments = [b.load(self.name(event))]
        function = self.constant(self.compiler.function(expr.function, self.watched))
        return b.call(function, "w", self.expr(expr.receiver), *arguments)

    def _decide(self, expr: ir.Decide) -> ast.expr:
        given = [*analysis.free_locals(*expr.arguments), expr.local]
        bot = expr.bot and self.compiler.value(expr.bot, given, title=f"the bot of {expr.name}")
        arguments, options = b.tuple_of(map(self.expr, expr.arguments)), self.collection(expr.options)
        return b.call("decide", "w", self.constant(expr), arguments, options, self.constant(bot))

    def _method_call(self, expr: ir.MethodCall) -> ast.expr:
        receiver = self._shape(expr.receiver)
        name = receiver.id if isinstance(receiver, ast.Name) else self.temporary()
        kind = b.attribute(receiver if isinstance(receiver, ast.Name) else b.named(name, receiver), "kind")
        table = b.attribute(kind, "watched_functions" if self.watched else "functions", "get")
        return b.call(
            b.call(table, b.literal(expr.name), "nothing"), "w", name, *self._arguments(expr.arguments)
        )

    def _builtin(self, expr: ir.Builtin) -> ast.expr:
        takes_lines = expr.name in BUILTINS and BUILTINS[expr.name].takes_lines
        arguments = list(map(self.expr if takes_lines else self.still, expr.arguments))
        if expr.name in ("min", "max") and len(arguments) == 2:
            op = "<" if expr.name == "min" else ">"
            return self._unless_none(arguments, lambda x, y: b.choose(b.compare(y, op, x), y, x))
        if expr.name == "text":
            arguments.append(self.constant(expr.arguments[0].type))
        function, needs_world = LIBRARY[expr.name]
        context: list[b.Code] = ["w", self.reader] if needs_world else []
        before = []
        if expr.name in DRAWS:
            context[1] = own = b.attribute("w", "chance")
            if expr.stream:
                context[1] = name = self.temporary()
                before = [b.named(name, b.call(b.attribute(own, "stream"), self.expr(expr.stream)))]
        call = partial(b.call, self.constant(function, expr.name), *context)
        code = call(*arguments) if expr.name in TAKES_NONE else self._unless_none(arguments, call, lazy=False)
        return b.all_of([*before, code])

    def _query(self, query: ir.Query, aggregate: str | None) -> ast.expr:
        free = analysis.free_locals(query) + ([self.written[1]] if self.written else [])
        function = self.compiler.query(query, aggregate, free, self.watched, self.written)
        return b.call(self.constant(function), "w", "self", *map(self.name, free))
