"""Makes a node of each rule of the grammar, as the parser completes it."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import Any

from hoyle.diagnostics import Diagnostic, Place
from hoyle.syntax import nodes as n
from hoyle.syntax.mistakes import reserved_name
from hoyle.syntax.tokens import RESERVED, Piece, TokenStream, decimal_comma

# A list in the making is (those before, the last). It is never changed, for the parser may go back.
Chain = tuple[Any, Any] | None
Clause = tuple[str, Any, Place]
Arguments = tuple[n.Argument, ...]
Parameters = tuple[n.Parameter, ...]
Made = tuple[n.Expr, Arguments]
Heard = tuple[n.Ref, Arguments, Place]


class Malformed(Exception):
    """What was written fits the grammar, yet means nothing."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        self.diagnostic = diagnostic


def _malformed(place: Place, message: str, help: str | None = None) -> Malformed:
    return Malformed(Diagnostic("syntax", message, place, help))


def _items(chain: Chain) -> tuple[Any, ...]:
    found = []
    while chain:
        chain, item = chain
        found.append(item)
    return tuple(reversed(found))


def _clauses(chain: Chain) -> dict[str, Any]:
    found = {}
    for word, value, place in _items(chain):
        if word in found:
            raise _malformed(place, f"`{word}` is given twice on this line")
        found[word] = value
    return found


def _any_broken(lines: tuple[object, ...]) -> bool:
    return any(isinstance(line, n.Broken) for line in lines)


