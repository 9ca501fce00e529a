"""The built-in functions."""

from collections.abc import Callable
from typing import NamedTuple

from hoyle import numbers


class Builtin(NamedTuple):
    """`signature` is as an author would call it. Without `on_numbers`, the runtime has the function."""

    signature: str
    on_numbers: Callable[..., int] | None = None
    draws: bool = False  # By chance.
    takes_lines: bool = False  # Given a number that moves with the clock, it predicts its own change.
    yields: bool = False  # To a member of any type that `self` may be, as well as to what is in sight.


_ALL = (
    Builtin("min(a, b)", min, takes_lines=True),
    Builtin("max(a, b)", max, takes_lines=True),
    Builtin("abs(x)", abs, takes_lines=True),
    Builtin("floor(x)", numbers.floor, takes_lines=True),
    Builtin("ceil(x)", numbers.ceil, takes_lines=True),
    Builtin("round(x)", numbers.round_whole),
    Builtin("clamp(x, low, high)", lambda x, low, high: max(low, min(x, high)), takes_lines=True),
    Builtin("sqrt(x)", numbers.sqrt),
    Builtin("pow(x, power)", numbers.power),
    Builtin("random(low, high)", draws=True),
    Builtin("random_int(low, high)", draws=True),
    Builtin("chance(share)", draws=True),
    Builtin("choose(list)", draws=True),
    Builtin("shuffled(list)", draws=True, yields=True),
    Builtin("roll(dice)", draws=True, yields=True),
    Builtin("instances(T)"),
    Builtin("types(T)", yields=True),
    Builtin("count(list)"),
    Builtin("sum(list)"),
    Builtin("any(list)"),
    Builtin("all(list)"),
    Builtin("first(list)"),
    Builtin("last(list)", yields=True),
    Builtin("keys(map)", yields=True),
    Builtin("values(map)", yields=True),
    Builtin("type_of(x)"),
    Builtin("signals(name)"),
    Builtin("text(x)"),
    Builtin("place_of(x)"),
    Builtin("has_room(x, T)"),
    Builtin("allot(lists, counts)"),
)

BUILTINS = {builtin.signature.partition("(")[0]: builtin for builtin in _ALL}
SIGNATURES = {name: builtin.signature for name, builtin in BUILTINS.items()}
DRAWS = frozenset(name for name, builtin in BUILTINS.items() if builtin.draws) | {"weighted"}  # A `choose`.

# What may follow dice and a dot, each with the function that it is lowered to.
DICE_FIGURES = {"min": "least", "max": "most", "mean": "mean"}


def labels_of(name: str) -> tuple[str, ...]:
    """Of the arguments that a function may be given after those of its signature."""
    return ("weights",) * (name == "choose") + ("stream",) * (name in DRAWS)
