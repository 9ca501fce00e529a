"""What the syntax tree and the checked program share: nodes with places, and walking them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from typing import Any, TypeVar, dataclass_transform

from hoyle.diagnostics import NOWHERE, Place

T = TypeVar("T")


@cache
def _as_dataclass(cls: type) -> type:
    """A twin with the same fields, so that no thread ever meets the class itself half made."""
    bases = tuple(_as_dataclass(base) for base in cls.__mro__[1:] if "__match_args__" in vars(base))
    fields = cls.__annotations__
    body = {name: value for name, value in vars(cls).items() if name in fields}
    twin = type(cls.__name__, bases, {**body, "__annotations__": fields, "__doc__": cls.__name__})
    return dataclass(eq=False, repr=False)(twin)


class _Deferred:
    """Stands for one attribute of a dataclass until it is first asked for."""

    def __init__(self, cls: type, name: str) -> None:
        self.cls, self.name = cls, name

    def __get__(self, instance: object, owner: type) -> Any:
        setattr(self.cls, self.name, getattr(_as_dataclass(self.cls), self.name))
        return getattr(owner if instance is None else instance, self.name)


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def node(cls: type[T]) -> type[T]:
    """A dataclass whose code is generated on first use, since a program needs few of the hundreds of them."""
    for name in ("__init__", "__match_args__", "__dataclass_fields__"):
        setattr(cls, name, _Deferred(cls, name))
    return cls


@node
class Placed:
    """Anything that stands somewhere in a file."""

    place: Place = field(default=NOWHERE, kw_only=True)

    def parts(self) -> dict[str, Any]:
        """Its fields, without its place."""
        return {name: value for name, value in vars(self).items() if name != "place"}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in self.parts().items())})"


class Declared:
    """Marks a node that others point at rather than hold, so that a walk does not enter it."""

    name: str

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"


def children(root: Placed) -> Iterator[Placed]:
    """The nodes directly under `root`, in the order of its fields."""
    return _under(root, deep=False)


def walk(root: Placed) -> Iterator[Placed]:
    """`root` and every node under it, parents first, in the order of their fields."""
    return chain((root,), _under(root, deep=True))


def _under(root: Placed, deep: bool) -> Iterator[Placed]:
    stack = list(reversed(vars(root).values()))
    while stack:
        item = stack.pop()
        if isinstance(item, Placed):
            if not isinstance(item, Declared):
                yield item
                if deep:
                    stack.extend(reversed(vars(item).values()))
        elif type(item) is tuple or type(item) is list:
            stack.extend(reversed(item))
