"""One client's worlds, and the methods that it can call on them.

Every public member of the API's classes is a method, so what is added there is served with no code here.
"""

from collections.abc import Callable
from functools import cache
from inspect import isfunction
from typing import Any

import hoyle
from hoyle.api.rules import Rules
from hoyle.diagnostics import did_you_mean
from hoyle.serve.frames import Hosted
from hoyle.serve.rpc import BAD_PARAMS, NO_METHOD, Failure, Params, Peer
from hoyle.serve.signatures import signature_of
from hoyle.serve.wire import Handles

Method = Callable[..., object]

# By the prefix of their methods, which is also the parameter that says which one is meant.
CLASSES = {"world": "World", "rules": "Rules", "thing": "Object", "feed": "Feed", "task": "Task"}
# In place of what Python does with syntax. They come before the API's own.
OWN: dict[str, Method] = {
    "world.frame": Hosted.frame,
    "world.batch": Hosted.batch,
    "world.end_batch": Hosted.end_batch,
    "world.release": Hosted.release,
    "thing.get": Hosted.get,
    "thing.set": Hosted.set,
}


@cache
def members() -> dict[str, object]:
    """As in `thing.stage`. An attribute of an instance counts if its class declares it."""
    found: dict[str, object] = {}
    for prefix, name in CLASSES.items():
        cls = getattr(hoyle, name)
        own = dict.fromkeys(cls.__annotations__) | {name: getattr(cls, name) for name in dir(cls)}
        found |= {f"{prefix}.{name}": member for name, member in own.items() if not name.startswith("_")}
    return found


class Session:
    """`reread` gives the rules as their files now stand, where there are files."""

    def __init__(self, peer: Peer, rules: Rules, reread: Callable[[], Rules] | None = None) -> None:
        self.peer, self._reread = peer, reread
        self._handles = Handles()
        self._handles.hold(rules.world(), 0)

    def serve(self) -> None:
        self.peer.serve(self.call)

    def call(self, method: str, params: Params) -> object:
        full = self._full_name(method)
        if isinstance(params, list) and params:
            raise Failure(BAD_PARAMS, 'parameters are given by name, as in {"type": "orc"}')
        named = dict(params)
        which = named.pop("world", 0)
        try:
            world = self._handles.find("world", which.get("world") if isinstance(which, dict) else which)
        except ValueError as error:
            raise Failure(BAD_PARAMS, str(error), {"type": "ValueError"}) from None
        if not isinstance(hosted := self._handles.wires.get(world), Hosted):
            hosted = self._handles.wires[world] = Hosted(world, self._handles)
        return hosted.guarded(lambda: self._call(hosted, full, {k: hosted.read(v) for k, v in named.items()}))

    def _full_name(self, method: str) -> str:
        """A prefix may be left out; the first class that has the name is then meant."""
        for full in (method, *(f"{prefix}.{method}" for prefix in CLASSES)):
            if full in OWN or full in members():
                return full
        known = [name.removeprefix("world.") for name in (*OWN, *members())]
        hint = did_you_mean(method, known)
        raise Failure(NO_METHOD, f"there is no method `{method[:100]}`" + (f"; {hint}" if hint else ""))

    def _call(self, hosted: Hosted, method: str, params: dict[str, Any]) -> object:
        if method in OWN:
            return self._invoke(hosted, method, OWN[method], hosted, params)
        prefix, _, name = method.partition(".")
        receiver, member = self._receiver(hosted, prefix, method, params), members()[method]
        if not isfunction(member):
            if params:
                raise TypeError(f"`{method}` has no parameter `{next(iter(params))}`")
            return getattr(receiver, name)
        if method == "world.reload" and "rules" not in params and self._reread:
            params["rules"] = self._reread()
        replaces = method in ("rules.world", "rules.restore") and params.pop("keep", False) is not True
        result = self._invoke(hosted, method, member, receiver, params)
        if replaces:
            self._handles.hold(result, self._handles.drop(hosted.world))
        return result

    def _receiver(self, hosted: Hosted, prefix: str, method: str, params: dict[str, Any]) -> object:
        if prefix == "world" or (prefix == "rules" and prefix not in params):
            return hosted.world if prefix == "world" else hosted.world.rules
        if prefix not in params:
            raise TypeError(f"`{method}` needs `{prefix}`")
        given = params.pop(prefix)
        if prefix == "thing":
            return hosted.thing(given)
        return given if type(given).__name__ == CLASSES[prefix] else self._handles.find(prefix, given)

    def _invoke(
        self, hosted: Hosted, name: str, method: Method, on: object, params: dict[str, Any]
    ) -> object:
        signature = signature_of(method)
        for key, value in params.items():
            if type(value) is int and signature.wants_object(key):
                params[key] = hosted.thing(value)
        for key in signature.declared.keys() & {"callback", "function"}:
            if params.get(key, key) is not None:
                params[key] = self._stand_in(hosted, key, params.get(key, params.get("name")), key in params)
        listed, named = signature.bind(name.removeprefix("world."), params)
        return method(on, *listed, **named)

    def _stand_in(self, hosted: Hosted, key: str, token: object, given: bool) -> Method:
        """For a function of the client's, which knows it by `token`."""

        def notify(*arguments: object) -> None:
            self.peer.notify(key, {key: token, "arguments": hosted.write(arguments)})

        def ask(*arguments: object) -> object:
            params = {key: token, "arguments": hosted.write(arguments)}
            return hosted.read(self.peer.ask(key, params, self.call))

        def keep(happening: object) -> None:
            if isinstance(happening, hoyle.Happening):  # A frame has the errors in any case.
                hosted.happenings.append(happening)

        return ask if key == "function" else notify if given else keep
