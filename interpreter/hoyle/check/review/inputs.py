"""Checks the names that reach in from outside the rules: those of settings, and of `renamed`."""

from collections.abc import Mapping

from hoyle.check.analysis import Analysis
from hoyle.syntax import nodes


def check_settings(an: Analysis, settings: Mapping[str, nodes.Expr]) -> None:
    for name, value in settings.items():
        if found := an.consts_called(name):
            an.names.one_pack(found, value.place, an.out)
            an.out.refer(value.place._replace(end_column=value.place.column), found)
        else:
            known = [*an.names.known(("const",), None), *an.consts]
            an.out.unknown("unknown-setting", f"there is no const `{name}` to set", value.place, name, known)


def check_renames(an: Analysis) -> None:
    for module in an.names.modules:
        for node in module.declarations:
            if isinstance(node, nodes.Renamed):
                _check_rename(an, node)


def _check_rename(an: Analysis, node: nodes.Renamed) -> None:
    new = node.new
    declared = [d for d in an.out.declarations if d.kind not in ("local", "parameter")]
    if found := [declaration for declaration in declared if declaration.name == new.text]:
        an.out.refer(new.place, found)
    else:
        message = f"nothing is called `{new.text}`, so nothing can have been renamed to it"
        an.out.unknown("unknown-name", message, new.place, new.text, {d.name for d in declared})
