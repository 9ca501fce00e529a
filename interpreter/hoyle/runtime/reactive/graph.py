"""Who has read what: the nodes that are worked out once, and dropped when a source changes.

A *source* is anything with `readers`. While a node is worked out it is the graph's `reader`, and watched
code adds it to the readers of all that it reads. Whoever changes a source must `tell` it. That empties its
readers, so a node hears of one change and then nothing until it is worked out again. Being told runs no
rule: a node only drops what it kept, or joins a queue.

Time is the one source that nobody tells. A node that has read a moving number knows the tick `until` which
its answer must hold, and is booked in `expiries` for it. Too early is only slow; too late is a wrong result.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol, TypeVar

from hoyle import limits
from hoyle.diagnostics import Place
from hoyle.runtime.errors import FAULTS, Overworked, RuleError, overworked
from hoyle.runtime.reactive.agenda import NEVER, Agenda

T = TypeVar("T")
F = TypeVar("F")

Readers = dict["Node", None]


class Readable(Protocol):
    readers: Readers


class Source:
    """A source that is nothing else."""

    __slots__ = ("readers",)

    def __init__(self) -> None:
        self.readers: Readers = {}


class _Deaf(dict["Node", None]):
    def __setitem__(self, key: "Node", value: None) -> None:
        pass


# The readers of what will never change again, and so need not remember them.
NO_READERS: Readers = _Deaf()


def tell(source: Readable) -> None:
    readers = source.readers
    if readers:
        source.readers = {}
        for reader in readers:
            reader.invalidate()


class Deeper(Exception):
    """A chain of values is too long for Python's stack, so `node` must be worked out first, by itself."""

    def __init__(self, node: "Node") -> None:
        self.node = node


class Node:
    """Something that reads sources. `until` is the tick on which time alone makes it stale.

    While it is worked out, `depth` is about how many frames lie under it, and `calls` counts its formulas.
    """

    __slots__ = ("asker", "calls", "depth", "graph", "retired", "until")

    def __init__(self, graph: "Graph") -> None:
        self.graph = graph
        self.until = NEVER
        self.retired = False
        self.asker: Node | None = None  # While it is being worked out, who wanted it.
        self.depth = self.calls = 0

    def invalidate(self) -> None:
        """A source has changed."""

    def forget(self) -> None:
        """Drops the value that it keeps, if it keeps one."""

    def compute(self) -> object:
        """Works out the value that it keeps, if it keeps one."""

    def expire(self, tick: int) -> None:
        if tick < self.until:
            self.until = tick

    def evaluate(self, function: Callable[..., T], subject: object, fallback: F) -> T | F:
        """Runs watched code as this node. After an error, which is recorded, the result is `fallback`."""
        graph = self.graph
        asker = self.asker = graph.reader
        booked, self.until = self.until, NEVER
        self.depth, self.calls = asker.depth + asker.calls + 6 if asker.depth else 1, 0
        graph.reader = self
        try:
            while True:
                try:
                    if graph.work_limit and not asker.depth:
                        return graph.metered(function, subject)
                    return function(graph, subject)
                except Deeper as deeper:
                    if asker.depth:
                        raise
                    far = deeper.node
                self._work_back_from(far)
        except FAULTS as fault:
            graph.record(fault)
            return fallback
        finally:
            graph.reader = asker
            self.asker = None
            if self.until != booked:
                graph.expiries.book(self, self.until)

    def _work_back_from(self, far: "Node") -> None:
        """Works out a long chain in stretches, from its far end. What waits counts as being worked out."""
        waiting = [far]
        try:
            while waiting:
                node = waiting[-1]
                node.asker = None
                try:
                    node.compute()
                    waiting.pop()
                except Deeper as deeper:
                    node.asker = self
                    waiting.append(deeper.node)
        finally:
            for node in waiting:
                node.asker = None

    def retire(self) -> None:
        self.retired = True
        if self.until != NEVER:
            self.until = NEVER
            self.graph.expiries.cancel(self)


class Condition(Node):
    """What a `wait until` waits for."""

    __slots__ = ("is_known", "subject", "test")

    def __init__(self, graph: "Graph", test: Callable[..., object], subject: object) -> None:
        super().__init__(graph)
        self.test, self.subject = test, subject
        self.is_known = False

    def invalidate(self) -> None:
        self.is_known = False

    def holds(self) -> bool:
        if self.is_known:
            return False
        self.is_known = True
        return bool(self.evaluate(self.test, self.subject, False))


class Relay(Node):
    """A reader for those outside the runtime, who cannot inherit from `Node` where it is compiled."""

    __slots__ = ("on_change",)

    def __init__(self, graph: "Graph", on_change: Callable[[], None]) -> None:
        super().__init__(graph)
        self.on_change = on_change

    def invalidate(self) -> None:
        self.on_change()


class Graph:
    """The time, the reader and the budget of work. With `step`, nothing is predicted.

    `fuel` only falls while rules run, and they stop when it is below `reserve`. With a `work_limit`, each
    block and each watcher has a reserve of its own, that much below the fuel that it started with.
    """

    __slots__ = (
        "_hushed", "_stale", "between_ticks", "clock", "expiries", "forgiven", "fuel", "now", "reader",
        "reserve", "step", "tick", "work_limit",
    )  # fmt: skip

    def __init__(self, clock: int, step: bool) -> None:
        self.clock, self.step = clock, step
        self.now = self.tick = 0
        self.fuel = limits.WORK
        self.work_limit = self.reserve = self.forgiven = 0
        self.reader = Node(self)
        self.expiries: Agenda[Node] = Agenda()
        self.between_ticks = Source()  # Told when `now` moves and `tick` does not.
        self._stale: list[Node] | None = None
        self._hushed: list[Node] | None = None

    def record(self, fault: Exception, place: Place | None = None) -> None:
        """Keeps an error. `place` serves if it came through no line of the rules."""
        raise fault

    def spend(self, turns: int) -> None:
        """For work that grows with what the rules have made, though no loop of theirs turns."""
        self.fuel -= turns
        if self.fuel < self.reserve:
            overworked()

    def metered(self, function: Callable[..., T], *arguments: object) -> T:
        """Runs rules within `work_limit`. To pass it is their own error, and costs the caller nothing."""
        if self.recurs():
            return function(self, *arguments)
        outer, start, before = self.reserve, self.fuel, self.forgiven
        self.reserve = start - self.work_limit
        try:
            return function(self, *arguments)
        except Overworked as passed:
            if self.forgiven > limits.ABANDONED_WORK + self.work_limit:
                raise
            self.fuel = start - self.work_limit - (self.forgiven - before)
            self.forgiven += self.work_limit
            message = f"this passed the world's limit on work, {self.work_limit:_} loop turns and calls"
            raise RuleError("limit-passed", message).with_traceback(passed.__traceback__) from None
        finally:
            self.reserve = outer - (self.forgiven - before)

    def recurs(self) -> bool:
        """Whether the innermost block runs inside itself, so that it has no budget of its own."""
        return False

    def spread(self, readers: Readers) -> None:
        """Makes them stale, and so their own readers, without a Python frame for each link of a chain."""
        if self._stale is not None:
            self._stale += readers
            return
        self._stale = stale = [*readers]
        try:
            for reader in stale:
                reader.invalidate()
        finally:
            self._stale = None

    @contextmanager
    def quietly(self) -> Iterator[None]:
        """For reads that no rule asked for: an error is not recorded, and what it spoilt is not kept."""
        outer, hushed = self._hushed, list[Node]()
        self._hushed = hushed
        try:
            yield
        finally:
            self._hushed = outer
            for node in hushed:
                node.forget()
