"""Which values of a type can be had without a world, as `jab.cost` asks for them.

They are worked out with the type standing in for `self`, which is then the only object that there is.
"""

from typing import NamedTuple

from hoyle import ir
from hoyle.model.functions import DRAWS
from hoyle.trees import Placed, walk

_NEEDS_NOTHING = (
    *(ir.Value, ir.ConstOf, ir.LocalOf, ir.Self, ir.FirstOf, ir.Field, ir.Subscript, ir.Unary, ir.Binary),
    *(ir.Between, ir.Conditional, ir.Narrow, ir.ListOf, ir.MapOf, ir.RecordOf, ir.Query, ir.Aggregate),
    *(ir.Is, ir.Block, ir.Return),
)
_OF_PLACES = ("place_of", "has_room")


class _Uses(NamedTuple):
    """What some code does by itself: the first thing that needs chance or a world, and what it reads."""

    obstacle: Placed | None
    props: list[tuple[str, str]]
    calls: list[ir.Function | str]


def source_of(prop: ir.Prop, facet: str) -> ir.Expr | None:
    return prop.low if facet == "min" else prop.high if facet == "max" else prop.first


def holds_objects(type: ir.Type) -> bool:
    if isinstance(type, ir.ListType | ir.MapType):
        return any(map(holds_objects, vars(type).values()))
    return isinstance(type, ir.ObjectType)


class Obstacles:
    """Code that many types share is gone through once."""

    def __init__(self) -> None:
        self._uses: dict[Placed, _Uses] = {}

    def find(self, type: ir.TypeDef, prop: ir.Prop, facet: str) -> Placed | None:
        """The first thing, in the value or in all that it rests on, that needs chance or a world."""
        start = source_of(prop, facet)
        if start is None or isinstance(start, ir.Value):
            return None
        reached: list[Placed] = [start]
        seen = set(reached)
        for code in reached:
            uses = self._uses.get(code) or self._uses.setdefault(code, _uses_of(code))
            if uses.obstacle:
                return uses.obstacle
            more: list[Placed | None] = [
                source_of(type.props[name], facet) for name, facet in uses.props if name in type.props
            ]
            for function in (type.functions.get(c) if isinstance(c, str) else c for c in uses.calls):
                if function and not function.pure:
                    return function
                more += [function.body, *(default for _, default in function.parameters)] if function else []
            reached += (part for part in dict.fromkeys(more) if part and part not in seen)
            seen.update(filter(None, more))
        if holds_objects(start.type):
            return next((part for part in walk(start) if isinstance(part, ir.Self)), None)
        return None


def _uses_of(code: Placed) -> _Uses:
    uses = _Uses(None, [], [])
    for part in walk(code):
        match part:
            case ir.Read() if not holds_objects(part.type):
                uses.props.append((part.name, part.facet))
            case ir.InStage():
                uses.props.append((part.name, "stage"))
            case ir.Call():
                uses.calls.append(part.function)
            case ir.MethodCall():
                uses.calls.append(part.name)
            case ir.Builtin(name, arguments):
                shows_object = name == "text" and holds_objects(arguments[0].type)
                if name in DRAWS or name in _OF_PLACES or shows_object:
                    return uses._replace(obstacle=part)
            case ir.Has(subject) if isinstance(subject.type, ir.ListType):
                pass
            case _ if not isinstance(part, _NEEDS_NOTHING):
                return uses._replace(obstacle=part)
    return uses
