"""The seeded generator: SplitMix64, whose whole state is one number that no Python release can change."""

from collections.abc import Iterable
from typing import TypeVar

from hoyle import limits
from hoyle.numbers import NumberError

T = TypeVar("T")

_SPAN = 1 << 64
_MASK = _SPAN - 1


class Chance:
    """`streams` are the generators that have been asked for by name."""

    __slots__ = ("seed", "state", "streams")

    def __init__(self, seed: int) -> None:
        self.seed = self.state = seed & _MASK
        self.streams: dict[str, Chance] = {}

    def stream(self, name: str | None) -> "Chance":
        """It depends on the seed and the name alone, whatever else has been drawn."""
        if name is None:
            return self
        if name not in self.streams:
            if len(self.streams) >= limits.STREAMS or len(name) > limits.STREAM_NAME:
                most = f"{limits.STREAMS:_} of them, each named in {limits.STREAM_NAME} characters"
                raise NumberError(f"streams of chance passed their limit: {most}")
            from hashlib import blake2b  # It would add a fiftieth to every start.

            key = f"{self.seed} {name}".encode("utf-8", "surrogatepass")
            self.streams[name] = Chance(int.from_bytes(blake2b(key, digest_size=8).digest()))
        return self.streams[name]

    def copy(self) -> "Chance":
        twin = Chance(self.seed)
        twin.state, twin.streams = self.state, {name: each.copy() for name, each in self.streams.items()}
        return twin

    def bits(self) -> int:
        """64 of them."""
        z = self.state = (self.state + 0x9E3779B97F4A7C15) & _MASK
        z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
        z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & _MASK
        return z ^ (z >> 31)

    def below(self, count: int) -> int:
        """A whole number from 0 up to, but not including, `count`, each as likely."""
        while True:
            draw, span = self.bits(), _SPAN
            while span <= count:
                draw, span = draw << 64 | self.bits(), span << 64
            if draw + count <= span or draw < span // count * count:
                return draw % count

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """Fisher and Yates: each order is as likely."""
        order = list(items)
        for end in range(len(order) - 1, 0, -1):
            other = self.below(end + 1)
            order[end], order[other] = order[other], order[end]
        return order
