"""The API's values and exceptions as JSON data, and back."""

from collections.abc import Callable, Mapping
from itertools import count
from typing import Any

import hoyle
from hoyle import limits
from hoyle.diagnostics import Diagnostic
from hoyle.output.diagnostics import diagnostic_data
from hoyle.serve.rpc import BAD_PARAMS, Failure

# What a client holds by number, as in {"task": 3}. An object goes by its own id.
HELD = ("world", "rules", "feed", "task", "subscription")
_TAGS = {*HELD, "object", "map"}
_PLAIN = {int, float, str}
_CODES = {"Refused": 1, "Question": 2, "RuleError": 3, "SaveError": 4, "CheckError": 5}


class Handles:
    """What one client holds, until it releases it."""

    def __init__(self) -> None:
        self._held: dict[tuple[str, int], tuple[Any, hoyle.World | None]] = {}
        self._numbers: dict[object, tuple[str, int]] = {}
        self._owned: dict[hoyle.World | None, dict[object, None]] = {}
        self._next = count(1)
        self.wires: dict[hoyle.World, Wire] = {}

    def hold(
        self, value: object, number: int | None = None, owner: hoyle.World | None = None
    ) -> dict[str, int]:
        """It goes when its `owner` does."""
        if value not in self._numbers:
            sort = "subscription" if callable(value) else type(value).__name__.lower()
            if sort not in HELD:
                raise NotImplementedError(f"{value!r} has no form in JSON")
            key = self._numbers[value] = sort, next(self._next) if number is None else number
            self._held[key] = value, owner
            self._owned.setdefault(owner, {})[value] = None
        return dict([self._numbers[value]])

    def find(self, sort: str, number: object) -> Any:
        if type(number) is not int or (sort, number) not in self._held:
            raise ValueError(f"there is no {sort} {number}; it was never given out, or has been released")
        return self._held[sort, number][0]

    def drop(self, value: object) -> int:
        if isinstance(value, hoyle.World):
            for each in self.of(value):
                self.drop(each)
            self._owned.pop(value, None)
            self.wires.pop(value, None)
        key = self._numbers.pop(value)
        del self._owned[self._held.pop(key)[1]][value]
        return key[1]

    def __contains__(self, value: object) -> bool:
        return value in self._numbers

    def of(self, world: hoyle.World) -> list[object]:
        return list(self._owned.get(world, ()))


class Wire:
    """For one world. It keeps the objects that it has named, since one that is gone can still be read."""

    def __init__(self, world: hoyle.World, handles: Handles) -> None:
        self.world, self.handles = world, handles
        self._named: dict[int, hoyle.Object] = {}
        self._room = limits.GONE_OBJECTS

    def id_of(self, thing: hoyle.Object) -> int:
        self._named[thing.id] = thing
        if len(self._named) > self._room:
            for id in [id for id, each in self._named.items() if each.gone][: -limits.GONE_OBJECTS]:
                del self._named[id]
            self._room = 2 * len(self._named) + limits.GONE_OBJECTS
        return thing.id

    def thing(self, id: object) -> hoyle.Object:
        if isinstance(id, hoyle.Object):
            return id
        if type(id) is not int:
            raise TypeError('an object is given as {"object": id}, or as its id')
        return self._named[id] if id in self._named else self.world.object(id)

    def read(self, data: Any, depth: int = 0) -> Any:
        if depth > 3 * limits.NESTING:  # A map takes three levels of JSON.
            raise ValueError(f"a value may be nested at most {limits.NESTING} deep")
        if type(data) is list:
            return [item if type(item) in _PLAIN else self.read(item, depth + 1) for item in data]
        if type(data) is not dict:
            return data
        if len(data) == 1:
            match next(iter(data.items())):
                case "object", id:
                    return self.thing(id)
                case "map", list(pairs):
                    read = self.read(pairs, depth + 1)
                    return {tuple(key) if type(key) is list else key: item for key, item in read}
                case sort, number if sort in HELD:
                    return self.handles.find(sort, number)
        return {key: self.read(item, depth + 1) for key, item in data.items()}

    def write(self, value: Any) -> Any:
        match value:
            case None | float() | int() | str():
                return value
            case list():
                return [item if type(item) in _PLAIN else self.write(item) for item in value]
            case hoyle.Object():
                return {"object": self.id_of(value)}
            case Diagnostic():
                return diagnostic_data(value)
            case hoyle.Why():
                return value.as_data() | {"text": str(value)}
            case Mapping():
                if all(isinstance(key, str) for key in value) and not (len(value) == 1 and {*value} < _TAGS):
                    return {key: self.write(item) for key, item in value.items()}
                return {"map": [[self.write(key), self.write(item)] for key, item in value.items()]}
            case _ if isinstance(value, Exception) or hasattr(value, "_fields"):
                return {name: self.write(getattr(value, name)) for name in _fields(value)}
            case tuple():
                return [self.write(item) for item in value]
        return self.handles.hold(
            value, owner=None if isinstance(value, hoyle.World | hoyle.Rules) else self.world
        )

    def guarded(self, call: Callable[[], object]) -> object:
        """What a call of the API gives, as data. What it raises becomes a `Failure`."""
        try:
            result = call()
        except Exception as error:
            name = type(error).__name__
            if name not in (*_CODES, "RuntimeError") and not isinstance(
                error, TypeError | ValueError | KeyError
            ):
                raise
            message = str(error.args[0] if type(error) is KeyError else error)
            raise Failure(_CODES.get(name, BAD_PARAMS), message, self.write(error) | {"type": name}) from None
        return self.write(result)


def _fields(value: object) -> list[str]:
    """Those of a named tuple or an exception, and its properties."""
    properties = [name for name, member in vars(type(value)).items() if isinstance(member, property)]
    stored = getattr(value, "_fields", None) or vars(value)
    return [name for name in (*stored, *properties) if not name.startswith("_")]
