"""Writes the command line that makes a run or a report again."""

import shlex
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from hoyle.lab.sim.jobs import Job


class Call(NamedTuple):
    """The paths and settings that a command was given, from which to write another."""

    paths: Sequence[str]
    settings: Mapping[str, str]

    def line(self, command: str, words: str | None, *more: str) -> str:
        settings = (part for name, value in self.settings.items() for part in ("--set", f"{name}={value}"))
        return shlex.join(
            ["hoyle", command, *self.paths, *(("-k", words) if words else ()), *settings, *more]
        )

    def replay(self, job: "Job", seed: int | str) -> str:
        at_point = self._replace(settings={**self.settings, **dict(job.values)})
        return at_point.line("run", job.title, "--seed", str(seed))
