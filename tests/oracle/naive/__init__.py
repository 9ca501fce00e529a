"""A second interpreter of the checked program, as plain as can be, to hold the engine against.

It walks the tree, keeps no cache, finds an effective value by asking every object, and visits every tick.
Of the engine it shares only the arithmetic, the geometry, the classes of values and the generator of chance.
"""

from collections import Counter

from hoyle.runtime.chance import Chance
from tests.oracle.naive.clock import Clock
from tests.oracle.naive.events import Events
from tests.oracle.naive.expressions import Expressions
from tests.oracle.naive.functions import Functions
from tests.oracle.naive.grid import Grid
from tests.oracle.naive.objects import Objects
from tests.oracle.naive.props import Props
from tests.oracle.naive.skills import Skills
from tests.oracle.naive.state import Failure, Frame, Refusal, RuleError, Runaway
from tests.oracle.naive.statements import Statements
from tests.oracle.naive.statuses import Statuses


class NaiveWorld(Expressions, Functions, Grid, Statements, Props, Objects, Events, Statuses, Skills, Clock):
    """One world, and the scenario that is played in it. `budget` bounds the expressions evaluated."""

    def __init__(self, program, seed=0, budget=10**9):
        self.program = program
        self.chance = Chance(seed)
        self.budget = budget
        self.now = 0
        self.idle_since = None  # When it last acted, if a wait has since ended between ticks.
        self.settling = False
        self.born = 0
        self.things = []  # Those alive, oldest first.
        self.tasks = []
        self.parties = []  # Of all interactions under way, oldest first.
        self.timers = []  # In the order that they were first set.
        self.events = []  # Those in progress.
        self.used = set()  # The top-level `once` handlers that have run.
        self.signals = Counter()
        self.measures = {}
        self.answers = []  # Each with the name of its decision.
        self.errors = set()  # The places where blocks failed. An error in a gate or an amount is not kept.
        self.reached = Counter()  # What the run came upon, by name.
        self.ran = set()  # The expressions and statements that it came upon.
        self.depth = 0
        self.reading = []
        self.script = Frame(None, settles=True)

    def play(self, statements):
        """Runs statements of a scenario, and says whether it may go on."""
        try:
            for statement in statements:
                self.execute(statement, self.script)
        except (Failure, Refusal, RuleError):
            return False
        return True

    def spend(self):
        self.budget -= 1
        if self.budget < 0:
            raise Runaway
