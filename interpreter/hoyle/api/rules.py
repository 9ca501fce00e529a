"""Checked rules, from which a host makes worlds.

`hoyle.program` is imported only where files are read, since stored rules run without the parser and checker.
"""

import os
from collections import ChainMap
from collections.abc import Iterable, Mapping
from copy import deepcopy
from functools import partial
from operator import index
from typing import TYPE_CHECKING, Any

from hoyle import ir, numbers
from hoyle.api import driver, questions
from hoyle.api.errors import UnknownName, unknown
from hoyle.api.values import to_python, visible_name
from hoyle.api.world import World
from hoyle.compile.compiler import Compiler
from hoyle.diagnostics import Diagnostic
from hoyle.ir import storing
from hoyle.runtime.builtins.docs import filled
from hoyle.runtime.saves.format import unwrap

if TYPE_CHECKING:
    from hoyle import program

Consts = Mapping[str, object]
PathLike = str | os.PathLike[str]


def load(
    *paths: PathLike,
    consts: Consts | None = None,
    confine: PathLike | Iterable[PathLike] | None = None,
    mods: PathLike | Iterable[PathLike] = (),
) -> "Rules":
    """The program that some files, folders or packs form. Raises `CheckError` if it has errors.

    `consts` are as in `Rules.with_consts`. With `confine`, only those folders and the packs are read.
    Each of `mods` is a folder, which reads only itself and the packs, and has the game's names in scope.
    """
    from hoyle import program

    # Taken as a list, "/mods" would be its letters, and "/" allows all.
    if isinstance(confine, str | os.PathLike):
        confine = [confine]
    listed = [mods] if isinstance(mods, str | os.PathLike) else mods
    folders = [program.ModFolder(os.fspath(folder)) for folder in listed]
    try:
        loaded = program.load([*paths, *folders], files=program.Files(confine=confine))
    except program.WrongCall as wrong:
        raise FileNotFoundError(str(wrong)) from None
    return Rules(loaded).with_consts(consts or {})


def load_texts(texts: Mapping[str, str], consts: Consts | None = None) -> "Rules":
    """The program of some texts, by file name. They can use each other and the packs, and no file."""
    from hoyle import program

    if not isinstance(texts, Mapping):
        raise TypeError('`load_texts` takes a dict from file names to texts, as in {"rules.hoyle": text}')
    return Rules(program.load_texts(texts)).with_consts(consts or {})


def load_stored(text: str) -> "Rules":
    """The rules that `Rules.stored` gave, in the same release of Hoyle. It needs no parser and no checker."""
    try:
        return Rules(storing.loads(text))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ValueError("these are not rules that this release of Hoyle has stored") from None


class Rules:
    """They never change, and can be pickled. Any number of worlds can share them."""

    def __init__(self, source: "program.Loaded | ir.Program") -> None:
        self._loaded = None if isinstance(source, ir.Program) else source
        self._model = Compiler(source) if isinstance(source, ir.Program) else source.model()
        self._program = self._model.program

    def __repr__(self) -> str:
        return f"<Rules of {', '.join(self._loaded.named if self._loaded else ()) or 'no file'}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return (_rebuild, (self._loaded.snapshot,)) if self._loaded else (load_stored, (self.stored(),))

    def stored(self) -> str:
        """The checked program as text, for `load_stored`."""
        return storing.dumps(self._program)

    def prepare(self) -> None:
        """Compiles now all that would be compiled when first used."""
        self._model.prepare()

    def world(
        self, seed: int = 0, *, history: bool = False, invariants: bool = False, work_limit: int | None = None
    ) -> World:
        """An empty world at time 0. With `invariants`, one that breaks is among its `errors`.

        A block that takes more than `work_limit` loop turns and calls is abandoned, and the others go on.
        """
        start = partial(driver.start, self._model, index(seed), history=history, invariants=invariants)
        return World(self, start, work_limit)

    def restore(
        self,
        text: str,
        *,
        drop: bool = False,
        history: bool = False,
        invariants: bool = False,
        work_limit: int | None = None,
    ) -> World:
        """The world that `World.save` wrote, under these rules, which may have been edited since.

        Raises `SaveError` if it names what they no longer have, unless `drop` says to leave that out.
        What was dropped or changed to fit is in the world's `changes`.
        """
        if not isinstance(text, str):
            raise TypeError(f"`restore` takes the text of a save, not a {type(text).__name__}")
        changes: list[str] = []
        held = {questions.GONE: ir.UNKNOWN}
        start = partial(
            driver.restore,
            self._model,
            text,
            history=history,
            invariants=invariants,
            drop=drop,
            report=changes,
            held=held,
        )
        world = World(self, start, work_limit)
        world.changes = changes
        world._inner.refuel()
        if '"taken_over"' in text:
            world._questions = questions.Questions(world)
            world._questions.resume(unwrap(text), held[questions.GONE], drop)
        return world

    def with_consts(self, consts: Consts | None = None, /, **more: object) -> "Rules":
        """The same rules with other values for some consts, or first values, as in `{"jab.cost": 2}`.

        A `str` is read as Hoyle, as in `"15min"`; one inside a list stands as it is.
        """
        given = {**(consts or {}), **more}
        if not given:
            return self
        if self._loaded is None:
            raise ValueError("stored rules take no other consts: give them before the rules are stored")
        from hoyle import program

        try:
            return Rules(self._loaded.with_settings(given))
        except program.UnknownSetting as wrong:
            raise UnknownName(str(wrong)) from None
        except program.WrongCall as wrong:
            raise ValueError(str(wrong)) from None

    @property
    def warnings(self) -> list[Diagnostic]:
        return list(self._loaded.diagnostics) if self._loaded else []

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


def _rebuild(snapshot: "program.Snapshot") -> Rules:
    from hoyle import program

    return Rules(program.build(snapshot))
