"""Means with their 95% intervals, in steps.

Sums are exact. The few floats meet only arithmetic and square roots, which every machine rounds alike,
or are cut to six places.
"""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from math import expm1, isqrt, sqrt
from statistics import NormalDist
from typing import NamedTuple

from hoyle.numbers import ONE, rounded
from hoyle.sim.jobs import Unit

Z = 1.959963984540054
# For 1 to 12 degrees of freedom, where the series below is not yet good to five places.
_FIRST_T = (
    *(12.706204736, 4.302652730, 3.182446305, 2.776445105, 2.570581836, 2.446911851),
    *(2.364624252, 2.306004135, 2.262157163, 2.228138852, 2.200985160, 2.178812830),
)


class Estimate(NamedTuple):
    """`low` and `high` bound the mean. One number says nothing of a spread, so then they are None."""

    runs: int
    mean: int
    low: int | None
    high: int | None
    deviation: int | None

    def side_of(self, value: int) -> int:
        """1 if the mean is surely above a value, -1 if surely below, and 0 if the runs cannot tell."""
        if self.low is None or self.high is None:
            return 0
        return (self.low > value) - (self.high < value)


def student(freedom: int) -> float:
    """The 97.5th percentile of Student's t, by Fisher's series in 1 / freedom."""
    if freedom <= len(_FIRST_T):
        return _FIRST_T[freedom - 1]
    s = Z * Z
    terms = (
        (s + 1) / 4,
        ((5 * s + 16) * s + 3) / 96,
        (((3 * s + 19) * s + 17) * s - 15) / 384,
        ((((79 * s + 776) * s + 1482) * s - 1920) * s - 945) / 92160,
    )
    tail = 0.0
    for term in reversed(terms):
        tail = (tail + term) / freedom
    return Z * (1 + tail)


def _reach(among: int, freedom: int = 0) -> float:
    """In standard errors, so that `among` intervals all hold 95 times in 100. Student's, if it has `freedom`.

    For more than one it is Wallace's bound on that, which errs on the wide side.
    """
    if among == 1:
        return student(freedom) if freedom else Z
    z = -NormalDist().inv_cdf(0.025 / among)
    return round(sqrt(freedom * expm1(z * z / (freedom - 0.5))) if freedom else z, 6)


def estimate(values: Iterable[int], unit: Unit, among: int = 1) -> Estimate | None:
    """With Wilson's interval for a bool, and Student's otherwise. None if there are no values."""
    runs = total = squares = 0
    for value in values:
        runs += 1
        total += value
        squares += value * value
    if not runs:
        return None
    mean, scatter = rounded(total, runs), runs * squares - total * total
    found = Estimate(runs, mean, None, None, isqrt(scatter // (runs * (runs - 1))) if runs > 1 else None)
    if unit == "bool":
        hits, weight = total // ONE, runs + Z * Z
        reach = Z * sqrt(hits * (runs - hits) / runs + Z * Z / 4) / weight
        return _around(found, (hits + Z * Z / 2) / weight, reach, 0)
    if found.deviation is None:
        return found
    # It may be past any float.
    margin = round(Fraction(_reach(among, runs - 1) / sqrt(runs)) * found.deviation)
    return found._replace(low=mean - margin, high=mean + margin)


def difference(pairs: Iterable[tuple[int, int]], unit: Unit, among: int = 1) -> Estimate | None:
    """The mean of each first less its second.

    Bools get the interval of Bonett and Price, which has a width even where no pair disagrees.
    """
    gaps = (first - second for first, second in pairs)
    if unit != "bool":
        return estimate(gaps, unit, among)
    counts = Counter(gaps)
    found = estimate(counts.elements(), "number")
    if found is None:
        return None
    weight = found.runs + 2
    gained, lost = (counts[ONE] + 1) / weight, (counts[-ONE] + 1) / weight
    centre = gained - lost
    return _around(found, centre, _reach(among) * sqrt((gained + lost - centre * centre) / weight), -ONE)


def _around(found: Estimate, centre: float, reach: float, least: int) -> Estimate:
    return found._replace(
        low=max(least, round((centre - reach) * ONE)), high=min(ONE, round((centre + reach) * ONE))
    )
