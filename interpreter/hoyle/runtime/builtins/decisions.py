"""Who answers a decision: a scenario, the world's `chooser`, the bot, or chance."""

from collections import deque
from collections.abc import Mapping

from hoyle import ir
from hoyle.diagnostics import NOWHERE, Diagnostic
from hoyle.model.specs import OMITTED, Compiled
from hoyle.runtime.builtins.display import show
from hoyle.runtime.errors import RuleError
from hoyle.runtime.state.asking import Asked, Given
from hoyle.runtime.state.objects import Object
from hoyle.runtime.state.world import World
from hoyle.values import short_name


def decide(
    world: World,
    node: ir.Decide,
    arguments: tuple[object, ...],
    listed: tuple[object, ...],
    bot: Compiled | None,
) -> object:
    options = tuple(listed)
    if not options:
        return None
    world.spend(len(options))
    asked, by, place = Asked(node, arguments, options), "answer", NOWHERE
    if given := world.answers.get(node.name):
        chosen, place = given.popleft()
    elif world.chooser is not None and (chosen := world.chooser(world, asked)) is not OMITTED:
        by = "player"
    elif bot is not None:
        chosen, by = bot(world, None, *arguments, options), "bot"
    else:
        chosen, by = options[world.chance.below(len(options))], "chance"
    if chosen not in options:
        whose = (
            f"the answer at {place}" if place.file else "the bot's answer" if by == "bot" else "the answer"
        )
        raise _no_option(world, asked, chosen, whose)
    if world.journal is not None:
        world.journal.decided(asked, chosen, by)
    return chosen


def _no_option(world: World, asked: Asked, chosen: object, whose: str) -> RuleError:
    kind, program = asked.node.type, world.program
    options = show(asked.options, ir.ListType(kind), program, 200)
    return RuleError(
        "not-an-option",
        f"{whose} is {show(chosen, kind, program, 200)}, "
        f"which is not among the options of `{spelled(asked, program)}`: {options}",
    )


def give_answer(world: World, node: ir.Answer, value: object) -> None:
    world.answers.setdefault(node.name, deque()).append(Given(value, node.place))


def left_over(world: World) -> list[Diagnostic]:
    """For each decision, the first answer that was given and never asked for."""
    help = "put it before the statement that asks; with no options, nothing is asked"
    return [
        Diagnostic(
            "unused-answer", f"nothing asked for this answer to `{short_name(name)}`", given[0].place, help
        )
        for name, given in world.answers.items()
        if given
    ]


def spelled(asked: Asked, program: ir.Program, names: Mapping[int, str] | None = None) -> str:
    """As a call, such as `discard(hero #1)`. `names` has what some objects are called."""
    words = (
        (isinstance(value, Object) and (names or {}).get(value.id)) or show(value, node.type, program, 80)
        for value, node in zip(asked.arguments, asked.node.arguments, strict=True)
    )
    return f"{short_name(asked.node.name)}({', '.join(words)})"
