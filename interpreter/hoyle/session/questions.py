"""`why` and `history`, and finding the objects and props that a command names."""

from typing import Any

from hoyle import explain, ir
from hoyle.diagnostics import Diagnostic, Place, misspelt
from hoyle.explain import Why
from hoyle.explain.evidence import Scene
from hoyle.numbers import show_duration
from hoyle.runtime.state.objects import Object
from hoyle.session.live import LiveWorld, PromptRecorder
from hoyle.session.mistakes import Mistake, raise_errors, wrong
from hoyle.session.session import Session
from hoyle.session.typed import PROMPT, Text
from hoyle.syntax import nodes
from hoyle.syntax.parser import parse_expression, parse_input

_MOST_EXPLAINED = 6
_USAGE = "as in `why x.prop`, `why CONDITION`, `why do x.name with y by z` or `why put a into b.slot`"


def _at(place: Place, message: str, help: str | None = None) -> Mistake:
    return Mistake([Diagnostic("wrong-command", message, place, help)])


def expression_in(text: Text) -> nodes.Expr:
    node, diagnostics = parse_expression(text.text, PROMPT, text.line)
    raise_errors(diagnostics)
    assert node is not None
    return node


def checked(live: LiveWorld, node: nodes.Expr, text: Text) -> tuple[Scene, ir.Expr]:
    typed = live.check([nodes.Evaluate(node, place=node.place)], text)
    (statement,) = typed.block.statements
    assert isinstance(statement, ir.Evaluate)
    return Scene(live.world, None, live.given(typed)), statement.value


def _value(scene: Scene, expr: ir.Expr) -> Any:
    if not scene.can_evaluate(expr):
        raise _at(expr.place, "this draws chance or changes the world", "give it a name with `let` first")
    return scene.value(expr)


def _object(scene: Scene, expr: ir.Expr) -> Object:
    found = _value(scene, expr)
    if not isinstance(found, Object):
        raise _at(expr.place, f"an object is wanted here, and this is {scene.shown(expr)}")
    return found


def object_of(live: LiveWorld, node: nodes.Expr, text: Text) -> Object:
    return _object(*checked(live, node, text))


def prop_of(live: LiveWorld, node: nodes.Expr, text: Text) -> tuple[Object, str]:
    scene, expr = checked(live, node, text)
    if not isinstance(expr, ir.Read):
        raise _at(node.place, "a prop is wanted here", "write it as `object.prop`")
    thing = _object(scene, expr.target)
    if expr.name not in thing.kind.props:
        raise _at(node.place, f"{thing} has no prop `{expr.name}`")
    return thing, expr.name


def history(session: Session, text: Text) -> list[Why]:
    if not text.text.strip():
        raise wrong("`history` needs a prop", "as in `history x.prop`")
    return [explain.history_of(*prop_of(session.live, expression_in(text), text))]


def why(session: Session, text: Text) -> list[Why]:
    """`text` has blanks in place of the word `why`."""
    live = session.live
    entries, diagnostics = parse_input(text.text, PROMPT, text.line)
    if diagnostics:  # Perhaps an interaction without its `do`, which fits where the `why` was.
        entries, others = parse_input("do" + text.text[2:], PROMPT, text.line)
        raise_errors(diagnostics if others else [])
    match entries:
        case []:
            if session.refusal is None:
                raise wrong("nothing has been refused, so say what to explain", _USAGE)
            return [session.refusal]
        case [nodes.Evaluate(node) as statement]:
            if found := _of_member(live, node, text):
                return found
            scene, expr = checked(live, node, text)
            if isinstance(expr, ir.Call | ir.MethodCall) and _is_action(scene, expr):
                return [_of_attempt(session, statement, text)]
            _raise_its_error(session, statement, text, scene, expr)
            held = scene.value(expr) if isinstance(expr, ir.Read) else None
            of_skill = [explain.why_skill(held)] if isinstance(held, Object) and held.kind.node.skill else []
            return [explain.why_expression(live.world, expr, None, scene.locals), *of_skill]
        case [nodes.Do() as statement]:
            return _of_do(live, statement, text)
        case [nodes.Activate(node, True) as statement]:
            live.check([statement], text)
            skill = object_of(live, node, text)
            if skill.kind.node.skill is None:
                raise _at(node.place, f"{skill} is no skill")
            return [explain.why_skill(skill)]
        case [nodes.Move("put") as statement]:
            return [_of_attempt(session, statement, text)]
    raise _at(entries[0].place, "`why` explains one value, condition or attempt", _USAGE)


