"""A decision as it is put to someone, and the way out of the rules when the answer has to wait."""

from typing import NamedTuple

from hoyle import ir
from hoyle.diagnostics import Place


class Asked(NamedTuple):
    node: ir.Decide
    arguments: tuple[object, ...]
    options: tuple[object, ...]


class Given(NamedTuple):
    """The value of an `answer` statement, until it is asked for."""

    value: object
    place: Place


class Suspended(BaseException):
    """Raised by `World.suspend`. Nothing in the rules catches it."""

    def __init__(self, asked: Asked) -> None:
        self.asked = asked
