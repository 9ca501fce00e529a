"""Many seeded runs of a scenario: workers, statistics, sweeps and solving.

A `Job` is one scenario at one point of a sweep. A `Pool` of workers runs it in batches, whose measures
gather in a `Sample`. That is summed up as a `Finding`, and the findings at all points are a `Study`.
"""
