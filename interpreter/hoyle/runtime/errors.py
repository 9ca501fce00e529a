"""What can go wrong while rules run."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from hoyle import ir, limits
from hoyle.compile.unit import TooNested
from hoyle.numbers import NumberError
from hoyle.values import REASON, symbol

if TYPE_CHECKING:
    from hoyle.runtime.objects import Object
    from hoyle.runtime.world import World

Locals = Mapping[ir.Local, Any]


class RuleError(Exception):
    """An error that abandons the block that it happens in."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class Runaway(RuleError):
    """Blocks keep nesting too deeply, so all of them are abandoned, out to the first."""


class LimitPassed(Exception):
    """So much work or so many things that the whole call from outside is given up."""


class Refusal(Exception):
    """A refusal. If a `require` made it, that comes with the `self` and locals that it was tried on."""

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
        self.attempt = ""  # What was refused, in words, if it was not an action.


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


# Checked rules cannot cause a `TypeError`, but a game is better off with one block lost than with a crash.
FAULTS = (RuleError, NumberError, Refusal, RecursionError, TooNested, TypeError)


def describe(fault: Exception) -> tuple[str, str]:
    """The code and the message for one of `FAULTS`, or a `LimitPassed`."""
    match fault:
        case RuleError():
            return fault.code, fault.message
        case Refusal():
            what = fault.attempt or "an action"
            return "untried-refusal", f"{what} was refused with `{fault.reason}`, and nothing tries it"
        case RecursionError():
            return "limit-passed", "formulas or values passed the limit on how deeply they call one another"
        case TooNested():
            return "limit-passed", "loops passed the limit on nesting, 16 inside one another"
        case TypeError():
            return "engine-fault", f"this is a fault in Hoyle, and not in the rules: TypeError: {fault}"
        case LimitPassed():
            return "limit-passed", str(fault)
    return "arithmetic", str(fault)


def refusal_by(require: ir.Require, subject: "Object | None", locals: Locals) -> Refusal:
    return Refusal(require.reason, require, subject, locals)


def spend(world: "World", turns: int) -> None:
    """For work that grows with what the rules have made, though no loop of theirs turns."""
    world.fuel -= turns
    if world.fuel < 0:
        overworked()


def formulas_too_deep() -> None:
    raise RuleError(
        "limit-passed", f"formulas passed the limit on nesting, {limits.FORMULA_DEPTH:_} calls deep"
    )


def overworked() -> None:
    raise LimitPassed(f"the rules passed the limit on work in one call, {limits.WORK:_} loop turns and calls")
