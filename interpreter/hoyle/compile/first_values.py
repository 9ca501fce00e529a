"""Works out `jab.cost`: a type's first and derived values, each once, with no object and no world."""

from typing import Any

from hoyle import ir
from hoyle.model.analysis import is_fixed
from hoyle.model.first_values import Obstacles, source_of
from hoyle.model.model import Model
from hoyle.model.specs import clamped
from hoyle.runtime.errors import RuleError
from hoyle.runtime.state.world import Sandbox
from hoyle.values import STAGE, TYPE, Symbol, short_name, symbol

_BUSY = object()


class FirstValues:
    """`model` compiles code in which every object is the name of its type."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.types = model.program.types | model.program.traits
        self.wanted: list[tuple[str, str]] = []  # Each prop and facet that compiled code reads.
        self._obstacles = Obstacles()
        self._known: dict[tuple[ir.Expr, str], Any] = {}

    def read(self, kind: str | None, name: str, facet: str = "value") -> Any:
        type = self.types.get(kind or "")
        prop = type and type.props.get(name)
        if not type or not prop:
            return None
        if facet == "stage":
            return self._stage(prop, self.read(kind, name))
        value = self._evaluate(type, prop, facet)
        if facet in ("min", "max") or not (prop.low or prop.high):
            return value
        return clamped(value, self._evaluate(type, prop, "min"), self._evaluate(type, prop, "max"))

    def _evaluate(self, type: ir.TypeDef, prop: ir.Prop, facet: str) -> Any:
        code = source_of(prop, facet)
        if code is None or isinstance(code, ir.Value):
            return code and code.value
        key = code, type.name
        if key not in self._known:
            if self._obstacles.find(type, prop, facet):
                return self._known.setdefault(key, None)
            self._known[key] = _BUSY
            try:
                self._known[key] = self._run(code, symbol(TYPE, type.name))
            except BaseException:
                del self._known[key]
                raise
        if self._known[key] is _BUSY:
            raise RuleError("value-loop", f"`{short_name(type.name)}.{prop.name}` depends on itself")
        return self._known[key]

    def _run(self, code: ir.Expr, kind: Symbol) -> Any:
        model = self.model
        return model.fixed(code) if is_fixed(code) else model.value(code)(Sandbox(model.program), kind)

    def _stage(self, prop: ir.Prop, value: Any) -> Symbol | None:
        for stage in reversed(prop.stages) if value is not None else ():
            start = self.model.fixed(stage.start)
            if stage.name == value if isinstance(value, str) else start is None or start <= value:
                return symbol(STAGE, stage.name)
        return None

    def in_stage(self, kind: str | None, test: ir.InStage) -> bool:
        if self.read(kind, test.name) is None:
            return False
        names = [stage.name for stage in self.types[kind or ""].props[test.name].stages]
        if test.stage not in names:
            return False
        now = self.read(kind, test.name, "stage")
        ahead = (names.index(now) if now else -1) - names.index(test.stage)
        return {"is": not ahead, "is not": bool(ahead), "is at least": ahead >= 0}.get(test.mode, ahead <= 0)

    def call(self, name: str, world: Sandbox, kind: str | None, *arguments: object) -> Any:
        function = self.types[kind].functions.get(name) if kind else None
        return function and self.model.function(function)(world, kind, *arguments)
