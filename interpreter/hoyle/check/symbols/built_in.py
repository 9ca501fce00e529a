"""What the language itself declares: four events, and the members of every status and every skill."""

from hoyle import ir
from hoyle.check.symbols.entries import BUILT_IN
from hoyle.model.layout import BUILT_IN_EVENTS
from hoyle.numbers import ONE
from hoyle.syntax import nodes

WAS_FULL = "was full"
COUNTDOWNS = frozenset({"remaining", "time_left"})
READ_ONLY = frozenset({"activations", "active", "ready", WAS_FULL, "mutations", ir.IN_TURN})

# The events that belong to an object or to one of its members, with where a handler of each may stand.
HOOKS = {
    "min": "a prop with a range",
    "max": "a prop with a range",
    "enter": "a stage",
    "exit": "a stage",
    "start": "a skill",
    "end": "a skill",
    "gained": "a mutation",
    "lost": "a mutation",
}
PLAIN_EVENTS = ("tick", "spawn", "destroy")

_ZERO, _ONE, _NONE = nodes.Number(0), nodes.Number(ONE), nodes.Nothing()


def _named(name: str) -> nodes.NamedType:
    return nodes.NamedType(nodes.Ref(nodes.Ident(name)))


def _prop(name: str, type: str, first: nodes.Expr, low: nodes.Expr | None, doc: str) -> nodes.Prop:
    return nodes.Prop(nodes.Ident(name), first, _named(type), low, doc=doc)


def _event(name: str, doc: str, cancellable: bool = False) -> nodes.Event:
    fields = BUILT_IN_EVENTS[name].items()
    parameters = (
        nodes.Parameter(
            nodes.Ident(k), _named(v), _NONE if k == "turns" else None, k in ("duration", "turns")
        )
        for k, v in fields
    )
    return nodes.Event(nodes.Ident(name), tuple(parameters), cancellable, doc=doc)


STATUS = nodes.Definition(
    nodes.Ident("status"),
    "trait",
    body=(
        nodes.Tags((nodes.Ident("status"),)),
        nodes.Flag("bound"),
        _prop("source", "any", _NONE, None, "Who applied it."),
        _prop("stacks", "number", _ONE, _ZERO, "How many stacks it has. At 0 it ends."),
        _prop("remaining", "duration", _NONE, None, "Its time left, or none if it has no end."),
    ),
)

COUNTING = (
    _prop(ir.TURNS_LEFT, "number", _NONE, _ZERO, "Its turns left, or none if no count ends it."),
    _prop(ir.IN_TURN, "bool", nodes.Bool(False), None, "Whether a turn has begun since it was applied."),
)

_READY = nodes.Binary(
    "and", nodes.Binary(">=", nodes.Name("stored"), _ONE), nodes.Unary("not", nodes.Name("active"))
)

SKILL = nodes.Definition(
    nodes.Ident("skill"),
    "trait",
    body=(
        nodes.Tags((nodes.Ident("skill"),)),
        _prop("cost", "number", _ZERO, _ZERO, "The points that make one charge."),
        _prop("initial", "number", _ZERO, _ZERO, "The points that it is born with."),
        _prop("charges", "number", _ONE, _ZERO, "The most charges that it can store."),
        _prop("gain_rate", "number", _ONE, _ZERO, "What every gain of points is multiplied by."),
        _prop("ammo", "number", _NONE, _ZERO, "The uses that one start gives."),
        _prop("duration", "duration", _NONE, nodes.Duration(0), "How long it stays active."),
        _prop("points", "number", nodes.Name("initial"), _ZERO, "The points towards its next charge."),
        _prop("stored", "number", _ZERO, _ZERO, "The charges that it has."),
        _prop("ammo_left", "number", _ZERO, _ZERO, "The uses left while it is active."),
        _prop("time_left", "duration", nodes.Duration(0), None, "The time left while it is active."),
        _prop("activations", "number", _ZERO, None, "How often it has started."),
        _prop("active", "bool", nodes.Bool(False), None, "Whether it has started and not yet ended."),
        _prop(WAS_FULL, "bool", nodes.Bool(False), None, "Whether it had all its charges."),
        nodes.Derived(nodes.Ident("ready"), _READY, _named("bool"), doc="It has a charge and is not active."),
    ),
)

MUTATIONS = nodes.Prop(nodes.Ident("mutations"), nodes.ListOf(), doc="Its mutations, in the order gained.")

MODULE = nodes.Module(
    "",
    (
        _event("applying", "Before a status takes hold.", cancellable=True),
        _event("applied", "After a status has taken hold."),
        _event("started", "After a skill's `on start`."),
        _event("ended", "After a skill's `on end`."),
    ),
    pack=BUILT_IN,
)
