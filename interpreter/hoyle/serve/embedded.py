"""A session inside its client's own process, as in Pyodide, where a message is a call of a function."""

from collections.abc import Callable
from pathlib import Path

from hoyle.api.rules import load_stored
from hoyle.serve.rpc import Peer, answer
from hoyle.serve.session import Session


def start(
    path: str, send: Callable[[str], object], receive: Callable[[], str | None]
) -> Callable[[str], str | None]:
    """Gives the function from a request to its reply. `send` and `receive` are for what the server begins."""
    session = Session(Peer(send, receive), load_stored(Path(path).read_text("utf-8")))
    return lambda text: answer(text, session.call)
