"""Turns settings into the expressions that replace the values of consts."""

from collections.abc import Iterable
from typing import NamedTuple

from hoyle.diagnostics import NOWHERE, Diagnostic, misspelt
from hoyle.program.sources import Setting
from hoyle.syntax import nodes

UNKNOWN = "unknown-setting"


class Settings(NamedTuple):
    """`by_file` takes the made-up file of each expression's places to the setting that it came from."""

    values: dict[str, nodes.Expr]
    by_file: dict[str, Setting]
    diagnostics: list[Diagnostic]

    def placed(self, diagnostic: Diagnostic) -> Diagnostic:
        """A mistake inside a setting's value moves to where that setting was given."""
        setting = self.by_file.get(diagnostic.file)
        if setting is None:
            return diagnostic
        message = f"`{setting.name}` cannot be set to `{setting.value}`: {diagnostic.message}"
        return diagnostic._replace(
            code="bad-setting", message=message, place=setting.place or NOWHERE, fix=None
        )


def read_settings(settings: Iterable[Setting], modules: Iterable[nodes.Module]) -> Settings:
    """Of two settings of one const, the later stands."""
    read = Settings({}, {}, [])
    consts = _consts(modules)
    for setting in settings:
        from hoyle.syntax.parser import parse_expression

        name, place = setting.name, setting.place or NOWHERE
        if name not in consts:
            read.diagnostics.append(
                misspelt(UNKNOWN, f"there is no const `{name}` to set", place, name, consts)
            )
            continue
        if len(consts[name]) > 1:
            advice = "write " + " or ".join(f"`{full}`" for full in consts[name])
            read.diagnostics.append(
                Diagnostic("bad-setting", f"two packs have a const `{name}`", place, advice)
            )
            continue
        [(full, const)] = consts[name].items()
        file = f"<setting {len(read.by_file)}>"
        read.by_file[file] = setting
        # A shell and TOML both eat one pair of quotes, so a text needs none.
        if isinstance(const.value, nodes.Text) and not setting.value.startswith('"'):
            read.values[full] = nodes.Text(setting.value, place=NOWHERE._replace(file=file))
            continue
        value, mistakes = parse_expression(setting.value, file)
        read.diagnostics.extend(mistakes[:1])
        if value is not None and not mistakes:
            read.values[full] = value
    return read


def _consts(modules: Iterable[nodes.Module]) -> dict[str, dict[str, nodes.Const]]:
    """Each way to name a const, with the consts that it could mean by their full names."""
    of_packs: dict[str, dict[str, nodes.Const]] = {}
    own = {}
    for module in modules:
        for const in module.declarations:
            if isinstance(const, nodes.Const) and not const.override:
                name = const.name.text
                if module.pack:
                    full = f"{module.pack}.{name}"
                    of_packs[full] = {full: const}
                    of_packs.setdefault(name, {})[full] = const
                else:
                    own[name] = {name: const}
    return of_packs | own
