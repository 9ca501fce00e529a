"""Where generated functions live: their globals, their lazy making, and their way back to source."""

import ast
from collections.abc import Callable, Iterable, Mapping
from types import CodeType, FrameType, FunctionType, TracebackType
from typing import Any, TypeVar

from hoyle.compile import build
from hoyle.diagnostics import NOWHERE, Place

Compiled = Callable[..., Any]
Source = tuple[list[str], list[ast.stmt]]  # Parameters after `w` and `self`, and a body.
N = TypeVar("N", ast.expr, ast.stmt)

_FILE = "<rules>"


class TooNested(Exception):
    """Python cannot compile blocks nested this deeply."""


def _stand_in(*arguments: Any, finish: Callable[[], Compiled]) -> Any:
    return finish()(*arguments)


class Unit:
    """Generated code sees the vocabulary and its own constants, and nothing else of Python."""

    def __init__(self, vocabulary: Mapping[str, object]) -> None:
        self.globals: dict[str, Any] = {**vocabulary, "__builtins__": {}}
        self._names: dict[int, str] = {}
        self._places: list[Place] = [NOWHERE, NOWHERE]

    def constant(self, value: object) -> ast.expr:
        if value is None or type(value) in (int, bool, str):
            return ast.Constant(value)  # type: ignore[arg-type]
        name = self._names.get(id(value))
        if name is None:
            name = self._names[id(value)] = f"k{len(self._names)}"
            self.globals[name] = value
        return build.load(name)

    def mark(self, code: N, place: Place) -> N:
        """Gives the code a line number that stands for `place`, which costs nothing until it fails."""
        if place.file and not hasattr(code, "lineno"):
            code.lineno = code.end_lineno = len(self._places)
            code.col_offset = code.end_col_offset = 0
            self._places.append(place)
        return code

    def define(self, write: Callable[[], Source]) -> Compiled:
        """A function of `(w, self, …)` that is written and compiled on its first call."""
        function = FunctionType(_stand_in.__code__, self.globals)

        def finish() -> Compiled:
            parameters, body = write()
            try:
                made = compile(build.module("rule", ["w", "self", *parameters], body), _FILE, "exec")
            except SyntaxError as error:
                raise TooNested from error
            function.__code__ = next(c for c in made.co_consts if isinstance(c, CodeType))
            function.__kwdefaults__ = None
            function.__defaults__ = (self.globals["OMITTED"],) * len(parameters)
            return function

        function.__kwdefaults__ = {"finish": finish}
        return function

    def place_of_failure(self, trace: TracebackType | None, outermost: bool = False) -> Place:
        """The innermost, or outermost, place in the rules that an exception passed through."""
        lines = []
        while trace is not None:
            lines.append((trace.tb_frame, trace.tb_lineno))
            trace = trace.tb_next
        return self._first_place(lines if outermost else reversed(lines))

    def place_of_frame(self, frame: FrameType | None) -> Place:
        """The innermost place in the rules that is being run, from `frame` outwards."""
        lines = []
        while frame is not None:
            lines.append((frame, frame.f_lineno))
            frame = frame.f_back
        return self._first_place(lines)

    def _first_place(self, lines: Iterable[tuple[FrameType, int | None]]) -> Place:
        for frame, line in lines:
            if frame.f_globals is self.globals and frame.f_code.co_filename == _FILE and line and line > 1:
                return self._places[line]
        return NOWHERE
