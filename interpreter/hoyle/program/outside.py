"""What may be read outside the paths given: rules, and nothing that a message could then give away."""

from collections.abc import Collection, Iterable
from pathlib import Path

from hoyle.diagnostics import CheckError, Diagnostic, start_of
from hoyle.program.files import (
    CONFIG,
    Files,
    is_rule_file,
    is_yaml,
    pack_folders,
    pack_of,
    real,
    shown,
)
from hoyle.program.plans import nearest_project


def _holds(paths: Collection[Path], target: Path) -> bool:
    """A folder does not hold what is hidden in it."""
    for path in (target, *target.parents):
        if path in paths or path.name.startswith("."):
            return path in paths
    return False


class Given:
    """The paths that the caller named. A link does not bring its target among them, unless it is a folder."""

    def __init__(self, paths: Iterable[Path], files: Files) -> None:
        self.files = files
        self.paths = {
            real(path) if files.is_folder(path) else real(path.parent) / path.name for path in paths
        }

    def may_hold_table(self, path: Path, asker: Path) -> bool:
        """A message quotes a table's cells, so it lies in a folder given or that of a file given, or in the
        project or the pack of the file that asks for it."""
        folders = {each if self.files.is_folder(each) else each.parent for each in self.paths}
        if pack := pack_of(asker):
            folders.update(map(real, pack_folders(pack)))
        elif project := nearest_project(asker.parent, self.files):
            folders.add(project)
        return _holds(folders, self.files.real(path))

    def read(self, path: Path) -> str:
        """The text of a rule file or a hoyle.toml, or a `CheckError` that quotes none of it."""
        target, name = self.files.real(path), shown(path)
        if _holds(self.paths, target) or pack_of(target) or not self.files.is_file(path):
            return self.files.read(path)
        if not (target.name == CONFIG if path.name == CONFIG else is_rule_file(target)):
            message = f"`{name}` is a link to a file outside the paths given, which is not a rule file"
            advice = "give that file a name that Hoyle reads, or copy it here"
            raise CheckError([Diagnostic("unreadable-file", message, start_of(name), advice)])
        text = self.files.read(path)
        if is_yaml(target):
            from hoyle.codex.reading.document import is_foreign

            if is_foreign(text):
                message = f"`{name}` lies outside the paths given, and has no key of a codex"
                advice = (
                    "`use` only the rule files beside it; if it is one, give it as a path to see its mistakes"
                )
                raise CheckError([Diagnostic("not-a-codex", message, start_of(name), advice)])
        return text
