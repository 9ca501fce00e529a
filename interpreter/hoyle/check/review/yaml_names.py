"""Judges the names that YAML may leave undeclared, and declarations that look like slips of the pen."""

from collections.abc import Iterator
from functools import cache, partial

from hoyle import ir
from hoyle.check.analysis import Analysis
from hoyle.check.symbols.entries import SPACES, Declaration
from hoyle.check.symbols.findings import Loose
from hoyle.diagnostics import Diagnostic, Note, Place, edit_distance
from hoyle.syntax import nodes

# By kind and then by name. The kind of a symbol is its enum's name.
Occurrences = dict[str, dict[str, dict[Place, Declaration]]]

_KINDS = {"tag", "prop", "derived", "memory", "slot", "stage", "enum member"}


def _kind(declaration: Declaration) -> str | None:
    if declaration.kind == "enum member":
        return declaration.owner if " " in declaration.owner else None
    return SPACES.get(declaration.kind, declaration.kind)


def check_mentions(an: Analysis) -> None:
    for module in an.names.modules:
        for node in module.declarations:
            if not isinstance(node, nodes.Mention):
                continue
            name = node.name
            if node.kind == "type" or node.kind == "tag":
                an.kinds.matching(nodes.Ref(name, kind=node.kind), module.pack, an.out)
            elif found := an.kinds.members(an.kinds.all, (node.kind,), name.text):
                an.out.refer(name.place, found)
            else:
                an.out.loose.append(Loose(node.kind, name.text, name.place))


def check_yaml_names(an: Analysis) -> None:
    declared: Occurrences = {}
    for declaration in an.out.declarations:
        if declaration.kind in _KINDS and (kind := _kind(declaration)) and " " not in declaration.name:
            declared.setdefault(kind, {}).setdefault(declaration.name, {})[declaration.place] = declaration
    loose: dict[str, set[str]] = {}
    for use in an.out.loose:
        loose.setdefault(use.kind, set()).add(use.name)
    _report_undeclared(an, declared, loose)
    if not an.survey.broken_block:
        _report_lonely(an, declared, loose)


def _report_undeclared(an: Analysis, declared: Occurrences, loose: dict[str, set[str]]) -> None:
    staged = {
        entry.type.name
        for holder in an.kinds.holders
        for entry in holder.entries
        if entry.parts and isinstance(entry.type, ir.EnumType)
    }
    lines = {(use.kind, use.name, use.place[:2]): use for use in reversed(an.out.loose)}
    misses: dict[tuple[str, str], str | None] = {}
    for kind, name, place in lines.values():
        if an.out.excuses(name):
            continue
        noun = "symbol" if " " in kind else kind
        if (kind, name) not in misses:
            found = filter(
                None, (an.out.near_miss(name, known) for known in (declared.get(kind, ()), loose[kind]))
            )
            misses[kind, name] = min(found, key=lambda other: edit_distance(name, other, 3), default=None)
        near, prop = misses[kind, name], kind.split()[0]
        message = f"nothing declares the {noun} `{name}`"
        help = "a test of it is false, and an effect on it does nothing"
        if kind in staged:
            message, help = f"`{prop}` has no stage `{name}`", "its symbols are the names of its stages"
        elif noun == "symbol":
            message, help = f"nothing gives `{prop}` the symbol `{name}`", "a test of it is false"
        elif noun == "stage" and name in declared.get(kind, ()):
            message = f"this prop has no stages, so it is never `{name}`"
        finding = Diagnostic("undeclared-name", message, place, help, "warning", fix=near)
        if kind in staged:
            finding = finding._replace(code="unknown-stage", severity="error")
        an.out.diagnostics.append(finding._replace(help=f"did you mean `{near}`?") if near else finding)


def _less_one(name: str) -> Iterator[str]:
    """Two names that are one edit apart share one of these, which spares comparing every pair."""
    yield name
    yield from (name[:i] + name[i + 1 :] for i in range(len(name) if len(name) <= 100 else 0))


def _used(an: Analysis) -> set[tuple[str | None, str]]:
    named = {found[0] for place, found in an.out.references if found and place != found[0].place}
    return {(_kind(declaration), declaration.name) for declaration in named}


def _report_lonely(an: Analysis, declared: Occurrences, loose: dict[str, set[str]]) -> None:
    used = cache(partial(_used, an))  # Few names are one slip from another, so this is seldom needed.
    yaml = {module.file for module in an.names.modules if module.codex}
    for kind, names in declared.items():
        lonely = [
            declaration
            for name, places in names.items()
            if len(places) == 1 and kind != "stage"
            for declaration in places.values()
            if declaration.place.file in yaml or (kind == "tag" and len(name) > 3 and declaration.place.file)
        ]
        alike: dict[str, list[str]] = {}
        for name in sorted({*names, *loose.get(kind, ())}) if lonely else ():
            for key in _less_one(name):
                alike.setdefault(key, []).append(name)
        for declaration in lonely:
            name = declaration.name
            others = {o for key in _less_one(name) for o in alike[key] if o != name}
            others = {
                other for other in others if len(name + other) > 2 and edit_distance(name, other, 1) == 1
            }
            if others and (kind, name) not in used():
                near = min(others, key=lambda o: (-len(names.get(o, ())), o))
                noun = "symbol" if " " in kind else kind
                message = f"the {noun} `{name}` is declared only here, and nothing refers to it"
                notes = tuple(
                    Note(f"`{near}` is declared here", p) for p in list(names.get(near, ()))[:1] if p.file
                )
                help = f"did you mean `{near}`?"
                an.out.diagnostics.append(
                    Diagnostic("lonely-name", message, declaration.place, help, "warning", notes, near)
                )
