"""What can go wrong while rules run."""

from hoyle import limits
from hoyle.numbers import NumberError


class Fault(Exception):
    """Abandons the block that it happens in."""

    code = ""


class RuleError(Fault):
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


class Overworked(LimitPassed):
    """The fuel has run down to the reserve."""


# Checked rules cannot cause a `TypeError`, but a game is better off with one block lost than with a crash.
FAULTS = (Fault, NumberError, RecursionError, TypeError)


def describe(fault: Exception) -> tuple[str, str]:
    """The code and the message for one of `FAULTS`, or a `LimitPassed`."""
    match fault:
        case Fault():
            return fault.code, str(fault)
        case RecursionError():
            return "limit-passed", "formulas or values passed the limit on how deeply they call one another"
        case TypeError():
            return "engine-fault", f"this is a fault in Hoyle, and not in the rules: TypeError: {fault}"
        case LimitPassed():
            return "limit-passed", str(fault)
    return "arithmetic", str(fault)


def formulas_too_deep() -> None:
    raise RuleError(
        "limit-passed", f"formulas passed the limit on nesting, {limits.FORMULA_DEPTH:_} calls deep"
    )


def overworked() -> None:
    raise Overworked(f"the rules passed the limit on work in one call, {limits.WORK:_} loop turns and calls")
