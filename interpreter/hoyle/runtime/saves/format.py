"""The envelope of a save, and reading its parts without trusting them."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from hoyle import limits
from hoyle.numbers import ONE, rounded

T = TypeVar("T")

Entry = dict[str, Any]  # A part of a save, as JSON gives it.

NAME = "hoyle-save"
VERSION = 2

_DECIMAL = re.compile(r"(-?[0-9]{1,320})(?:\.([0-9]{1,12}))?")


class SaveError(ValueError):
    """A save cannot be made or opened. `missing` lists what it names that the rules no longer have."""

    def __init__(self, message: str, missing: Sequence[str] = ()) -> None:
        super().__init__(message, list(missing))
        self.missing = list(missing)

    def __str__(self) -> str:
        return "\n  ".join([self.args[0], *self.missing])


def damaged(what: str) -> SaveError:
    return SaveError(f"this save is damaged: {what}")


def unwrap(text: str) -> Entry:
    """The save's data, of a version that `migrate` can take."""
    if len(text) > limits.SAVE_CHARACTERS:
        raise SaveError(f"this save passes the limit on size, {limits.SAVE_CHARACTERS:_} characters")
    text = text.removeprefix("\ufeff")
    try:
        data = json.loads(text, parse_float=_whole_if_so)
    except (ValueError, RecursionError) as error:
        if NAME not in text[:200]:
            raise SaveError("this is not a Hoyle save: it is not JSON") from None
        where = f" at line {error.lineno} ({error.msg})" if isinstance(error, json.JSONDecodeError) else ""
        raise SaveError(f"this save is cut off or damaged: its JSON breaks off{where}") from None
    if not isinstance(data, dict) or data.get("format") != NAME:
        raise SaveError(f'this is not a Hoyle save: it lacks `"format": "{NAME}"`')
    version = part(data, "version", int)
    if version > VERSION:
        raise SaveError(
            f"this save has format version {version}, from a newer Hoyle; this one reads {VERSION}"
        )
    if version < 1:
        raise damaged(f"there is no format version {version}")
    return data


def migrate(data: Entry, recall: Callable[[dict[str, str]], dict[str, str]]) -> None:
    """Gives the data the current version's shape, a version at a time. `recall` takes hashes to words."""
    if data["version"] < 2:
        data["blocks"] = recall(texts(data, "blocks"))


def texts(data: Entry, key: str) -> dict[str, str]:
    return {name: shaped(text, str, f"each of `{key}`") for name, text in part(data, key, dict).items()}


def _whole_if_so(digits: str) -> int | float:
    """A host whose JSON has one kind of number writes `1` back as `1.0`."""
    number = float(digits)
    return int(number) if number.is_integer() else number


def shaped(value: object, shape: type[T], what: str) -> T:
    if type(value) is not shape:
        names = {int: "a whole number", str: "a text", list: "a list", dict: "a map", bool: "true or false"}
        raise damaged(f"{what} should be {names[shape]}")
    return value


def part(data: Entry, key: str, shape: type[T], optional: bool = False) -> T:
    """A part that is `optional` is empty where it is left out."""
    return shape() if optional and key not in data else shaped(data.get(key), shape, f"`{key}`")


def count(data: Entry, key: str) -> int:
    value = part(data, key, int)
    if not 0 <= value <= 10**18:
        raise damaged(f"`{key}` is out of range")
    return value


def steps(value: object, what: str) -> int:
    """Of a number, which a save writes as a text of digits so that no reader of JSON rounds it."""
    match = _DECIMAL.fullmatch(shaped(value, str, what))
    if match is None:
        raise damaged(f"{what} should be a number")
    decimals = match[2] or ""
    return rounded(int(match[1] + decimals) * ONE, 10 ** len(decimals))


def bits(data: Entry, key: str) -> int:
    """The state of a generator of chance."""
    digits = part(data, key, str)
    try:
        return int(digits, 16) % (1 << 64)
    except ValueError:
        raise damaged(f"`{key}` should be hexadecimal") from None
