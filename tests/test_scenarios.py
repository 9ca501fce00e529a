"""Every scenario of the packs' tests and of the examples, with the clock jumping and stepping."""

from functools import cache
from pathlib import Path

import pytest

from hoyle.program import Loaded, ParseCache, find_plans, load_plan
from hoyle.program.files import pack_names
from hoyle.testing.scenarios import run_scenario
from tests.conftest import require_clean, require_passed

ROOT = Path(__file__).parent.parent
FOLDERS = [path for path in (*sorted(ROOT.glob("tests/packs/*")), ROOT / "examples") if path.is_dir()]
PARSED = ParseCache()
PROGRAMS = {
    plan.paths[0].relative_to(ROOT).as_posix(): load_plan(plan, cache=PARSED)
    for folder in FOLDERS
    if folder.name != "__pycache__"
    for plan in find_plans([folder])
}
SCENARIOS = [
    pytest.param(loaded, scenario, id=f"{name}: {scenario.name}")
    for name, loaded in PROGRAMS.items()
    for scenario in loaded.scenarios
]
engine_of = cache(Loaded.model)


@pytest.mark.parametrize("name", PROGRAMS)
def test_program_has_scenarios_and_no_mistakes(name):
    require_clean(PROGRAMS[name], warnings=True)
    assert PROGRAMS[name].scenarios


@pytest.mark.parametrize("name", pack_names())
def test_pack_has_no_mistakes(name):
    require_clean(load_plan(find_plans([name])[0], cache=PARSED), warnings=True)


@pytest.mark.parametrize("folder", sorted(ROOT.glob("examples/*/")), ids=lambda folder: folder.name)
def test_example_is_a_project(folder):
    assert (folder / "hoyle.toml").is_file()


@pytest.mark.parametrize(("loaded", "scenario"), SCENARIOS)
def test_scenario(loaded, scenario):
    require_clean(loaded)
    jumped, stepped = (run_scenario(engine_of(loaded), scenario, step=step) for step in (False, True))
    require_passed(jumped, loaded.texts)
    require_passed(stepped, loaded.texts)
    assert jumped.measures == stepped.measures
