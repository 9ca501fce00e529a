"""What is compared besides fresh seeds: the seeds that CI runs, and the packs' own scenarios."""

from pathlib import Path

from hoyle.program import load
from tests.oracle.comparison import Rules

PINNED = Path(__file__).with_name("seeds.json")  # Written by `benchmarks/differential.py --pin`.
PACKS = ("injuries", "mastery", "battle")


def rules_of_pack(pack):
    return Rules(load(sorted((Path(__file__).parents[1] / "packs" / pack).glob("*.hoyle"))), 0)
