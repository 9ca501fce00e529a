"""Writes the command line that makes a run or a report again."""

import shlex
from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Call(NamedTuple):
    """The paths and settings that a command was given, from which to write another."""

    paths: Sequence[str]
    settings: Mapping[str, str]

    def line(self, command: str, words: str | None, *more: str) -> str:
        settings = (part for name, value in self.settings.items() for part in ("--set", f"{name}={value}"))
        return shlex.join(
            ["hoyle", command, *self.paths, *(("-k", words) if words else ()), *settings, *more]
        )
