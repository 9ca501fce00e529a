"""Finds what the rows of each `table` must hold, before any is read, from the rules without them."""

from collections.abc import Sequence

from hoyle.check.symbols.entries import Entry, Shape, key_of
from hoyle.check.symbols.findings import Findings
from hoyle.check.symbols.kinds import Kinds
from hoyle.check.symbols.names import GLOBALS, Names
from hoyle.check.symbols.survey import Survey
from hoyle.diagnostics import Diagnostic
from hoyle.syntax import nodes
from hoyle.tables.lowering import Field, Wanted

_FORMS = "write `[a_record]`, `[text: a_record]` or `[type a_trait]`"


class Columns:
    """What is wrong in the rules themselves is left for the check proper."""

    def __init__(self, modules: Sequence[nodes.Module]) -> None:
        self.aside = Findings()
        self.names = Names(modules, self.aside)
        self.kinds = Kinds(self.names, Survey(modules, self.aside), (), self.aside)
        self.given = {
            (extension.target.name.text, member.name.text)
            for extension, _ in self.names.extensions
            for member in extension.body
            if isinstance(member, nodes.FirstValue)
        }

    def wanted(self, table: nodes.Table, pack: str | None, out: list[Diagnostic]) -> Wanted | None:
        def refuse(message: str, help: str) -> None:
            out.append(Diagnostic("bad-table", message, table.type.place, help))

        match table.type:
            case nodes.ListType(item) | nodes.MapType(_, item):
                is_type = isinstance(item, nodes.TypeType)
                ref = getattr(item, "bound" if is_type else "ref", None)
            case _:
                is_type, ref = False, None
        found = self.names.resolve(ref, GLOBALS, pack, self.aside) if ref else []
        kind = "trait" if is_type else "record"
        meant = [entry for entry in found if entry.kind == kind]
        if not meant:
            name = ref.name.text if ref else ""
            if found or name in ("", "any", "number", "duration", "bool", "text", *self.kinds.tags):
                help = f"write `type {name}`" if any(entry.kind == "trait" for entry in found) else _FORMS
                refuse("a table is a list or a map of records, or of types with a trait", help)
            elif ref and is_type:  # The check will excuse each unknown name, as it might be a row's.
                findings = Findings(self.aside)
                self.names.missing(ref, (kind,), kind, pack, findings)
                out += findings.diagnostics
        elif not table.key and (is_type or isinstance(table.type, nodes.MapType)):
            refuse("this table needs a column that names each row", "add `key name`, with that column's name")
        elif is_type:
            return Wanted(_props(self.kinds.shapes[key_of(meant[0])]), ref, self.given)
        else:
            parts = meant[0].parts.values()
            return Wanted([Field(p.name, not p.node.default, _is_number(p.node.type, None)) for p in parts])
        return None


def _props(trait: Shape) -> list[Field]:
    props = (entry for entry in trait.entries if entry.kind == "prop")
    return [
        Field(p.name, not (_has_first(p) or trait.first_value(p)), _is_number(p.node.type, p.node.first))
        for p in props
    ]


def _has_first(prop: Entry | None) -> bool:
    return bool(prop and (getattr(prop.node, "first", None) or _has_first(prop.replaced)))


def _is_number(type: nodes.TypeExpr | None, first: nodes.Expr | None) -> bool:
    """Whether it is plainly a number or a duration, as no type has been worked out yet."""
    if type:
        return isinstance(type, nodes.NamedType) and type.ref.name.text in ("number", "duration")
    return first is None or isinstance(first, nodes.Number | nodes.Duration | nodes.Unary | nodes.Nothing)
