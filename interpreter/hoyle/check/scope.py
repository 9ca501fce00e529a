"""What is in reach at one point of the rules, and the ways to check a node there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple, TypeVar

from hoyle import ir
from hoyle.check.analysis import ACTS, CHANCE, SCENARIO, WORLD, Analysis, CallSite, Mode, Unit
from hoyle.check.symbols.entries import Declaration, Effect, Entry, Holder
from hoyle.check.symbols.findings import Findings
from hoyle.check.symbols.fitting import AMOUNTS, describe, fits, is_open, join, narrowed
from hoyle.check.symbols.kinds import Keys
from hoyle.diagnostics import Note, Place
from hoyle.syntax import nodes
from hoyle.values import Dice, short_name

RULE = Mode("a rule", frozenset({CHANCE, ACTS, WORLD}))
IN_SCENARIO = Mode("a scenario", RULE.allows | {SCENARIO})
ACTION = Mode("an action", IN_SCENARIO.allows, function=True)
FORMULA = Mode("a formula", ACTION.allows - {ACTS}, function=True)


@cache
def steady(what: str) -> Mode:
    """For what is read again and again, and must be the same each time."""
    return Mode(what, frozenset({WORLD}))


@cache
def drawn(what: str) -> Mode:
    """For what is read once for each use, and may differ each time."""
    return Mode(what, frozenset({WORLD, CHANCE}))


@cache
def fixed(what: str) -> Mode:
    """For what is known before there is a world."""
    return Mode(what, frozenset())


class Binding(NamedTuple):
    """A local in scope. `widens` is the `id` of a `var` that takes its type from all that it is given."""

    local: ir.Local
    declaration: Declaration
    mutable: bool = False
    widens: int | None = None


class Fields(NamedTuple):
    """A record whose fields are in scope: the event being handled, or the one after a `match`."""

    local: ir.Local
    record: Entry | None
    is_event: bool = True
    over: bool = False


Rule = TypeVar("Rule", bound=Callable[..., Any])
_EXPRESSIONS: dict[type, Callable[[Any, "Scope", ir.Type | None], ir.Expr]] = {}
_STATEMENTS: dict[type, Callable[[Any, "Scope"], ir.Statement | None]] = {}


def checks(*classes: type[nodes.Node]) -> Callable[[Rule], Rule]:
    """Names the function that checks expressions or statements of these classes."""

    def register(function: Rule) -> Rule:
        for cls in classes:
            (_EXPRESSIONS if issubclass(cls, nodes.Expr) else _STATEMENTS)[cls] = function
        return function

    return register


def declaration_of(local: ir.Local, kind: str) -> Declaration:
    place = local.place
    return Declaration(kind, f"{place.file}:{place.line}:{place.column}", local.name, place, None, local.type)


def unknown(place: Place) -> ir.Expr:
    """What stands for an expression with a mistake in it."""
    return ir.Value(None, place=place)


def as_dice(value: ir.Expr) -> ir.Expr:
    """Anything but a number stays as it is."""
    if value.type is not ir.NUMBER:
        return value
    if isinstance(value, ir.Value) and value.value is not None:
        return ir.Value(Dice.of((), value.value), type=ir.DICE, place=value.place)
    return ir.Builtin("as_dice", (value,), type=ir.DICE, place=value.place)


@dataclass(slots=True)
class Scope:
    """`key` names the member for its timers. `facts` are the types that tests have shown things to be."""

    an: Analysis
    out: Unit
    module: nodes.Module
    holder: Holder | None = None
    mode: Mode = RULE
    key: str = ""
    locals: dict[str, Binding] = field(default_factory=dict)
    fields: Fields | None = None
    facts: dict[tuple[object, ...], Keys] = field(default_factory=dict)
    result: ir.Type | None = None
    in_loop: bool = False
    at_prompt: bool = False
    is_query: bool = False

    def inner(self, mode: Mode | None = None) -> "Scope":
        """A copy, whose new locals do not show outside it."""
        return Scope(
            self.an,
            self.out,
            self.module,
            self.holder,
            mode or self.mode,
            self.key,
            self.locals.copy(),
            self.fields,
            self.facts,
            self.result,
            self.in_loop,
            self.at_prompt,
        )

    def aside(self) -> "Scope":
        """A copy whose findings count for nothing, for a look ahead."""
        copy = self.inner()
        copy.out = Unit(self.out, self.out.entry)
        return copy

    @property
    def pack(self) -> str | None:
        return self.module.pack

    def bind(
        self, name: nodes.Ident, type: ir.Type, mutable: bool = False, widens: int | None = None
    ) -> ir.Local:
        local = ir.Local(name.text, type, place=name.place)
        self.adopt(local, "local", mutable, widens)
        return local

    def adopt(self, local: ir.Local, kind: str, mutable: bool = False, widens: int | None = None) -> None:
        declaration = declaration_of(local, kind)
        if kind != "role":
            self.out.declarations.append(declaration)
        self.locals[local.name] = Binding(local, declaration, mutable, widens)

    def next_key(self, word: str) -> str:
        key = f"{self.key}/{word}"
        self.out.counts[key] = self.out.counts.get(key, 0) + 1
        return f"{key} {self.out.counts[key]}"

    def this(self, place: Place) -> ir.Expr:
        """`self`."""
        if not self.holder:
            help = "`self` exists only in the members of a type, a trait or an extension"
            self.out.error("no-self", "there is no `self` here", place, help)
            return unknown(place)
        return ir.Self(type=self.an.kinds.object(self.holder.kinds), place=place)

    def expr(self, node: nodes.Expr, want: ir.Type | None = None) -> ir.Expr:
        """`want` is only a hint, by which a bare word finds its meaning, and a number serves as dice."""
        value = _EXPRESSIONS[type(node)](node, self, want)
        self.out.expressions.append(value)
        return as_dice(value) if want is ir.DICE else value

    def statement(self, node: nodes.Node) -> ir.Statement | None:
        if made := _STATEMENTS[type(node)](node, self):
            self.out.statements.append(made)
        return made

    def block(self, node: nodes.Block, label: str = "") -> ir.Block:
        return self.inner().fill(node, label)

    def fill(self, node: nodes.Block, label: str = "", skip: int = 0) -> ir.Block:
        """Checks a block in this very scope, less its first `skip` statements."""
        self.out.scopes.append((node.place, self))
        before, excused = dict(self.locals), self.out.excused
        statements = []
        for statement in node.statements[skip:]:
            if isinstance(statement, nodes.Let) and not self.at_prompt:
                earlier = self.locals.get(statement.name.text)
                if earlier and earlier is not before.get(statement.name.text):
                    again = Declaration("local", "", statement.name.text, statement.name.place)
                    self.out.twice(earlier.declaration, again, "rename it, or make the first a `var`")
            if checked := self.statement(statement):
                statements.append(checked)
        self.out.excused = excused
        return ir.Block(tuple(statements), label, place=node.place)

    def value(self, node: nodes.Expr, wanted: ir.Type, what: str) -> ir.Expr:
        value = self.expr(node, wanted)
        return value if value.type is wanted else self.fit(value, wanted, what)

    def optional(self, node: nodes.Expr | None, wanted: ir.Type, what: str) -> ir.Expr | None:
        return self.value(node, wanted, what) if node else None

    def test(self, node: nodes.Expr, what: str = "a condition") -> ir.Expr:
        return self.value(node, ir.BOOL, what)

    def object(self, node: nodes.Expr, what: str) -> ir.Expr:
        return self.value(node, ir.ObjectType(self.an.kinds.all), what)

    def fit(self, value: ir.Expr, wanted: ir.Type, what: str) -> ir.Expr:
        """`value`, which `what` needs to be of that type."""
        given, kinds = value.type, self.an.kinds
        if given is wanted:
            return value
        if fits(given, wanted, kinds) or (self.module.codex and join(given, wanted)):
            return narrowed(value, wanted, kinds)
        self.mismatch(value, describe(wanted, kinds), what, _advice(value, wanted))
        return unknown(value.place)

    def mismatch(self, value: ir.Expr, wanted: str, what: str, help: str | None = None) -> None:
        message = f"{what} must be {wanted}, but this is {self.describe(value.type)}"
        self.out.error("type-mismatch", message, value.place, help)

    def amount(self, value: ir.Expr, what: str) -> ir.Type:
        """The type of what must be a number or a duration."""
        if value.type in AMOUNTS or is_open(value.type):
            return value.type
        self.mismatch(value, "a number or a duration", what, _advice(value, ir.NUMBER))
        return ir.UNKNOWN

    def describe(self, type: ir.Type) -> str:
        return describe(type, self.an.kinds)

    def kinds_of(self, value: ir.Expr) -> Keys | None:
        """The possible types of an object, or None if it is none or has a mistake in it."""
        if isinstance(value.type, ir.ObjectType):
            return value.type.kinds
        return self.an.kinds.all if value.type is ir.NONE else None

    def need(self, effect: str, place: Place, what: str) -> None:
        """Notes an effect, which not every place allows."""
        if effect not in self.mode.allows:
            report_effect(self.out, effect, self.mode, place, what)
        elif self.mode.function:
            self.out.effects.setdefault(effect, Effect(place, what))

    def calls(self, callees: Sequence[Entry], place: Place, waits: bool = True) -> None:
        self.out.calls.append(
            CallSite(place, callees, self.mode, self.out.entry if self.mode.function else None, waits)
        )


def report_effect(out: Findings, effect: str, mode: Mode, place: Place, what: str, *notes: Note) -> None:
    if not mode.allows:
        help = "it can use numbers, consts and formulas of those; nothing of the world, and no chance"
        out.error(
            "not-constant", f"{mode.what} must be constant, so it cannot use {what}", place, help, *notes
        )
    elif effect == CHANCE:
        message = f"chance is not allowed in {mode.what}, and {what} draws by chance"
        help = "draw in a statement or a first value, keep the result in a prop, and read that here"
        out.error("chance-not-allowed", message, place, help, *notes)
    elif effect == ACTS:
        message = f"{mode.what} must be pure, so it cannot use {what}, which changes the world"
        out.error("impure", message, place, "do it in a statement, in a handler or an action", *notes)
    else:
        message = f"{what} is for scenarios alone, and cannot be used in {mode.what}"
        help = "rules cannot wait, expect or make time pass; to act later, use `after 1h { … }` or `takes`"
        out.error("scenario-only", message, place, help, *notes)


def _advice(value: ir.Expr, wanted: ir.Type) -> str | None:
    given = value.type
    if wanted is ir.DURATION and given is ir.NUMBER:
        literal = isinstance(value, ir.Value)
        return (
            "give it a unit, as in `15min`, `2s` or `3 ticks`"
            if literal
            else "multiply it by a unit: `n * 1s`"
        )
    if given is ir.DICE and wanted in AMOUNTS:
        return "throw them with `roll(…)`, or take their `.mean`"
    if given is ir.TEXT and wanted is ir.DICE:
        return "write them with no quotes, as in `2d6 + 3`"
    if wanted is ir.NUMBER and given is ir.DURATION:
        return "divide it by a unit: `d / 1s`"
    if isinstance(wanted, ir.EnumType) and isinstance(given, ir.EnumType) and isinstance(value, ir.Value):
        return f"`{short_name(value.value)}` is a member of `{short_name(given.name)}`"
    if wanted is ir.BOOL:
        if given in AMOUNTS:
            return "compare it with something, as in `x > 0`"
        return "test `count(x) > 0`" if isinstance(given, ir.ListType) else "test `x != none`"
    if isinstance(wanted, ir.ObjectType) and isinstance(given, ir.TypeType):
        return "a type is not one of its objects; `spawn` one, or take one from `instances(…)`"
    if isinstance(wanted, ir.ObjectType) and isinstance(given, ir.ListType):
        return "take one with `first(…)`, or go through them with `for`"
    return None
