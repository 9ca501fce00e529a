"""Where generated functions live: their globals, their lazy making, and their way back to source."""

import ast
from collections.abc import Callable, Iterable, Mapping
from types import CodeType, FrameType, FunctionType
from typing import Any, TypeVar

from hoyle.compile import build
from hoyle.diagnostics import NOWHERE, Place
from hoyle.model.specs import Compiled
from hoyle.runtime.errors import RuleError

Definition = tuple[list[str], list[ast.stmt]]  # Parameters after `w` and `self`, and a body.
N = TypeVar("N", ast.expr, ast.stmt)

_FILE = "<rules>"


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

    def define(self, write: Callable[[], Definition]) -> Compiled:
        """A function of `(w, self, …)` that is written and compiled on its first call."""
        function = FunctionType(_stand_in.__code__, self.globals)

        def finish() -> Compiled:
            parameters, body = write()
            try:
                made = compile(build.module("rule", ["w", "self", *parameters], body), _FILE, "exec")
            except SyntaxError as error:
                raise RuleError(
                    "limit-passed", "loops passed the limit on nesting, 16 inside one another"
                ) from error
            function.__code__ = next(c for c in made.co_consts if isinstance(c, CodeType))
            function.__kwdefaults__ = None
            function.__defaults__ = (self.globals["OMITTED"],) * len(parameters)
            return function

        function.__kwdefaults__ = {"finish": finish}
        return function

    def first_place(self, lines: Iterable[tuple[FrameType, int | None]]) -> Place:
        """That of the first of these frames and lines that is in generated code."""
        for frame, line in lines:
            if frame.f_globals is self.globals and frame.f_code.co_filename == _FILE and line and line > 1:
                return self._places[line]
        return NOWHERE
