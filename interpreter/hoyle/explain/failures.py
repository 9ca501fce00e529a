"""What stopped a scenario, in words."""

from hoyle import ir
from hoyle.diagnostics import Diagnostic, Note, Place
from hoyle.explain import Why, why_refused
from hoyle.explain.evidence import Scene
from hoyle.explain.questions import grounds
from hoyle.numbers import show_duration
from hoyle.runtime.builtins.display import show
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.refusals import Refusal, Unmet
from hoyle.runtime.state.world import World


def diagnose(world: World, failure: Exception, place: Place) -> Diagnostic:
    """For what has come out of a scenario's own statement. Each line of an explanation is a note."""
    world.refuel()
    if isinstance(failure, Refusal):
        why = why_refused(world, failure)
        place = world.model.place_of_failure(failure.__traceback__, outermost=True)
        code, why = (
            "unexpected-refusal",
            why._replace(headline=f"{why.headline} at {show_duration(world.now)}"),
        )
    elif isinstance(failure, Unmet):
        code, why, place = "failed-expectation", _unmet(world, failure), failure.statement.place
    else:
        return world.diagnose(failure, place)
    headline, *rest = why.lines()
    return Diagnostic(code, headline, place, notes=tuple(Note(line[2:]) for line in rest))


def _unmet(world: World, failure: Unmet) -> Why:
    node, scene = failure.statement, Scene(world, failure.subject, failure.locals)
    at = f"at {show_duration(world.now)}"
    if isinstance(node, ir.ExpectRefused):
        wanted = f"a refusal with `{node.reason}`" if node.reason else "a refusal"
        if (refusal := failure.sides[0]) is None:
            return Why(f"expected {wanted}, but nothing was refused, {at}")
        why = why_refused(world, refusal)
        return why._replace(headline=f"expected {wanted}, but {why.headline} {at}")
    if isinstance(node, ir.Wait) and node.until is not None:
        span = show_duration(failure.sides[0] or 0)
        return Why(
            f"waited {span} until `{scene.words(node.until)}`, which is still false {at}",
            *grounds(scene, node.until),
        )
    assert isinstance(node, ir.Expect)
    test = node.test
    rows, below = grounds(scene, test)
    if not failure.sides or not isinstance(test, ir.Binary):
        return Why(f"expected `{scene.words(test)}`, but it is false {at}", rows, below)
    left, right, *tolerance = (show(value, test.left.type, world.program) for value in failure.sides)
    if failure.sides[0] is None:
        right = show(failure.sides[1], test.right.type, world.program)
    within = f" within {tolerance[0]}" if tolerance else ""
    sides = f"the left side is {left} and the right side is {right}"
    # A side that is one prop is explained below, so it needs no line of its own here.
    plain = below and all(isinstance(side, ir.Read | ir.Value) for side in (test.left, test.right))
    return Why(f"expected `{scene.words(test)}`{within}, but {at} {sides}", () if plain else rows, below)


def invariant(thing: Object, claim: ir.Expr) -> str:
    return Scene(thing.world, thing, {}).because(claim)


def in_full(diagnostic: Diagnostic) -> str:
    return "\n  ".join([diagnostic.message, *(note.text for note in diagnostic.notes)])
