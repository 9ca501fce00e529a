"""Checks the names that reach in from outside the rules: those of `renamed`."""

from hoyle.check.analysis import Analysis
from hoyle.check.symbols.entries import Declaration
from hoyle.check.symbols.names import GLOBALS
from hoyle.syntax import nodes


def check_renames(an: Analysis) -> None:
    renames = [n for module in an.names.modules for n in module.declarations if isinstance(n, nodes.Renamed)]
    declared: dict[str, list[Declaration]] = {}
    for declaration in an.out.declarations if renames else ():
        if declaration.kind not in ("local", "parameter"):
            declared.setdefault(declaration.name, []).append(declaration)
    renamed_again = {node.old[-1].text for node in renames}
    for node in renames:
        new, owners = node.new, an.names.find(node.old[0].text, GLOBALS, None) if len(node.old) == 2 else []
        an.out.refer(node.old[0].place, owners)
        if found := declared.get(new.text):
            an.out.refer(new.place, [d for d in found if any(d.owner == o.full for o in owners)] or found)
        elif new.text not in renamed_again:
            message = f"nothing is called `{new.text}`, so nothing can have been renamed to it"
            an.out.unknown("unknown-name", message, new.place, new.text, declared)