def _flat(lines: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(item for line in lines for item in (line if isinstance(line, tuple) else (line,)))


def _node(made: type[n.Node], fields: str = "", **fixed: object) -> Callable[..., n.Node]:
    """A builder that gives its children to the `fields` named, leaving out those that were not written."""
    names = fields.split()

    def build(_: object, place: Place, *children: object) -> n.Node:
        given = {name: child for name, child in zip(names, children, strict=True) if child is not None}
        return made(**given, **fixed, place=place)

    return build


class Builder:
    """A method for each alias in the grammar whose children are not simply its node's fields, in order."""

    def __init__(self, source: TokenStream, at_prompt: bool) -> None:
        self.source = source
        self.at_prompt = at_prompt

    @classmethod
    def named(cls, alias: str) -> Callable[..., Any]:
        if method := getattr(cls, alias, None):
            return method  # type: ignore[no-any-return]
        made = getattr(n, alias.title().replace("_", ""))
        return lambda _, place, *children: made(*children, place=place)

    # Lists

    def absent(self, place: Place) -> None:
        return None

    def empty(self, place: Place) -> tuple[()]:
        return ()

    def first_link(self, place: Place, item: object) -> Chain:
        return None, item

    def link(self, place: Place, before: Chain, item: object) -> Chain:
        return before, item

    def line(self, place: Place, before: Chain, item: Any) -> Chain:
        if hasattr(item, "doc"):
            item.doc = self.source.doc(item.place)
        return before, item

    def listed(self, place: Place, chain: Chain) -> tuple[Any, ...]:
        return _items(chain)

    def together(self, place: Place, *children: object) -> tuple[object, ...]:
        return children

    def clause(self, place: Place, word: str, value: object) -> Clause:
        return word, value, place

    def switch(self, place: Place, word: str) -> Clause:
        return word, True, place

    def phrase(self, place: Place, *words: str) -> str:
        return " ".join(words)

    # Declarations

    const = _node(n.Const, "name type value")
    table = _node(n.Table, "name type path sheet key")
    definition = _node(n.Definition, "form name traits body")
    singleton = _node(n.Definition, "name traits body", form="type", singleton=True)
    skill = _node(n.Definition, "skill name traits body", form="skill")
    formula = _node(n.Formula, "name parameters result value")
    action = _node(n.Action, "name parameters result body")
    decision = _node(n.Decision, "name parameters options bot")
    pack_ref = _node(n.Ref, "pack name")

    def override(self, place: Place, declared: n.Named | n.Passive | n.Handler) -> n.Node:
        if declared.name is None:
            example = "`passive name {`" if isinstance(declared, n.Passive) else "`on hit as name {`"
            raise _malformed(place, "`override` needs the name of what it replaces", f"as in {example}")
        return replace(declared, override=True, place=place)

    def quoted_name(self, place: Place, text: n.Text) -> n.Ident:
        return n.Ident(text.value, place=text.place)

    def use_pack(self, place: Place, name: n.Ident) -> n.Use:
        return n.Use(name.text, place=place)

    def use_path(self, place: Place, path: n.Text) -> n.Use:
        return n.Use(path.value, True, place=place)

    def extend(self, place: Place, target: n.Ref, lines: tuple[Any, ...]) -> n.Extend:
        body = _flat(lines)
        if any(isinstance(item, n.Ident) for item in body):
            body = tuple(n.Ident(i.word, place=i.place) if isinstance(i, n.Flag) else i for i in body)
        return n.Extend(target, body, place=place)

    def renamed(self, place: Place, owner: n.Ident | None, old: n.Ident, new: n.Ident) -> n.Renamed:
        return n.Renamed((owner, old) if owner else (old,), new, place=place)

    def scenario(self, place: Place, title: n.Text, body: n.Block) -> n.Scenario:
        return n.Scenario(title.value, body, place=place)

    def enum(self, place: Place, name: n.Ident, lines: tuple[Any, ...]) -> n.Node:
        return n.Broken(name, place=place) if _any_broken(lines) else n.Enum(name, _flat(lines), place=place)

    def event(self, place: Place, name: n.Ident, fields: Parameters | None, word: str | None) -> n.Event:
        return n.Event(name, fields or (), bool(word), place=place)

    def not_reserved(self, place: Place, parameter: n.Parameter) -> n.Parameter:
        if parameter.name.text in RESERVED:
            raise Malformed(reserved_name(parameter.name.text, parameter.name.place))
        return parameter

    def mutable(self, place: Place, field: n.Parameter) -> n.Parameter:
        return replace(field, mutable=True, place=place)

    def on_spawn(self, place: Place) -> n.Ref:
        return n.Ref(n.Ident("spawn", place=place), place=place)

    def heard(self, place: Place, event: n.Ref, filters: Arguments | None) -> Heard:
        return event, filters or (), place

    def hearing(self, place: Place, heard: Heard, chain: Chain) -> n.Hearing:
        event, filters, start = heard
        given = _clauses(chain)
        whole = start.to(chain[1][2]) if chain else start
        return n.Hearing(event, filters, given.get("priority"), given.get("when"), place=whole)

    def handler(self, place: Place, once: str | None, heard: Heard, chain: Chain, body: n.Block) -> n.Handler:
        hearing = self.hearing(place, heard, chain)
        return n.Handler(hearing, body, bool(once), _clauses(chain).get("as"), place=place)

    # Members

    stage = _node(n.Stage, "name start alert body")
    boost = _node(n.Modify, "target value group", op="boost")
    aura = _node(n.Aura, "name source where body")
    counts_spans = _node(n.Counts, "start end")
    gain_on = _node(n.Gain, "amount hearing")
    trigger_on = _node(n.Trigger, "hearing")
    derived = _node(n.Derived, "name type value body")
    passive = _node(n.Passive, "name gate body")
    record_memory = _node(n.Memory, "name record keeps")
    interaction = _node(n.Interaction, "name instrument takes body")
    cell = _node(n.SlotCell, "accepts height")

    def stage_none(self, place: Place) -> n.Ident:
        return n.Ident("none", place=place)

    def first_value(self, place: Place, target: n.Expr, value: n.Expr) -> n.FirstValue:
        if not isinstance(target, n.Name):
            help = "`modify` before it makes it hold for a while; `on spawn { … }` around it does it once"
            raise _malformed(target.place, "only a prop's own name can be given a first value", help)
        return n.FirstValue(n.Ident(target.text, place=target.place), value, place=place)

    def prop(
        self,
        place: Place,
        name: n.Ident,
        type: n.TypeExpr | None,
        first: n.Expr | None,
        ends: tuple[n.Expr, n.Expr, str | None] | None,
        body: n.Body | None,
    ) -> n.Prop:
        low, high, ratio = ends or (None, None, None)
        return n.Prop(name, first, type, low, high, bool(ratio), body or (), place=place)

    def slot(
        self,
        place: Place,
        dormant: str | None,
        name: n.Ident,
        chain: Chain,
        cells: tuple[n.SlotCell, ...] | None,
    ) -> n.Node:
        if _any_broken(cells or ()):
            return n.Broken(name, place=place)
        given = _clauses(chain)
        given["cell_count"], given["cell_height"] = given.pop("cells", (None, None))
        given["capacity"], given["capacity_of"] = given.get("capacity", (None, None))
        return n.Slot(name, dormant=bool(dormant), cells=cells, **given, place=place)

    def memory(self, place: Place, name: n.Ident, keeps: n.Expr, lines: tuple[Any, ...]) -> n.Node:
        if _any_broken(lines):
            return n.Broken(name, place=place)
        return n.Memory(name, keeps, _flat(lines), place=place)

    # Statements

    loop = _node(n.For, "name source where body")
    put = _node(n.Move, "what into", verb="put")
    every = _node(n.Timer, "delay body", repeats=True)
    deactivate = _node(n.Activate, "skill", on=False)
    wait_until = _node(n.Wait, "until span")
    expect_refused = _node(n.ExpectRefused, "reason body")

    def let(self, place: Place, word: str, name: n.Ident, type: n.TypeExpr | None, value: n.Expr) -> n.Let:
        return n.Let(name, value, type, word == "var", place=place)

    def evaluate(self, place: Place, value: n.Expr) -> n.Evaluate:
        if self.at_prompt or isinstance(value, n.Call | n.Spawn | n.Copy | n.Emit | n.Try):
            return n.Evaluate(value, place=place)
        help = None
        if isinstance(value, n.Binary) and value.op == "==":
            help = "`=` assigns, and `expect` before it tests"
        elif isinstance(value, n.Binary) and value.op == "in" and isinstance(value.left, n.Spawn | n.Copy):
            raise _malformed(place, "`spawn` takes `into`, not `in`", "write `spawn … into …`")
        elif isinstance(value, n.Name | n.Member):
            help = "an action is called with `( )`, and an interaction with `do`"
        elif isinstance(value, n.Conditional):
            help = "put the choice in `( )`, or write `if test { … } else { … }`"
        raise _malformed(place, "this is only a value, and nothing is done with it", help)

    def else_if(self, place: Place, conditional: n.If) -> n.Block:
        return n.Block((conditional,), place=place)

    def pick(self, place: Place, branches: tuple[n.Branch, ...]) -> n.Statement:
        if not branches:
            raise _malformed(place, "this `pick` has no branch", "a branch is `weight => { … }`")
        return n.Broken(place=place) if _any_broken(branches) else n.Pick(branches, place=place)

    def do(
        self, place: Place, target: n.Expr, instrument: n.Expr | None, agent: n.Expr | None, verb: str = "do"
    ) -> n.Do:
        if not isinstance(target, n.Member):
            help = f"as in `{verb} fire.feed with log`, or `{verb} self.rest`"
            raise _malformed(target.place, f"`{verb}` needs an object, a dot and an interaction", help)
        return n.Do(target.target, target.name, instrument, agent, verb == "start", place=place)

    def start(self, place: Place, target: n.Expr, instrument: n.Expr | None, agent: n.Expr | None) -> n.Do:
        return self.do(place, target, instrument, agent, "start")

    def apply(
        self, place: Place, made: Made, target: n.Expr, duration: n.Expr | None, source: n.Expr | None
    ) -> n.Apply:
        return n.Apply(made[0], target, made[1], duration, source, place=place)

    def apply_for_turns(
        self, place: Place, made: Made, target: n.Expr, turns: n.Expr, source: n.Expr | None
    ) -> n.Apply:
        return n.Apply(made[0], target, made[1], None, source, turns, place=place)

    def remember(self, place: Place, call: n.Expr) -> n.Remember:
        if not isinstance(call, n.Call):
            help = "as in `remember uses(opener: true)`"
            raise _malformed(call.place, "`remember` needs a memory, then the record in `( )`", help)
        return n.Remember(call.callee, call.arguments, place=place)

    # Expressions

    true = _node(n.Bool, value=True)
    false = _node(n.Bool, value=False)
    own = _node(n.Role, name="self")
    not_in = _node(n.Binary, "left right", op="not in")
    is_test = _node(n.Is, "subject mode what")
    labelled = _node(n.Argument, "label value")
    descending = _node(n.Order, "key", descending=True)
    query = _node(n.Query, "item name source where order take")

    def binary(self, place: Place, left: n.Expr, op: str, right: n.Expr) -> n.Binary:
        return n.Binary(op, left, right, place=place)

    def name(self, place: Place, name: n.Ident) -> n.Name:
        return n.Name(name.text, place=place)

    def template(self, place: Place, head: Piece, chain: Chain, last: n.Expr, tail: Piece) -> n.Template:
        holes = (*_items(chain), (last, tail))
        made = (n.Hole(value, after.percent, after.text, place=value.place) for value, after in holes)
        return n.Template(head.text, tuple(made), place=place)

    def ticks(self, place: Place, count: n.Number | n.Dice) -> n.Duration:
        if isinstance(count, n.Dice):
            raise _malformed(place, "dice are not a time", f"write `roll({count.value}) * 1 tick`")
        return n.Duration(count.value, True, place=place)

    def widened(self, place: Place, query: n.Query) -> n.Query:
        return replace(query, place=place)

    def lone_argument(self, place: Place, query: n.Query) -> Arguments:
        return (n.Argument(query, place=query.place),)

    def arguments(self, place: Place, arguments: Arguments) -> Arguments:
        for before, after in pairwise(arguments):
            if before.label and not after.label and (slip := decimal_comma(self.source, after.place)):
                raise Malformed(slip)
        return arguments

    def made(self, place: Place, what: n.Expr) -> Made:
        """Parts a type from its first values. A call with no label, or in `( )`, gives the type itself."""
        if isinstance(what, n.Call) and what.place == place and what.arguments and what.arguments[0].label:
            return what.callee, what.arguments
        return what, ()

    def spawn(self, place: Place, made: Made, into: n.Expr | None) -> n.Spawn:
        return n.Spawn(*made, into, place=place)

    def try_call(self, place: Place, call: n.Expr) -> n.Try:
        if not isinstance(call, n.Call):
            raise _malformed(call.place, "`try` goes before `do`, `put`, `activate` or the call of an action")
        return n.Try(n.Evaluate(call, place=call.place), place=place)
