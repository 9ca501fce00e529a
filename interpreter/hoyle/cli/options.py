"""The arguments and options that several commands share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import click

from hoyle.cli import output
from hoyle.program import ModFolder, ParseCache

F = TypeVar("F", bound=Callable[..., Any])


def pairs_of(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [[part.strip() for part in text.split("=", 1)] for text in given]
    for text, pair in zip(given, pairs, strict=True):
        if len(pair) != 2 or not pair[0]:
            raise click.BadParameter(f"`{text}` is not NAME=VALUE")
    return dict(pairs)


def report(name: str, about: str) -> Callable[[F], F]:
    """An option that names a file to write."""

    def claim(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
        if path and not context.resilient_parsing:
            from hoyle.cli import reports

            reports.claim(path, name)
        return path

    return click.option(name, type=click.Path(dir_okay=False, path_type=Path), callback=claim, help=about)


def paths(command: F) -> F:
    """PATH and `--mod`. The mods come after the other paths, each as a `ModFolder`."""

    def keep(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> None:
        context.meta["mods"] = tuple(map(ModFolder, given))

    def with_mods(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
        return (*given, *context.meta["mods"])

    about = "Add a mod, which reads only its own folder and the packs."
    mod = click.option(
        "--mod", multiple=True, metavar="FOLDER", is_eager=True, expose_value=False, callback=keep, help=about
    )
    return click.argument("paths", nargs=-1, metavar="[PATH]...", callback=with_mods)(mod(command))


words = click.option(
    "-k", "words", metavar="WORDS", help="Take only scenarios whose title has all these words."
)
settings = click.option(
    "--set",
    "settings",
    multiple=True,
    callback=pairs_of,
    metavar="NAME=VALUE",
    help="Give another value to a const, or to a type's prop, as in jab.cost=2.",
)
seed = click.option("--seed", type=int, default=0, metavar="N", help="The seed for chance; 0 unless given.")
step = click.option("--step", is_flag=True, help="Go through every tick, where the clock would jump.")
strict = click.option("--strict", is_flag=True, help="Fail on warnings too.")
html = report("--html", "Also write a report here, as one page.")
watch = click.option("--watch", is_flag=True, help="Run again whenever a file changes.")


def together(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    """Several options as one, listed in this order."""

    def decorate(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


class Playing(NamedTuple):
    """The values of `playing`: which scenarios to run, and how."""

    paths: tuple[str, ...]
    words: str | None
    settings: dict[str, str]
    seed: int
    step: bool


playing = together(paths, words, settings, seed, step)


def formats(*others: str) -> Callable[[F], F]:
    def prepare(context: click.Context, option: click.Parameter, form: str) -> str:
        if form != "text":
            output.write_for_programs()
        return form

    choice = click.Choice(["text", *others])
    return click.option(
        "--format", "form", type=choice, default="text", callback=prepare, help="The form of the output."
    )


def once_or_watching(watch: bool, paths: Sequence[str], attempt: Callable[[ParseCache], int]) -> int:
    """The exit status of an attempt, which with `watch` is made again on each change until Ctrl-C."""
    if not watch:
        return attempt(ParseCache())
    from hoyle.cli.watching import keep_watch

    return keep_watch(paths, attempt)
