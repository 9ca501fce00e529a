"""Measures the ways into a game: a web build's size and start, and a frame by each way beside Python's.

Run `python benchmarks/shipping.py [PATH…]` after `npm ci` in frontend/. A start is a new Node process that
loads the rules and makes a world with one object; it takes turns with one that only loads Pyodide. It exits
with 1 if a package passes 1 MB, or its start 1.3 times Pyodide's.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import hoyle
from hoyle import bundle, program
from hoyle.npm import package

MOST_BYTES, MOST_RATIO = 1_000_000, 1.3
ALONE = 'await (await import("pyodide")).loadPyodide();'
WORLD = 'const world = await (await (await import("./rules/index.js")).load()).world();'
ORC = "clock 60 per second\ntype orc { prop x = 0; prop y = 0; prop hp = 100; hp -= 1 per second }"
ORCS, FRAMES = 200, 200
SERVED = f"""
const {{ spawn }} = await import("node:child_process"), {{ createInterface }} = await import("node:readline");
const server = spawn({json.dumps(sys.executable)}, ["-m", "hoyle", "serve", "orc.hoyle"]);
const lines = createInterface({{ input: server.stdout }})[Symbol.asyncIterator]();
async function call(method, params) {{
  server.stdin.write(JSON.stringify({{ jsonrpc: "2.0", id: 0, method, params }}) + "\\n");
  return JSON.parse((await lines.next()).value).result;
}}
const world = {{
  spawn: (type) => call("spawn", {{ type }}),
  watch: (prop) => call("watch", {{ props: [prop] }}),
  frame: (params) => call("frame", params),
}};
"""
PLAY = f"""
for (let n = 0; n < {ORCS}; n++) await world.spawn("orc");
await world.watch("hp");
for (let n = 0; n < {FRAMES}; n++) {{
  const writes = Array.from({{ length: {ORCS} }}, (_, at) => [[at + 1, "x", n / 4], [at + 1, "y", n]]).flat();
  const began = performance.now();
  const {{ changes }} = await world.frame({{ writes, advance: "1 tick" }});
  console.log((performance.now() - began) / 1000);
  if (changes.length !== {ORCS}) throw new Error("a change is missing");
}}
process.exit();
"""


def node(script: str, folder: Path) -> list[float]:
    command = ["node", "--input-type=module", "--eval", script]
    return list(map(float, subprocess.check_output(command, cwd=folder).split()))


def start(script: str, folder: Path, clock: str) -> float:
    return node(f"{script} console.log({clock});", folder)[0]


def python_frames() -> Iterator[float]:
    world = hoyle.load_texts({"orc.hoyle": ORC}).world()
    orcs, feed = [world.spawn("orc") for _ in range(ORCS)], world.watch("hp")
    for n in range(FRAMES):
        began = time.perf_counter()
        with world.batch():
            for orc in orcs:
                orc["x"], orc["y"] = n / 4, n
        world.advance("1 tick")
        feed.changes()
        yield time.perf_counter() - began


def frames(folder: Path) -> None:
    """The quickest of each, which is the one that nothing else on the machine held up."""
    (folder / "orc.hoyle").write_text(ORC)
    package.write(program.load(folder / "orc.hoyle"), folder / "rules")
    for way, script in ("hoyle serve", SERVED), ("the web build", WORLD):
        python, took = min(python_frames()), min(node(script + PLAY, folder))
        print(f"A frame by {way}: {took * 1000:.1f} ms, {took / python:.1f} times Python's")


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
        frames(folder)
    return missed


if __name__ == "__main__":
    sys.exit(main())
