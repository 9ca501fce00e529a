"""A checked program made ready to run."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from types import FrameType, TracebackType
from typing import Any

from hoyle import ir
from hoyle.diagnostics import Place
from hoyle.model.specs import Compiled, HandlerSpec, Kind, Test, TimerSpec
from hoyle.values import Record, record_class

# Gives the words for the hashes of a version 1 save, from the blocks that the rules now have.
Recall = Callable[[Mapping[str, str], Mapping[str, ir.Timer | ir.When | ir.Handler]], dict[str, str]]


class Model(ABC):
    """It holds no state, so any number of worlds can share it. Each part is made when first asked for."""

    program: ir.Program
    recall: Recall | None
    handlers: list[HandlerSpec]  # Those of the top level.
    tick_gates: list[Test]
    heard: set[str]  # The events that have a handler anywhere.
    near_fields: dict[str, set[int]]  # For each, the fields by which a handler asks for `self` or `parent`.

    @abstractmethod
    def kind(self, name: str) -> Kind:
        """The type of that full name."""

    @abstractmethod
    def prepare(self) -> None:
        """Makes every part now."""

    @abstractmethod
    def timer(self, node: ir.Timer) -> TimerSpec: ...

    @abstractmethod
    def fixed(self, expr: ir.Expr | None) -> Any:
        """The value of an expression that reads no world."""

    @abstractmethod
    def first_value(self, kind: str, name: str, facet: str = "value") -> Any:
        """What `ir.FirstOf` gives, of a type or a trait."""

    @abstractmethod
    def value(self, expr: ir.Expr, given: Sequence[ir.Local] = (), watched: bool = False) -> Compiled:
        """`(w, self, *given)` to the expression's value."""

    @abstractmethod
    def function(self, function: ir.Function, watched: bool = False) -> Compiled:
        """`(w, self, *arguments)`, where an argument may be `OMITTED`."""

    @abstractmethod
    def block(self, block: ir.Block, given: Sequence[ir.Local] = (), settles: bool = False) -> Compiled:
        """`(w, self, *given)` runs the block. With `settles`, as a scenario does."""

    @abstractmethod
    def block_keeping(self, block: ir.Block, kept: Sequence[ir.Local], settles: bool = False) -> Compiled:
        """`(w, self, values)` runs the block on a list of the values of `kept`, which it keeps up to date."""

    @abstractmethod
    def listing(self, scenarios: Iterable[ir.Scenario]) -> Iterator[str]:
        """Each function that the rules and those scenarios become, as Python to be read."""

    @abstractmethod
    def place_of_failure(self, trace: TracebackType | None, outermost: bool = False) -> Place:
        """The innermost, or outermost, place in the rules that an exception passed through."""

    @abstractmethod
    def place_of_frame(self, frame: FrameType | None) -> Place:
        """The innermost place in the rules that is being run, from `frame` outwards."""

    def const(self, name: str) -> Any:
        return self.fixed(self.program.consts[name].value)

    def record(self, name: str) -> type[Record]:
        return record_class(name, tuple(field.name for field in self.program.records[name].fields))
