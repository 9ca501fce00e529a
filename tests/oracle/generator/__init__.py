"""Writes well-typed programs as text, each with one history, from a seed.

All programs share a small vocabulary, so that whatever is written meets something else. Each uses only
some of the features: with all of them at once something happens on every tick, and no jump is ever tried.
"""

from tests.oracle.generator.expressions import RISKY
from tests.oracle.generator.packs import Play
from tests.oracle.generator.programs import Program

__all__ = ["RISKY", "generate"]

PACK_EVERY = 25  # One seed in so many plays with a pack of rules, and writes none of its own.


def generate(seed):
    """Texts by file name."""
    return (Play if seed % PACK_EVERY == PACK_EVERY - 1 else Program)(seed).files()
