"""Prints the table of docs/speed.md: each figure is a ratio to a baseline measured in the same run.

python benchmarks/speed.py [ROW...] [--rounds N] [--compiled]

`--compiled` first builds the runtime with mypyc, in a folder of its own, and times that.
"""

import argparse
import compileall
import gc
import json
import os
import platform
import resource
import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

from programs import write_codex, write_rules
from release import CHECKOUT, RELEASE, unpacked
from worlds import busy, slow

import hoyle
from hoyle.bundle import SCHEMAS
from hoyle.runtime.state import cells

WORLDS = Path(__file__).parent / "worlds"
INSTALLED = Path(hoyle.__file__).parents[1]
IS_COMPILED = not cells.__file__.endswith(".py")
HOYLE = str(Path(sys.executable).with_name("hoyle"))
ONE_SCENARIO = """
type t { prop n = 9; n -= 1 per tick }
scenario "s" { let x = spawn t; wait 2s; expect x.n == 7 }
"""
VALIDATE = """
import json, pathlib, sys, jsonschema, yaml
validator = jsonschema.Draft202012Validator(json.loads(pathlib.Path(sys.argv[1]).read_text("utf-8")))
for file in sorted(pathlib.Path(sys.argv[2]).rglob("*.yaml")):
    validator.validate(yaml.safe_load(file.read_text("utf-8")))
"""


def cpu_time():
    """Of this process and of those that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(work):
    gc.collect()
    start = cpu_time()
    result = work()
    return cpu_time() - start, result


def race(ours, baseline, rounds, same=True, measure=timed):
    """The ratio of our best time to the baseline's, and both times. The two take turns."""
    pairs = []
    for _ in range(rounds):
        times, results = zip(measure(ours), measure(baseline), strict=True)
        if same and results[0] != results[1]:
            raise SystemExit(f"the baseline gives other results: {results[1]}, against {results[0]}")
        pairs.append(times)
    mine, theirs = map(min, zip(*pairs, strict=True))
    return mine / theirs, f"{mine:.3g} s and {theirs:.3g} s"


def against_release(play, target, rounds, same=True):
    """Each has a process, and its own packs. One round more is played, since the first loads the rules."""

    def player(folder):
        command = [sys.executable, Path(__file__).with_name("plays.py")]
        env = {**os.environ, "PYTHONPATH": str(folder)}
        return subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def measure(process):
        print(play, file=process.stdin, flush=True)
        return json.loads(process.stdout.readline())

    with unpacked() as release, player(INSTALLED) as ours, player(release / "interpreter") as theirs:
        return at_least(target, *race(ours, theirs, rounds + 1, same, measure))


def process(*command):
    def run():
        subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)

    # Python's own bytecode and the grammar's tables are cached, as in an install; no rule file ever is.
    compileall.compile_dir(Path(hoyle.__file__).parent, quiet=2)
    run()
    return run


def played(rules, action, count, span):
    world = rules.world()
    world.call(action, count)
    world.advance(span)
    if world.errors:
        raise SystemExit(str(world.errors[0]))
    return world


def at_least(target, ratio, times):
    return f"at least {target}× as fast", f"{1 / ratio:.2f}×", 1 / ratio >= target, times


def at_most(target, ratio, times):
    return f"at most {target}× the time", f"{ratio:.2f}×", ratio <= target, times


def slow_world(rounds, fineness=1, target=3):
    rules = hoyle.load(WORLDS / "slow.hoyle", consts={"fineness": fineness})
    return at_least(
        target,
        *race(
            lambda: played(rules, "admit", 1000, "500h").call("totals"),
            lambda: slow.run(1000, 2000 * fineness, fineness),
            rounds,
        ),
    )


def fine_clock(rounds):
    return slow_world(min(rounds, 2), fineness=15, target=33)


def busy_world(rounds):
    rules = hoyle.load(WORLDS / "busy.hoyle")
    return at_most(
        1 if IS_COMPILED else 2 if sys.version_info < (3, 12) else 3,
        *race(
            lambda: played(rules, "muster", 200, "30s").call("totals"), lambda: busy.run(200, 300), 2 * rounds
        ),
    )


def checking(rounds):
    with tempfile.TemporaryDirectory() as folder:
        write_codex(Path(folder), 5000)
        baseline = process(sys.executable, "-c", VALIDATE, SCHEMAS / "codex.schema.json", folder)
        return at_most(1, *race(process(HOYLE, "check", folder), baseline, rounds))


def starting(rounds):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "one.hoyle")
        file.write_text(ONE_SCENARIO)
        baseline = process(sys.executable, "-c", "import lark, yaml, rich.console")
        return at_most(1.6, *race(process(HOYLE, "test", file), baseline, 3 * rounds))


def memory(work):
    """The most bytes in use during the work, and those that its result holds."""
    gc.collect()
    tracemalloc.start()
    result = work()
    gc.collect()
    held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del result
    return peak, held


def tenfold(large, small, rounds):
    small()
    ratio, times = race(large, lambda: [small() for _ in range(10)] and None, rounds, same=False)
    growth = memory(large)[0] / memory(small)[0]
    measured = f"{10 * ratio:.1f}× the time, {growth:.1f}× the memory"
    return "at most 12× each", measured, 10 * ratio <= 12 and growth <= 12, f"{times} for ten of the smaller"


