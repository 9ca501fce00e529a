"""Builds checked programs from paths, from texts, or from a snapshot."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import TYPE_CHECKING

from hoyle import ir, limits
from hoyle.check.checker import Checked, check
from hoyle.check.symbols.settings import UNKNOWN
from hoyle.diagnostics import NOWHERE, CheckError, Diagnostic, errors_in, in_order
from hoyle.program.config import as_expression
from hoyle.program.files import Files, PathLike
from hoyle.program.gathering import gather
from hoyle.program.plans import Plan, WrongCall, find_plan, find_plans
from hoyle.program.settings import BAD, read_settings
from hoyle.program.silencing import unsilenced
from hoyle.program.sources import ParseCache, Setting, Snapshot
from hoyle.syntax import nodes
from hoyle.tables.mistakes import by_cause
from hoyle.tables.sheets import is_table_file

if TYPE_CHECKING:
    from hoyle.codex import Document
    from hoyle.model.model import Model
    from hoyle.runtime.saves.blocks import Keyed


Values = Mapping[str, object]


class UnknownSetting(WrongCall):
    """A setting names no const and no prop of a type."""


@dataclass(eq=False)
class Loaded:
    """A program with all that is known of it. It can be run if it is `ok`."""

    snapshot: Snapshot
    modules: list[nodes.Module]
    checked: Checked
    diagnostics: list[Diagnostic]
    cache: ParseCache

    @property
    def program(self) -> ir.Program:
        return self.checked.program

    @property
    def errors(self) -> list[Diagnostic]:
        return errors_in(self.diagnostics)

    @property
    def ok(self) -> bool:
        return not self.errors

    @cached_property
    def texts(self) -> dict[str, str]:
        """Each file's text, by the name that places give it."""
        return {file: text for file, text in self.snapshot.contents().items() if isinstance(text, str)}

    @cached_property
    def named(self) -> list[str]:
        return [source.file for source in self.snapshot.sources if source.named]

    @property
    def scenarios(self) -> list[ir.Scenario]:
        """Those of the files named, by file and then as written."""
        named = set(self.named)
        return sorted((s for s in self.program.scenarios if s.place.file in named), key=lambda s: s.place)

    def model(self, coverage: bool = False) -> "Model":
        """The compiled rules, or a `CheckError`."""
        from hoyle.compile.compiler import Compiler

        if not self.ok:
            raise CheckError(self.diagnostics)
        return Compiler(self.program, coverage=coverage, recall=_recall)

    def with_settings(self, settings: Values) -> "Loaded":
        return build(self.snapshot, settings, self.cache)


def _recall(prints: Mapping[str, str], nodes: "Mapping[str, Keyed]") -> dict[str, str]:
    from hoyle.program import version_1

    return version_1.recall(prints, nodes)


def load(
    paths: PathLike | Iterable[PathLike],
    settings: Values | None = None,
    *,
    files: Files | None = None,
    cache: ParseCache | None = None,
) -> Loaded:
    """The one program that paths form. Mistakes in it are its diagnostics; the caller's raise `WrongCall`."""
    listed = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
    return load_plan(find_plan(listed, files), settings, files=files, cache=cache)


def load_plan(
    plan: Plan, settings: Values | None = None, *, files: Files | None = None, cache: ParseCache | None = None
) -> Loaded:
    cache = cache or ParseCache()
    return build(gather(plan, files or Files(), cache), settings, cache)


def load_all(
    paths: Iterable[PathLike], settings: Values | None = None, *, cache: ParseCache | None = None
) -> list[Loaded]:
    """Every program among the paths. A setting goes to those that have its const, and one must."""
    cache = cache or ParseCache()
    return _build_all([gather(plan, Files(), cache) for plan in find_plans(paths)], settings, cache)


