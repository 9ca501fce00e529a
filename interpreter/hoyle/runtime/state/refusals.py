"""The ways out of a block that are no errors: a refusal, and an expectation that is not met."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from hoyle import ir
from hoyle.runtime.errors import Fault
from hoyle.values import REASON, symbol

if TYPE_CHECKING:
    from hoyle.runtime.state.objects import Object

Locals = Mapping[ir.Local, object]


class Refusal(Fault):
    """A refusal. If a `require` made it, that comes with the `self` and locals that it was tried on."""

    code = "untried-refusal"

    def __init__(
        self,
        reason: str,
        require: ir.Require | None = None,
        subject: "Object | None" = None,
        locals: Locals | None = None,
        detail: str = "",
    ) -> None:
        super().__init__(reason)
        self.detail = detail
        self.reason = symbol(REASON, reason)
        self.require = require
        self.subject = subject
        self.locals = locals or {}
        self.party: tuple[Object, Object | None, Object | None] | None = None  # Of an interaction.
        self.attempt = ""  # What was refused, in words, if it was not an action.

    def __str__(self) -> str:
        return f"{self.attempt or 'an action'} was refused with `{self.reason}`, and nothing tries it"


class Unmet(Exception):
    """An `expect` or a `wait until` has failed. `sides` are the values that it compared, or the refusal."""

    def __init__(
        self,
        statement: ir.Statement,
        sides: tuple[Any, ...] = (),
        subject: "Object | None" = None,
        locals: Locals | None = None,
    ) -> None:
        super().__init__()
        self.statement = statement
        self.sides = sides
        self.subject = subject
        self.locals = locals or {}


def refusal_by(require: ir.Require, subject: "Object | None", locals: Locals) -> Refusal:
    return Refusal(require.reason, require, subject, locals)


@contextmanager
def attempting(*words: object) -> Iterator[None]:
    """Names what was attempted, for a refusal that passes out."""
    try:
        yield
    except Refusal as refusal:
        refusal.attempt = refusal.attempt or " ".join(map(str, words))
        raise
