"""Hands settings to the checker, and takes its mistakes back to where each was given."""

from collections.abc import Sequence
from typing import NamedTuple

from hoyle.check.symbols.settings import UNKNOWN
from hoyle.diagnostics import NOWHERE, Diagnostic
from hoyle.program.sources import Setting
from hoyle.syntax import nodes

BAD = "bad-setting"


class Settings(NamedTuple):
    """`by_file` takes the made-up file of each expression's places to the setting that it came from."""

    values: dict[str, nodes.Expr]
    by_file: dict[str, Setting]

    def placed(self, diagnostic: Diagnostic) -> Diagnostic:
        """A mistake in a setting moves to where that setting was given."""
        setting = self.by_file.get(diagnostic.file)
        if setting is None:
            return diagnostic
        moved = diagnostic._replace(place=setting.place or NOWHERE)
        if diagnostic.code == UNKNOWN or diagnostic.severity == "warning":
            return moved
        message = f"`{setting.name}` cannot be set to `{setting.value}`: {diagnostic.message}"
        return moved._replace(code=BAD, message=message, fix=None)


def read_settings(settings: Sequence[Setting]) -> Settings:
    """Of two settings of one name, the later stands."""
    read = Settings({}, {})
    for setting in settings:
        file = f"<setting {len(read.by_file)}>"
        read.by_file[file] = setting
        read.values.pop(setting.name, None)
        read.values[setting.name] = nodes.Unread(setting.value, place=NOWHERE._replace(file=file))
    return read
