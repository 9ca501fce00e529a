"""A WebSocket, and a page beside it, for this machine alone and for whoever has the token.

The port is on loopback. A browser lets any site reach that, so each request must also name this server as
its `Host`, come from no other `Origin`, and hold the token, as `?token=…` or as the first folder of its path.
"""

import logging
import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from threading import Thread
from urllib.parse import parse_qs, unquote

from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response
from websockets.sync.server import ServerConnection, serve

from hoyle import limits
from hoyle.program import WrongCall
from hoyle.serve.rpc import Message, Peer

Page = Callable[[str], tuple[str, bytes] | None]

_PRIVATE = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_QUIET = logging.Logger("hoyle.sockets")  # A client that drops or speaks no HTTP is no fault of the server's.
_QUIET.addHandler(logging.NullHandler())


class Server:
    """Each connection is given to `converse`, on a thread of its own. Port 0 takes any free one.

    `page` gives the media type and the bytes of the file at a path below `page_address`, if there is one.
    """

    def __init__(self, port: int, converse: Callable[[Peer], None], page: Page = lambda path: None) -> None:
        self._converse, self._page, self._token = converse, page, secrets.token_hex(24)
        try:
            self._server = serve(
                self._connected,
                "127.0.0.1",
                port,
                process_request=self._guard,
                max_size=limits.MESSAGE_BYTES,
                compression=None,
                ping_interval=None,  # A game that is paused in a debugger keeps its world.
                server_header=None,
                logger=_QUIET,
            )
        except OSError as error:
            reason = os.strerror(error.errno or 0)
            raise WrongCall(
                f"cannot listen on port {port}: {reason}", "`--port 0` takes a free one"
            ) from None
        port = self._server.socket.getsockname()[1]
        self._hosts = [f"127.0.0.1:{port}", f"localhost:{port}"]
        self.address = f"ws://{self._hosts[0]}/?token={self._token}"
        self.page_address = f"http://{self._hosts[0]}/{self._token}/"

    def run(self) -> None:
        """Until Ctrl-C, or `stop` from another thread."""
        # Connections inherit `daemon`, so Ctrl-C does not wait for a long call to end.
        listener = Thread(target=self._server.serve_forever, daemon=True)
        listener.start()
        listener.join()

    def stop(self) -> None:
        self._server.shutdown()

    def _guard(self, connection: ServerConnection, request: Request) -> Response | None:
        path, _, query = request.path.partition("?")
        folder, _, below = path.removeprefix("/").partition("/")
        hosts, origins = request.headers.get_all("Host"), request.headers.get_all("Origin")
        tokens = [folder, *parse_qs(query).get("token", ())]
        if len(hosts) != 1 or hosts[0].lower() not in self._hosts:
            return connection.respond(HTTPStatus.FORBIDDEN, "This server has another Host.\n")
        if not {*origins} <= {f"http://{host}" for host in self._hosts}:
            return connection.respond(HTTPStatus.FORBIDDEN, "A page of another Origin may not connect.\n")
        if not any(secrets.compare_digest(ascii(token), ascii(self._token)) for token in tokens):
            return connection.respond(HTTPStatus.FORBIDDEN, "Use the whole address that Hoyle printed.\n")
        if "Upgrade" in request.headers:
            return None
        if (found := self._page(unquote(below))) is None:
            return connection.respond(HTTPStatus.NOT_FOUND, "There is no such page.\n")
        about = {"Content-Type": found[0], "Content-Length": str(len(found[1])), "Connection": "close"}
        return Response(HTTPStatus.OK, "OK", Headers(about | _PRIVATE), found[1])

    def _connected(self, connection: ServerConnection) -> None:
        def send(text: str) -> None:
            with suppress(ConnectionClosed):
                connection.send(text)

        def receive() -> Message | None:
            with suppress(ConnectionClosed):
                return connection.recv()
            return None

        self._converse(Peer(send, receive))