def load_texts(
    texts: Mapping[str, str], settings: Values | None = None, *, cache: ParseCache | None = None
) -> Loaded:
    """The program of some texts, by file name. They can use each other and the packs, and nothing else."""
    files = Files(texts, confine=())
    rules = [name for name in texts if not is_table_file(PurePath(name))]
    if not rules:
        return build(Snapshot(()), settings)
    return load(["hoyle.toml"] if "hoyle.toml" in texts else rules, settings, files=files, cache=cache)


def build(snapshot: Snapshot, settings: Values | None = None, cache: ParseCache | None = None) -> Loaded:
    return _build_all([snapshot], settings, cache or ParseCache())[0]


def _build_all(snapshots: list[Snapshot], settings: Values | None, cache: ParseCache) -> list[Loaded]:
    limits.make_room()
    given = tuple(Setting(name, as_expression(value)) for name, value in (settings or {}).items())
    programs, unknown = [], []
    for snapshot in snapshots:
        loaded, mistakes = _build(snapshot._replace(settings=snapshot.settings + given), cache)
        if wrong := next((m for m in errors_in(mistakes) if m.code == BAD), None):
            raise WrongCall(wrong.message, wrong.help)
        if given and not loaded.ok and _build(snapshot, cache)[0].ok:
            wrong = loaded.errors[0]
            raise WrongCall(f"these settings break the rules at {wrong.place}: {wrong.message}", wrong.help)
        programs.append(loaded)
        unknown.append({m.message: m.help for m in mistakes if m.code == UNKNOWN})
    # A const may be missing only because the rules are broken, and then those mistakes come first.
    for message in unknown[0] if all(loaded.ok for loaded in programs) else ():
        if all(message in of_one for of_one in unknown):
            raise UnknownSetting(
                message, next((of_one[message] for of_one in unknown if of_one[message]), None)
            )
    return programs


def _build(snapshot: Snapshot, cache: ParseCache) -> tuple[Loaded, list[Diagnostic]]:
    """A program, and what is wrong with the settings that the caller gave."""
    modules, documents, found = [], [], list(snapshot.problems)
    for source in snapshot.sources:
        tree, mistakes = cache.parse(source)
        found += mistakes
        if isinstance(tree, nodes.Module):
            modules.append(tree)
        else:
            documents.append(tree)
    lowered, across = _from_yaml(documents, modules)
    if any(isinstance(node, nodes.Table) for module in modules for node in module.declarations):
        from hoyle.program.tables import with_rows

        modules = with_rows(modules, lowered, snapshot, found)
        # YAML may declare a row's trait, and also name rows.
        lowered, across = _from_yaml(documents, modules)
    modules += lowered
    settings = read_settings(snapshot.settings)
    checked = check(modules, settings.values)
    mistakes = checked.diagnostics
    if snapshot.excerpt:  # The project's other settings are for the rest of it.
        unknown = {settings.by_file[d.file].name for d in mistakes if d.code == UNKNOWN}
        own = tuple(each for each in snapshot.settings if not (each.place and each.name in unknown))
        mistakes = [d for d in mistakes if d.file not in settings.by_file or settings.by_file[d.file] in own]
        snapshot = snapshot._replace(settings=own)
    across = [*across, *map(settings.placed, mistakes)]
    wrong = [d for d in across if d.place == NOWHERE and d.code in (UNKNOWN, BAD)]
    found += [d for d in across if d not in wrong and (snapshot.whole or not _may_follow_on(d))]
    return Loaded(snapshot, modules, checked, in_order(by_cause(unsilenced(found, snapshot))), cache), wrong


def _from_yaml(
    documents: "list[Document]", modules: list[nodes.Module]
) -> tuple[list[nodes.Module], list[Diagnostic]]:
    if not documents:
        return [], []
    from hoyle import codex

    return codex.lower(documents, modules)


def _may_follow_on(diagnostic: Diagnostic) -> bool:
    """Whether a file that could not be had might be all that is wrong here."""
    return diagnostic.severity == "warning" or (diagnostic.code.startswith("unknown") and not diagnostic.fix)
