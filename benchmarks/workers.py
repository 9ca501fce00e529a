"""Runs a second of `hoyle sim` with several workers, as a ratio to one worker.

    python benchmarks/workers.py [PATH] [--workers N] [--runs N] [--rounds N]

Starting the workers and compiling in each are part of the time. It fails if the ratio is under 0.85 a worker.
Beside it stands the ratio for an empty loop, which is low too if the machine is busy with something else.
"""

import argparse
import os
import statistics
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from time import perf_counter

from hoyle.program import load
from hoyle.sim.jobs import Job, compiled
from hoyle.sim.running import Goal, fill
from hoyle.sim.samples import Sample
from hoyle.sim.summaries import summarise
from hoyle.sim.workers import cores, local_pool

LEAST_SHARE = 0.85


def spin(turns: int) -> None:
    for _ in range(turns):
        pass


def spinning_time(workers: int) -> float:
    began = perf_counter()
    with ProcessPoolExecutor(workers) as pool:
        list(pool.map(spin, [100_000_000 // workers] * workers))
    return perf_counter() - began


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("path", nargs="?", default=Path(__file__).parent.parent / "examples/rations")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--runs", type=int, default=3_000)
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    loaded = load(given.path)
    job = Job.of(loaded, loaded.scenarios[0])
    print(f"{job.title}: {given.runs:,} runs, {cores()} cores, load {os.getloadavg()[0]:.1f}")

    ratios = []
    for _ in range(given.rounds):
        rates, findings = [], []
        for workers in (1, given.workers):
            compiled.cache_clear()
            sample, began = Sample(job), perf_counter()
            with local_pool(workers) as pool:
                fill([sample], Goal(given.runs), pool)
            rates.append(given.runs / (perf_counter() - began))
            findings.append(summarise(sample))
        assert findings[0] == findings[1]
        ratios.append(rates[1] / rates[0])
        print(f"{rates[0]:,.0f} runs/s with 1, {rates[1]:,.0f} with {given.workers}: {ratios[-1]:.2f}×")
    machine = spinning_time(1) / spinning_time(given.workers)
    print(f"median {statistics.median(ratios):.2f}×; an empty loop {machine:.2f}×")
    return int(statistics.median(ratios) < LEAST_SHARE * given.workers)


if __name__ == "__main__":
    sys.exit(main())
