"""Results do not depend on who ran what, and runs can be stopped."""

import multiprocessing
import random
from concurrent.futures import Future

import pytest

from hoyle.numbers import ONE
from hoyle.sim import jobs, running
from hoyle.sim.quantities import Quantity
from hoyle.sim.summaries import summarise
from hoyle.sim.workers import Pool, WorkersLost, local_pool
from tests.sim.helpers import DICE, RISKY, job_of, sample_of


class Disorderly(Pool):
    """Has many batches out at once, and returns them in any order, claiming any speed."""

    def __init__(self, seed):
        super().__init__(object(), workers=seed + 2)
        self.chance, self.held = random.Random(seed), {}

    def submit(self, job, start, stop):
        future = Future()
        self.held[future] = jobs.run_batch(job, start, stop)._replace(seconds=self.chance.random() / 5)
        return future

    def poll(self):
        if self.held:
            future = self.chance.choice(list(self.held))
            future.set_result(self.held.pop(future))


@pytest.mark.parametrize("error", [None, Quantity(ONE // 20, is_percentage=True)])
@pytest.mark.parametrize("rules", [DICE, RISKY], ids=["dice", "risky"])
def test_any_order_and_size_of_batches_gives_the_same(rules, error, monkeypatch):
    monkeypatch.setattr(running, "_POLL_SECONDS", 0)
    job = job_of(rules)
    alone = summarise(sample_of(job, 700, error=error))
    assert (alone.runs < 700) == bool(error)
    for seed in range(3):
        assert summarise(sample_of(job, 700, Disorderly(seed), error)) == alone


def test_rules_are_compiled_once():
    job = job_of(DICE + "# Unlike any other.")
    before = jobs.compiled.cache_info()
    sample_of(job, 200)
    after = jobs.compiled.cache_info()
    assert (after.misses - before.misses, after.hits > before.hits) == (1, True)


def test_a_worker_that_dies_is_reported_and_none_is_left_behind():
    others = set(multiprocessing.active_children())

    def kill_one(done, total):
        for process in list(set(multiprocessing.active_children()) - others)[:1]:
            process.kill()

    with pytest.raises(WorkersLost), local_pool(2) as pool:
        sample_of(job_of(DICE), 200_000, pool, progress=kill_one)
    assert set(multiprocessing.active_children()) == others


def test_measures_are_found_in_the_actions_called(load):
    loaded = load("""
        type jar { action weigh() { measure weight = 1 } }
        action count_down(n: number) { measure depth = n; if n > 0 { count_down(n - 1) } }
        action unused() { measure never = 0 }
        scenario "s" { let j = spawn jar; j.weigh(); count_down(2); measure own = true }
    """)
    assert sorted(jobs.measures_of(loaded.scenarios[0], loaded.program)) == ["depth", "own", "weight"]
