"""A host's handle on an interaction that is under way."""

from collections.abc import Callable

from hoyle.api.objects import Object
from hoyle.runtime.features import tasks


class Task:
    """Made by `World.start`. It stays good through a reload."""

    id: int
    thing: Object
    instrument: Object | None
    agent: Object | None

    def __init__(self, task: tasks.Task, handle: Callable[..., Object]) -> None:
        thing, instrument, agent = task.party
        self.id, self.thing = task.id, handle(thing)
        self.instrument, self.agent = handle(instrument), handle(agent)
        self._last = task

    def __repr__(self) -> str:
        state = (self.reason or "done") if self.done else f"{self.progress:.0%}"
        return f"<Task `{self.name}` on {self.thing}: {state}>"

    @property
    def _inner(self) -> tasks.Task:
        if isinstance(live := self.thing.world._inner.tasks.get(self.id), tasks.Task):
            self._last = live
        return self._last

    @property
    def name(self) -> str:
        return self._inner.name

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        return self._inner.progress()

    @property
    def done(self) -> bool:
        """Whether it is over, for whatever reason."""
        return self.id not in self.thing.world._inner.tasks

    @property
    def reason(self) -> str | None:
        """Why it was not carried out, such as `"interrupted"` or `"cancelled"`; else None."""
        return "interrupted" if self.done and not self._inner.retired else self._inner.reason

    def cancel(self) -> None:
        """Its statements will not run. To cancel one that is done does nothing."""
        self.thing.world._cancel(str(self.id))
