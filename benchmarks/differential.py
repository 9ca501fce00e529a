"""Holds the engine to the naive evaluator on many generated programs, and says what they reached.

    python benchmarks/differential.py [COUNT] [--first SEED] [--workers N] [--shrink]
    python benchmarks/differential.py --packs
    python benchmarks/differential.py --pin

`--shrink` prints each program that differs, cut down. `--packs` plays the packs' own scenarios instead.
`--pin` finds the seeds that CI runs: one to catch each deliberate fault, and enough to use every feature.
"""

import argparse
import gc
import hashlib
import json
import sys
import time
import traceback
from _thread import interrupt_main
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Timer
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.oracle.breakages import BREAKAGES
from tests.oracle.comparison import WAYS, Rules, compare
from tests.oracle.features import every_feature, features_of
from tests.oracle.generator import generate
from tests.oracle.pinned import PACKS, PINNED, rules_of_pack
from tests.oracle.shrinking import smallest

PATIENCE = 120  # Seconds for one program, after which something hangs.


class Outcome(NamedTuple):
    name: str
    lines: int
    seconds: float
    reached: Counter[str]
    difference: str | None
    saved: str = ""


def try_seed(seed: int, shrinks: bool) -> Outcome:
    """A crash or a hang counts as a difference, so that it does not cost the rest of a long run."""
    began, files, watchdog = time.process_time(), generate(seed), Timer(PATIENCE, interrupt_main)
    deadline = time.monotonic() + PATIENCE
    watchdog.start()
    try:
        result = compare(Rules.of(files, seed))
        reached, difference, saved = result.reached, result.difference, result.saved
    except (Exception, KeyboardInterrupt) as error:
        if isinstance(error, KeyboardInterrupt) and time.monotonic() < deadline:
            raise  # Not the watchdog, but the keyboard.
        reached, difference, saved, shrinks = Counter(), traceback.format_exc(-5), "", False
    finally:
        watchdog.cancel()
    if difference and shrinks:
        difference = smallest(files, seed)
    lines = sum(text.count("\n") for text in files.values())
    return Outcome(f"seed {seed}", lines, time.process_time() - began, reached, difference, saved)


def try_seeds(seeds: range, shrinks: bool, workers: int) -> Iterator[Outcome]:
    """In the order of the seeds, so that the summary is the same for any number of workers."""
    if workers == 1:
        yield from (try_seed(seed, shrinks) for seed in seeds)
        return
    with ProcessPoolExecutor(workers) as pool:
        yield from pool.map(partial(try_seed, shrinks=shrinks), seeds)


def try_packs() -> Iterator[Outcome]:
    for pack in PACKS:
        rules = rules_of_pack(pack)
        for scenario in rules.loaded.scenarios:
            began, result = time.process_time(), compare(rules, scenario)
            name, seconds = f"{pack}: {scenario.name}", time.process_time() - began
            yield Outcome(name, 0, seconds, result.reached, result.difference, result.saved)


def summarize(outcomes: Iterable[Outcome]) -> bool:
    times: Counter[str] = Counter()
    histories: Counter[str] = Counter()
    digest, done, lines, seconds, differing, whole = hashlib.sha256(), 0, 0, 0.0, 0, False
    with suppress(KeyboardInterrupt):  # A run that is stopped still says how far it came.
        for outcome in outcomes:
            done, lines, seconds = done + 1, lines + outcome.lines, seconds + outcome.seconds
            times.update(outcome.reached)
            histories.update((+outcome.reached).keys())
            digest.update(outcome.saved.encode())
            if outcome.difference:
                differing += 1
                print(f"{outcome.name}: {outcome.difference}", flush=True)
            if done % 500 == 0:
                print(f"{done:,} done, {differing} differ", file=sys.stderr, flush=True)
        whole = True
    print(f"{'reached':<40}{'histories':>10}{'times':>14}")
    for name in sorted(histories):
        print(f"{name:<40}{histories[name]:>10,}{times[name]:>14,}")
    print(f"\n{done:,} histories" + f", in programs of {lines:,} lines in all" * bool(lines))
    print(f"naive, {', '.join(WAYS)}: {differing} differ" + ", and then it was stopped" * (not whole))
    print(f"digest of their saves: {digest.hexdigest()[:16]}")
    print(f"Python {sys.version.split()[0]}, {seconds:,.0f} s of processor time", file=sys.stderr)
    return whole and not differing


def pin(seeds: range) -> bool:
    """Tries seeds until each fault is caught and each feature is used, and keeps as few as it can."""
    wanted, used, caught = every_feature(), {}, {}
    for seed in seeds:
        files = generate(seed)
        rules = Rules.of(files, seed)
        if (result := compare(rules)).difference:
            print(f"seed {seed} differs, and is passed over", flush=True)
            continue
        used[seed] = features_of(rules.loaded, result.ran)
        for name, broken in BREAKAGES.items():
            if name not in caught:
                with broken():
                    if compare(Rules(rules.loaded, seed)).difference:
                        caught[name] = seed
                        print(f"{name.replace('_', ' '):<44}caught by program {len(used)}", flush=True)
        if len(caught) == len(BREAKAGES) and wanted <= set().union(*used.values()):
            break
    else:
        print("missed:", *sorted({*BREAKAGES} - {*caught} | wanted.difference(*used.values())), sep="\n  ")
        return False
    chosen = sorted(set(caught.values()))
    while missing := wanted.difference(*(used[seed] for seed in chosen)):
        chosen.append(max(used, key=lambda seed: len(used[seed] & missing)))
    print(f"{len(chosen)} of the first {len(used)} programs use all {len(wanted)} features")
    PINNED.write_text(json.dumps({"seeds": sorted(chosen), "caught on": caught}, indent=2) + "\n")
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("count", type=int, nargs="?", default=10_000)
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--workers", type=int, default=1, metavar="N")
    parser.add_argument("--shrink", action="store_true")
    parser.add_argument("--packs", action="store_true")
    parser.add_argument("--pin", action="store_true")
    options = parser.parse_args()
    gc.freeze()
    gc.set_threshold(50_000)  # As the command does.
    seeds = range(options.first, options.first + options.count)
    if options.pin:
        return not pin(seeds)
    return not summarize(try_packs() if options.packs else try_seeds(seeds, options.shrink, options.workers))


if __name__ == "__main__":
    sys.exit(main())
