"""Measures how soon the workbench answers a drag, in turn with loading and running the rules afresh.

Run `python benchmarks/workbench.py`. It reads processor time, up to the text of the reply, and exits with 1
if a drag of a small scenario takes over 200 ms.
"""

import gc
import json
import sys
from collections.abc import Callable
from functools import partial
from statistics import median
from time import process_time

from hoyle import bundle, program
from hoyle.timeline.runs import record
from hoyle.web.page import legible
from hoyle.workbench.project import Project
from hoyle.workbench.tuning import Tuning

GOAL = 0.2
DRAGS = 9
CASES = {
    "bestiary": ("a hero of its level meets the bog troll", "bog_troll.health"),
    "injuries": ("a litre of water makes the difference", "washed_off"),
    "deck-builder": ("a voyage", "jab.damage"),
}


def timed(work: Callable[[], object]) -> float:
    began = process_time()
    work()
    return process_time() - began


def measure(name: str, title: str, knob: str) -> float:
    project = Project([str(bundle.ROOT / "examples" / name)])
    project.reread()
    tuning = Tuning(project)

    def drag(value: int) -> None:
        json.dumps(legible(tuning.tune(lambda: None, title, "0", {knob: str(value)})))

    def look(value: int) -> None:
        json.dumps(legible(tuning.look(lambda: None, title, "0", {}, "1e9")))

    def afresh(value: int) -> None:
        loaded = program.load(project.paths, {knob: value})
        record(loaded.model(), next(each for each in loaded.scenarios if each.name == title))

    drag(5)
    rounds = [[timed(partial(work, 6 + n)) for work in (drag, look, afresh)] for n in range(DRAGS)]
    tuned, looked, fresh = map(median, zip(*rounds, strict=True))
    drags = f"drag {tuned * 1000:4.0f} ms, {tuned / fresh:.2f} of a fresh run"
    print(f"{name:14} {drags}; look {looked * 1000:4.0f} ms")
    return tuned


if __name__ == "__main__":
    gc.set_threshold(50_000)  # As the command does.
    sys.exit(max(measure(name, *case) for name, case in CASES.items()) > GOAL)
