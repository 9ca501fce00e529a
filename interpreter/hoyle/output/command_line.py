"""Writes the command line that makes a run or a report again."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hoyle.program.plans import ModFolder


class Call(NamedTuple):
    """The paths and settings that a command was given, from which to write another."""

    paths: Sequence[str]
    settings: Mapping[str, str]

    def line(self, command: str, words: str | None, **options: object) -> str:
        paths = (f"--mod={path}" if type(path) is ModFolder else path for path in self.paths)
        chosen = ("-k", words) if words else ()
        return shlex.join(["hoyle", command, *paths, *chosen, *as_words(set=self.settings, **options)])


def as_words(**options: object) -> Iterator[str]:
    """A bool is a flag. An option is repeated for each item of a tuple, or each NAME=VALUE of a mapping."""
    for name, value in options.items():
        option = "--" + name.replace("_", "-")
        if isinstance(value, Mapping):
            value = tuple(f"{key}={item}" for key, item in value.items())
        if isinstance(value, tuple):
            yield from (word for item in value for word in (option, item))
        elif isinstance(value, bool):
            yield from [option] * value
        elif value not in (None, ""):
            yield from (option, str(value))
