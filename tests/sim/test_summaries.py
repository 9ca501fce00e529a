"""Samples, percentiles and histograms."""

import gc
import tracemalloc

from hypothesis import given, settings
from hypothesis import strategies as st

from hoyle.numbers import LARGEST, ONE
from hoyle.sim.jobs import Batch, seed_of
from hoyle.sim.samples import Sample
from hoyle.sim.summaries import histogram, summarise
from tests.sim.helpers import DICE, job_of, sample_of


def holding(*rows):
    sample = Sample(job_of(DICE))
    sample.add(Batch(list(rows), {"x": "number"}, 0))
    return sample


def test_seeds_are_fixed_and_distinct():
    assert [seed_of(0, 0), seed_of(0, 1)] == [2065550767, 425019232]
    assert len({seed_of(base, index) for base in range(-2, 3) for index in range(2000)}) == 10_000


def test_percentiles_are_runs_with_seeds():
    summary = summarise(holding(*({"x": n} for n in range(100, 0, -1)))).measures["x"]
    assert summary.percentiles == {5: 5, 25: 25, 50: 50, 75: 75, 95: 95}
    assert (summary.lowest, summary.median, summary.highest) == (
        (1, seed_of(0, 99)),
        (50, seed_of(0, 50)),
        (100, seed_of(0, 0)),
    )


def test_runs_that_lack_a_measure_are_not_zeros():
    sample, other = holding({}, {"x": 0}, {}, {"x": LARGEST}, {}), holding({"x": 1}, {"x": 2}, {"x": 3})
    summary = summarise(sample).measures["x"]
    assert (summary.estimate.runs, summary.lowest, summary.highest.value) == (2, (0, seed_of(0, 1)), LARGEST)
    assert list(sample.pairs(other, "x")) == [(0, 2)]


def test_bins_span_equal_parts_of_a_lattice():
    assert histogram([ONE, 3 * ONE, 3 * ONE, 7 * ONE], "number") == [
        (n * ONE, n * ONE, runs) for n, runs in ((1, 1), (3, 2), (5, 0), (7, 1))
    ]
    assert {part.runs for part in histogram([3 * n * ONE for n in range(40)], "number")} == {4}


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.integers(-LARGEST, LARGEST), min_size=1), st.sampled_from(["number", "duration"]))
def test_every_run_is_in_one_of_a_few_bins(values, unit):
    bins = histogram(sorted(values), unit)
    assert sum(part.runs for part in bins) == len(values)
    assert len(bins) <= 21


def test_memory_grows_by_the_measures_alone():
    job = job_of(DICE)
    sample_of(job, 10)
    tracemalloc.start()
    try:
        sample = sample_of(job, 3000)
        gc.collect()
        kept = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert kept < 12 * 3 * sample.runs
