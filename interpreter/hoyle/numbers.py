"""Exact numbers and durations: whole counts of steps of 1/(81·10⁹), of one or of a second."""

from decimal import Context, Decimal, InvalidOperation
from math import isqrt

from hoyle import limits

ONE = 81 * 10**9
HALF = ONE // 2
LARGEST = limits.NUMBER * ONE

SECOND = ONE
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
UNITS = {"d": DAY, "h": HOUR, "min": MINUTE, "s": SECOND, "ms": SECOND // 1000}
PERIODS = {"second": SECOND, "minute": MINUTE, "hour": HOUR, "day": DAY}

_PRECISE = Context(prec=60)


class NumberError(ArithmeticError):
    """A calculation with no answer; the text is for the author."""


def too_large() -> NumberError:
    return NumberError(f"a number passed the limit on size, {limits.NUMBER:_}")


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


def multiply(a: int, b: int) -> int:
    p = a * b
    n = (p + HALF) // ONE if p >= 0 else -((HALF - p) // ONE)
    if -LARGEST <= n <= LARGEST:
        return n
    raise too_large()


def divide(a: int, b: int) -> int:
    return bounded(rounded(a * ONE, b))


def modulo(a: int, b: int) -> int:
    """The remainder, which has the sign of `b`."""
    if not b:
        raise NumberError("division by zero")
    return a % b


def floor(n: int) -> int:
    return n - n % ONE


def ceil(n: int) -> int:
    return n + -n % ONE


def round_whole(n: int) -> int:
    return rounded(n, ONE) * ONE


def sqrt(n: int) -> int:
    if n < 0:
        raise NumberError(f"{show_number(n)} has no square root")
    return (isqrt(4 * n * ONE) + 1) // 2


def power(base: int, exponent: int) -> int:
    whole, part = divmod(exponent, ONE)
    if not part and abs(whole) <= 256:
        top, bottom = (base, ONE) if whole >= 0 else (ONE, base)
        return bounded(rounded(top ** abs(whole) * ONE, bottom ** abs(whole)))
    if base < 0 and part:
        raise NumberError("a negative number has no fractional power")
    if not base:
        return 0 if exponent > 0 else divide(ONE, 0)
    logarithm = _PRECISE.multiply(
        _PRECISE.ln(_PRECISE.divide(abs(base), ONE)), _PRECISE.divide(exponent, ONE)
    )
    if logarithm > 50:
        raise too_large()
    size = from_decimal(_PRECISE.exp(max(logarithm, Decimal(-50))))
    return -size if base < 0 and whole % 2 else size


def from_decimal(value: Decimal | str | int | float, unit: int = ONE) -> int:
    """The steps nearest to `value` times `unit`. A float means the digits that it prints as."""
    try:
        exact = Decimal(repr(value) if isinstance(value, float) else value)
    except InvalidOperation:
        raise NumberError(f"`{value}` is not a number") from None
    if not exact.is_finite():
        raise NumberError(f"`{value}` is not a finite number")
    if not exact or exact.adjusted() < -40:
        return 0
    if exact.adjusted() > 40:
        raise too_large()
    top, bottom = _PRECISE.plus(exact).as_integer_ratio()
    return bounded(rounded(top * unit, bottom))


def to_float(n: int) -> float:
    """For hosts and charts; no float takes part in a result."""
    return n / ONE


def show_number(n: int) -> str:
    """The decimal that is exactly `n` if nine places hold it, else the shortest that reads back as `n`."""
    for places in (9, 10, 11, 12):
        digits = rounded(abs(n) * 10**places, ONE)
        if rounded(digits * ONE, 10**places) == abs(n):
            break
    whole, part = divmod(digits, 10**places)
    return f"{'-' if n < 0 else ''}{whole}.{part:0{places}}".rstrip("0").rstrip(".")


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
