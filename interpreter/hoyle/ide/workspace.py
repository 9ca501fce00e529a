"""The open files, the program that each belongs to, and all that is wrong in those programs."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path

from hoyle import limits
from hoyle.codex.reading.shape import codex_schema
from hoyle.diagnostics import CheckError, Diagnostic, in_order, start_of
from hoyle.ide.view import Draft, View
from hoyle.program import Files, ParseCache, Plan, build
from hoyle.program.files import CONFIG, is_rule_file, is_yaml, pack_folders, pack_of, real
from hoyle.program.gathering import gather
from hoyle.program.plans import nearest_project
from hoyle.program.sources import Snapshot

_TOP_KEY = re.compile(r"""^["']?([^\s#:"'-][^:"'\n]*)["']?:(?:\s|$)""", re.MULTILINE)


@lru_cache(1_000)
def looks_like_codex(text: str) -> bool | None:
    """Whether at least half of the keys at the top are a codex's, or None if there are no keys."""
    keys = _TOP_KEY.findall(text)
    return 2 * sum(key in codex_schema()["properties"] for key in keys) >= len(keys) if keys else None


class Workspace:
    """Paths are real ones. `roots` are the folders that the editor has open."""

    def __init__(self, roots: Iterable[Path] = (), cache: ParseCache | None = None) -> None:
        self.roots = [real(root) for root in roots]
        self.buffers: dict[Path, str] = {}
        self.files = Files()
        self._cache = cache or ParseCache()
        self._views: dict[Plan, View] = {}
        self._snapshots: dict[Plan, Snapshot] = {}
        self._loose: dict[Path, Plan | None] = {}
        self._homes: dict[Path, Path] = {}

    def unnamed(self, title: str, in_yaml: bool) -> Path:
        """A path for a buffer that has none. It is hidden, so it is in no program but its own."""
        folder = self.roots[0] if self.roots else real(".")
        return folder / f".{title.replace('/', '_')}.{'yaml' if in_yaml else 'hoyle'}"

    def edit(self, path: Path, text: str) -> None:
        self.buffers[path] = text
        self.look_again()

    def close(self, path: Path) -> None:
        self.buffers.pop(path, None)
        self._homes.pop(path, None)
        self.look_again()

    def look_again(self) -> None:
        """Files are read anew when next needed; a program whose texts are the same is not checked again."""
        self.files = Files({str(path): text for path, text in self.buffers.items()})
        self._snapshots.clear()
        self._loose.clear()

    def text(self, path: Path) -> str:
        """With plain line ends and no byte-order mark. Empty if it cannot be read."""
        with suppress(CheckError):
            return self.files.read(path)
        return ""

    def view(self, path: Path) -> View | None:
        """The program of a file; None for YAML that is no codex."""
        plan = self._plan(path)
        return plan and self._view(plan)

    def draft(self, path: Path) -> Draft | None:
        """For a rule file that is part of a program."""
        if plan := self._plan(path):
            snapshot = self._snapshot(plan)
            return next(
                (Draft(snapshot, self._cache, s) for s in snapshot.sources if real(s.file) == path), None
            )
        return None

    def views_with(self, paths: Iterable[Path]) -> list[View]:
        """Every program, open or under a root, that holds one of these files."""
        wanted = set(paths)
        return [self._view(plan) for plan in self._all_plans() if not wanted.isdisjoint(self._held(plan))]

    def all_views(self) -> list[View]:
        return [self._view(plan) for plan in self._all_plans()]

    def diagnostics(self) -> dict[Path, list[Diagnostic]]:
        """For each file of each program that has a file open."""
        plans = self._open_plans()
        self._views = {plan: view for plan, view in self._views.items() if plan in plans}
        found: dict[Path, list[Diagnostic]] = {}
        for view in map(self._view, plans):
            for diagnostic in view.loaded.diagnostics:
                path = view.paths.get(diagnostic.file) or real(diagnostic.file)
                place = diagnostic.place.in_text()._replace(file=str(path))
                found.setdefault(path, []).append(diagnostic._replace(place=place))
        for path, some in found.items():
            foreign = is_yaml(path) and len(some) > 1 and looks_like_codex(self.text(path)) is False
            found[path] = [_no_codex(path)] if foreign else in_order(some)
        return found

    def _snapshot(self, plan: Plan) -> Snapshot:
        if plan not in self._snapshots:
            self._snapshots[plan] = gather(plan, self.files, self._cache)
        return self._snapshots[plan]

    def _held(self, plan: Plan) -> set[Path]:
        snapshot, view = self._snapshot(plan), self._views.get(plan)
        known = view.paths if view else {}
        return {known.get(file) or self.files.real(Path(file)) for file in snapshot.contents()}

    def _view(self, plan: Plan) -> View:
        snapshot = self._snapshot(plan)
        if plan not in self._views or self._views[plan].loaded.snapshot != snapshot:
            self._views[plan] = View(build(snapshot, cache=self._cache))
        return self._views[plan]

    def _open_plans(self) -> list[Plan]:
        return list(dict.fromkeys(filter(None, map(self._plan, sorted(self.buffers)))))

    def _all_plans(self) -> list[Plan]:
        folders = (folder for root in self.roots for folder in islice(_walk(root), limits.EDITOR_FOLDERS))
        projects = [Plan((folder,), project=True) for folder, names in folders if CONFIG in names]
        return list(dict.fromkeys([*self._open_plans(), *projects]))

    def _plan(self, path: Path) -> Plan | None:
        if not is_rule_file(path) and path.name != CONFIG:
            return None
        if pack := pack_of(path):
            return Plan(tuple(pack_folders(pack)))
        if project := nearest_project(path.parent, self.files):
            plan = Plan((project,), project=True)
            if path in self._held(plan):
                return plan
        if not self._is_rules(path):
            return None
        if project or path.name.startswith("."):
            return Plan((path,))
        if path not in self._homes:
            self._homes[path] = self._home(path)
        return self._loose_plan(self._homes[path]) or Plan((path,))

    def _is_rules(self, path: Path) -> bool:
        return is_rule_file(path) and (not is_yaml(path) or bool(looks_like_codex(self.text(path))))

    def _loose_plan(self, home: Path) -> Plan | None:
        """The rule files under a folder that belong to no project, unless it is too large to go through."""
        if home not in self._loose:
            folders = list(islice(_walk(home, enter_projects=False), limits.EDITOR_FOLDERS + 1))
            places = {home, *(folder for folder, _ in folders)}
            paths = {folder / name for folder, names in folders for name in names}
            paths.update(path for path in self.buffers if path.parent in places and path.name[0] != ".")
            rules = sorted(filter(self._is_rules, paths), key=lambda path: (is_yaml(path), path))
            fits = rules and len(folders) <= limits.EDITOR_FOLDERS
            self._loose[home] = Plan(tuple(rules)) if fits else None
        return self._loose[home]

    def _home(self, path: Path) -> Path:
        """For a file with no hoyle.toml, the widest folder whose files are one program, or else itself.

        Files that declare the same names are programs apart, unless this one has more errors without them.
        It is settled once, so that a slip in typing does not change what the program is.
        """
        root = min((root for root in self.roots if root in path.parents), default=path.parent)
        scores: dict[Path, int] = {}
        for home in [*(folder for folder in reversed(path.parents) if folder.is_relative_to(root)), path]:
            plan = Plan((path,)) if home == path else self._loose_plan(home)
            if plan and path in self._held(plan):
                view = self._view(plan)
                errors = view.loaded.errors
                clashes = sum(map(_is_clash, errors))
                scores[home] = clashes + sum(view.paths.get(d.file) == path for d in errors)
                if not clashes:
                    break
        return min(scores, key=scores.__getitem__, default=path)


def _is_clash(error: Diagnostic) -> bool:
    elsewhere = any(note.place and note.place.file != error.file for note in error.notes)
    return elsewhere and (error.code == "duplicate-name" or "clock" in error.code)


def _walk(top: Path, enter_projects: bool = True) -> Iterator[tuple[Path, list[str]]]:
    """Each folder with the files in it, without what is hidden or is a bundled pack."""
    for name, folders, files in os.walk(top):
        folder = Path(name)
        if pack_of(folder) or (CONFIG in files and not enter_projects):
            folders.clear()
        else:
            folders[:] = sorted(inner for inner in folders if not inner.startswith("."))
            yield folder, [file for file in files if not file.startswith(".")]


def _no_codex(path: Path) -> Diagnostic:
    message = "this does not look like a codex, but it lies where the program reads every YAML file"
    advice = f"move it, or list the rules under `paths` in {CONFIG}"
    return Diagnostic("not-a-codex", message, start_of(str(path)), advice)
