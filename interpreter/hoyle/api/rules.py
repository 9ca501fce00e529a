"""Checked rules, from which a host makes worlds."""

import os
from collections import ChainMap
from collections.abc import Iterable, Mapping
from copy import deepcopy
from operator import index
from typing import Any

from hoyle import ir, numbers, program
from hoyle.api import driver
from hoyle.api.errors import UnknownName, unknown
from hoyle.api.values import to_python, visible_name
from hoyle.api.world import World
from hoyle.diagnostics import Diagnostic
from hoyle.program.docs import filled
from hoyle.program.files import Files, PathLike

Consts = Mapping[str, object]


def load(
    *paths: PathLike, consts: Consts | None = None, confine: PathLike | Iterable[PathLike] | None = None
) -> "Rules":
    """The program that some files, folders or packs form. Raises `CheckError` if it has errors.

    `consts` are as in `Rules.with_consts`. With `confine`, only those folders and the packs are read.
    """
    # Taken as a list, "/mods" would be its letters, and "/" allows all.
    if isinstance(confine, str | os.PathLike):
        confine = [confine]
    try:
        loaded = program.load(paths, files=Files(confine=confine))
    except program.WrongCall as wrong:
        raise FileNotFoundError(str(wrong)) from None
    return Rules(loaded).with_consts(consts or {})


def load_texts(texts: Mapping[str, str], consts: Consts | None = None) -> "Rules":
    """The program of some texts, by file name. They can use each other and the packs, and no file."""
    if not isinstance(texts, Mapping):
        raise TypeError('`load_texts` takes a dict from file names to texts, as in {"rules.hoyle": text}')
    return Rules(program.load_texts(texts)).with_consts(consts or {})


class Rules:
    """They never change, and can be pickled. Any number of worlds can share them."""

    def __init__(self, loaded: program.Loaded) -> None:
        self._loaded = loaded
        self._model = loaded.model()
        self._program = loaded.program

    def __repr__(self) -> str:
        return f"<Rules of {', '.join(self._loaded.named) or 'no file'}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (self._loaded.snapshot,)

    def world(self, seed: int = 0, *, history: bool = False, invariants: bool = False) -> World:
        """An empty world at time 0. With `invariants`, one that breaks is among its `errors`."""
        return World(self, driver.start(self._model, index(seed), history=history, invariants=invariants))

    def restore(
        self, text: str, *, drop: bool = False, history: bool = False, invariants: bool = False
    ) -> World:
        """The world that `World.save` wrote, under these rules, which may have been edited since.

        Raises `SaveError` if it names what they no longer have, unless `drop` says to leave that out.
        What was dropped or changed to fit is in the world's `changes`.
        """
        if not isinstance(text, str):
            raise TypeError(f"`restore` takes the text of a save, not a {type(text).__name__}")
        changes: list[str] = []
        inner = driver.restore(
            self._model, text, history=history, invariants=invariants, drop=drop, report=changes
        )
        world = World(self, inner)
        world.changes = changes
        return world

    def with_consts(self, consts: Consts | None = None, /, **more: object) -> "Rules":
        """The same rules with other values for some consts, or first values, as in `{"jab.cost": 2}`.

        A `str` is read as Hoyle, as in `"15min"`; one inside a list stands as it is.
        """
        given = {**(consts or {}), **more}
        if not given:
            return self
        try:
            return Rules(self._loaded.with_settings(given))
        except program.UnknownSetting as wrong:
            raise UnknownName(str(wrong)) from None
        except program.WrongCall as wrong:
            raise ValueError(str(wrong)) from None

    @property
    def warnings(self) -> list[Diagnostic]:
        return list(self._loaded.diagnostics)

    @property
    def clock(self) -> float:
        """The length of a tick, in seconds."""
        return numbers.to_float(self._program.clock)

    @property
    def consts(self) -> dict[str, Any]:
        found, const = self._program, self._model.const
        return {visible_name(found, name): to_python(const(name), found) for name in found.consts}

    def types(self, kind: str | None = None) -> list[str]:
        """The names of all types, or of those of a trait or a tag."""
        names = self._program.types if kind is None else self._kinds(kind) & self._program.types.keys()
        return sorted(visible_name(self._program, name) for name in names)

    def metadata(self, name: str | None = None, member: str | None = None) -> dict[str, Any]:
        """What a codex keeps for the host: of the whole program, of a type, or of a member of one."""
        found = self._program.metadata if name is None else self._described(name, member).metadata
        return deepcopy(found or {})

    def doc(self, name: str, member: str | None = None) -> str | None:
        """The `##` text of a declaration, or of a member of a type, with the values in braces filled in."""
        node, owner = self._described(name, member), self._described(name, None)
        return filled(
            self._model, node.doc, node.place.file, owner if isinstance(owner, ir.TypeDef) else None
        )

    def _described(self, name: str, member: str | None) -> ir.Described:
        found = self._program
        others = (found.consts, found.enums, found.records, found.functions) if member is None else ()
        table: Mapping[str, ir.Described] = ChainMap[str, Any](found.types, *others)
        node = table.get(name) or table.get(found.names.get(name, name))
        if node is None:
            raise unknown("nothing is declared as" if member is None else "there is no type", name, table)
        if member is None or not isinstance(node, ir.TypeDef):
            return node
        prop, _, stage = member.partition(".")
        table = {**node.functions, **node.mutations, **node.interactions, **node.slots, **node.props}
        if stage and prop in node.props:
            table, member = {each.name: each for each in node.props[prop].stages}, stage
        if member not in table:
            raise unknown(f"`{name}` has no", member, table)
        return table[member]

    def _kinds(self, name: str) -> frozenset[str]:
        kinds = self._program.kinds
        if name not in kinds:
            raise unknown("there is no type, trait or tag", name, kinds)
        return kinds[name]


def _rebuild(snapshot: program.Snapshot) -> Rules:
    return Rules(program.build(snapshot))
