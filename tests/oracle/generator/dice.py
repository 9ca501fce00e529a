"""The choices that a seed makes."""

import random
from string import Formatter


def braced(head, lines, tail="}"):
    return [f"{head} {{", *(f"  {line}" for line in lines), tail]


def joined(parts):
    return [line for part in parts for line in part]


def filled_in(template, word_for):
    """Unlike `format`, it asks anew each time that a name stands in braces."""
    parts = Formatter().parse(template)
    return "".join(text + (word_for(name) if name else "") for text, name, _, _ in parts)


def text_of(lines):
    return "".join(f"{line}\n" for line in lines)


class Dice:
    """It uses `random()` alone, since only that is promised to give the same in every release of Python."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = 0

    def maybe(self, share):
        return self.random.random() < share

    def count(self, low, high):
        return low + int(self.random.random() * (high - low + 1))

    def one(self, *options):
        return options[self.count(0, len(options) - 1)]

    def weighted(self, *options):
        """Calls one of `(weight, function)`."""
        draw = self.random.random() * sum(weight for weight, _ in options)
        for weight, function in options:
            draw -= weight
            if draw < 0:
                return function()
        raise AssertionError("no option has any weight")

    def some(self, low, high, make):
        return joined(make() for _ in range(self.count(low, high)))

    def fresh(self, stem):
        self.names += 1
        return f"{stem}{self.names}"
