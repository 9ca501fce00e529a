"""Where generated functions live: their names, their lazy making, and their way back to source.

An author's name is cut down to ASCII letters and digits, and can never hide another: a local ends in `_`, a
function or a constant in `_` and a number, and the compiler's own names in neither.
"""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from types import CodeType, FrameType, FunctionType
from typing import Any, TypeVar

from hoyle.compile import build
from hoyle.diagnostics import NOWHERE, Place
from hoyle.model.specs import Compiled
from hoyle.runtime.errors import FAULTS, LimitPassed, RuleError
from hoyle.values import short_name

Definition = tuple[list[str], list[ast.stmt]]  # Parameters after `w` and `self`, and a body.
N = TypeVar("N", ast.expr, ast.stmt)

_FILE = "<rules>"
_WORD = re.compile("[A-Za-z0-9]+")


def identifier(text: str) -> str:
    name = "_".join(_WORD.findall(text))[:80]
    return name if name[:1].isalpha() else f"n{name}"


def _name_of(value: object) -> str:
    """What an author would call a constant or a part of a program."""
    if isinstance(value, frozenset):
        value = " or ".join(map(short_name, sorted(value)[:2])) + " etc" * (len(value) > 2)
    for name in (value, *(getattr(value, key, None) for key in ("label", "name", "__name__"))):
        if name and isinstance(name, str):
            return short_name(name)
    return type(value).__name__.lower()


def _stand_in(*arguments: Any, finish: Callable[[], Compiled]) -> Any:
    return finish()(*arguments)


class Unit:
    """Generated code sees the vocabulary and its own constants, and nothing else of Python."""

    # Around the making of each function, for a host whose stack is small.
    room: Callable[[], AbstractContextManager[object]] = nullcontext

    def __init__(self, vocabulary: Mapping[str, object]) -> None:
        self.globals: dict[str, Any] = {**vocabulary, "__builtins__": {}}
        self._names: dict[int, str] = {}
        self._taken = Counter[str]()
        self._places: list[Place] = [NOWHERE, NOWHERE]
        self._defined: list[tuple[str, Callable[[], Definition]]] = []

    def constant(self, value: object, name: str = "") -> ast.expr:
        if value is None or type(value) in (int, bool, str):
            return ast.Constant(value)  # type: ignore[arg-type]
        if id(value) not in self._names:
            self._keep(value, identifier(name or _name_of(value)), plain=False)
        return build.load(self._names[id(value)])

    def _keep(self, value: object, stem: str, plain: bool) -> str:
        """Makes it a global. One that is `plain` gets a number only if its name is taken."""
        name = stem
        while name in self.globals or (name == stem and not plain):
            self._taken[stem] += 1
            name = f"{stem}_{self._taken[stem] + plain}"
        self._names[id(value)], self.globals[name] = name, value
        return name

    def mark(self, code: N, place: Place) -> N:
        """Gives the code a line number that stands for `place`, which costs nothing until it fails."""
        if place.file and not hasattr(code, "lineno"):
            code.lineno = code.end_lineno = len(self._places)
            code.col_offset = code.end_col_offset = 0
            self._places.append(place)
        return code

    def define(self, write: Callable[[], Definition], title: str, place: Place) -> Compiled:
        """A function of `(w, self, …)` that is written and compiled on its first call."""
        function = FunctionType(_stand_in.__code__, self.globals)

        def finish() -> Compiled:
            try:
                with Unit.room():
                    parameters, body = write()
                    made = compile(build.module(name, ["w", "self", *parameters], body), _FILE, "exec")
            except SyntaxError as error:
                raise RuleError(
                    "limit-passed", "loops passed the limit on nesting, 16 inside one another"
                ) from error
            function.__code__ = next(c for c in made.co_consts if isinstance(c, CodeType))
            function.__kwdefaults__ = None
            function.__defaults__ = (self.globals["OMITTED"],) * len(parameters)
            return function

        file = place.file.replace("\\", "/").rpartition("/")[2].partition(".")[0]
        name = self._keep(function, f"{identifier(f'{title} {file}')}_{place.line}", plain=True)
        self._defined.append((name, write))
        function.__kwdefaults__ = {"finish": finish}
        return function

    def finish_all(self) -> None:
        """Compiles all that is defined, and all that it calls. One that fails is left to its first call."""
        for name, _ in self._defined:  # It grows as they are written.
            if waiting := self.globals[name].__kwdefaults__:
                with suppress(*FAULTS, LimitPassed):
                    waiting["finish"]()

    def listing(self) -> Iterator[str]:
        """Each function that is defined, and each that those call, as Python."""
        for name, write in self._defined:  # It grows as they are written.
            parameters, body = write()
            yield ast.unparse(build.module(name, ["w", "self", *parameters], body))

    def first_place(self, lines: Iterable[tuple[FrameType, int | None]]) -> Place:
        """That of the first of these frames and lines that is in generated code."""
        for frame, line in lines:
            if frame.f_globals is self.globals and frame.f_code.co_filename == _FILE and line and line > 1:
                return self._places[line]
        return NOWHERE
