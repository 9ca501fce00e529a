"""The command, over both transports, with its guards, and from Node."""

import io
import json
import os
import re
import signal
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.sync.client import connect

import hoyle
from hoyle import limits
from hoyle.serve import stdio
from hoyle.serve.session import Session
from hoyle.serve.sockets import Server
from tests.serve.helpers import Client, needs_node, request
from tests.test_docs import BLOCKS

PAGE = BLOCKS["docs/protocol.md"]
FILES = PAGE[-1].files
RULES = hoyle.load_texts({"orcs.hoyle": FILES["orcs.hoyle"]})
SERVE = [sys.executable, "-m", "hoyle", "serve", "orcs.hoyle"]


def ask(connection, method, **params):
    connection.send(json.dumps(request(method, **params)))
    return json.loads(connection.recv(30))["result"]


def test_the_session_on_the_page():
    [lines] = [block.text.splitlines() for block in PAGE if "serve" in block.words]
    replies = Client(RULES).send(*(line[2:] for line in lines[::2]))
    for shown, reply in zip(lines[1::2], replies, strict=True):
        assert re.fullmatch(".+".join(map(re.escape, shown[2:].split("…"))), json.dumps(reply))


@needs_node
def test_the_client_on_the_page(write):
    write(FILES)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    out = subprocess.check_output(
        ["node", "client.mjs"], env=os.environ | {"PATH": path}, text=True, timeout=120
    )
    assert out.splitlines() == ["not_tired", "#1 hp = 9.5", "#1 hp = 9", "#1 hp = 8.5"]


def test_lines_as_hosts_write_them(monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", 100)
    now, out = json.dumps(request("now", "é"), ensure_ascii=False).encode(), io.BytesIO()
    lines = [
        b"\xef\xbb\xbf" + now + b"\r",
        b"",
        now.ljust(100) + b"\r",
        now.ljust(101),
        b" " * 5000 + now,
        now,
    ]
    Session(stdio.peer(io.BytesIO(b"\n".join(lines)), out), RULES).serve()
    replies = [json.loads(line) for line in out.getvalue().splitlines()]
    assert [each["id"] or each["error"]["code"] for each in replies] == ["é", "é", -32600, -32600, "é"]


def test_rules_with_errors_are_not_served(write, cli):
    write({"a.hoyle": "type orc { prop hp = hq }"})
    reply = cli("serve", "a.hoyle")
    assert (reply.status, reply.out) == (1, "") and "a.hoyle:1" in reply.err


def test_the_command_prints_its_address_reloads_and_stops(write):
    write(FILES)
    with subprocess.Popen([*SERVE, "--port", "0"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as server:
        try:
            with connect(server.stdout.readline().decode().strip(), proxy=None) as game:
                ask(game, "spawn", type="orc")
                write({"orcs.hoyle": "type orc { prop hp = hq }"})
                game.send(json.dumps(request("reload")))
                assert json.loads(game.recv(30))["error"]["data"]["diagnostics"][0]["line"] == 1
                write({"orcs.hoyle": FILES["orcs.hoyle"] + "extend orc { prop rage = 4 }"})
                assert (ask(game, "reload"), ask(game, "get", thing=1, name="rage")) == ([], 4)
                server.send_signal(signal.SIGINT)
                assert server.wait(30) == 130
        finally:
            server.kill()
        assert b"Traceback" not in server.stderr.read()


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", 1000)
    server = Server(0, lambda peer: Session(peer, RULES).serve(), {"": ("text/html", b"hello")}.get)
    Thread(target=server.run, daemon=True).start()
    yield server
    server.stop()


def test_each_connection_has_its_own_world(server):
    with connect(server.address, proxy=None) as one, connect(server.address, proxy=None) as two:
        assert [ask(each, "spawn", type="orc") for each in (one, two)] == [{"object": 1}] * 2
        one.send(" " * 1001)
        with pytest.raises(ConnectionClosedError, match="1009"):
            one.recv(30)
        assert ask(two, "now") == 0


def test_a_socket_needs_the_token_and_no_foreign_origin(server):
    bare, own = server.address.partition("?")[0], f"http://{urlsplit(server.address).netloc}"
    refused = [
        (bare, None),
        (f"{bare}?token=", None),
        (f"{bare}?token=%C3%A9", None),
        (server.address[:-1], own),
    ]
    refused += [(server.address, origin) for origin in ("null", "http://game.example", "http://127.0.0.1")]
    for address, origin in refused:
        with pytest.raises(InvalidStatus, match="403"), connect(address, origin=origin, proxy=None):
            pass
    with connect(server.page_address.replace("http", "ws"), origin=own, proxy=None) as page:
        assert ask(page, "now") == 0


def test_a_page_is_behind_the_same_guards(server):
    address = urlsplit(server.page_address)

    def get(path, **headers):
        connection = HTTPConnection(address.netloc)
        connection.request("GET", path, headers=headers)
        with connection.getresponse() as response:
            return response.read() if response.status == 200 else response.status

    assert address.hostname == server._server.socket.getsockname()[0] == "127.0.0.1"
    assert (get(address.path), get(f"{address.path}other"), get("/")) == (b"hello", 404, 403)
    assert get(address.path, Host=f"localhost:{address.port}") == b"hello"
    assert get(address.path, Host=f"game.example:{address.port}") == 403
    assert get(address.path, Origin="http://game.example") == 403


def test_a_port_in_use_is_a_wrong_call(server, write, cli):
    write(FILES)
    reply = cli("serve", "orcs.hoyle", "--port", urlsplit(server.address).port)
    assert reply.status == 2 and "in use" in reply.err
