"""A console over some files, and ways to type into it."""

from pathlib import Path
from textwrap import dedent

import pytest
from click import unstyle

from hoyle.program import find_plan
from hoyle.repl.console import Console
from hoyle.session.rulebook import Rulebook
from hoyle.session.session import Session
from hoyle.session.typed import inputs

MILL = """
clock 15min

const scoop = 20
enum grain { rye, oats }
record load(kind: grain, takes: duration)

type yard {
  prop noise = 1
  slot ground
  dormant slot shed
}

type sack {
  prop weight = 30 in 0..50
  prop kind = grain.rye
}

type mill {
  prop water = 50 in 0..100 {
    stage dry alert danger
    stage turning from 10 { modify parent.noise += 4 }
    stage racing from 80 {
      modify parent.noise += 9
      on enter { signal creak }
    }
  }
  prop flour = 0
  prop debt = 0
  slot hopper accepts sack holds 1 put_in 30min
  water -= 4 per hour
  invariant debt <= 100

  interaction grind with sack takes 1h {
    require instrument.weight >= scoop else too_light
    instrument.weight -= scoop
    flour += 15
  }
  interaction jam { flour += 1; flour = flour / debt }
  action borrow(sum: number) -> number {
    require sum <= 50 else too_much
    debt += sum
    return debt
  }

  memory jobs keeps 10 { fine: bool }
  mutation worn when 50% of jobs match fine after 4 { modify flour += 1 }
}

instant skill gust {
  cost = 8
  gain 1 per hour
  trigger manual
}
"""
YARD = """
let farm = spawn yard
let m = spawn mill into farm
let bag = spawn sack into farm
"""


class Typist:
    """Called with some lines, it gives what they print. None may be a mistake, unless that is `wrong`."""

    def __init__(self, paths, settings=None, seed=0):
        self.session = Session(Rulebook(find_plan(paths) if paths else None, settings or {}), seed)
        self.console = Console(self.session)

    def __call__(self, text, wrong=False):
        self.console.failed = False
        lines = dedent(text).strip("\n").split("\n")
        printed = unstyle("\n".join(line for each in inputs(lines) for line in self.console.answer(each)))
        assert self.console.failed == wrong, printed
        return printed

    def saved(self):
        """Of the very world that the next input will meet."""
        return self.session.live.save()


@pytest.fixture
def typist(write):
    """`typist(*paths, settings=, seed=)`, in a folder that has mill.hoyle."""
    write({"mill.hoyle": MILL})
    return lambda *paths, **more: Typist(paths, **more)


@pytest.fixture
def say(typist):
    """A typist in a yard `farm`, with a mill `m` and a sack `bag`."""
    say = typist("mill.hoyle")
    say(YARD)
    return say


@pytest.fixture
def edit():
    def edit(old, new, file="mill.hoyle"):
        text = Path(file).read_text()
        assert old in text
        Path(file).write_text(text.replace(old, new))

    return edit
