"""A message to a line, on standard input and output."""

from threading import Lock
from typing import BinaryIO

from hoyle import limits
from hoyle.serve.rpc import Peer


def peer(source: BinaryIO, sink: BinaryIO) -> Peer:
    lock = Lock()

    def write(text: str) -> None:
        with lock:
            sink.write(f"{text}\n".encode())
            sink.flush()

    return Peer(write, lambda: _line(source))


def _line(source: BinaryIO) -> bytes | None:
    """Of a line past the limit, only enough is kept to show that it is."""
    while line := source.readline(limits.MESSAGE_BYTES + len("\r\n")):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = source.readline(1 << 20)
        if not line.isspace() or len(line) > limits.MESSAGE_BYTES:
            return line.rstrip(b"\r\n")
    return None
