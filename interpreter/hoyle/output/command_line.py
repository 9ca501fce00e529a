"""Writes the command line that makes a run or a report again."""

import shlex
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hoyle.program.plans import ModFolder


class Call(NamedTuple):
    """The paths and settings that a command was given, from which to write another."""

    paths: Sequence[str]
    settings: Mapping[str, str]

    def line(self, command: str, words: str | None, *more: str) -> str:
        settings = (part for name, value in self.settings.items() for part in ("--set", f"{name}={value}"))
        paths = (f"--mod={path}" if type(path) is ModFolder else path for path in self.paths)
        return shlex.join(["hoyle", command, *paths, *(("-k", words) if words else ()), *settings, *more])
