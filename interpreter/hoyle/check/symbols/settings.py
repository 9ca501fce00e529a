"""Finds what the name of a setting means: a const, or the first value of a prop, as in `jab.cost`."""

from collections.abc import Mapping

from hoyle.check.symbols.entries import Entry, Shape, key_of, new_entry
from hoyle.check.symbols.findings import Findings
from hoyle.check.symbols.kinds import Kinds
from hoyle.check.symbols.names import KINDS
from hoyle.syntax import nodes
from hoyle.tables.sheets import type_name

UNKNOWN = "unknown-setting"


def apply_settings(
    given: Mapping[str, nodes.Expr], kinds: Kinds, out: Findings
) -> tuple[dict[Entry, nodes.Expr], set[str]]:
    """Gives types their new first values. Returns the new value of each const, and the names that it knew."""
    consts, known, names = {}, set(), kinds.names
    for name, value in given.items():
        owner, _, prop = name.rpartition(".")
        place = value.place._replace(end_column=value.place.column)
        if found := names.called(name, ("const",), names.outside):
            consts[names.meant(found, place, out)] = value
        elif found := names.called(owner, ("type",), names.outside) or names.called(
            owner, KINDS, names.outside
        ):
            shape = kinds.shapes[key_of(names.meant(found, place, out))]
            if not _set_first_value(kinds, shape, nodes.Ident(prop, place=place), value, out):
                continue
        else:
            _report_unknown(kinds, name, value, out)
            continue
        known.add(name)
    return consts, known


def _set_first_value(kinds: Kinds, shape: Shape, name: nodes.Ident, value: nodes.Expr, out: Findings) -> bool:
    """For a trait, it reaches each type that has the trait's value and none of its own."""
    prop = shape.members.get(("prop", name.text))
    if prop is None:
        message = f"`{shape.entry.name}` has no prop `{name.text}` to set"
        known = (word for space, word in shape.members if space == "prop")
        out.unknown(UNKNOWN, message, name.place, name.text, known)
        return False
    line = nodes.FirstValue(name, value, place=value.place)
    key = f"{shape.holder.label}/setting {name.text}"
    entry = new_entry(line, nodes.Module("", ()), shape.holder.label, key, shape.holder)
    kinds.defined.append(entry)
    old = shape.first_value(prop, set=False) or prop
    passed_over = set()
    for each in map(kinds.shapes.__getitem__, shape.holder.kinds):
        own = each.members.get(("prop", name.text), prop)
        is_nearer = (earlier := each.settings.get(name.text)) and earlier.holder not in shape.holders
        if (each.first_value(own, set=False) or own) is not old:
            passed_over.add(each.key)
        elif not is_nearer:
            each.settings[name.text] = entry
    if (types := kinds.types_among(shape.holder.kinds)) and types <= passed_over:
        message = (
            f"every `{shape.entry.name}` gives `{name.text}` a value of its own, so this would set nothing"
        )
        help = f"name one type, as in `{kinds.names.shown(min(types))}.{name.text}`"
        out.error(UNKNOWN, message, name.place, help)
    return True


def _report_unknown(kinds: Kinds, name: str, value: nodes.Expr, out: Findings) -> None:
    names, (owner, _, prop) = kinds.names, name.rpartition(".")
    known = [
        *names.known(("const",), names.outside),
        *(entry.full for entry in names.current if entry.kind == "const"),
    ]
    having = [names.shown(key) for key in sorted(kinds.types_among(kinds.having("prop", prop)))]
    message, help = f"there is no const `{name}` to set", None
    if owner and owner not in names.packs:
        message = f"there is no type `{owner}`, so `{name}` cannot be set"
        known = [f"{type}.{prop}" for type in having]
        if names.called(row := type_name(owner), ("type",), names.outside):
            known, help = [], f"did you mean `{row}.{type_name(prop)}`?"
        elif names.called(const := owner.replace("[", ".").partition(".")[0], ("const",), names.outside):
            help = (
                f"`{const}` is a const, which is set as a whole; a row that is a type is set as `row.{prop}`"
            )
    elif having:
        help = f"`{prop}` is a prop: name its type too, as in `{having[0]}.{prop}`"
    out.unknown(UNKNOWN, message, value.place, name, known, help)
