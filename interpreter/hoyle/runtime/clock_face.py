"""`now`, as watched code reads it."""

from typing import TYPE_CHECKING

from hoyle.runtime.lines import Line

if TYPE_CHECKING:
    from hoyle.runtime.world import World


def watch_now(world: "World") -> int | Line:
    """A line while the time is on a tick. Whoever read it is told when the time stops between two."""
    reader = world.reader
    world.between_ticks.readers[reader] = None
    if world.step or world.now != world.tick * world.clock:
        reader.expire(world.tick + 1)
        return world.now
    return Line(world, 0, world.clock)
