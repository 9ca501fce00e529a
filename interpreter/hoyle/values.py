"""The values of rules that are not plain Python ones.

A number or a duration is an `int` of steps, a bool a `bool`, a text a `str`, `none` is `None` and a
list a `tuple`.
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any, ClassVar

from hoyle.numbers import ONE, NumberError, bounded, from_decimal, show_number

# Domains of symbols other than an enum's full name. No author's name can equal one.
REASON = "<reason>"
TYPE = "<type>"
MUTATION = "<mutation>"
STAGE = "<stage>"

ALERTS = ("safe", "watch", "caution", "danger", "fatal")  # Of a stage, from the least to the most severe.

PLACEHOLDER = re.compile(r"\{(\w++(?:\.\w++)*+)(:%)?\}")  # As in `{odds:%}`, in a text or a doc comment.


class Symbol(str):
    """An enum's member, a reason, a type, a mutation or a stage. It is equal to its name."""

    domain: str

    def __reduce__(self) -> tuple[Any, ...]:
        return symbol, (self.domain, str(self))


@cache
def symbol(domain: str, name: str) -> Symbol:
    made = Symbol(name)
    made.domain = domain
    return made


_TERM = re.compile(r"\s*([-+]?)\s*(?:([0-9]{0,18})[dD]([0-9]{1,18})|([0-9]{1,320}(?:\.[0-9]{1,30})?))\s*")


class Dice(str):
    """A sum of dice and a number. It is equal to its one spelling, such as `2d6+1d4-1`.

    Each of `terms` is a count and its sides, most first. Dice that are taken off have negative sides.
    """

    terms: tuple[tuple[int, int], ...]
    bonus: int

    @staticmethod
    def of(terms: Iterable[tuple[int, int]], bonus: int = 0) -> "Dice":
        counts: dict[int, int] = {}
        for count, sides in terms:
            counts[sides] = counts.get(sides, 0) + count
        kept = tuple((counts[sides], sides) for sides in sorted(counts, reverse=True) if counts[sides])
        bounded(abs(bonus) + sum(count * abs(sides) for count, sides in kept) * ONE)
        text = "".join(f"{'+' if sides > 0 else '-'}{count}d{abs(sides)}" for count, sides in kept)
        if bonus or not kept:
            text += "+" * (bonus > 0) + show_number(bonus)
        made = Dice(text.removeprefix("+"))
        made.terms, made.bonus = kept, bonus
        return made

    @staticmethod
    def parse(text: str) -> "Dice":
        """It also takes spaces, and `d20` for `1d20`."""
        terms, bonus, at = [], 0, 0
        while at < len(text) or not at:
            term = _TERM.match(text, at)
            if not term or (at and not term[1]):
                raise NumberError("dice are written as `2d6`, `1d20 + 5` or `3`")
            sign, at = -1 if term[1] == "-" else 1, term.end()
            if term[4]:
                bonus += sign * from_decimal(term[4])
            elif sides := int(term[3]):
                terms.append((int(term[2] or 1), sign * sides))
            else:
                raise NumberError("a die needs at least one side")
        return Dice.of(terms, bonus)

    def __add__(self, other: str) -> str:
        if not isinstance(other, Dice):
            return str(self) + other
        return Dice.of(self.terms + other.terms, self.bonus + other.bonus)

    def times(self, count: int) -> "Dice":
        """So many of them added up, or taken off."""
        sign = -1 if count < 0 else 1
        return Dice.of(((n * abs(count), sides * sign) for n, sides in self.terms), self.bonus * count)

    @property
    def least(self) -> int:
        return self.bonus + sum(count * min(1, sides) for count, sides in self.terms) * ONE

    @property
    def most(self) -> int:
        return self.bonus + sum(count * max(-1, sides) for count, sides in self.terms) * ONE

    @property
    def mean(self) -> int:
        return (self.least + self.most) // 2


class Record(tuple[Any, ...]):
    """The values of a record's fields, in declared order. `record_class` makes the class for each."""

    __slots__ = ()
    name: ClassVar[str]
    fields: ClassVar[tuple[str, ...]]


@cache
def record_class(name: str, fields: tuple[str, ...]) -> type[Record]:
    return type("Record", (Record,), {"__slots__": (), "name": name, "fields": fields})


class Map(dict[Any, Any]):
    """A map, which no rule changes once it is made."""

    __slots__ = ()

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


def short_name(full_name: str) -> str:
    """`pack.name` without its pack."""
    return full_name.rpartition(".")[2]
