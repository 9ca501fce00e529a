"""What may stand where a made-up name was put, judged by its place in the tree and by the checker's index."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from hoyle import ir
from hoyle.check.analysis import SCALARS
from hoyle.check.symbols import built_in
from hoyle.check.symbols.entries import FUNCTIONS, Declaration, Entry
from hoyle.diagnostics import NOWHERE
from hoyle.ide.hover import doc_of, signature
from hoyle.ide.view import Draft, View
from hoyle.model.functions import labels_of
from hoyle.model.stacking import STACKING
from hoyle.program.files import pack_names
from hoyle.syntax import nodes
from hoyle.syntax.tokens import RESERVED
from hoyle.syntax.unfinished import keywords_after
from hoyle.trees import Placed, children, walk
from hoyle.values import ALERTS

PROBE = "what_goes_here_"
KINDS = ("type", "trait", "tag")
_HOOKS = (*built_in.PLAIN_EVENTS, *built_in.HOOKS)
_VALUES = ("prop", "derived", "memory", "slot", "formula", "action", "field", "facet", "word", "enum member")
_NO_VALUES = ("interaction", "event", "trait", "tag", "signal", "reason", "mutation", "handler")


class Offer(NamedTuple):
    """`suffix` is typed after the name, as a label's colon is. `doc` is Markdown."""

    name: str
    kind: str
    detail: str | None = None
    doc: str | None = None
    suffix: str = ""


def words(names: Iterable[str], kind: str = "keyword") -> list[Offer]:
    return [Offer(name, kind) for name in names]


def offered(view: View, found: Iterable[Declaration], suffix: str = "") -> list[Offer]:
    first = {declaration.name: declaration for declaration in reversed(list(found))}
    return [
        Offer(d.name, d.kind, signature(view, d), doc_of(view, d), suffix) for d in reversed(first.values())
    ]


def types_meant(view: View, name: Declaration) -> frozenset[str]:
    """The type itself, or those that a local or a prop may hold."""
    if isinstance(name, Entry) and name.kind == "type":
        return frozenset({name.full})
    held = None if name.kind in FUNCTIONS else view.index.type_of(name)
    return held.kinds if isinstance(held, ir.TypeType) else frozenset()


def first_values(view: View, type: Declaration) -> list[Declaration]:
    """The props that an object of a type can be given."""
    members = view.index.members_of(ir.ObjectType(types_meant(view, type)))
    return [d for d in members if d.kind == "prop" and getattr(view.index.checked(d), "writable", False)]


def trail_to_probe(root: Placed) -> list[Placed]:
    """The nodes from the probe out to `root`; none if it is not there."""
    if getattr(root, "text", None) == PROBE or (isinstance(root, nodes.Use) and root.target == PROBE):
        return [root]
    if isinstance(root, nodes.Broken | nodes.Mention):
        return []
    return next(([*trail, root] for child in children(root) if (trail := trail_to_probe(child))), [])


