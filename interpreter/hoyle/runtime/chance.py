"""The seeded generator: SplitMix64, whose whole state is one number that no Python release can change."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")

_MASK = (1 << 64) - 1


class Chance:
    __slots__ = ("state",)

    def __init__(self, seed: int) -> None:
        self.state = seed & _MASK

    def bits(self) -> int:
        """64 of them."""
        z = self.state = (self.state + 0x9E3779B97F4A7C15) & _MASK
        z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
        z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & _MASK
        return z ^ (z >> 31)

    def below(self, count: int) -> int:
        """A whole number from 0 up to, but not including, `count`, each as likely."""
        words = (count.bit_length() + 63) // 64
        fair = (1 << 64 * words) // count * count
        while True:
            draw = self.bits()
            for _ in range(words - 1):
                draw = draw << 64 | self.bits()
            if draw < fair:
                return draw % count

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """Fisher and Yates: each order is as likely."""
        order = list(items)
        for end in range(len(order) - 1, 0, -1):
            other = self.below(end + 1)
            order[end], order[other] = order[other], order[end]
        return order
