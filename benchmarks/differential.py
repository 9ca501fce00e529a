"""Holds the engine to the naive evaluator on many generated programs, and says what they reached.

    python benchmarks/differential.py [COUNT] [--first SEED] [--shrink] [--break]

`--shrink` prints each program that differs, cut down. `--break` breaks the engine in each of several
ways instead, and says on which seed that is first caught.
"""

import argparse
import hashlib
import os
import sys
import time
from _thread import interrupt_main
from collections import Counter
from contextlib import suppress
from pathlib import Path
from threading import Timer

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.oracle.breakages import BREAKAGES
from tests.oracle.comparison import WAYS, Result, compare
from tests.oracle.generator import generate
from tests.oracle.shrinking import smallest

PATIENCE = 120  # Seconds for one program, after which something hangs.


def compare_in_time(files: dict[str, str], seed: int) -> Result:
    watchdog = Timer(PATIENCE, interrupt_main)
    watchdog.start()
    try:
        return compare(files, seed)
    finally:
        watchdog.cancel()


def run(seeds: range, shrinks: bool) -> bool:
    times: Counter[str] = Counter()
    programs: Counter[str] = Counter()
    digest, done, lines, differing = hashlib.sha256(), 0, 0, []
    with suppress(KeyboardInterrupt):  # A run that is stopped still says how far it came.
        for seed in seeds:
            files = generate(seed)
            result = compare_in_time(files, seed)
            done += 1
            lines += sum(text.count("\n") for text in files.values())
            times.update(result.reached)
            programs.update(name for name, count in result.reached.items() if count)
            digest.update(result.saved.encode())
            if result.difference:
                differing.append(seed)
                print(f"seed {seed}: {smallest(files, seed) if shrinks else result.difference}", flush=True)
    print(f"{'reached':<40}{'programs':>10}{'times':>14}")
    for name in sorted(programs):
        print(f"{name:<40}{programs[name]:>10,}{times[name]:>14,}")
    print(f"\n{done:,} programs of {lines:,} lines in all: naive, {', '.join(WAYS)}")
    print(f"{len(differing)} differ", *differing)
    print(f"digest of their saves: {digest.hexdigest()[:16]}")
    if done < len(seeds):
        print(f"stopped on seed {seeds[done]}, by hand or after {PATIENCE} s on it")
    return not differing and done == len(seeds)


def run_broken(seeds: range) -> bool:
    missed = 0
    for name, broken in BREAKAGES.items():
        with broken():
            caught = next((seed for seed in seeds if compare(generate(seed), seed).difference), None)
        missed += caught is None
        print(
            f"{name.replace('_', ' '):<44}{'MISSED' if caught is None else f'caught on seed {caught}'}",
            flush=True,
        )
    return not missed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("count", type=int, nargs="?", default=10_000)
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--shrink", action="store_true")
    parser.add_argument("--break", action="store_true", dest="breaks")
    options = parser.parse_args()
    if hasattr(os, "nice"):
        os.nice(5)
    seeds = range(options.first, options.first + options.count)
    fine = run_broken(seeds) if options.breaks else run(seeds, options.shrink)
    print(f"Python {sys.version.split()[0]}, {time.process_time():.0f} s of processor time", file=sys.stderr)
    return 0 if fine else 1


if __name__ == "__main__":
    sys.exit(main())
