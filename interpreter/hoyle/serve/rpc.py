"""JSON-RPC 2.0: the text of a message to a call, and what it gives or raises to the text of a reply."""

import json
from collections import deque
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NoReturn

from hoyle import limits

NOT_JSON, BAD_REQUEST, NO_METHOD, BAD_PARAMS, INTERNAL = -32700, -32600, -32601, -32602, -32603

Message = str | bytes
Params = dict[str, Any] | list[Any]


class Failure(Exception):
    """An error reply."""

    def __init__(self, code: int, message: str, data: object = None) -> None:
        self.error = {"code": code, "message": message} | ({} if data is None else {"data": data})


class Peer:
    """One client. `receive` waits for its next message, and gives None once it has left."""

    def __init__(self, send: Callable[[str], object], receive: Callable[[], Message | None]) -> None:
        self._send, self._receive = send, receive
        self._put_off: deque[Message] = deque()
        self._asked = 0

    def serve(self, call: Callable[[str, Params], object]) -> None:
        """Answers each message in turn, until the client leaves."""
        while (text := self._put_off.popleft() if self._put_off else self._receive()) is not None:
            if (reply := answer(text, call)) is not None:
                self._send(reply)

    def notify(self, method: str, params: object) -> None:
        """Any thread may call it, so work that takes long can report as it goes."""
        self._send(_text({"jsonrpc": "2.0", "method": method, "params": params}))

    def ask(self, method: str, params: object, call: Callable[[str, Params], object]) -> object:
        """The client's result. Meanwhile only those of its requests that are `during` this are answered."""
        self._asked += 1
        id = f"hoyle-{self._asked}"
        self._send(_text({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))
        while (text := self._receive()) is not None:
            try:
                message = _read(text)
            except Failure:
                message = None
            match message:
                case {"id": str(to), "result": result} if to == id:
                    return result
                case {"id": str(to), "error": error} if to == id:
                    said = error.get("message") if isinstance(error, dict) else error
                    raise ValueError(f"the host's function failed: {said}")
                case {"params": {"during": str(to)}} if to == id:
                    del message["params"]["during"]
                    if (reply := _reply(message, call)) is not None:
                        self._send(reply)
                case _:
                    self._put_off.append(text)
        raise ValueError("the host left before its function had answered")


def answer(text: Message, call: Callable[[str, Params], object]) -> str | None:
    """The reply to a request or to a list of them. Notifications get none."""
    try:
        message = _read(text)
    except Failure as failure:
        return _text({"jsonrpc": "2.0", "id": None, "error": failure.error})
    if not (isinstance(message, list) and message):
        return _reply(message, call)
    replies = [reply for each in message if (reply := _reply(each, call)) is not None]
    return f"[{','.join(replies)}]" if replies else None


def _read(text: Message) -> Any:
    if len(text) > limits.MESSAGE_BYTES:
        raise Failure(BAD_REQUEST, f"a message may have at most {limits.MESSAGE_BYTES:,} bytes")
    try:
        return json.loads(text, parse_float=_exact, parse_constant=_no_number)
    except (ValueError, ArithmeticError) as error:
        raise Failure(NOT_JSON, f"this is not JSON: {error}") from None
    except RecursionError:
        raise Failure(NOT_JSON, "this is nested too deep to read") from None


def _exact(digits: str) -> Decimal | float:
    if digits.endswith(".0"):  # Some engines have only floats, and write the id 1 so.
        return int(digits[:-2])
    near = float(digits)  # The API takes a float as the digits that it prints as, and takes it faster.
    return near if repr(near) == digits else Decimal(digits)


def _no_number(word: str) -> NoReturn:
    raise ValueError(f"it has no {word}")


def _reply(request: Any, call: Callable[[str, Params], object]) -> str | None:
    id = request.get("id") if isinstance(request, dict) else None
    id = float(id) if isinstance(id, Decimal) and id.adjusted() < 300 else id
    good_id = id is None or type(id) in (str, int, float)
    head = {"jsonrpc": "2.0", "id": id if good_id else None}
    match request:
        case {"jsonrpc": "2.0", "method": str(method)} if good_id:
            params = {} if request.get("params") is None else request["params"]
        case _:
            params = None
    if not isinstance(params, dict | list):
        form = '{"jsonrpc": "2.0", "id": 1, "method": "spawn", "params": {"type": "orc"}}'
        return _text(head | {"error": Failure(BAD_REQUEST, f"a request is written as {form}").error})
    try:
        reply = _text(head | {"result": call(method, params)})
    except Failure as failure:
        reply = _text(head | {"error": failure.error})
    except Exception as error:
        import traceback

        traceback.print_exc()
        reply = _text(head | {"error": Failure(INTERNAL, f"Hoyle itself has failed: {error!r}").error})
    return reply if "id" in request else None


_text = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode
