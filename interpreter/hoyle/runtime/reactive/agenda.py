"""Things booked for a time, found again in order of time."""

from heapq import heappop, heappush
from typing import Generic, TypeVar

T = TypeVar("T")

NEVER = 1 << 200


class Agenda(Generic[T]):
    """Each thing has at most one booking. No booking is earlier than `soonest`."""

    __slots__ = ("_buckets", "_times", "_where", "soonest")

    def __init__(self) -> None:
        self.soonest = NEVER
        self._where: dict[T, dict[T, None]] = {}
        self._buckets: dict[int, dict[T, None]] = {}  # One for each of `_times`; some have been emptied.
        self._times: list[int] = []

    def cancel(self, thing: T) -> None:
        if thing in self._where:
            del self._where.pop(thing)[thing]

    def book(self, thing: T, time: int) -> None:
        """Moves its booking to `time`; `NEVER` cancels it."""
        bucket = self._buckets.get(time)
        if bucket is None:
            if time >= NEVER:
                self.cancel(thing)
                return
            bucket = self._open(time)
        where = self._where
        if thing in where:
            del where[thing][thing]
        where[thing] = bucket
        bucket[thing] = None

    def _open(self, time: int) -> dict[T, None]:
        if len(self._times) > 64 + 2 * len(self._where):
            self._buckets = {each: bucket for each, bucket in self._buckets.items() if bucket}
            self._times = sorted(self._buckets)
        heappush(self._times, time)
        if time < self.soonest:
            self.soonest = time
        bucket = self._buckets[time] = {}
        return bucket

    def first(self) -> int:
        """The earliest booking."""
        times, buckets = self._times, self._buckets
        while times and not buckets[times[0]]:
            del buckets[heappop(times)]
        self.soonest = times[0] if times else NEVER
        return self.soonest

    def take(self, time: int) -> list[T]:
        """Removes all that is booked up to `time`, earliest first."""
        due: list[T] = []
        while self.first() <= time:
            due += self._buckets.pop(heappop(self._times))
        where = self._where
        for thing in due:
            del where[thing]
        return due
