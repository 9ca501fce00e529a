"""The package stays in parts that can be read one at a time, and a game loads none of the tools."""

import subprocess
import sys
from pathlib import Path

import grimp

import hoyle

PACKAGE = Path(hoyle.__file__).parent
GAME = """
import sys, hoyle
rules = hoyle.load_texts({"a.hoyle": "type 樽 { prop 水 = 1 in 0..9; 水 += 1 per second }"})
world = rules.world(history=True)
barrel = world.spawn("樽")
world.advance("3s")
assert "4" in str(world.why(barrel, "水"))
rules.restore(world.save()).reload(rules)
print(*sys.modules)
"""


def test_no_circle_of_imports_has_more_than_10_files():
    graph = grimp.build_graph("hoyle", cache_dir=None)  # With the imports that are only for types.
    circles = {
        frozenset({module} | (graph.find_upstream_modules(module) & graph.find_downstream_modules(module)))
        for module in graph.modules
    }
    assert [sorted(circle) for circle in circles if len(circle) > 10] == []


def test_no_folder_has_more_than_16_files():
    folders = {path.parent for path in PACKAGE.rglob("*.py")}
    sizes = {
        folder: sum(path.is_file() and path.suffix not in (".so", ".pyd") for path in folder.iterdir())
        for folder in folders
    }
    assert {folder: size for folder, size in sizes.items() if size > 16} == {}


def test_a_game_imports_no_library_of_the_tools():
    game = subprocess.run([sys.executable, "-c", GAME], capture_output=True, encoding="utf-8")
    assert game.returncode == 0, game.stderr
    tools = {"rich", "click", "plotille", "prompt_toolkit", "pygls", "pygments"}
    assert tools.isdisjoint(game.stdout.split())
