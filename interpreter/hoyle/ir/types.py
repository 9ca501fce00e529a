"""The types of values. Any value may also be `none`."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Scalar:
    """A type with no parts. Each is made once."""

    name: str


NUMBER = Scalar("number")
DURATION = Scalar("duration")
DICE = Scalar("dice")
BOOL = Scalar("bool")
TEXT = Scalar("text")
REASON = Scalar("reason")
PLACE = Scalar("place")  # What `place_of` gives, and only `into` takes.
NONE = Scalar("none")
UNKNOWN = Scalar("unknown")  # Fits anywhere: after an error, or where a codex names what nothing has.


@dataclass(frozen=True)
class EnumType:
    """By its full name."""

    name: str


@dataclass(frozen=True)
class RecordType:
    """A record or an event, by its full name."""

    name: str


@dataclass(frozen=True)
class StageType:
    """What `.stage` gives."""

    names: tuple[str, ...]


@dataclass(frozen=True)
class ObjectType:
    """An object of one of these types, by full name. The checker may count traits among them."""

    kinds: frozenset[str]


@dataclass(frozen=True)
class TypeType:
    """One of these types, or one of these mutations, as a value."""

    kinds: frozenset[str]
    mutations: frozenset[str] = frozenset()


@dataclass(frozen=True)
class ListType:
    """A list."""

    item: "Type"


@dataclass(frozen=True)
class MapType:
    """A map."""

    key: "Type"
    value: "Type"


Type = Scalar | EnumType | RecordType | StageType | ObjectType | TypeType | ListType | MapType
