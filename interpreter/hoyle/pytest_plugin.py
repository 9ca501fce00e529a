"""Lets pytest collect scenarios as tests. The rest of Hoyle is imported only when there is one to collect."""

from collections.abc import Iterator
from functools import cached_property
from itertools import product
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from hoyle import ir
    from hoyle.model.model import Model
    from hoyle.program import Loaded

_PROGRAMS = pytest.StashKey["dict[object, _Program]"]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("hoyle_paths", "More files and folders whose Hoyle scenarios are tests.", type="paths")
    group = parser.getgroup("hoyle", "Hoyle scenarios")
    group.addoption("--hoyle-seed", type=int, default=0, metavar="N", help="The seed for chance.")
    group.addoption("--hoyle-step", action="store_true", help="Go through every tick, with no jumps.")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "RuleFile | None":
    is_text = _is_text(file_path)
    if not (is_text or file_path.suffix.lower() in (".yaml", ".yml")):
        return None
    is_named = (
        file_path.match("test_*") or file_path.stem.endswith("_test") or parent.session.isinitpath(file_path)
    )
    is_wanted = (
        (is_text and is_named)
        or _listed_around(file_path, parent.config)
        or any((folder / "hoyle.toml").is_file() for folder in file_path.resolve().parents)
    )
    # Most YAML is not Hoyle's, and is no reason to load a program.
    if is_wanted and (is_text or b"scenario" in file_path.read_bytes()):
        return RuleFile.from_parent(parent, path=file_path)
    return None


def _is_text(file: Path) -> bool:
    return file.suffix.lower() == ".hoyle"


def _listed_around(file: Path, config: pytest.Config) -> list[Path]:
    listed: list[Path] = config.getini("hoyle_paths")
    return [path for path in listed if file.resolve().is_relative_to(path.resolve())]


class _Program:
    def __init__(self, loaded: "Loaded") -> None:
        self.loaded = loaded
        self.is_reported = False
        self.files = {Path(file).resolve(): file for file in loaded.texts}

    @cached_property
    def model(self) -> "Model":
        return self.loaded.model()


class RuleFile(pytest.Module):
    """A module, though an empty one, since a fixture of that scope needs one to belong to."""

    def __init__(self, **rest: Any) -> None:
        super().__init__(**rest)
        self.obj = ModuleType(self.path.stem)
        self.obj.__file__ = str(self.path)

    def collect(self) -> Iterator[pytest.Item]:
        from hoyle.output.diagnostics import render_diagnostic
        from hoyle.output.terminal import unstyle

        program = self._program()
        loaded, file = program.loaded, program.files.get(self.path.resolve())
        if file is None and not _is_text(self.path):
            return
        errors = loaded.diagnostics if loaded.snapshot.strict else loaded.errors
        if errors and not program.is_reported:
            program.is_reported = True
            raise self.CollectError(unstyle("\n\n".join(render_diagnostic(d, loaded.texts) for d in errors)))
        scenarios = [] if errors else [s for s in loaded.program.scenarios if s.place.file == file]
        for scenario, call in product(scenarios, self._calls()):
            name = f"{scenario.name}[{call.id}]" if call else scenario.name
            yield Scenario.from_parent(self, name=name, callspec=call, program=program, scenario=scenario)

    def _calls(self) -> list[Any]:
        """One for each choice of the parameters of autouse fixtures, as pytest finds them for any test."""
        test = self.obj.test = lambda: None
        test.__test__ = True  # type: ignore[attr-defined]
        made = self.ihook.pytest_pycollect_makeitem(collector=self, name="test", obj=test)
        return [getattr(item, "callspec", None) for item in made]

    def _program(self) -> _Program:
        """That of its project, or else of the listed folder that it is in, or else of a text file alone."""
        from hoyle.program import Plan, load_plan, plan_around
        from hoyle.program.files import from_here

        programs, around = self.config.stash.setdefault(_PROGRAMS, {}), plan_around(self.path)
        plans = [Plan((from_here(around.paths[0]),), project=True)] * around.project
        alone = [self.path] if _is_text(self.path) else []
        plans += [Plan((from_here(path),)) for path in (*_listed_around(self.path, self.config), *alone)]
        for plan in plans:
            if plan not in programs:
                programs[plan] = _Program(load_plan(plan))
            if self.path.resolve() in programs[plan].files or not programs[plan].loaded.snapshot.whole:
                break
        return programs[plan]


class Scenario(pytest.Function):
    """A function and no bare item, since other plug-ins take it for granted that a test has fixtures."""

    def __init__(self, *, program: _Program, scenario: "ir.Scenario", **rest: Any) -> None:
        super().__init__(callobj=lambda: self._play(), **rest)
        self.program, self.scenario = program, scenario

    def _play(self) -> None:
        from hoyle.output.diagnostics import render_diagnostic
        from hoyle.output.rounding import number_data
        from hoyle.output.terminal import unstyle
        from hoyle.testing.scenarios import run_scenario

        seed, step = (self.config.getoption(name) for name in ("hoyle_seed", "hoyle_step"))
        outcome = run_scenario(self.program.model, self.scenario, seed, step)
        self.user_properties += [(name, number_data(value)) for name, value in outcome.measures.items()]
        if not outcome.passed:
            errors = (render_diagnostic(error, self.program.loaded.texts) for error in outcome.errors)
            pytest.fail(unstyle("\n\n".join(errors)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.scenario.place.line - 1, f"scenario: {self.name}"
