"""One page's requests. Each is taken at once, and answered later, by the notification `done`."""

import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from threading import Event, Thread

from hoyle.diagnostics import NOWHERE, Diagnostic
from hoyle.numbers import NumberError
from hoyle.program import WrongCall
from hoyle.runtime.errors import LimitPassed
from hoyle.serve.rpc import BAD_PARAMS, NO_METHOD, Failure, Params, Peer
from hoyle.session.mistakes import Mistake
from hoyle.sim.workers import WorkersLost
from hoyle.web.page import legible
from hoyle.workbench import places
from hoyle.workbench.balancing import simulate
from hoyle.workbench.playing import Playing
from hoyle.workbench.project import Project
from hoyle.workbench.runs import CheckStop
from hoyle.workbench.tuning import Tuning
from hoyle.workbench.writing import write_back

Work = Callable[[], None]


class Connection:
    """A request has a `ticket`, by which `stop` ends it as Ctrl-C would. Those of one lane take turns."""

    def __init__(self, peer: Peer, project: Project, playing: Playing) -> None:
        self.peer, self.project, tuning = peer, project, Tuning(project)
        self._methods: dict[str, tuple[str, Callable[..., object]]] = {
            "knobs": ("files", self._knobs),
            "source": ("files", self._source),
            "write": ("files", lambda check_stop, name, was, value: write_back(project, name, was, value)),
            "tune": ("runs", tuning.tune),
            "look": ("runs", tuning.look),
            "play": ("play", playing.view),
            "act": ("play", playing.act),
            "simulate": ("simulation", partial(simulate, project)),
        }
        self._lanes = {lane: SimpleQueue[Work | None]() for lane, _ in self._methods.values()}
        self._stops: dict[int, Event] = {}

    def serve(self) -> None:
        """Until the page leaves, which stops all its work."""
        for lane in self._lanes.values():
            Thread(target=_work_through, args=(lane,), daemon=True).start()
        listener = partial(self._notify, "project")
        with self.project.lock:
            self.project.listeners.add(listener)
            listener(self.project.state)
        try:
            self.peer.serve(self._call)
        finally:
            self.project.listeners.discard(listener)
            for stop in list(self._stops.values()):
                stop.set()
            for lane in self._lanes.values():
                lane.put(None)

    def _notify(self, method: str, params: places.Data) -> None:
        self.peer.notify(method, legible(params))

    def _call(self, method: str, params: Params) -> None:
        if method != "stop" and method not in self._methods:
            raise Failure(NO_METHOD, f"there is no method `{method[:100]}`")
        if not isinstance(params, dict) or type(ticket := params.pop("ticket", None)) is not int:
            raise Failure(BAD_PARAMS, "a request needs a `ticket`, which is a whole number")
        if method == "stop":
            self._stops.get(ticket, Event()).set()
            return
        lane, function = self._methods[method]
        if method == "simulate":
            params["report"] = lambda data: self._notify("progress", {"ticket": ticket, "result": data})
        stop = self._stops[ticket] = Event()
        self._lanes[lane].put(partial(self._answer, ticket, stop, partial(function, **params)))

    def _answer(self, ticket: int, stop: Event, work: Callable[[CheckStop], object]) -> None:
        def check_stop() -> None:
            if stop.is_set():
                raise KeyboardInterrupt

        reply: places.Data = {"ticket": ticket}
        try:
            with suppress(KeyboardInterrupt):
                check_stop()
                reply["result"] = work(check_stop)
        except Mistake as mistake:
            texts = {**self.project.good.texts, **mistake.texts}
            reply["problems"] = [places.problem(each, texts) for each in mistake.diagnostics]
        except Exception as error:
            reply["problems"] = [places.problem(_diagnose(error), {})]
        self._stops.pop(ticket, None)
        self._notify("done", reply)

    def _source(self, check_stop: CheckStop, file: str, line: int, latest: bool) -> places.Data:
        return places.source(file, line, self.project.texts(latest))

    def _knobs(
        self, check_stop: CheckStop, search: str, names: list[str], scenario: str, most: int
    ) -> places.Data:
        version = self.project.good
        return version.knobs.find(search, names, version.scenarios.get(scenario), most)


def _work_through(lane: "SimpleQueue[Work | None]") -> None:
    while work := lane.get():
        work()


def _diagnose(error: Exception) -> Diagnostic:
    if isinstance(error, WrongCall):
        return Diagnostic("wrong-call", error.message, NOWHERE, error.help)
    if isinstance(error, WorkersLost):
        return Diagnostic("workers-lost", str(error), NOWHERE)
    if isinstance(error, LimitPassed | NumberError):
        return Diagnostic("limit", str(error), NOWHERE)
    traceback.print_exception(error)
    return Diagnostic("internal", f"Hoyle itself has failed: {error!r}", NOWHERE, "please report this")
