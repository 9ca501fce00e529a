"""Exact numbers and durations: whole counts of steps of 1/(81·10⁹), of one or of a second."""

from decimal import Context, Decimal, InvalidOperation
from math import gcd, isqrt, log10
from typing import Final

from hoyle import limits

ONE: Final = 81 * 10**9
HALF = ONE // 2
LARGEST = limits.NUMBER * ONE
SMALLEST = ONE // 10**9  # Of the numbers that can be given, 0 apart.
SLACK = SMALLEST // 2  # Two values this close are one, to nine decimals.

# Rates are kept in this many parts of a step: so many that no world lives to see one add up, and odd, so
# that rounding to a step never meets a tie.
FINE = 3**64
_HALF_FINE = FINE // 2

SECOND = ONE
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
UNITS = {"d": DAY, "h": HOUR, "min": MINUTE, "s": SECOND, "ms": SECOND // 1000}
PERIODS = {"second": SECOND, "minute": MINUTE, "hour": HOUR, "day": DAY}

_PRECISE = Context(prec=360)
_EXACT_BITS = 20_000  # In a power that is worked out exactly.


class NumberError(ArithmeticError):
    """A calculation with no answer; the text is for the author."""


def too_large() -> NumberError:
    return NumberError("a number passed the limit on size, 1e300")


def too_small() -> NumberError:
    return NumberError("this is not 0, but is under the limit on how small a number can be, 0.000000001")


def bounded(n: int) -> int:
    if -LARGEST <= n <= LARGEST:
        return n
    raise too_large()


def rounded(top: int, bottom: int) -> int:
    """The whole number nearest to a fraction. Ties go away from zero, so a mirrored sum stays mirrored."""
    if bottom <= 0:
        if not bottom:
            raise NumberError("division by zero")
        top, bottom = -top, -bottom
    if top >= 0:
        return (2 * top + bottom) // (2 * bottom)
    return -((bottom - 2 * top) // (2 * bottom))


def quotient(top: int, bottom: int) -> int:
    """As `rounded`, within the limit on size."""
    n = (top + (bottom >> 1)) // bottom if top >= 0 and bottom > 0 else rounded(top, bottom)
    if -LARGEST <= n <= LARGEST:
        return n
    raise too_large()


def multiply(a: int, b: int) -> int:
    return quotient(a * b, ONE)


def divide(a: int, b: int) -> int:
    return quotient(a * ONE, b)


def in_steps(fine: int) -> int:
    """The steps nearest to so many fine parts."""
    return (fine + _HALF_FINE) // FINE


def modulo(a: int, b: int) -> int:
    """The remainder, which has the sign of `b`."""
    if not b:
        raise NumberError("division by zero")
    return a % b


def whole(n: int) -> int:
    """How many ones it holds. Like `floor`, `ceil` and `round`, it looks at nine decimals."""
    return (n + SLACK) // ONE


def floor(n: int) -> int:
    return (n + SLACK) // ONE * ONE


def ceil(n: int) -> int:
    return -floor(-n)


def round_whole(n: int) -> int:
    return floor(n + HALF) if n >= 0 else -floor(HALF - n)


def sqrt(n: int) -> int:
    if n < 0:
        raise NumberError(f"{show_number(n)} has no square root")
    return (isqrt(4 * n * ONE) + 1) // 2


def power(base: int, exponent: int) -> int:
    count, part = divmod(exponent, ONE)
    if base < 0 and part:
        raise NumberError("a negative number has no fractional power")
    if not base:
        return 0 if exponent > 0 else divide(ONE, 0) if exponent else ONE
    digits = (log10(abs(base)) - log10(ONE)) * to_float(bounded(exponent))  # It only chooses the way.
    if digits > 301:
        raise too_large()
    if digits < -12:
        return 0
    top, bottom = base // (common := gcd(base, ONE)), ONE // common
    if not part and abs(count) * max(abs(top), bottom).bit_length() <= _EXACT_BITS:
        top, bottom = (top, bottom) if count >= 0 else (bottom, top)
        return quotient(top ** abs(count) * ONE, bottom ** abs(count))
    exact = Context(prec=60) if digits < 20 else _PRECISE
    logarithm = exact.multiply(exact.ln(exact.divide(abs(base), ONE)), exact.divide(exponent, ONE))
    top, bottom = exact.exp(logarithm).as_integer_ratio()
    size = quotient(top * ONE, bottom)
    return -size if base < 0 and count % 2 else size


def given(top: int, bottom: int) -> int:
    """The steps nearest to a fraction of them that an author or a host has given."""
    if top and abs(top) < SMALLEST * bottom:
        raise too_small()
    return quotient(top, bottom)


def from_decimal(value: Decimal | str | int | float, unit: int = ONE) -> int:
    """The steps nearest to `value` times `unit`. A float means the digits that it prints as."""
    try:
        exact = Decimal(repr(value) if isinstance(value, float) else value)
    except InvalidOperation:
        raise NumberError(f"`{value}` is not a number") from None
    if not exact.is_finite():
        raise NumberError(f"`{value}` is not a finite number")
    if exact and abs(exact.adjusted()) > 320:
        raise too_large() if exact.adjusted() > 0 else too_small()
    top, bottom = _PRECISE.plus(exact).as_integer_ratio()
    return given(top * unit, bottom)


def to_float(n: int) -> float:
    """For hosts and charts; no float takes part in a result."""
    return n / ONE


def show_number(n: int) -> str:
    """The decimal that is exactly `n` if nine places hold it, else the shortest that reads back as `n`."""
    for places in (9, 10, 11, 12):
        digits = rounded(abs(n) * 10**places, ONE)
        if rounded(digits * ONE, 10**places) == abs(n):
            break
    ones, part = divmod(digits, 10**places)
    return f"{'-' if n < 0 else ''}{ones}.{part:0{places}}".rstrip("0").rstrip(".")


def show_duration(n: int) -> str:
    """As in `1d 2h 30min` or `1.5s`."""
    rest, parts = abs(n), []
    for unit in ("d", "h", "min"):
        count, rest = divmod(rest, UNITS[unit])
        if count:
            parts.append(f"{count}{unit}")
    if rest or not parts:
        parts.append(f"{show_number(rest)}s")
    return ("-" if n < 0 else "") + " ".join(parts)