class Site:
    """The probe in a checked program. `open` says, after `offers`, that any expression may start there."""

    def __init__(self, view: View, trail: Sequence[Placed]) -> None:
        self.view = view
        self.index = view.index
        self.trail = trail
        self.point = trail[0].place[:3]
        self.open = False

    @cached_property
    def names(self) -> list[Declaration]:
        """The place of a block or a type in YAML is only its first line, so those around are asked too."""
        around = [node for node in self.trail if isinstance(node, nodes.Block | nodes.Definition)]
        is_codex = getattr(self.trail[-1], "codex", False)
        points = [self.point, *(node.place[:3] for node in around if is_codex)]
        unborn = [node.name.place for node in self.trail if isinstance(node, nodes.Let)]
        return [d for point in reversed(points) for d in self.index.names_at(*point) if d.place not in unborn]

    def in_reach(self, *kinds: str) -> list[Declaration]:
        return [d for d in self.names if d.kind in kinds]

    def declared(self, *kinds: str) -> list[Declaration]:
        return [d for d in self.index.declarations if d.kind in kinds]

    def value(self, node: nodes.Expr) -> ir.Expr | None:
        found = self.index.expressions_at(node.place.file, *node.place[3:])
        return next((value for value in found if value.place == node.place), None)

    def meant(self, node: nodes.Node) -> list[Declaration]:
        name = node.name if isinstance(node, nodes.Member | nodes.Ref) else node
        return self.view.meanings.get(name.place, [])

    def offers(self) -> list[Offer]:
        probe, parent, *outer = [*self.trail, None]
        found: Iterable[Declaration]
        match parent:
            case _ if isinstance(probe, nodes.Use):
                return words(pack_names(), "pack")
            case nodes.Member(target, name, kind) if name is probe:
                found = self.after_dot(target, [kind] if kind else _VALUES)
            case nodes.Do(subject, name) if name is probe:
                found = self.after_dot(subject, ["interaction"])
            case nodes.Ref():
                return self.for_reference(parent, outer[0])
            case nodes.Is(subject, what) if what is probe:
                return self.after_is(subject)
            case nodes.Has(what=what) if what is probe:
                found = self.in_reach(*KINDS) + self.declared("mutation")
            case nodes.Remove(what) if what is probe:
                found = self.types(statuses=True) + self.declared("mutation")
            case nodes.Grant(what) if what is probe:
                found = self.declared("mutation")
            case nodes.Spawn(what) | nodes.Become(what) | nodes.Apply(what) if what is probe:
                found = self.types(statuses=isinstance(parent, nodes.Apply))
            case nodes.Require(reason=reason) | nodes.ExpectRefused(reason=reason) if reason is probe:
                found = self.in_reach("reason")
            case nodes.Signal():
                found = self.in_reach("signal")
            case nodes.Tags():
                found = self.in_reach("tag")
            case nodes.Stage(alert=alert) if alert is probe:
                return words(ALERTS)
            case nodes.Stacking(policy) if policy is probe:
                return words(STACKING)
            case nodes.Modify(group=group) if group is probe:
                lines = (line for module in self.view.loaded.modules for line in walk(module))
                groups = {x.group.text for x in lines if isinstance(x, nodes.Modify) and x.group}
                return words(sorted(groups - {PROBE}), "word")
            case nodes.Share(memory=memory) if memory is probe:
                found = self.in_reach("memory")
            case nodes.FirstValue(name) if name is probe:
                found = self.in_reach("prop")
            case nodes.Argument():
                return self.in_brackets(parent, outer[0])
            case _ if isinstance(probe, nodes.Ident) and not isinstance(parent, nodes.Extend):
                found = []
            case _:
                return self.any_value(self.wanted(probe, parent))
        return offered(self.view, found)

    def types(self, statuses: bool) -> list[Declaration]:
        """Those that can be made, and then the names near by that hold one."""
        types = [d for d in self.in_reach("type") if isinstance(d, Entry)]
        near = self.in_reach("local", "parameter", "field", "prop", "derived", "const")
        holders = [d for d in near if isinstance(self.index.type_of(d), ir.TypeType)]
        return [*(d for d in types if (d.node.form == "status") == statuses), *holders]

    def after_dot(self, target: nodes.Expr, kinds: Sequence[str]) -> list[Declaration]:
        if enums := [d for d in self.meant(target) if isinstance(d, Entry) and d.kind == "enum"]:
            return list(enums[0].parts.values())
        if isinstance(target, nodes.Name) and target.text in pack_names() and not self.meant(target):
            return self.index.globals(target.text, only=True)
        # `ancestor`, and a role in YAML, are found only as what the probe is read from.
        reads = (
            read
            for read in self.index.expressions_at(*self.point)
            if isinstance(read, ir.Read | ir.FirstOf | ir.Items)
        )
        value = next((read.target for read in reads if read.name == PROBE), None) or self.value(target)
        return [d for d in self.index.after_dot(value) if d.kind in kinds] if value else []

    def after_is(self, subject: nodes.Expr) -> list[Offer]:
        value = self.value(subject)
        if value and (found := self.index.stages_of(value) or self.of_type(value.type)):
            return offered(self.view, found)
        if value and not isinstance(value.type, ir.ObjectType | ir.TypeType):
            return []
        return offered(self.view, self.in_reach(*KINDS)) + words(["gone"])

    def for_reference(self, ref: nodes.Ref, parent: Placed | None) -> list[Offer]:
        kinds: Sequence[str] = (ref.kind,) if ref.kind else KINDS
        more: Iterable[str] = ()
        match parent:
            case nodes.Is(subject) if ref.kind == "stage":
                return self.after_is(subject)
            case nodes.Hearing() | nodes.Emit():
                kinds, more = ("event",), _HOOKS if isinstance(parent, nodes.Hearing) else ()
            case nodes.Answer():
                kinds = ("decision",)
            case nodes.NamedType():
                kinds, more = (*KINDS, "enum", "record", "event"), (*SCALARS, "dice", "any")
            case nodes.Definition():
                kinds = ("trait",)
            case nodes.Memory():
                kinds = ("record",)
            case nodes.Extend():
                kinds, more = (*KINDS, "enum"), ("any",)
            case nodes.Addition():
                kinds = ("const",)
        if ref.pack:
            return offered(self.view, (d for d in self.index.globals(ref.pack.text, True) if d.kind in kinds))
        return offered(self.view, self.in_reach(*kinds)) + words(more)

    def in_brackets(self, argument: nodes.Argument, call: Placed | None) -> list[Offer]:
        """Labels, where an argument starts; and values, unless each argument there needs a label."""
        parts = ("callee", "event", "what", "memory")
        callee = next(getattr(call, part) for part in parts if hasattr(call, part))
        meant = self.meant(callee)
        labels = [label for declaration in meant for label in self.labels(declaration)]
        if (
            isinstance(callee, nodes.Name)
            and not meant
            and argument is not getattr(call, "arguments", [None])[0]
        ):
            labels = [Declaration("parameter", "", label, NOWHERE) for label in labels_of(callee.text)]
        arguments = call.filters if isinstance(call, nodes.Hearing) else getattr(call, "arguments", ())
        if argument.label and argument.label is not self.trail[0]:
            same = (label for label in labels if label.name == argument.label.text)
            return self.any_value(next(map(self.index.type_of, same), None))
        given = {other.label.text for other in arguments if other.label}
        position = [other is argument for other in arguments].index(True)
        is_made = any(types_meant(self.view, declaration) for declaration in meant)
        unused = labels if is_made or given or not meant else labels[position:]
        found = offered(self.view, (d for d in unused if d.name not in given), "" if argument.label else ": ")
        if is_made or given or isinstance(call, nodes.Hearing):
            return found
        if isinstance(callee, nodes.Name) and not meant and callee.text in ("instances", "types", "signals"):
            kinds = ("signal", "event") if callee.text == "signals" else KINDS
            return offered(self.view, self.in_reach(*kinds))
        return found + self.any_value(self.index.type_of(unused[0]) if unused else None)

    def labels(self, callee: Declaration) -> Iterator[Declaration]:
        made, type = self.index.checked(callee), self.index.type_of(callee)
        if isinstance(made, ir.Function):
            for local, _ in made.parameters:
                yield Declaration("parameter", "", local.name, local.place, type=local.type)
        elif types_meant(self.view, callee):
            yield from first_values(self.view, callee)
        elif callee.kind == "memory" and isinstance(type, ir.ListType):
            yield from self.index.members_of(type.item)
        elif isinstance(callee, Entry) and callee.kind in ("event", "record"):
            yield from callee.parts.values()

    def wanted(self, probe: Placed | None, parent: Placed | None) -> ir.Type | None:
        """The type of what the probe is compared with or assigned to."""
        other = None
        match parent:
            case nodes.Binary("==" | "!=" | "??", left, right):
                other = left if right is probe else right
            case nodes.Assign(target, "=", value) | nodes.Modify(target, "=", value) if value is probe:
                other = target
            case nodes.ListOf() if isinstance(test := self.trail[2], nodes.Binary) and "in" in test.op:
                other = test.left
            case nodes.FirstValue(name) | nodes.Prop(name) | nodes.Const(name) | nodes.Let(name):
                return next(map(self.index.type_of, self.meant(name)), None)
        found = other and self.value(other)
        return found.type if found else None

    def of_type(self, type: ir.Type | None) -> list[Declaration]:
        """The bare words that are values of a type."""
        if isinstance(type, ir.StageType):
            return [d for d in self.declared("stage") if d.name in type.names]
        if isinstance(type, ir.EnumType):
            return self.index.members_of(type)
        if isinstance(type, ir.TypeType):
            return [d for d in self.declared("mutation") if d.name in type.mutations]
        return self.in_reach("reason") if type is ir.REASON else []

    def any_value(self, wanted: ir.Type | None) -> list[Offer]:
        self.open = True
        fitting = self.of_type(wanted)
        left_out = (*_NO_VALUES, "enum member") if fitting else _NO_VALUES
        near = (d for d in self.names if d.kind not in left_out)
        return offered(self.view, [*fitting, *near])

    def with_keywords(self, before: str) -> list[Offer]:
        """The offers, and the keywords that can follow the Hoyle text `before`."""
        offers, keywords = self.offers(), keywords_after(before)
        if self.open:
            # Where a line opens, its keyword is likelier than a name.
            opens_line = not before.rpartition("\n")[2].strip()
            return words(keywords) + offers if opens_line else offers + words(keywords)
        is_test = isinstance(self.trail[1], nodes.Is)
        return offers + words(
            word for word in keywords if word not in RESERVED or (is_test and word == "not")
        )


def site_in(draft: Draft, text: str) -> Site | None:
    """A patch puts what one file wrote into the tree of another, so all are searched, its own first."""
    view = draft.checked(text)
    modules = sorted(view.loaded.modules, key=lambda module: module.file != draft.file)
    trails = (trail_to_probe(module) for module in modules if module.codex or module.file == draft.file)
    trail = next(filter(None, trails), None)
    return Site(view, trail) if trail else None
