"""Whatever is done to rules, the checker gives diagnostics that have a place, and never raises."""

import random
import re

import pytest

from tests.check.checking import checked
from tests.check.test_chunks import MARK, chunks

WORD = re.compile(r"\w+%?")
ODD = ["none", "self", "parent", "true", '"x"', "[]", "[:]", "1s", "0", "ancestor", "super()", "event", "any"]


@pytest.mark.parametrize("seed", range(2))
def test_words_swapped_at_random(seed):
    chance = random.Random(seed)
    for chunk in chunks():
        source = MARK.sub("", chunk.values[0])
        for _ in range(6):
            if not (words := list(WORD.finditer(source))):  # A short chunk may turn to brackets alone.
                break
            old, new = chance.choice(words), chance.choice([*ODD, *(word[0] for word in words)])
            source = source[: old.start()] + new + source[old.end() :]
        assert all(d.file and d.message for d in checked(source).diagnostics), source
