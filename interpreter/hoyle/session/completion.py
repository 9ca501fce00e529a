"""What may come next in an input, from the live world."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hoyle import ir
from hoyle.check.expressions.members import FACETS, NAVIGATION
from hoyle.explain.evidence import Scene
from hoyle.model.functions import SIGNATURES
from hoyle.program.files import pack_names
from hoyle.runtime.builtins.display import show
from hoyle.runtime.builtins.docs import filled
from hoyle.runtime.state.objects import Object
from hoyle.session import questions
from hoyle.session.live import LiveWorld
from hoyle.session.mistakes import Mistake
from hoyle.session.survey import Survey
from hoyle.session.typed import Text, with_numbers_as_names
from hoyle.syntax.tables import tables
from hoyle.values import short_name

Found = Iterator[tuple[str, str]]

_STEP = r"\w+(?:\[[^\[\]]*\]|\([^()]*(?:\([^()]*\)[^()]*)*\))*"
_CHAIN = rf"(?<![\w.])({_STEP}(?:\.{_STEP})*)"
_MEMBER = re.compile(rf"{_CHAIN}\.$")
_TEST = re.compile(rf"{_CHAIN}\s+(is(?:\s+not|\s+at\s+(?:least|most))?|has|==|!=|=)\s+$")
_FIRST_VALUES = re.compile(r"\b(?:spawn|apply)\s+([\w.]+)\((?:[^()]*,)?\s*$")
_LOOKED_AT = 200  # Characters before the cursor.


class Completion(NamedTuple):
    """`text` takes the place of the last `typed` characters. `about` is its value, or what it is."""

    text: str
    typed: int
    about: str


def complete(live: LiveWorld, before: str, commands: Mapping[str, str]) -> list[Completion]:
    """For the text before the cursor. `commands` may follow a colon, and each has what it does."""
    line = with_numbers_as_names(before.rpartition("\n")[2])
    if "#" in (code := re.sub(r'"(?:[^"\\]|\\.)*"', "", line)) or '"' in code:
        return []
    line = line[-_LOOKED_AT:]
    head, word = re.split(r"(\w*)$", line, maxsplit=1)[:2]
    found: dict[str, str] = {}
    live.world.refuel()
    for name, about in commands.items() if head.strip() == ":" else _candidates(live, head):
        if name.startswith(word) and " " not in name:
            found.setdefault(name, about)
    return [Completion(name, len(word), about) for name, about in found.items()]


def _candidates(live: LiveWorld, head: str) -> Found:
    program = live.rules.program
    last = head.split()[-1] if head[-1:].isspace() and head.strip() else ""
    if found := _MEMBER.search(head):
        yield from _members(live, found[1], head[: found.start()].split()[-1:])
    elif (found := _TEST.search(head)) and (named := list(_tested(live, found[1], found[2]))):
        yield from named
    elif (found := _FIRST_VALUES.search(head)) and (
        node := program.types.get(program.names.get(found[1], ""))
    ):
        yield from ((name, "prop") for name, prop in node.props.items() if prop.writable and not prop.derived)
    elif last == "use":
        yield from ((name, "pack") for name in pack_names())
    elif last in ("spawn", "become", "apply"):
        for name, full in sorted(program.names.items()):
            if full in program.types and bool(program.types[full].status) == (last == "apply"):
                yield name, _first_line(live, program.types[full], program.types[full])
    elif last == "answer":
        decisions = (name for name, function in sorted(program.functions.items()) if function.decision)
        yield from ((short_name(name), "decision") for name in decisions)
    elif last == "refused":
        yield from ((name, "reason") for name in sorted({*program.reasons, *ir.BUILT_IN_REASONS}))
    elif last == ":set":
        for name, node_of_const in sorted(program.consts.items()):
            yield (
                short_name(name),
                show(live.rules.model.const(name), node_of_const.value.type, program, 30),
            )
    else:
        yield from _names(live, opens_line=not head.strip())


def _first_line(live: LiveWorld, node: ir.Described, owner: ir.TypeDef) -> str:
    return (filled(live.rules.model, node.doc, node.place.file, owner) or "").partition("\n")[0]


def _names(live: LiveWorld, opens_line: bool) -> Found:
    program = live.rules.program
    for name, local in sorted(live.locals.items()):
        yield name, show(live.values[name], local.local.type, program, 30)
    if opens_line:
        yield from (("why", "explain"), ("history", "list the writes to a prop"))
    for declaration in sorted(live.rules.loaded.checked.index.globals(), key=lambda d: d.name):
        yield declaration.name, declaration.kind
    yield from ((name, "tag") for name in sorted(program.kinds))
    yield from ((name, short_name(enum.name)) for enum in program.enums.values() for name in enum.members)
    yield from ((name, "signal") for name in sorted(program.signals))
    yield from SIGNATURES.items()
    yield from (
        (word, "") for word in sorted({*tables().keywords, "now", "spawn", "emit", "try", "none", "not"})
    )


def _evaluated(live: LiveWorld, chain: str) -> tuple[Scene, ir.Expr] | None:
    text = Text(chain)
    try:
        return questions.checked(live, questions.expression_in(text), text)
    except Mistake:
        return None


def _members(live: LiveWorld, chain: str, opening: list[str]) -> Found:
    program, index = live.rules.program, live.rules.loaded.checked.index
    if enum := program.enums.get(program.names.get(chain, "")) if chain not in live.locals else None:
        yield from ((name, chain) for name in enum.members)
    if not (found := _evaluated(live, chain)):
        yield from ((d.name, d.kind) for d in index.globals(chain, only=True))
        return
    scene, expr = found
    thing = scene.value(expr)
    if not isinstance(thing, Object):
        yield from ((d.name, d.kind) for d in index.after_dot(expr))
        return
    node, survey = thing.kind.node, Survey(live.world, {})
    if opening in (["do"], ["start"], ["why"]):
        for name, interaction in node.interactions.items():
            yield name, _first_line(live, interaction, node) or "interaction"
    for name in node.props if opening not in (["do"], ["start"]) else ():
        stage = survey.stage(thing, name)
        yield name, survey.figure(thing, name) + (f", {stage.name}" if stage else "")
    yield from ((name, "slot") for name in node.slots)
    yield from ((name, "formula" if f.pure else "action") for name, f in node.functions.items())
    yield from ((name, "mutation") for name in node.mutations if opening == ["why"])
    yield from ((name, "") for name in (*NAVIGATION, *(FACETS if isinstance(expr, ir.Read) else ())))


def _tested(live: LiveWorld, chain: str, test: str) -> Found:
    """What a value can be compared with by name: stages, an enum's members, types and mutations."""
    if not (found := _evaluated(live, chain)):
        return
    (scene, expr), program = found, live.rules.program
    by_name = test.startswith("is") or isinstance(expr.type, ir.StageType)
    if by_name and isinstance(expr, ir.Read):
        owner = scene.value(expr.target)
        prop = owner.kind.node.props.get(expr.name) if owner else None
        for stage in prop.stages if prop else ():
            yield stage.name, f"from {scene.shown(stage.start)}" if stage.start else "stage"
    if isinstance(expr.type, ir.EnumType):
        yield from ((name, short_name(expr.type.name)) for name in program.enums[expr.type.name].members)
    if test == "has" and isinstance(thing := scene.value(expr), Object):
        yield from ((name, "mutation") for name in thing.kind.node.mutations)
    if test == "has" or (test.startswith("is") and isinstance(expr.type, ir.ObjectType)):
        yield from ((name, "") for name in ["gone"] * (test != "has") + sorted(program.kinds))
