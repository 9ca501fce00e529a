"""Rules whose answers are known in closed form, and a short way to simulate them."""

from hoyle.sim.jobs import Job
from hoyle.sim.running import Goal, fill
from hoyle.sim.samples import Sample
from hoyle.sim.workers import Pool
from tests.conftest import load_source, require_clean

DICE = """
const luck = 30%
const bonus = 0
const delay = 2min
scenario "dice" {
  measure hit = chance(luck)
  measure total = random_int(1, 6) + random_int(1, 6) + bonus
  measure time = random(0, 1) * delay
}
"""
RISKY = """
const risk = 5%
scenario "risky" {
  let roll = random(0, 1)
  measure roll = roll
  expect roll >= risk
}
"""


def job_of(text, seed=0):
    loaded = load_source(text)
    require_clean(loaded)
    return Job.of(loaded, loaded.scenarios[0], seed)


def sample_of(job, runs, pool=None, error=None, progress=None):
    sample = Sample(job)
    fill([sample], Goal(runs, error), pool or Pool(), progress)
    return sample
