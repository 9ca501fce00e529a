"""Checked expressions as Hoyle text, which also serves for those that were written as YAML."""

import re
from collections.abc import Sequence

from hoyle import ir
from hoyle.model.functions import DICE_FIGURES
from hoyle.runtime.builtins.display import show
from hoyle.values import Dice, short_name

_LEVELS = {
    "or": 1,
    "and": 2,
    "..": 5,
    "??": 6,
    "+": 7,
    "-": 7,
    "join": 7,
    "merge": 7,
    "*": 8,
    "/": 8,
    "mod": 8,
}
_FIGURES = {function: word for word, function in DICE_FIGURES.items()}
_NOT, _TEST, _SIGN, _ATOM = 3, 4, 9, 10

# The made-up props in which YAML keeps who takes part in an interaction, for its passives.
ROLE = re.compile(r"(?<=^current )\w+|^(self|agent|instrument)(?= of )")


def phrase(expr: ir.Expr, program: ir.Program) -> str:
    return Phraser(program).text(expr)


def spoken(local: ir.Local) -> str:
    """Without the word that keeps a made-up name apart from an author's."""
    return local.name.removeprefix("each ").removeprefix("a ")


class Phraser:
    def __init__(self, program: ir.Program) -> None:
        self.program = program

    def text(self, expr: ir.Expr, least: int = 0) -> str:
        """In parentheses if it binds more loosely than `least`."""
        level, text = self._operator(expr) or (_ATOM, self._atom(expr))
        return f"({text})" if level < least else text

    def _member(self, target: ir.Expr, name: str) -> str:
        # A made-up local, such as the record that a mutation's `match` looks at, is never written.
        implied = isinstance(target, ir.Self) or (isinstance(target, ir.LocalOf) and " " in target.local.name)
        return name if implied else f"{self.text(target, _ATOM)}.{name}"

    def _list(self, items: Sequence[ir.Expr | None]) -> str:
        return ", ".join(self.text(item) for item in items if item is not None)

    def _kinds(self, kinds: frozenset[str] | ir.Expr) -> str:
        if isinstance(kinds, ir.Expr):
            return self.text(kinds, _ATOM)
        names = sorted(name for name, matches in self.program.kinds.items() if matches == kinds and kinds)
        fallback = " or ".join(sorted(map(short_name, kinds))) or "something that nothing is"
        if len(kinds) > 1 and len(kinds) == len(self.program.types):
            fallback = "any"
        return min(names, key=lambda name: ("." in name, name not in kinds), default=fallback)

    def _operator(self, expr: ir.Expr) -> tuple[int, str] | None:
        text = self.text
        match expr:
            case ir.Narrow():
                return self._operator(expr.value)
            case ir.Binary(
                "and",
                ir.Binary("!=", left, ir.Value(None)),
                ir.Unary("not", ir.Is(same) | ir.IsGone(same) as test),
            ) if left is same:
                what = self._kinds(test.kinds) if isinstance(test, ir.Is) else "gone"
                return _TEST, f"{text(left, 5)} is not {what}"
            case ir.Binary("!=", ir.Read(_, name), ir.Value(None)) if name.startswith("self of "):
                return _TEST, f"{name.rpartition(' ')[2]} is under way"
            case ir.Builtin("as_dice", (number,)):
                return self._operator(number) or (_ATOM, text(number))
            case ir.Binary("join", left, ir.Builtin("negated", (right,))):
                return 7, f"{text(left, 7)} - {text(right, 8)}"
            case ir.Binary("join", left, ir.Value(Dice() as right)) if right.startswith("-"):
                return 7, f"{text(left, 7)} - {right[1:]}"
            case ir.Binary(op, left, right):
                level, word = _LEVELS.get(op, _TEST), "+" if op in ("join", "merge") else op
                return level, f"{text(left, level + (level == _TEST))} {word} {text(right, level + 1)}"
            case ir.Unary("not", operand):
                return _NOT, f"not {text(operand, _NOT)}"
            case ir.Unary(_, operand) | ir.Builtin("negated", (operand,)):
                return _SIGN, f"-{text(operand, _ATOM)}"
            case ir.Conditional():
                return 0, f"{text(expr.then, 1)} if {text(expr.test, 1)} else {text(expr.otherwise)}"
            case ir.Between():
                return _TEST, f"{text(expr.value, 5)} in {text(expr.low, 6)}..{text(expr.high, 6)}"
            case ir.Is():
                return _TEST, f"{text(expr.subject, 5)} is {self._kinds(expr.kinds)}"
            case ir.Spawn():
                return 6, f"spawn {'copy of ' * expr.copies}{self.text(expr.what)}"
            case ir.IsGone():
                return _TEST, f"{text(expr.subject, 5)} is gone"
            case ir.InStage():
                return _TEST, f"{self._member(expr.target, expr.name)} {expr.mode} {expr.stage}"
            case ir.Has():
                return _TEST, f"{text(expr.subject, 5)} has {expr.mutation or self._kinds(expr.kinds)}"
        return None

    def _query(self, query: ir.Query) -> str:
        text = f"{self.text(query.item)} for {spoken(query.local)} in {self.text(query.source, 1)}"
        if query.where is not None:
            text += f" where {self.text(query.where)}"
        if query.order:
            text += " order by " + ", ".join(self.text(key) + " desc" * down for key, down in query.order)
        return text if query.take is None else f"{text} take {self.text(query.take)}"

    def _atom(self, expr: ir.Expr) -> str:
        match expr:
            case ir.Value():
                return show(expr.value, expr.type, self.program)
            case ir.ConstOf() | ir.Singleton():
                return short_name(expr.name)
            case ir.LocalOf():
                return spoken(expr.local)
            case ir.Read(_, name) if role := ROLE.search(name):
                return role[0]
            case ir.Subscript(ir.ConstOf(name), ir.Builtin("type_of", (thing,))) if "variants with " in name:
                return self._member(thing, f"variant {name.partition(' ')[2]}")
            case ir.Self() | ir.Now():
                return type(expr).__name__.lower()
            case ir.Narrow():
                return self._atom(expr.value)
            case ir.Read() | ir.FirstOf():
                return self._member(expr.target, expr.name) + (
                    "" if expr.facet == "value" else f".{expr.facet}"
                )
            case ir.Items():
                return self._member(expr.target, expr.name)
            case ir.Parent() | ir.Ancestor():
                return self._member(expr.target, type(expr).__name__.lower())
            case ir.Contents():
                return self._member(expr.target, "statuses" if expr.which == "statuses" else "contents")
            case ir.Field(target, index) if isinstance(target.type, ir.RecordType):
                return self._member(target, self.program.records[target.type.name].fields[index].name)
            case ir.Subscript():
                return f"{self.text(expr.target, _ATOM)}[{self.text(expr.key)}]"
            case ir.Instances():
                return f"instances({self._kinds(expr.kinds)})"
            case ir.Signals():
                return f"signals({short_name(expr.name)})"
            case ir.ListOf():
                return f"[{self._list(expr.items)}]"
            case ir.MapOf():
                return f"[{', '.join(f'{self.text(k)}: {self.text(v)}' for k, v in expr.entries) or ':'}]"
            case ir.RecordOf() | ir.Emit():
                fields = zip(self.program.records[expr.name].fields, expr.fields, strict=False)
                inner = ", ".join(f"{field.name}: {self.text(value)}" for field, value in fields)
                return f"{'emit ' * isinstance(expr, ir.Emit)}{short_name(expr.name)}({inner})"
            case ir.Query():
                return f"[{self._query(expr)}]"
            case ir.Aggregate(name, source):
                return f"{name}({self._query(source) if isinstance(source, ir.Query) else self.text(source)})"
            case ir.Builtin(name, (dice,)) if name in _FIGURES:
                return f"{self.text(dice, _ATOM)}.{_FIGURES[name]}"
            case ir.Builtin(name, arguments, stream):
                inner = self._list(arguments)
                if name == "weighted":
                    name, inner = "choose", f"{self.text(arguments[0])}, weights: {self.text(arguments[1])}"
                return f"{name}({inner}{f', stream: {self.text(stream)}' if stream else ''})"
            case ir.Call():
                callee = "super" if expr.receiver else short_name(expr.function.name)
                return f"{callee}({self._list(expr.arguments)})"
            case ir.MethodCall():
                return f"{self._member(expr.receiver, expr.name)}({self._list(expr.arguments)})"
        return "try …" if isinstance(expr, ir.Try) else "…"
