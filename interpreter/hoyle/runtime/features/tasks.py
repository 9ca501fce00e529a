"""`start`: an interaction that does not wait, but ends by itself on the tick when its time has passed."""

from hoyle import limits
from hoyle.model.specs import Runnable
from hoyle.numbers import SLACK
from hoyle.runtime.errors import LimitPassed
from hoyle.runtime.features.interactions import Party, check, take_part, taking_part
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.refusals import Refusal
from hoyle.runtime.state.watchers import Step
from hoyle.runtime.state.world import World


class Task(Step):
    """It watches those who take part. One that is `retired` has a `reason` unless it was carried out."""

    __slots__ = ("began", "due", "ended", "id", "name", "party", "reason", "spec")

    def __init__(self, id: int, name: str, party: Party, began: int, due: int) -> None:
        world = party[0].world
        super().__init__(world.top_level, world.upkeep)
        self.id, self.name, self.party, self.began, self.due = id, name, party, began, due
        self.spec = party[0].kind.interactions[name]
        self.rank = due << 64 | id
        self.reason: str | None = None
        self.ended = began
        world.tasks[id] = self
        world.finishes.book(self, due - SLACK)

    def progress(self) -> float:
        passed = (self.ended if self.retired else self.world.now) - self.began
        return 1.0 if passed >= self.due - self.began - SLACK else passed / (self.due - self.began)

    def look(self) -> bool:
        """Whether it can go on."""
        party = [thing for thing in self.party if thing is not None]
        for thing in party:
            thing.readers[self] = None
        spec = party[0].kind.interactions.get(self.name)
        self.spec = spec or self.spec
        return spec is not None and not any(thing.gone for thing in party)

    def refresh(self) -> None:
        if not self.retired and not self.look():
            self.end("interrupted")

    def perform(self, runnable: Runnable | None, refusable: bool = False) -> Exception | None:
        return self.world.run(runnable, *self.party, refusable=refusable) if runnable else None

    def end(self, reason: str | None) -> None:
        world = self.world
        self.retired, self.reason, self.ended = True, reason, world.now
        world.finishes.cancel(self)
        del world.tasks[self.id]
        world.host.ended(self)
        self.perform(self.spec.closing)
        take_part(self.party, False)

    def run(self, tried: bool = False) -> None:
        self.refresh()
        if self.retired:
            return
        self.end(None)
        if not self.look():
            self.reason = "interrupted"
            return
        if self.world.journal is not None:
            self.world.journal.interacted(self.party[0], self.name, *self.party[1:])
        with taking_part(*self.party):
            refusal = self.perform(self.spec.body, tried)
        if isinstance(refusal, Refusal):
            self.reason = str(refusal.reason)


def start(
    thing: Object | None, name: str, instrument: Object | None, agent: Object | None, tried: bool
) -> Task | None:
    if thing is None:
        return None
    world = thing.world
    spec = check(thing, name, instrument, agent)
    with taking_part(thing, instrument, agent):
        takes = max(0, (spec.takes(world, thing, instrument, agent) if spec.takes else 0) or 0)
    if len(world.tasks) >= limits.OBJECTS:
        raise LimitPassed(f"the world passed the limit on the number of tasks, {limits.OBJECTS:_}")
    world.tasks_made += 1
    task = Task(world.tasks_made, name, (thing, instrument, agent), world.now, world.now + takes)
    take_part(task.party, True)
    task.perform(spec.opening)
    if not takes:
        task.run(tried)
    return task


def under_way(world: World) -> list[Task]:
    """Oldest first."""
    return [task for task in world.tasks.values() if isinstance(task, Task)]
