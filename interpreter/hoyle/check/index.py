"""What each name and expression of a checked program means, by place, for editors."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from hoyle import ir
from hoyle.check.analysis import Analysis
from hoyle.check.expressions.members import FACETS, NAVIGATION
from hoyle.check.scope import Scope
from hoyle.check.symbols.entries import BUILT_IN, Declaration, Entry, key_of
from hoyle.check.symbols.fitting import spell
from hoyle.check.symbols.kinds import Keys
from hoyle.diagnostics import NOWHERE, Place
from hoyle.model.functions import DICE_FIGURES, SIGNATURES

T = TypeVar("T")
Identity = tuple[str, str, str]


class Reference(NamedTuple):
    """A name in use. A member may mean a declaration in each of several types."""

    place: Place
    declarations: Sequence[Declaration]


def _around(items: Iterable[tuple[Place, T]], file: str, line: int, column: int) -> list[T]:
    """What covers a point, or ends right at it, innermost first."""
    found = [
        (place, item)
        for place, item in items
        if place.file == file and place[1:3] <= (line, column) <= place[3:]
    ]
    found.reverse()
    found.sort(key=lambda pair: (-pair[0].line, -pair[0].column, pair[0][3:]))
    return [item for _, item in found]


def _built_in(kind: str, names: Iterable[str]) -> list[Declaration]:
    return [Declaration(kind, BUILT_IN, name, NOWHERE) for name in names]


class Index:
    """A `Declaration` has `kind`, `owner`, `name`, `place`, `doc`, and an `identity` that outlasts edits.

    Its kind is one of `const enum record event formula action decision type trait tag prop derived memory
    slot interaction mutation passive handler stage field signal reason local parameter role`,
    `enum member`, or, for what only the language declares, `function`, `facet` and `word`. What is built in
    has no file. A tag, a signal and a reason have one declaration for each place that gives them.
    """

    def __init__(self, an: Analysis) -> None:
        self._an = an

    @cached_property
    def declarations(self) -> list[Declaration]:
        """All that an author wrote."""
        return [d for d in self._an.out.declarations if d.place.file and " " not in d.name]

    @cached_property
    def references(self) -> list[Reference]:
        """Each name as written, a declaration's own included, once, with all that it may mean."""
        meanings: dict[Place, dict[Identity, Declaration]] = {}
        own = (Reference(declaration.place, (declaration,)) for declaration in self.declarations)
        for place, found in (*own, *self._an.out.references):
            for declaration in found if place.file and place[1:3] < place[3:] else ():
                if " " not in declaration.name:
                    meanings.setdefault(place, {}).setdefault(declaration.identity, declaration)
        return [Reference(place, tuple(found.values())) for place, found in sorted(meanings.items())]

    def family(self, declarations: Iterable[Declaration]) -> list[Declaration]:
        """These, and all that must keep the same name: what they override, and what shares a use."""
        links: dict[Identity, list[Sequence[Declaration]]] = {}
        overrides = [(d, d.replaced) for d in self.declarations if isinstance(d, Entry) and d.replaced]
        for group in (*(found for _, found in self.references), *overrides):
            for declaration in group if len(group) > 1 else ():
                links.setdefault(declaration.identity, []).append(group)
        family = {declaration.identity: declaration for declaration in declarations}
        waiting = list(family.values())
        for declaration in waiting:
            for other in (d for group in links.get(declaration.identity, ()) for d in group):
                if other.name == declaration.name and other.identity not in family:
                    family[other.identity] = other
                    waiting.append(other)
        return waiting

    def type_of(self, declaration: Declaration) -> ir.Type | None:
        """Of a value; of a function, its result; of a slot, the list of what it can hold."""
        if isinstance(declaration, Entry) and declaration.kind == "slot":
            return ir.ListType(ir.ObjectType(self._an.kinds.held_by([declaration])))
        return ir.EnumType(declaration.owner) if declaration.kind == "enum member" else declaration.type

    def checked(self, declaration: Declaration) -> object:
        """Its node in the checked program, such as an `ir.Function` or an `ir.Prop`, if it has one."""
        return declaration.made if isinstance(declaration, Entry) else None

    def spell(self, type: ir.Type) -> str:
        return spell(type, self._an.kinds)

    def expressions_at(self, file: str, line: int, column: int) -> list[ir.Expr]:
        """The checked expressions that cover a point or end at it, innermost first."""
        return _around(((e.place, e) for e in self._an.out.expressions), file, line, column)

    def after_dot(self, value: ir.Expr) -> list[Declaration]:
        """What may follow an expression and a dot."""
        is_prop = isinstance(value, ir.Read | ir.FirstOf) and value.facet == "value"
        if value.type is ir.DICE:
            return [*_built_in("facet", (*DICE_FIGURES, *["base"] * is_prop))]
        return [*self.members_of(value.type), *_built_in("facet", FACETS if is_prop else ())]

    def in_doc_of(self, entry: Entry, name: str) -> list[Declaration]:
        """What a name in braces means in its doc comment."""
        kinds = self._an.kinds
        keys = entry.holder.near if entry.holder else kinds.all & {key_of(entry)}
        return [
            *(
                kinds.members(keys, ("prop",), name)
                or self._an.names.called(name, ("const",), entry.module.pack)
            )
        ]

    def stages_of(self, value: ir.Expr) -> list[Declaration]:
        """What may follow a prop and `is`."""
        found = self._an.meanings.get(value, ())
        return [part for entry in found for part in entry.parts.values() if part.kind == "stage"]

    def members_of(self, type: ir.Type) -> list[Declaration]:
        """The members of an object, the fields of a record, or the members of an enum."""
        names = self._an.names
        if isinstance(type, ir.ObjectType):
            return [*self._members(type.kinds), *_built_in("word", (*NAVIGATION, "ancestor"))]
        if isinstance(type, ir.TypeType):
            return [member for member in self._members(type.kinds) if member.kind in ("prop", "derived")]
        if isinstance(type, ir.RecordType):
            record = names.records[type.name]
            return [*record.parts.values(), *_built_in("field", ["cancelled"] * (record.kind == "event"))]
        return list(names.enums[type.name].parts.values()) if isinstance(type, ir.EnumType) else []

    def _members(self, keys: Keys) -> Iterator[Declaration]:
        shapes = self._an.kinds.shapes
        members = dict.fromkeys(entry for key in sorted(keys) for entry in shapes[key].members.values())
        hidden = ("first value", "stacking", "passive", "handler")
        return (entry for entry in members if entry.kind not in hidden and " " not in entry.name)

    def globals(self, pack: str | None = None, only: bool = False) -> list[Declaration]:
        """Those that the files of a pack, or of the program, can name; with `only`, just its own."""
        names = self._an.names
        packs = (pack,) if only else (pack, *names.sees.get(pack, ()), BUILT_IN)
        found = (entry for other in packs for same in names.tables.get(other, {}).values() for entry in same)
        return [entry for entry in found if " " not in entry.name]

    def names_at(self, file: str, line: int, column: int) -> list[Declaration]:
        """What a bare name can mean at a point, the nearest first."""
        an, found = self._an, list[Declaration]()
        scopes: list[Scope] = _around(an.out.scopes, file, line, column)
        for scope in scopes[:1]:
            for binding in reversed(scope.locals.values()):
                declaration = binding.declaration
                if declaration.kind != "local" or _is_before(declaration.place, scope, line, column):
                    found.append(declaration)
            if scope.fields:
                found += self.members_of(scope.fields.local.type)
        for holder in _around(((h.node.place, h) for h in an.kinds.holders), file, line, column)[:1]:
            found += self.members_of(an.kinds.object(holder.kinds))
        pack = next((module.pack for module in an.names.modules if module.file == file), None)
        declared = self.globals(pack)
        found += declared
        found += (p for e in declared if isinstance(e, Entry) and e.kind == "enum" for p in e.parts.values())
        for table in (an.kinds.tags, an.survey.signals, an.survey.reasons):
            found += (places[0] for places in table.values())
        found += _built_in("word", ("now", *an.names.packs))
        found += (
            Declaration("function", BUILT_IN, n, NOWHERE, f"`{text}`") for n, text in SIGNATURES.items()
        )
        return [declaration for declaration in found if " " not in declaration.name]


def _is_before(place: Place, scope: Scope, line: int, column: int) -> bool:
    """Whether a local has been declared by that point. A query's name may be used before it is written."""
    return place[3:] < (line, column) or scope.is_query
