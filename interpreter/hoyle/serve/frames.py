"""A world as a client has it: a frame in one call, and methods for what Python does with syntax."""

from collections import deque
from contextlib import ExitStack
from typing import Any

import hoyle
from hoyle import limits
from hoyle.api.arguments import Duration
from hoyle.api.objects import Object
from hoyle.serve.wire import Handles, Wire


class Hosted(Wire):
    """It keeps what the next frame will tell."""

    def __init__(self, world: hoyle.World, handles: Handles) -> None:
        super().__init__(world, handles)
        self.happenings: list[object] = []
        self._errors: deque[hoyle.Diagnostic] | None = None
        self._batches: list[ExitStack] = []

    def frame(self, writes: Any = None, advance: Duration | None = None) -> dict[str, object]:
        """If it fails, what it would have told waits for the next."""
        world = self.world
        if self._errors is None:  # A client that takes no frames has its errors logged.
            self._errors = deque(world.errors, limits.FRAME_ERRORS)
            world.on_error(self._errors.append)
        if writes:
            if type(writes) is not list or any(type(each) is not list or len(each) != 3 for each in writes):
                raise TypeError("`writes` takes a list, each item of which is [id, prop, value]")
            found = [(self.thing(id), prop, value) for id, prop, value in writes]
            with world.batch():
                for thing, prop, value in found:
                    thing[prop] = value
        if advance is not None and advance != 0:
            world.advance(advance)
        feeds = [each for each in self.handles.of(world) if isinstance(each, hoyle.Feed)]
        changes = {(self.id_of(c.object), c.prop): c.new for feed in feeds for c in feed.changes()}
        happenings, errors, self.happenings = self.happenings, list(self._errors), []
        self._errors.clear()
        listed = [[id, prop, value] for (id, prop), value in changes.items()]
        return {"now": world.now, "changes": listed, "happenings": happenings, "errors": errors}

    def set(self, thing: Object, name: str, value: Any) -> None:
        thing[name] = value

    def get(self, thing: Object, name: str, default: Any = ...) -> Any:
        """With no default it is `thing[name]`, so that a misspelt prop is an error."""
        return thing[name] if default is ... else thing.get(name, default)

    def batch(self) -> None:
        stack = ExitStack()
        stack.enter_context(self.world.batch())
        self._batches.append(stack)

    def end_batch(self) -> None:
        if not self._batches:
            raise ValueError("no `batch` is open")
        self._batches.pop().close()

    def release(self, handle: object) -> None:
        """Ends a subscription, and lets go of anything else that a client holds."""
        if isinstance(handle, dict | list) or handle not in self.handles:
            raise TypeError('`release` takes what a call gave, such as {"feed": 1}')
        if handle is self.handles.find("world", 0):
            raise ValueError("world 0 stays; `rules.world` puts an empty one in its place")
        self.handles.drop(handle)
        if callable(handle):
            handle()
