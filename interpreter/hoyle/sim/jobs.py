"""The work that travels to a worker, and what comes back."""

import pickle
import shlex
import zlib
from functools import lru_cache
from threading import Lock
from time import perf_counter
from typing import Literal, NamedTuple

from hoyle import ir
from hoyle.diagnostics import Diagnostic, Place
from hoyle.model.analysis import reached
from hoyle.model.model import Model
from hoyle.output.command_line import as_words
from hoyle.program import Loaded, ParseCache, WrongCall, build
from hoyle.runtime.chance import Chance
from hoyle.testing.scenarios import run_scenario

Unit = Literal["bool", "number", "duration"]
Values = tuple[tuple[str, str], ...]

_UNITS: dict[ir.Type, Unit] = {ir.BOOL: "bool", ir.DURATION: "duration"}
PARSED = ParseCache()
# A worker of a cluster may have several threads, and an engine compiles as it goes.
RUNNING = Lock()


def seed_of(base: int, index: int) -> int:
    """The seed of a run. It is short enough to type, and no two runs of one base have the same."""
    return (Chance(base).bits() + index * 0x9E3779B1) % 2**32


class Job(NamedTuple):
    """A scenario with some consts set. `rules` are `packed`.

    `measures` are all that it may give, and `command` is the `hoyle run` that plays just this scenario.
    """

    rules: bytes
    title: str
    place: Place
    seed: int
    measures: tuple[str, ...]
    command: str
    values: Values = ()

    @classmethod
    def of(cls, loaded: Loaded, scenario: ir.Scenario, seed: int = 0, command: str = "") -> "Job":
        return cls(
            packed(loaded),
            scenario.name,
            scenario.place,
            seed,
            tuple(measures_of(scenario, loaded.program)),
            command,
        )

    def replay(self, seed: int | str) -> str:
        return f"{self.command} {shlex.join(as_words(set=dict(self.values), seed=seed))}"


class Batch(NamedTuple):
    """Consecutive runs. For each, `rows` has its measures or, if it failed, its first error.

    `seconds` is the time that they took, and `preparing` the time spent on the rules before them.
    `warnings` are those of the rules under the job's values.
    """

    rows: list[dict[str, int] | Diagnostic]
    units: dict[str, Unit]
    seconds: float
    preparing: float = 0
    warnings: tuple[Diagnostic, ...] = ()


def packed(loaded: Loaded) -> bytes:
    """Rules as they travel to a worker, which then needs no disk."""
    return zlib.compress(pickle.dumps(loaded.snapshot))


def unpacked(rules: bytes, values: Values = ()) -> Loaded:
    return build(pickle.loads(zlib.decompress(rules)), dict(values), PARSED)


@lru_cache(maxsize=8)
def compiled(rules: bytes, values: Values) -> tuple[Model, tuple[Diagnostic, ...]]:
    """The rules, and their warnings. Raises `WrongCall` for values that the rules cannot have."""
    try:
        loaded = unpacked(rules, values)
        return loaded.model(), tuple(loaded.diagnostics)
    except WrongCall as wrong:
        raise WrongCall(f"at {where(values)}, {wrong.message}", wrong.help) from None


def where(values: Values) -> str:
    return ", ".join(f"{const} = {value}" for const, value in values)


def run_batch(job: Job, start: int, stop: int) -> Batch:
    with RUNNING:
        asked = perf_counter()
        model, warnings = compiled(job.rules, job.values)
        scenario = next(s for s in model.program.scenarios if s.place == job.place)
        rows: list[dict[str, int] | Diagnostic] = []
        types: dict[str, ir.Type] = {}
        began = perf_counter()
        for index in range(start, stop):
            outcome = run_scenario(model, scenario, seed_of(job.seed, index))
            rows.append(outcome.measures if outcome.passed else outcome.errors[0])
            if outcome.passed:
                for name, kind in outcome.world.measure_types.items():
                    types[name] = kind if types.get(name, kind) == kind else ir.NUMBER
        units = {name: _UNITS.get(kind, "number") for name, kind in types.items()}
        return Batch(rows, units, perf_counter() - began, began - asked, () if start else warnings)


def measures_of(scenario: ir.Scenario, program: ir.Program) -> list[str]:
    """The names of the measures in a scenario and in the actions that it calls."""
    parts = reached(scenario.body, program, lambda function: True)
    return list(dict.fromkeys(part.name for part in parts if isinstance(part, ir.Measure)))
