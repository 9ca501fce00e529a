"""Follows a plan's paths and every `use` from there, and reads each file once."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path

from hoyle import limits
from hoyle.bundle import Mod
from hoyle.diagnostics import CheckError, Diagnostic, Place, listed, misspelt, nearest, start_of
from hoyle.program.config import Config, read_config
from hoyle.program.files import (
    CONFIG,
    OUT_OF_BOUNDS,
    WHERE_RULES_ARE,
    Files,
    from_here,
    is_hoyle,
    is_rule_file,
    pack_folders,
    pack_names,
    pack_of,
    real,
    shown,
)
from hoyle.program.outside import Given
from hoyle.program.plans import Plan, projects_around
from hoyle.program.sources import ParseCache, Setting, Snapshot, SourceFile, TableFile
from hoyle.syntax import nodes
from hoyle.tables.sheets import SUFFIXES, WORKBOOKS, is_table_file


def gather(plan: Plan, files: Files, cache: ParseCache) -> Snapshot:
    limits.make_room()
    found = _Gathering(Given(plan.paths, files), cache)
    found.of_mods = [real(folder) for _, folder in plan.mods]
    config = Config()
    if plan.project:
        config = found.project(plan.paths[0], named=True)
    else:
        for path in plan.paths:
            found.path(path, named=True)
        for folder in projects_around(plan, files):
            config.settings += found.config(from_here(folder)).settings
    if not (found.sources or found.problems):
        message = f"there are no rules in `{plan}`"
        advice = f"{WHERE_RULES_ARE}; `hoyle init` writes a small project"
        # Notepad adds `.txt`, and Windows then hides it.
        names = (Path(name) for path in plan.paths for name in files.names_in(path))
        if name := next((name for name in names if is_rule_file(Path(name.stem))), None):
            advice = f"`{name}` is not read; rename it to `{name.stem}`"
        found.problems.append(Diagnostic("no-rules", message, start_of(shown(plan.paths[0])), advice))
    for mod, folder in plan.mods:
        config.settings += found.add_mod(mod, folder)
    return Snapshot(
        tuple(source._replace(named=key in found.named) for key, source in found.sources.items()),
        tuple(config.settings),
        tuple(config.ignore),
        config.strict,
        tuple(found.configs),
        tuple(found.problems),
        found.whole,
        excerpt=not plan.project,
        tables=tuple(found.tables),
    )


class _Gathering:
    """A file is listed after all that it uses, and a folder's YAML after all that its text files use."""

    def __init__(self, given: Given, cache: ParseCache) -> None:
        self.given = given
        self.files = given.files
        self.cache = cache
        self.sources: dict[Path, SourceFile] = {}
        self.named: set[Path] = set()
        self.seen: set[Path | str] = set()
        self.configs: list[SourceFile] = []
        self.tables: list[TableFile] = []
        self.problems: list[Diagnostic] = []
        self.whole = True
        self.depth = 0
        self.mod: Mod | None = None  # The one that is being read.
        self.of_mods: list[Path] = []  # Folders that are not the game's, though they may lie in its own.

    def add_mod(self, mod: Mod, folder: Path) -> list[Setting]:
        """It reads only its own folder and the packs, and its settings are for its own names."""
        self.mod, self.of_mods, self.files = mod, [], copy(self.files)
        self.files.confine = [real(folder)]
        self.given, before = Given([folder], self.files), len(self.sources) + len(self.problems)
        settings = []
        if self.files.is_file(folder / CONFIG):
            settings = self.project(folder, named=True).settings
        else:
            self.folder(folder, named=True)
        if len(self.sources) + len(self.problems) == before:
            message = f"there are no rules in the mod `{shown(folder)}`"
            self.problems.append(Diagnostic("no-rules", message, start_of(shown(folder))))
        return [each._replace(name=f"{mod}.{each.name}") for each in settings]

    def lack(self, *problems: Diagnostic) -> None:
        self.problems += problems
        self.whole = False

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except CheckError as error:
            self.lack(*error.diagnostics)

    def config(self, folder: Path) -> Config:
        config = Config(paths=[])
        with self.reading():
            source = SourceFile(shown(folder / CONFIG), self.given.read(folder / CONFIG))
            config = read_config(source.text, source.file)
            if source not in self.configs:
                self.configs.append(source)
                if config.diagnostics:
                    self.lack(*config.diagnostics)
        return config

    def project(self, folder: Path, named: bool) -> Config:
        if real(folder / CONFIG) in self.seen:
            return Config(paths=[])
        self.seen.add(real(folder / CONFIG))
        config = self.config(folder)
        for name, place in config.packs:
            self.use_pack(name, place, folder)
        if config.paths is None:
            self.folder(folder, named)
        for target, place in config.paths or ():
            if (folder / target) == folder:
                self.folder(folder, named)
            else:
                self.use_path(target, place, folder, named)
        return config

    def path(self, path: Path, named: bool) -> None:
        self.depth += 1
        if not self.files.is_folder(path):
            self.file(path, named)
        elif self.files.is_file(path / CONFIG):
            self.project(path, named)
        else:
            self.folder(path, named)
        self.depth -= 1

    def folder(self, folder: Path, named: bool) -> None:
        with self.reading():
            for path in sorted(self.files.under(folder).files, key=lambda path: not is_hoyle(path)):
                self.file(path, named)

    def file(self, path: Path, named: bool) -> None:
        key = self.files.real(path)
        if named:
            self.named.add(key)
        if pack := pack_of(key):
            self.pack(pack)
        if key in self.seen or any(key.is_relative_to(folder) for folder in self.of_mods):
            return
        self.seen.add(key)
        with self.reading():
            source = SourceFile(shown(path), self.given.read(path), pack or self.mod)
            tree, _ = self.cache.parse(source)
            folder = from_here(key.parent) if path.is_symlink() else Path(source.file).parent
            for use in tree.declarations if isinstance(tree, nodes.Module) else tree.uses:
                if isinstance(use, nodes.Use):
                    (self.use_path if use.is_path else self.use_pack)(use.target, use.place, folder)
                elif isinstance(use, nodes.Table):
                    with self.reading():
                        self.table(use.path, folder, key)
            self.sources[key] = source

    def table(self, written: nodes.Text, folder: Path, asker: Path) -> None:
        target, place, path = written.value, written.place, folder / written.value
        if "\0" in target or not is_table_file(path):
            advice = f"a table is in a {listed(SUFFIXES)} file"
            if path.name.startswith("~$"):
                advice = f"it is Excel's lock file; name `{path.name[2:]}`"
            self.lack(Diagnostic("missing-file", f"`{target}` is not a table", place, advice))
        elif not (self.given.may_hold_table(path, asker) and is_table_file(self.files.real(path))):
            message = (
                f"`{target}` is hidden, or leads to no table under the project's folder or a folder given"
            )
            self.lack(Diagnostic("forbidden-path", message, place, "keep the table with the rules"))
        elif not self.files.allows(path) and self.files.confine:
            self.lack(Diagnostic("forbidden-path", f"`{target}` {OUT_OF_BOUNDS}", place))
        elif self.files.is_file(path):
            read = self.files.read_bytes if path.suffix.lower() in WORKBOOKS else self.files.read
            self.tables.append(TableFile(shown(path), read(path, limits.TABLE_BYTES), (place.file, target)))
        else:
            near = self.files.near_miss(folder, target, is_table_file)
            advice = f"did you mean `{near}`?" if near else f"it was looked for at `{shown(path)}`"
            self.lack(Diagnostic("missing-file", f"there is no file `{target}`", place, advice))

    def pack(self, name: str) -> None:
        if name not in self.seen:
            self.seen.add(name)
            for folder in pack_folders(name):
                self.folder(folder, named=False)

    def use_pack(self, name: str, place: Place, folder: Path) -> None:
        packs = pack_names()
        if name in packs:
            self.pack(name)
            return
        mistake = misspelt("unknown-pack", f"there is no pack called `{name}`", place, name, packs)
        if near := nearest(name, packs):
            # Going on with the near miss lets the rest of the program be checked in the same run.
            self.problems.append(self.aimed(mistake, name))
            self.pack(near)
        elif near := self.files.near_miss(folder, name):
            self.lack(mistake._replace(help=f'a file or folder is loaded with quotes: `use "{near}"`'))
        else:
            self.lack(mistake._replace(help=f"the packs are {', '.join(packs)}"))

    def use_path(self, target: str, place: Place, folder: Path, named: bool = False) -> None:
        path = folder / target
        if not target or "\0" in target:
            self.lack(Diagnostic("missing-file", "this is not the name of a file or folder", place))
        elif self.depth >= limits.USE_DEPTH:
            message = f"this passes the limit on files that each use the next, {limits.USE_DEPTH}"
            self.lack(Diagnostic("limit", message, place))
        elif not self.files.allows(path) and self.files.confine:
            self.lack(Diagnostic("forbidden-path", f"`{target}` {OUT_OF_BOUNDS}", place))
        elif self.files.is_folder(path) or (self.files.is_file(path) and is_rule_file(path)):
            self.path(path, named)
        elif self.files.is_file(path):
            self.lack(Diagnostic("missing-file", f"`{target}` is not a rule file", place, WHERE_RULES_ARE))
        else:
            mistake = Diagnostic("missing-file", f"there is no file or folder `{target}`", place)
            if target in pack_names():
                self.problems.append(
                    mistake._replace(help=f"a pack is loaded without quotes: `use {target}`")
                )
                self.pack(target)
            elif near := self.files.near_miss(folder, target):
                self.problems.append(
                    self.aimed(mistake._replace(help=f"did you mean `{near}`?", fix=near), target)
                )
                self.path(folder / near, named)
            else:
                self.lack(mistake._replace(help=f"it was looked for at `{shown(path)}`"))

    def aimed(self, mistake: Diagnostic, word: str) -> Diagnostic:
        """With its span narrowed from a whole `use` to the word that its fix replaces."""
        file, line, column, _, end = mistake.place
        text = self.files.read(Path(file)).split("\n")[line - 1]
        start = text.rfind(word, column - 1, end - 1) + 1
        if not start:
            return mistake._replace(fix=None)
        return mistake._replace(place=Place(file, line, start, line, start + len(word)))
