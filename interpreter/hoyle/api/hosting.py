"""A game's side of its world: the functions that stand in for actions, its tasks, and where errors go."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakSet, WeakValueDictionary

from hoyle import ir
from hoyle.api.arguments import full_name
from hoyle.api.errors import RuleError
from hoyle.api.feeds import Feed
from hoyle.api.subscriptions import ERRORS
from hoyle.api.tasks import Task
from hoyle.diagnostics import Diagnostic, Place
from hoyle.runtime import errors
from hoyle.runtime.features import tasks
from hoyle.runtime.saves.naming import Names
from hoyle.runtime.state.host import Host
from hoyle.runtime.state.objects import Object
from hoyle.values import short_name

if TYPE_CHECKING:
    from hoyle.api.world import World


class Hosting(Host):
    """While a bound function `is_running`, the rules are in the middle of a block."""

    def __init__(self, world: "World", work_limit: int | None) -> None:
        if work_limit is not None and (type(work_limit) is not int or work_limit < 1):
            raise ValueError(f"`work_limit` takes a whole number above 0, not {work_limit!r}")
        self.world, self.work_limit = world, work_limit or 0
        self.is_running = False
        self._functions: dict[str, Callable[..., object]] = {}
        self._raised: Exception | None = None
        self.feeds = WeakSet[Feed]()
        self._tasks = WeakValueDictionary[int, Task]()
        self._logged: set[tuple[Place, str]] = set()

    def inherit(self, other: "Hosting") -> None:
        """For a fork."""
        self._functions, self._logged = dict(other._functions), other._logged
        self.world._inner.bound = self.actions(self.world._inner.program)

    def follow(self) -> None:
        """After a reload, takes up the new names, which later rules need not give again."""
        program = self.world._inner.program
        names = {old: Names(program).of_global(old, program.functions) for old in self._functions}
        self._functions = {names[old] or old: function for old, function in self._functions.items()}
        for feed in self.feeds:
            feed._follow_names()

    def bind(self, name: str, function: Callable[..., object] | None) -> None:
        inner = self.world._inner
        known = inner.program.functions
        full = full_name(inner.program, name, known, "action")
        if known[full].pure:
            raise TypeError(f"`{name}` is a formula, whose value is kept; only an action can be bound")
        if not (function is None or callable(function)):
            raise TypeError(f"a function to call is wanted here, not {function!r}")
        self._functions.pop(full, None)
        if function is not None:
            self._functions[full] = function
        inner.bound = self.actions(inner.program)

    def actions(self, program: ir.Program) -> dict[str, Callable[..., object]]:
        known, follow = program.functions, Names(program).of_global
        return {
            name: partial(self._stand_in, known[name], function)
            for old, function in self._functions.items()
            if (name := follow(old, known))
        }

    def _stand_in(self, action: ir.Function, function: Callable[..., object], *arguments: object) -> object:
        """What it raises abandons the block, as an error in rules does, and comes out when the call ends."""
        world, title = self.world, f"the function bound to `{short_name(action.name)}`"
        self.is_running = True
        try:
            result = function(*map(world._export, arguments))
            if action.result == ir.NONE:
                return None
            return world._importer.value(result, action.result, f"the result of {title}")
        except Exception as error:
            self._raised = self._raised or error
            shown = str(error) if isinstance(error, RuleError) else repr(error)
            raise errors.RuleError("host-failed", f"{title} raised {shown}") from None
        finally:
            self.is_running = False

    def start(self, thing: Object, name: str, instrument: Object | None, agent: Object | None) -> Task:
        task = tasks.start(thing, name, instrument, agent, False)
        assert task is not None
        return self._handle(task)

    def cancel(self, id: int) -> None:
        if isinstance(task := self.world._inner.tasks.get(id), tasks.Task):
            task.end("cancelled")

    def under_way(self) -> list[Task]:
        return [self._handle(task) for task in tasks.under_way(self.world._inner)]

    def _handle(self, task: tasks.Task) -> Task:
        return self._tasks.get(task.id) or self._tasks.setdefault(task.id, Task(task, self.world._export))

    def ended(self, task: object) -> None:
        if isinstance(task, tasks.Task) and (handle := self._tasks.get(task.id)):
            handle._last = task

    def outcome(self, failure: Exception | None) -> Exception | None:
        """What a call is to raise, now that it has ended."""
        if type(failure) is RuleError and self.hears_errors():
            self.erred(failure.diagnostic)
        failure, self._raised = self._raised or failure, None
        return failure

    def hears_errors(self) -> bool:
        return bool(self.world._subscriptions.callbacks.get(ERRORS))

    def erred(self, diagnostic: Diagnostic) -> None:
        subscriptions = self.world._subscriptions
        if self.hears_errors():
            subscriptions.waiting += ((each, diagnostic) for each in subscriptions.callbacks[ERRORS].values())
        elif (key := (diagnostic.place, diagnostic.code)) not in self._logged:
            import logging  # Here, since a game with no errors need not wait for it.

            self._logged.add(key)
            logging.getLogger("hoyle").error("%s", diagnostic)
