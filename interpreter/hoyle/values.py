"""The values of rules that are not plain Python ones.

A number or a duration is an `int` of steps, a bool a `bool`, a text a `str`, `none` is `None` and a
list a `tuple`.
"""

import re
from functools import cache
from typing import Any, ClassVar

# Domains of symbols other than an enum's full name. No author's name can equal one.
REASON = "<reason>"
TYPE = "<type>"
MUTATION = "<mutation>"
STAGE = "<stage>"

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
