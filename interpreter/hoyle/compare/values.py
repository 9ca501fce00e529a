"""The consts and the types' first values that differ, as worked out, and so wherever they are written."""

from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from hoyle import ir, limits
from hoyle.program import Loaded
from hoyle.reference.entries import props_of
from hoyle.reference.phrases import Phrases
from hoyle.runtime.builtins.display import show
from hoyle.runtime.errors import FAULTS, LimitPassed
from hoyle.trees import walk
from hoyle.values import Map, Record


class Value(NamedTuple):
    """`value` is None also if it needs chance or a world. `owner` is the type whose prop it is."""

    say: Phrases
    value: Any
    type: ir.Type
    source: ir.Expr
    owner: str = ""

    @property
    def data(self) -> Any:
        return self.say.data(self.value, [limits.TABLE_CELLS + limits.TABLE_ROWS])

    @property
    def identity(self) -> tuple[str, bool]:
        return repr(self.data), self.value is not None and self.type is ir.DURATION

    def __str__(self) -> str:
        if self.value is None and not isinstance(self.source, ir.Value):
            return "varies"
        if type(self.value) is int and self.say.is_share(self.source):
            return show(self.value * 100, self.type, self.say.program) + "%"
        return show(self.value, self.type, self.say.program, room=200)

    def reads(self) -> Iterator[str]:
        for part in walk(self.source):
            match part:
                case ir.ConstOf(name):
                    yield self.say.name_of(name)
                case ir.Read(ir.Self(), name):
                    yield f"{self.owner}.{name}"
                case ir.FirstOf(ir.Value(kind), name):
                    yield f"{self.say.name_of(kind)}.{name}"

    def parts(self) -> "dict[str, Value] | None":
        """A record's fields or a map's entries, each by what follows the name of the whole."""
        value, type, program = self.value, self.type, self.say.program
        if isinstance(value, Record):
            fields = zip(program.records[value.name].fields, value, strict=True)
            return {f".{field.name}": self._part(item, field.type) for field, item in fields}
        if isinstance(value, Map) and isinstance(type, ir.MapType):
            return {f"[{show(k, type.key, program)}]": self._part(v, type.value) for k, v in value.items()}
        return None

    def items(self) -> "list[Value] | None":
        if isinstance(self.type, ir.ListType) and self.value is not None:
            return [self._part(item, self.type.item) for item in self.value]
        return None

    def _part(self, value: Any, type: ir.Type) -> "Value":
        return Value(self.say, value, type, ir.Value(value))


def values_of(loaded: Loaded) -> dict[str, Value]:
    """By `fee` or `jab.cost`, the consts first."""
    say, found = Phrases(loaded), {}
    for name, const in sorted(loaded.program.consts.items()):
        if " " not in name:
            found[say.name_of(name)] = Value(say, say.fixed(ir.ConstOf(name)), const.value.type, const.value)
    for name, kind in sorted(loaded.program.types.items()):
        for prop in props_of(kind) if " " not in name else ():
            owner, value = say.name_of(name), None
            with suppress(*FAULTS, LimitPassed):
                value = say.model.first_value(name, prop.name)
            found[f"{owner}.{prop.name}"] = Value(say, value, prop.type, prop.first, owner)
    return found


def narrowed(name: str, old: Value | None, new: Value | None) -> Iterator[tuple[str, str, str]]:
    """The smallest parts that differ, as `loot[3].gold` with its old and its new text."""
    if old and new and old.identity == new.identity:
        return
    inner: list[tuple[str, Value | None, Value | None]] = []
    if old and new and (was := old.parts()) and (now := new.parts()):
        inner = [(name + key, was.get(key), now.get(key)) for key in was | now]
    elif old and new and (before := old.items()) and (after := new.items()):
        inner = [(f"{name}[{at}]", *pair) for at, *pair in _aligned(before, after)]  # type: ignore[misc]
    found = [row for each in inner for row in narrowed(*each)]
    yield from found or [(name, str(old or ""), str(new or ""))]


def _aligned(old: list[Value], new: list[Value]) -> Iterator[tuple[int, Value | None, Value | None]]:
    """So that one row put into a table does not change all those after it."""
    matcher = SequenceMatcher(None, [item.identity for item in old], [item.identity for item in new])
    for how, start, end, new_start, new_end in matcher.get_opcodes():
        for step in range(max(end - start, new_end - new_start) if how != "equal" else 0):
            was = old[start + step] if start + step < end else None
            now = new[new_start + step] if new_start + step < new_end else None
            yield (new_start if now else start) + step, was, now
