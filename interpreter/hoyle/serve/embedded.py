"""A session inside Pyodide, where a message is a call of a function. It takes the interpreter for its own."""

import builtins
import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import TracebackType

from hoyle.api.rules import load_stored
from hoyle.compile.unit import Unit
from hoyle.serve.rpc import Peer, answer
from hoyle.serve.session import Session


class _Links(list[TracebackType]):
    """Those of an exception's traceback, innermost first, which are freed one at a time.

    Python would free them by a recursion that no guard on the stack sees, and there can be 10,000.
    """

    def __del__(self) -> None:
        self.reverse()
        while self:
            self.pop().tb_next = None


def _unwinding(code: object, offset: int, error: BaseException) -> None:
    if error.__traceback__:
        vars(error).setdefault("_links", _Links()).append(error.__traceback__)


def start(
    stored: str,
    send: Callable[[str], object],
    receive: Callable[[], str | None],
    compiling: Callable[[bool], object],
) -> Callable[[str], str | None]:
    """Gives the function from a request to its reply. `send` and `receive` are for what the server begins.

    `compiling` lifts the client's guard on the stack. No garbage is collected meanwhile, since only the
    guard keeps the freeing of a long chain of objects shallow.
    """

    @contextmanager
    def room() -> Iterator[None]:
        outermost = gc.isenabled()
        gc.disable()
        compiling(True)
        try:
            yield
        finally:
            if outermost:
                compiling(False)
                gc.enable()

    if sys.version_info >= (3, 12):  # Pyodide's is.
        sys.monitoring.use_tool_id(3, "hoyle")
        sys.monitoring.register_callback(3, sys.monitoring.events.PY_UNWIND, _unwinding)
        sys.monitoring.set_events(3, sys.monitoring.events.PY_UNWIND)
    Unit.room = room
    vars(builtins)["compile"] = room()(compile)  # For what is imported later.
    session = Session(Peer(send, receive), load_stored(stored))
    gc.freeze()  # All so far lives to the end.
    gc.set_threshold(50_000)
    gc.enable()
    return lambda text: answer(text, session.call)
