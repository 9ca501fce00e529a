"""Measures a web build in Node: its size, its start beside Pyodide's own, and its pace beside Python's.

Run `python benchmarks/web.py [PATH…]` after `npm ci` in frontend/. A start is a new process that loads the
rules, makes a world and spawns one object; it takes turns with one that only loads Pyodide. It exits with 1
if a package passes 1 MB, or its start 1.3 times Pyodide's.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import hoyle
from hoyle import bundle, program
from hoyle.npm import package

MOST_BYTES, MOST_RATIO = 1_000_000, 1.3
ALONE = 'await (await import("pyodide")).loadPyodide();'
WORLD = 'const world = await (await (await import("./rules/index.js")).load()).world();'
BUSY = "type orc { prop hp = 100; on tick { hp += random_int(-1, 1) } }"
ORCS, TICKS, CALLS = 200, 2_000, 2_000
PACE = f"""
for (let n = 0; n < {ORCS}; n++) await world.spawn("orc");
const times = [performance.now()];
await world.advance({TICKS});
times.push(performance.now());
const orc = await world.object(1);
for (let n = 0; n < {CALLS}; n++) await orc.get("hp");
console.log((times[1] - times[0]) / 1000, (performance.now() - times[1]) / 1000);
"""


def node(script: str, folder: Path) -> list[float]:
    command = ["node", "--input-type=module", "--eval", script]
    return list(map(float, subprocess.check_output(command, cwd=folder).split()))


def start(script: str, folder: Path, clock: str) -> float:
    return node(f"{script} console.log({clock});", folder)[0]


def pace(folder: Path) -> None:
    package.write(program.load_texts({"busy.hoyle": BUSY}), folder / "rules")
    world = hoyle.load_texts({"busy.hoyle": BUSY}).world()
    for _ in range(ORCS):
        world.spawn("orc")
    began = time.perf_counter()
    world.advance(TICKS)
    python = time.perf_counter() - began
    ticks, calls = node(WORLD + PACE, folder)
    print(
        f"Busy rules: {ticks / python:.1f} times as long as in Python. A call: {calls / CALLS * 1e6:.0f} µs"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", default=[bundle.ROOT / "examples/deck-builder", "battle"])
    parser.add_argument("--turns", type=int, default=5)
    parser.add_argument("--cpu", action="store_true", help="time the main thread's CPU, on a busy Linux")
    options = parser.parse_args()
    on_cpu = 'parseInt((await import("node:fs")).readFileSync("/proc/thread-self/schedstat")) / 1e9'
    clock = on_cpu if options.cpu else "performance.now() / 1000"
    missed = False
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "node_modules").symlink_to(bundle.ROOT / "frontend/node_modules")
        for path in options.paths:
            loaded = program.load(path)
            package.write(loaded, folder / "rules")
            size = sum(file.stat().st_size for file in (folder / "rules").iterdir())
            plain = (n for n, t in loaded.program.types.items() if not (t.status or t.skill or t.singleton))
            game = f"{WORLD} await world.spawn({json.dumps(min(plain))});"
            turns = [(start(ALONE, folder, clock), start(game, folder, clock)) for _ in range(options.turns)]
            ratio, alone = median(ours / own for own, ours in turns), median(own for own, _ in turns)
            print(f"{Path(path).name}: {size / 1000:.0f} kB; start {ratio:.2f} times Pyodide's {alone:.1f} s")
            missed |= size > MOST_BYTES or ratio > MOST_RATIO
        pace(folder)
    return missed


if __name__ == "__main__":
    sys.exit(main())
