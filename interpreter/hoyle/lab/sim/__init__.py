"""Many seeded runs of a scenario: workers, statistics, sweeps and solving."""
