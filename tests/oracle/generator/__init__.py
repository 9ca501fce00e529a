"""Writes well-typed programs as text, each with one history, from a seed.

All programs share a small vocabulary, so that whatever is written meets something else. Each uses only
some of the features: with all of them at once something happens on every tick, and no jump is ever tried.
"""

from tests.oracle.generator.declarations import Program
from tests.oracle.generator.expressions import RISKY

__all__ = ["RISKY", "generate"]


def generate(seed):
    """Texts by file name."""
    return Program(seed).files()
