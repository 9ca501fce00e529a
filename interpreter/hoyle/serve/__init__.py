"""The API as JSON-RPC, for hosts that are not Python. Only `stdio` and `sockets` know of a transport."""
