"""A client that talks to a session in this process, and Node for those that do not."""

import json
import os
import shutil
from collections import deque

import pytest

from hoyle.serve.rpc import Peer
from hoyle.serve.session import Session

needs_node = pytest.mark.skipif(
    not (shutil.which("node") or os.environ.get("CI")), reason="there is no Node on the PATH"
)


class Failed(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code, self.data = error["code"], error.get("data")


def request(method, id=1, /, **params):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


class Client:
    def __init__(self, rules, reread=None):
        self.sent, self.heard = deque(), []
        peer = Peer(self.heard.append, lambda: self.sent.popleft() if self.sent else None)
        self.session = Session(peer, rules, reread)

    def send(self, *messages):
        """All that the server writes, for those messages."""
        self.heard.clear()
        self.sent.extend(each if isinstance(each, str | bytes) else json.dumps(each) for each in messages)
        self.session.serve()
        return [json.loads(text) for text in self.heard]

    def __call__(self, method, /, **params):
        [reply] = self.send(request(method, **params))
        if "error" in reply:
            raise Failed(reply["error"])
        return reply["result"]

    def failure(self, method, /, **params):
        with pytest.raises(Failed) as caught:
            self(method, **params)
        return caught.value
