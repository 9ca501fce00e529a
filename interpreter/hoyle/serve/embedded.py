"""A session inside Pyodide, where a message is a call of a function. It takes the interpreter for its own."""

import builtins
import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hoyle.api.rules import load_stored
from hoyle.compile.unit import Unit
from hoyle.serve.rpc import Peer, answer
from hoyle.serve.session import Session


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

    Unit.room = room
    vars(builtins)["compile"] = room()(compile)  # For what is imported later.
    session = Session(Peer(send, receive), load_stored(stored))
    gc.freeze()  # All so far lives to the end.
    gc.set_threshold(50_000)
    gc.enable()
    return lambda text: answer(text, session.call)
