"""Turns settings into the expressions that replace the values of consts."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hoyle.diagnostics import NOWHERE, Diagnostic
from hoyle.program.sources import Setting
from hoyle.syntax import nodes
from hoyle.values import short_name

UNKNOWN = "unknown-setting"
BAD = "bad-setting"


class Settings(NamedTuple):
    """`by_file` takes the made-up file of each expression's places to the setting that it came from."""

    values: dict[str, nodes.Expr]
    by_file: dict[str, Setting]
    diagnostics: list[Diagnostic]

    def placed(self, diagnostic: Diagnostic) -> Diagnostic:
        """A mistake in a setting moves to where that setting was given."""
        setting = self.by_file.get(diagnostic.file)
        if setting is None:
            return diagnostic
        moved = diagnostic._replace(place=setting.place or NOWHERE)
        if diagnostic.code == UNKNOWN:
            return moved
        message = f"`{setting.name}` cannot be set to `{setting.value}`: {diagnostic.message}"
        return moved._replace(code=BAD, message=message, fix=None)


def read_settings(settings: Sequence[Setting], modules: Iterable[nodes.Module]) -> Settings:
    """Of two settings of one const, the later stands."""
    read = Settings({}, {}, [])
    if not settings:
        return read
    from hoyle.syntax.parser import parse_expression

    consts = (node for module in modules for node in module.declarations if isinstance(node, nodes.Const))
    texts = {const.name.text for const in consts if isinstance(const.value, nodes.Text)}
    for setting in settings:
        file = f"<setting {len(read.by_file)}>"
        read.by_file[file] = setting
        read.values.pop(setting.name, None)
        # A shell and TOML both eat one pair of quotes, so a text needs none.
        if short_name(setting.name) in texts and not setting.value.startswith('"'):
            read.values[setting.name] = nodes.Text(setting.value, place=NOWHERE._replace(file=file))
            continue
        value, mistakes = parse_expression(setting.value, file)
        read.diagnostics.extend(mistakes[:1])
        if value is not None and not mistakes:
            read.values[setting.name] = value
    return read