def _raise_its_error(session: Session, node: nodes.Evaluate, text: Text, scene: Scene, expr: ir.Expr) -> None:
    """An explanation reads a failure as `none`, which would hide the very thing that is asked about."""
    if scene.can_evaluate(expr) and not isinstance(expr, ir.Read) and scene.value(expr) is None:
        twin = session.twin()
        twin.run(twin.check([node], text), PromptRecorder(twin.rules.program))


def _is_action(scene: Scene, call: ir.Call | ir.MethodCall) -> bool:
    if isinstance(call, ir.Call):
        return not call.function.pure
    types = scene.world.program.types.values()
    return any(not node.functions[call.name].pure for node in types if call.name in node.functions)


def _of_member(live: LiveWorld, node: nodes.Expr, text: Text) -> list[Why]:
    """Of an interaction or a mutation, which are no values and so mean nothing to the checker."""
    if isinstance(node, nodes.Name) and node.text not in live.locals:
        holders = [x for x in live.world.objects.values() if node.text in x.kind.node.mutations]
        return [explain.why_mutation(thing, node.text) for thing in holders[:_MOST_EXPLAINED]]
    if not isinstance(node, nodes.Member):
        return []
    try:
        thing = object_of(live, node.target, text)
    except Mistake:
        return []
    name, kind = node.name.text, thing.kind.node
    if name in kind.props or name in kind.slots:
        return []
    if name in kind.interactions:
        return _of_interaction(thing, name, None, None)
    if name in kind.mutations:
        return [explain.why_mutation(thing, name)]
    others = [*kind.interactions, *kind.mutations]
    near = misspelt("unknown-member", f"{thing} has no `{name}`", node.name.place, name, others)
    try:
        checked(live, node, text)
    except Mistake as mistake:
        raise (Mistake([near]) if near.fix and not mistake.diagnostics[0].fix else mistake) from None
    return []


def instruments_for(thing: Object, name: str) -> list[Object]:
    """The objects of a kind that an interaction takes."""
    accepts = thing.kind.node.interactions[name].accepts or frozenset()
    return [other for other in thing.world.roster(accepts).read() if other.kind.node.usable]


def _of_interaction(thing: Object, name: str, instrument: Object | None, agent: Object | None) -> list[Why]:
    """With no instrument named, it is tried with each that there is."""
    tools = [] if instrument else instruments_for(thing, name)[:_MOST_EXPLAINED]
    found = ((tool, explain.why_interaction(thing, name, tool, agent)) for tool in tools)
    return [each._replace(headline=f"with {tool}, {each.headline}") for tool, each in found] or [
        explain.why_interaction(thing, name, instrument, agent)
    ]


def _of_do(live: LiveWorld, node: nodes.Do, text: Text) -> list[Why]:
    typed = live.check([node], text)
    (do,) = typed.block.statements
    assert isinstance(do, ir.Do)
    scene = Scene(live.world, None, live.given(typed))
    thing = _object(scene, do.subject)
    if do.name not in thing.kind.node.interactions:
        raise _at(node.name.place, f"{thing} has no interaction `{do.name}`")
    instrument, agent = (
        _object(scene, role) if role and _value(scene, role) else None for role in (do.instrument, do.agent)
    )
    return _of_interaction(thing, do.name, instrument, agent)


def _of_attempt(session: Session, node: nodes.Statement, text: Text) -> Why:
    """A `put` or an action is tried in a copy of the world."""
    twin = session.twin()
    twin.world.history = session.state.past.history.copy()
    recorder, began = PromptRecorder(twin.rules.program), twin.world.now
    (step,) = twin.run(twin.check([node], text), recorder)
    if step.refusal and recorder.refusal:
        return recorder.refusal
    takes = f", and takes {show_duration(twin.world.now - began)}" * (twin.world.now > began)
    return Why(f"`{text.at(node.place)}` can be done{takes}")