def more_objects(rounds):
    rules = hoyle.load(WORLDS / "slow.hoyle")

    def work(hosts):
        return lambda: played(rules, "admit", hosts, "500h") and None

    return tenfold(work(10_000), work(1000), min(rounds, 2))


def more_lines(rounds):
    with tempfile.TemporaryDirectory() as large, tempfile.TemporaryDirectory() as small:
        for folder, lines in ((large, 50_000), (small, 5000)):
            write_codex(Path(folder), lines // 2)
            write_rules(Path(folder), lines // 2)
        return tenfold(lambda: hoyle.load(large) and None, lambda: hoyle.load(small) and None, min(rounds, 2))


def churning(_):
    world = hoyle.load(WORLDS / "churn.hoyle").world()
    world.spawn("sky")
    start, blocks = cpu_time(), []
    for _ in range(10):
        world.advance("20_000 ticks")
        gc.collect()
        blocks.append(sys.getallocatedblocks())
    growth = max(blocks) / blocks[0]
    return (
        "flat",
        f"{growth:.2f}× the memory after the first tenth",
        growth < 1.1,
        f"{cpu_time() - start:.0f} s",
    )


def feeding(rounds):
    """The same ten wounds a frame, in a world twenty times as large."""
    rules = hoyle.load(WORLDS / "frame.hoyle")

    def frames(count):
        world = rules.world()
        units = [world.spawn("unit") for _ in range(count)]
        feed = world.watch("hp", "speed", "alert")
        world.advance("1 tick")

        def play():
            told = 0
            for frame in range(300):
                for unit in units[:10]:
                    unit["hp"] = 20 + frame % 2 * 50
                world.advance("1 tick")
                told += len(feed.changes())
            return told

        return play

    return at_most(1.2, *race(frames(4000), frames(200), rounds))


def object_size(_):
    rules = hoyle.load(WORLDS / "slow.hoyle")
    plain = hoyle.load_texts(
        {"a.hoyle": "type t { prop a = 1; prop b = 2 }\naction make(n: number) { repeat n { spawn t } }"}
    )
    sizes = []
    for each, action, objects in ((plain, "make", 3000), (rules, "admit", 1000)):
        played(each, action, 1, "1h")
        sizes.append(memory(lambda: played(each, action, objects, "1h"))[1] // 3000)  # noqa: B023
    return "", f"{sizes[0]:,} with two untouched props; {sizes[1]:,} in the slow world", None, ""


ROWS = {
    "slow": ("A slow world, against a plain loop", slow_world),
    "fine": ("The same on a clock 15 times finer", fine_clock),
    "busy": ("A busy world, against hand-written Python", busy_world),
    "waves": (f"A battle in waves, against {RELEASE}", partial(against_release, "waves", 1.4, same=False)),
    "crowd": ("The same with all 40 enemies alive throughout", partial(against_release, "crowd", 1.4)),
    "fight": (f"Five turn-based fights, against {RELEASE}", partial(against_release, "fight", 1.4)),
    "why": (f"`why` under five auras, against {RELEASE}", partial(against_release, "why", 50)),
    "frame": (f"400 writes and 800 reads a frame, against {RELEASE}", partial(against_release, "frames", 3)),
    "feed": ("Frames with a feed: 4,000 objects against 200", feeding),
    "check": ("`hoyle check`, against `safe_load` and `jsonschema`", checking),
    "start": ("`hoyle test`, against three imports", starting),
    "objects": ("Ten times the objects", more_objects),
    "lines": ("Ten times the lines of rules", more_lines),
    "churn": ("Objects come and go for 200,000 ticks", churning),
    "size": ("Bytes an object takes", object_size),
}


def run_compiled(*arguments):
    with tempfile.TemporaryDirectory() as folder:
        install = [
            sys.executable,
            "-m",
            "pip",
            "install",
            "--quiet",
            "--no-deps",
            "--target",
            folder,
            CHECKOUT,
        ]
        subprocess.run(install, env=os.environ | {"HATCH_BUILD_HOOK_ENABLE_CUSTOM": "1"}, check=True)
        return subprocess.call(
            [sys.executable, __file__, *arguments], env=os.environ | {"PYTHONPATH": folder}
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--compiled", action="store_true")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"no such row: {', '.join(sorted(unknown))}")
    if options.compiled:
        sys.exit(run_compiled(*options.rows, f"--rounds={options.rounds}"))
    build = "compiled" if IS_COMPILED else "plain"
    print(f"Python {platform.python_version()}, {build}, {platform.machine()}, {os.cpu_count()} cores\n")
    print("| Work | Target | Measured | | CPU time |\n|---|---|---|---|---|")
    for name in options.rows or ROWS:
        title, measure = ROWS[name]
        target, measured, met, times = measure(options.rounds)
        verdict = {True: "met", False: "**missed**", None: ""}[met]
        print(f"| {title} | {target} | {measured} | {verdict} | {times} |", flush=True)


if __name__ == "__main__":
    main()
