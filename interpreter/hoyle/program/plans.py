"""Sorts the paths given to a command into programs."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from hoyle.bundle import Mod
from hoyle.diagnostics import CheckError, nearest
from hoyle.program.files import (
    CONFIG,
    OUT_OF_BOUNDS,
    WHERE_RULES_ARE,
    Files,
    PathLike,
    is_rule_file,
    pack_folders,
    pack_names,
    pack_of,
    real,
)


class WrongCall(ValueError):
    """A mistake in a path or a setting that the caller gave, and not in the rules."""

    def __init__(self, message: str, help: str | None = None) -> None:
        super().__init__(message, help)
        self.message = message
        self.help = help

    def __str__(self) -> str:
        return f"{self.message} ({self.help})" if self.help else self.message


class ModFolder(str):
    """A path that is given as a mod, among those of the game."""


class Plan(NamedTuple):
    """The files and folders of one program. With `project`, that is one folder, which has a hoyle.toml."""

    paths: tuple[Path, ...]
    project: bool = False
    mods: tuple[tuple[Mod, Path], ...] = ()

    def __str__(self) -> str:
        return " ".join(path.as_posix() for path in self.paths)


def nearest_project(start: Path, files: Files) -> Path | None:
    return next((folder for folder in (start, *start.parents) if files.is_file(folder / CONFIG)), None)


def plan_around(file: PathLike) -> Plan:
    """The project that a file lies in, or else the file alone."""
    project = nearest_project(real(file).parent, Files())
    return Plan((project,), project=True) if project else Plan((Path(file),))


def projects_around(plan: Plan, files: Files) -> list[Path]:
    """Those that its rule files and folders lie in. A pack lies in none, and nor does the prompt."""
    paths = (real(path) for path in plan.paths if is_rule_file(path) or files.is_folder(path))
    found = (nearest_project(path, files) for path in paths if not pack_of(path))
    return list(dict.fromkeys(filter(None, found)))


def find_plans(paths: Iterable[PathLike], files: Files | None = None, nested: bool = True) -> list[Plan]:
    """One plan for all loose paths, and one for each folder with a hoyle.toml among or under them.

    Without `nested`, a project inside another is left out.
    """
    files, paths = files or Files(), list(paths)
    if mods := _mods([path for path in paths if type(path) is ModFolder]):
        folders = {real(folder) for _, folder in mods}
        games = find_plans([path for path in paths if type(path) is not ModFolder], files, nested=False)
        game = _only([plan for plan in games if real(plan.paths[0]) not in folders] or games)
        return [game._replace(mods=mods)]
    given = [found for path in paths for found in _locate(os.fspath(path), files)]
    if not given:
        given = [Path(os.path.relpath(nearest_project(Path.cwd(), files) or "."))]
    loose: list[Path] = []
    plans: dict[Path | str, Plan] = {}

    def enter(folder: Path) -> None:
        if pack := pack_of(real(folder)):
            plans.setdefault(pack, Plan(tuple(pack_folders(pack))))
        elif real(folder) not in plans:
            plans[real(folder)] = Plan((folder,), project=True)
            for inner in _look(folder, files)[1] if nested else ():
                enter(inner)

    for path in given:
        if not files.is_folder(path):
            loose.append(path)
        elif files.is_file(path / CONFIG):
            enter(path)
        else:
            is_loose, programs = _look(path, files)
            loose += [path] * is_loose
            for folder in programs:
                enter(folder)
    return [Plan(tuple(loose))] * bool(loose) + list(plans.values())


def _mods(given: list[ModFolder]) -> tuple[tuple[Mod, Path], ...]:
    """Each is named after its folder, as saves name it. The order given has no effect."""
    mods: dict[Mod, Path] = {}
    for folder in given:
        if "\0" in folder or not os.path.isdir(folder):  # noqa: PTH112
            raise WrongCall(f"there is no folder `{folder}`", "a mod is a folder of rules")
        name = re.sub(r"^(?=\d|$)|\W", "_", Path(os.path.abspath(folder)).name)  # noqa: PTH100
        mod = Mod(name + "_mod" * (name in pack_names()))
        if real(mods.setdefault(mod, Path(folder))) != real(folder):
            raise WrongCall(f"the mods `{mods[mod]}` and `{folder}` have one name", "rename one's folder")
    return tuple(sorted(mods.items()))


def find_plan(paths: Iterable[PathLike], files: Files | None = None) -> Plan:
    """For what can take just one program."""
    return _only(find_plans(paths, files, nested=False))


def _only(plans: list[Plan]) -> Plan:
    if len(plans) > 1:
        raise WrongCall(
            f"these paths hold {len(plans)} programs", f"name one of {', '.join(map(str, plans))}"
        )
    return plans[0]


def _look(folder: Path, files: Files) -> tuple[bool, list[Path]]:
    """Whether a folder is more than a holder of programs, and the programs in it."""
    try:
        listing = files.under(folder)
    except CheckError:  # Gathering meets it again, and reports it.
        return True, []
    return bool(listing.files or not listing.programs), listing.programs


def _locate(given: str, files: Files) -> list[Path]:
    if not given or "\0" in given:
        raise WrongCall(f"{given!r} is not a path")
    path = Path(given)
    if not files.allows(path) and given not in pack_names():
        raise WrongCall(f"`{given}` {OUT_OF_BOUNDS}")
    if files.is_folder(path):
        return [path]
    if files.is_file(path):
        if path.name == CONFIG:
            return [path.parent]
        if is_rule_file(path):
            return [path]
        help = f"{WHERE_RULES_ARE}; for a table, give the rules that read it"
        raise WrongCall(f"`{given}` is not a rule file", help)
    if given in pack_names():
        return pack_folders(given)
    near = files.near_miss(Path(), given) or nearest(given, pack_names())
    raise WrongCall(f"there is no file, folder or pack called `{given}`", near and f"did you mean `{near}`?")
