"""What stopped a scenario, in words."""

from hoyle.check import ir
from hoyle.diagnostics import Diagnostic, Place
from hoyle.lab.phrases import phrase
from hoyle.runtime.display import show
from hoyle.runtime.errors import Unmet
from hoyle.runtime.objects import Object
from hoyle.runtime.world import World


def diagnose(world: World, failure: Exception, place: Place) -> Diagnostic:
    if not isinstance(failure, Unmet):
        return world.diagnose(failure, place)
    node = failure.statement
    if isinstance(node, ir.Expect):
        sides = [show(v, ir.NUMBER, world.program) for v in failure.sides]
        return Diagnostic(
            "failed-expectation", f"expected {phrase(node.test, world.program)} {sides}", node.place
        )
    return Diagnostic("failed-expectation", str(failure.sides), node.place)


def invariant(thing: Object, claim: ir.Expr) -> str:
    return phrase(claim, thing.world.program)


def in_full(diagnostic: Diagnostic) -> str:
    return diagnostic.message
