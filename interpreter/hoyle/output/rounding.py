"""Numbers and durations rounded for a reader, or as JSON has them."""

from decimal import Context

from hoyle import numbers

VAST = 10**18 * numbers.ONE  # From about here on, a figure has an exponent.

# The intervals at which an axis of time may be marked.
ROUND_TIMES = [
    count * numbers.UNITS[unit]
    for unit, counts in (
        ("ms", (1, 10, 50, 100, 250, 500)),
        ("s", (1, 2, 5, 10, 15, 30)),
        ("min", (1, 2, 5, 10, 15, 30)),
        ("h", (1, 2, 3, 6, 12)),
        ("d", [lead * 10**power for power in range(297) for lead in (1, 2, 5)]),
    )
    for count in counts
]


def number_data(steps: int) -> int | float:
    whole, part = divmod(steps, numbers.ONE)
    return numbers.to_float(steps) if part else whole


def to_multiple(steps: int, size: int) -> int:
    return numbers.rounded(steps, size) * size


def _shortened(steps: int, decimals: int) -> int:
    """To so many decimals, or more where those would show fewer than two digits."""
    while decimals < 9 and abs(steps) * 10**decimals < 10 * numbers.ONE:
        decimals += 1
    return to_multiple(steps, numbers.ONE // 10**decimals)


def _with_exponent(steps: int, unit: int, decimals: int) -> str:
    return f"{Context(decimals + 1).divide(steps, unit).normalize():e}".replace("+", "")


def brief_number(steps: int, decimals: int = 4) -> str:
    if abs(steps) > VAST:
        return _with_exponent(steps, numbers.ONE, decimals)
    return numbers.show_number(_shortened(steps, decimals))


def brief_duration(steps: int) -> str:
    if abs(steps) > VAST:
        return _with_exponent(steps, numbers.DAY, 4) + "d"
    return numbers.show_duration(_shortened(steps, 3))
