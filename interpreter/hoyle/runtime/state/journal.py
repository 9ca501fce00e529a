"""The observer that a world tells what happens in it."""

from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from hoyle import ir
    from hoyle.runtime.state.asking import Asked
    from hoyle.runtime.state.objects import Object
    from hoyle.runtime.state.refusals import Refusal
    from hoyle.runtime.state.world import World
    from hoyle.values import Record


class Halted(BaseException):
    """Raised by `Journal.stop`. Nothing in the rules catches it."""


class Journal:
    """Does nothing; subclass it. A journal may read the world, best with `World.peek`, but not change it.

    `world.now` is the time, and `world.place()` the line of the rules that is running.
    """

    horizon: int | None = None  # A time that no wait may pass.

    def stop(self, world: "World") -> NoReturn:
        """Called at the horizon. It leaves all that is running, and the world can then only be read."""
        world.suspended = True
        raise Halted

    def look(self, world: "World") -> None:
        """Called on each side of every jump of the clock. A value read here is linear until the next call."""

    def paused(self, world: "World") -> None:
        """A statement of a scenario is over, and the world has settled."""

    def announcing(self, world: "World", name: str) -> None:
        """An event or a signal is about to be counted, and heard."""

    def named(self, thing: "Object", name: str) -> None:
        """A scenario has given it a name with `let`."""

    def spawned(self, thing: "Object") -> None:
        """It is in its place, and `on spawn` has yet to run. Statuses are told of too."""

    def destroyed(self, thing: "Object") -> None:
        """It is gone, and its last values can be read."""

    def moved(self, thing: "Object") -> None:
        """It is in its new place."""

    def became(self, thing: "Object", old_type: str) -> None:
        """It has its new type."""

    def wrote(self, thing: "Object", prop: str, old: object, new: object) -> None:
        """A statement, a transfer or a range end changed a stored value. Rates write nothing."""

    def staged(self, thing: "Object", prop: str, old: "ir.Stage | None", new: "ir.Stage | None") -> None:
        """A change of stage, before its blocks run."""

    def interacted(
        self, thing: "Object", name: str, instrument: "Object | None", agent: "Object | None"
    ) -> None:
        """An interaction's time has passed, and its statements are about to run."""

    def refused(self, refusal: "Refusal") -> None:
        """A refusal that was tried or expected."""

    def signalled(self, name: str, thing: "Object | None") -> None:
        """`thing` is the `self` that gave it."""

    def emitted(self, event: "Record") -> None:
        """An event as its handlers left it, the built-in ones of statuses and skills among them."""

    def mutated(self, thing: "Object", name: str, gained: bool) -> None:
        """A mutation was gained or lost."""

    def decided(self, asked: "Asked", chosen: object, by: str) -> None:
        """`by` is `answer`, `player`, `bot` or `chance`."""

    def shown(self, values: tuple[object, ...], types: "tuple[ir.Type, ...]") -> None:
        """A `show` statement."""
