"""A host's calls as data, so that they can be made again, and be saved with an open question."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from functools import wraps
from numbers import Rational, Real
from typing import Any, TypeVar, cast

from hoyle.api.readings import Exact
from hoyle.runtime.saves.format import Entry, damaged, part, shaped

Method = TypeVar("Method", bound=Callable[..., Any])

METHODS: dict[str, Callable[..., Any]] = {}  # Saves hold calls of these, with their arguments.

_PLAIN = {int, float, bool, str}
_NUMBER = re.compile(r"-?[0-9]{1,999}(/[1-9][0-9]{0,999}|(\.[0-9]{1,999})?([eE][-+]?[0-9]{1,3})?)")


def replayable(method: Method, reads: Callable[..., bool] | None = None) -> Method:
    """For each method of a world that may change it. `reads` tells the calls that an open question allows."""
    name = method.__name__.lstrip("_")
    METHODS[name] = method

    @wraps(method)
    def call(world: Any, /, *arguments: Any, **named: Any) -> Any:
        questions = world._questions
        if not questions or questions.is_running or (questions.open and reads and reads(world, *arguments)):
            return method(world, *arguments, **named)
        return questions.perform(name, arguments, named)

    return cast(Method, call)


@dataclass
class Call:
    """`tape` has all that came from outside while it ran, in order: answers, and bound functions' results.

    `bound` names the actions that were bound when it began. One that was `batched` does not settle, unless
    its batch has ended while it stood at a question, in which case it `closes` that. One that was `wrong`
    was not taken, and the host has been told.
    """

    method: str
    arguments: Any
    named: Any
    batched: bool
    bound: list[str]
    tape: list[Entry] = field(default_factory=list)
    closes: bool = False
    wrong: bool = False

    @classmethod
    def read(cls, data: object) -> "Call":
        entry = shaped(data, dict, "a call")
        if part(entry, "method", str) not in METHODS:
            raise damaged("it names a call of no known kind")
        tape = [shaped(each, dict, "each of `tape`") for each in part(entry, "tape", list)]
        given = part(entry, "arguments", list), part(entry, "named", dict)
        batched, closes, wrong = (part(entry, key, bool) for key in ("batched", "closes", "wrong"))
        return cls(entry["method"], *given, batched, bound_in(entry), tape, closes, wrong)


def bound_in(entry: Entry) -> list[str]:
    return [shaped(name, str, "each of `bound`") for name in part(entry, "bound", list)]


def copied(value: Any) -> Any:
    """With lists and dicts that are nobody else's to change, and no iterator."""
    if type(value) in _PLAIN or isinstance(value, str | bytes) or not isinstance(value, Iterable):
        return value
    if type(value) is not tuple and isinstance(value, Mapping):
        return {key: copied(item) for key, item in value.items()}
    return [copied(item) for item in value]


def encode(value: Any, id_of: Callable[[object], int | None]) -> Any:
    """As JSON data, with nothing rounded. What no call would take is `{}`."""
    match value:
        case None | bool() | str():
            return value
        case list() | tuple():
            return [encode(item, id_of) for item in value]
        case _ if (id := id_of(value)) is not None:
            return {"object": id}
        case timedelta():
            return {"microseconds": value // timedelta(microseconds=1)}
        case Exact():
            return {"steps": str(value.steps)}
        case Real() | Decimal():
            digits = str(value) if isinstance(value, Rational | Decimal) else repr(float(value))
            return {"number": digits.removesuffix(".0")} if _NUMBER.fullmatch(digits) else {}
        case Mapping():
            return {"map": [[encode(key, id_of), encode(item, id_of)] for key, item in value.items()]}
    return {}


class _Fields(dict[Any, Any]):
    """It may be a record, and that a key of a map."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self))


def decode(data: Any, handle: Callable[[int], object]) -> Any:
    match data:
        case None | bool() | str():
            return data
        case list():
            return tuple(decode(item, handle) for item in data)
        case {"number": str(digits)} if _NUMBER.fullmatch(digits):
            return Fraction(digits)
        case {"steps": str(digits)} if re.fullmatch("-?[0-9]{1,315}", digits):
            return Exact(int(digits))
        case {"microseconds": int(count)} if abs(count) < 10**19:
            return timedelta(microseconds=count)
        case {"map": list(pairs)}:
            return _Fields(decode(pairs, handle))
        case {"object": int(id)}:
            return handle(id)
    return NotImplemented
