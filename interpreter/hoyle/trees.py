"""What the syntax tree and the checked program share: nodes with places, and walking them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, TypeVar, dataclass_transform

from hoyle.diagnostics import NOWHERE, Place

T = TypeVar("T")


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def node(cls: type[T]) -> type[T]:
    """A dataclass with only `__init__` generated, which keeps hundreds of them quick to import."""
    return dataclass(eq=False, repr=False, match_args=True)(cls)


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
