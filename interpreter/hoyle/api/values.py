"""Values of the rules, as Python gets them."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from hoyle import ir, values
from hoyle.api.errors import unknown
from hoyle.api.objects import Object
from hoyle.api.readings import as_float
from hoyle.runtime.state import objects
from hoyle.values import TYPE, Map, Symbol, short_name

if TYPE_CHECKING:
    from hoyle.api.world import World


class Record(Mapping[str, Any]):
    """A record or an event. Its fields can be read as `record["field"]` or `record.field`."""

    def __init__(self, name: str, fields: Mapping[str, Any]) -> None:
        self._name = name
        self._fields = dict(fields)

    def __getitem__(self, field: str) -> Any:
        if field not in self._fields:
            raise unknown(f"`{self._name}` has no field", field, self._fields)
        return self._fields[field]

    def __getattr__(self, field: str) -> Any:
        if field.startswith("_"):
            raise AttributeError(field)
        try:
            return self[field]
        except KeyError as error:
            raise AttributeError(str(error)) from None

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __hash__(self) -> int:
        return hash(frozenset(self._fields))

    def __repr__(self) -> str:
        return f"{self._name}({', '.join(f'{k}={v!r}' for k, v in self._fields.items())})"


def visible_name(program: ir.Program, full_name: str) -> str:
    """The shortest name that means it."""
    short = short_name(full_name)
    return short if program.names.get(short, full_name) == full_name else str(full_name)


def to_python(value: Any, program: ir.Program, world: "World | None" = None) -> Any:
    """A number is a float, and so is a duration, in seconds."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int):
        return as_float(value)
    if isinstance(value, str):
        return (
            visible_name(program, value) if isinstance(value, Symbol) and value.domain == TYPE else str(value)
        )
    if isinstance(value, objects.Object) and world is not None:
        return Object(world, value)
    if isinstance(value, values.Record):
        fields = zip(value.fields, value, strict=True)
        return Record(
            short_name(value.name), {name: to_python(item, program, world) for name, item in fields}
        )
    if isinstance(value, Map):
        keys = (to_python(key, program, world) for key in value)
        return {
            tuple(key) if isinstance(key, list) else key: to_python(item, program, world)
            for key, item in zip(keys, value.values(), strict=True)
        }
    return [to_python(item, program, world) for item in value] if isinstance(value, tuple) else str(value)
