"""The API's own signatures, by which a request's named parameters become a call."""

import inspect
from collections.abc import Callable
from functools import lru_cache
from inspect import Parameter
from types import NoneType, UnionType
from typing import Any, get_args

from hoyle.api.errors import unknown
from hoyle.api.objects import Object
from hoyle.api.rules import Rules

# The API leaves these to a type checker, which a client has not got.
_PLAIN = {
    str: "a text",
    bool: "true or false",
    int: "a whole number",
    NoneType: "null",
    Object: "an object",
    Rules: 'a handle, such as {"rules": 2}',
}


class Signature:
    """That of a function, without the first parameter: what it is called on."""

    def __init__(self, function: Callable[..., object]) -> None:
        parameters = list(inspect.signature(function).parameters.values())[1:]
        self.declared = {p.name: p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}
        self.positional = [name for name, p in self.declared.items() if p.kind != p.KEYWORD_ONLY]
        self.rest = next((p.name for p in parameters if p.kind == p.VAR_POSITIONAL), None)
        self.takes_any_name = any(p.kind == p.VAR_KEYWORD for p in parameters)
        self._plain = {name: kinds for name, p in self.declared.items() if (kinds := _plain_kinds(p))}

    def wants_object(self, name: str) -> bool:
        kinds = self._plain.get(name, ())
        return Object in kinds and int not in kinds

    def bind(self, method: str, params: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
        """A caller's own list is in `arguments`, and its own mapping in `values`."""
        given = {name: params.pop(name) for name in self.declared if name in params}
        rest = params.pop(self.rest, params.pop("arguments", [])) if self.rest else []
        own = params.pop("values", None) if self.takes_any_name else None
        if params and not self.takes_any_name:
            known = [*self.declared, self.rest or "", "world"]
            raise unknown(f"`{method}` has no parameter", next(iter(params)), known)
        if not (isinstance(rest, list) and isinstance(own, dict | None)):
            raise TypeError(f"`{method}` takes a list as `{self.rest or 'arguments'}`, and a map as `values`")
        for name, parameter in self.declared.items():
            if name not in given and parameter.default is Parameter.empty:
                raise TypeError(f"`{method}` needs `{name}`")
            if name in given and name in self._plain and type(given[name]) not in self._plain[name]:
                wanted = " or ".join(_PLAIN[kind] for kind in self._plain[name])
                raise TypeError(f"`{name}` of `{method}` takes {wanted}")
        listed = [given.pop(name, self.declared[name].default) for name in self.positional]
        return listed + rest, (own or {}) | params | given


def _plain_kinds(parameter: Parameter) -> tuple[type, ...]:
    note = Rules if parameter.annotation == "Rules" else parameter.annotation
    kinds = get_args(note) if isinstance(note, UnionType) else (note,)
    return kinds if all(kind in _PLAIN for kind in kinds) else ()


signature_of = lru_cache(maxsize=256)(Signature)
