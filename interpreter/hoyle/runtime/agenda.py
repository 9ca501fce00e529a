"""Things booked for a time, found again in order of time."""

from heapq import heapify, heappop, heappush
from typing import Generic, TypeVar

T = TypeVar("T")

NEVER = 1 << 200


class Agenda(Generic[T]):
    """Each thing has at most one booking. No booking is earlier than `soonest`."""

    __slots__ = ("_buckets", "_times", "booked", "soonest")

    def __init__(self) -> None:
        self.booked: dict[T, int] = {}
        self.soonest = NEVER
        self._buckets: dict[int, dict[T, None]] = {}
        self._times: list[int] = []

    def book(self, thing: T, time: int) -> None:
        """Moves its booking to `time`; `NEVER` cancels it."""
        old = self.booked.get(thing, NEVER)
        if old == time:
            return
        buckets = self._buckets
        if old != NEVER:
            bucket = buckets[old]
            del bucket[thing], self.booked[thing]
            if not bucket:
                del buckets[old]
        if time == NEVER:
            return
        self.booked[thing] = time
        if time in buckets:
            buckets[time][thing] = None
            return
        buckets[time] = {thing: None}
        if time < self.soonest:
            self.soonest = time
        if len(self._times) > 64 + 2 * len(buckets):
            self._times = list(buckets)
            heapify(self._times)
        else:
            heappush(self._times, time)

    def first(self) -> int:
        """The earliest booking."""
        times = self._times
        while times and times[0] not in self._buckets:
            heappop(times)
        self.soonest = times[0] if times else NEVER
        return self.soonest

    def take(self, time: int) -> list[T]:
        """Removes all that is booked up to `time`, earliest first."""
        due: list[T] = []
        while self.first() <= time:
            due += self._buckets.pop(heappop(self._times))
        for thing in due:
            del self.booked[thing]
        return due
