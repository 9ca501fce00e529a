"""The bodies of types, traits, statuses and skill specs."""

from hoyle.codex import build, metadata
from hoyle.codex.catalog import Entry, TypeSource
from hoyle.codex.members import carrying
from hoyle.codex.members.conditions import gate, requires
from hoyle.codex.members.effects import handlers
from hoyle.codex.members.interactions import interaction
from hoyle.codex.members.passives import passives
from hoyle.codex.members.props import prop, report_missing_range
from hoyle.codex.members.slots import removed_slots, slot
from hoyle.codex.reading.data import Item
from hoyle.codex.scope import Context, Scope
from hoyle.codex.values import datum, fields, type_of_prop
from hoyle.syntax import nodes as n

_SKILL_PROPS = ("cost", "initial", "charges", "gain_rate", "duration", "ammo")
_SKILL_LINES = {"gain": "gain ", "trigger": "trigger ", "spend_ammo": "spend ammo "}


def definition(context: Context, source: TypeSource) -> n.Definition:
    catalog, body = context.catalog, source.body
    scope = Scope(context, "a passive", source.pack)
    complete = catalog.knows_traits(source)
    members: list[n.Node] = []
    if tags := body.each("tags"):
        members.append(n.Tags(tuple(map(build.ident, tags)), place=body["tags"].key))
    if body.plain("bound_to_owner"):
        members.append(n.Flag("bound", place=body["bound_to_owner"].key))
    if not body.plain("stackable", True):
        members.append(n.Flag("unstackable", place=body["stackable"].key))
    for entry in catalog.own(source):
        if entry.under:
            context.copy(entry.under.data.size(), entry.data.key)
        members += _member(scope, source, entry, complete)
    members += _values(scope, source) + passives(scope, body) + handlers(scope, body, "spawn", "destroy")
    members += context.members(body, "stacking", "stacking ")
    members += context.members(body, "counts", "counts ")
    members += _skill(scope, body) if source.form == "skill" else []
    members += carrying.resistance(scope, body) + context.members(body)
    if source.form != "trait" and complete:
        for entry in catalog.yaml_props(source):
            report_missing_range(context, entry, source)
    described = metadata.of_body(context, source)
    return n.Definition(
        n.Ident(source.name, place=source.place),
        source.form,
        tuple(build.ref(trait, "trait") for trait in body.each("traits")),
        tuple(members),
        body.plain("singleton", False),
        body.plain("kind"),
        removed_slots(context, source),
        carrying.claims(described or {}),
        doc=body.plain("doc"),
        override=body.plain("override", False),
        metadata=described,
        place=source.place,
    )


def _member(scope: Scope, source: TypeSource, entry: Entry, complete: bool) -> list[n.Node]:
    context, data, name = scope.context, entry.data, entry.ident
    if data.is_broken:
        context.lost.add(entry.name)
        return [n.Broken(name, place=data.key)]
    if entry.kind == "prop":
        return [prop(scope, entry, source.form == "trait", complete)]
    if entry.kind == "slot":
        return [slot(scope, entry)]
    if entry.kind == "interaction":
        return interaction(scope, entry, source.name, complete)
    made: n.Named
    if entry.kind == "derived":
        made = n.Derived(name, datum(context, data, None))
    elif entry.kind == "memory":
        made = n.Memory(name, context.expression(data["keeps"]))
        if "record" in data:
            made.record = build.ref(data["record"], None)
        else:
            made.fields = fields(context, data["fields"])
    else:
        made = _mutation(scope, name, data)
    made.doc, made.override, made.place = data.plain("doc"), entry.under is not None, data.key
    return [made]


def _values(scope: Scope, source: TypeSource) -> list[n.Node]:
    context, values = scope.context, source.body.entries("values")
    entries = context.catalog.mixed(source) if values else {}
    made: list[n.Node] = []
    for name, item in values:
        entry, wanted = entries.get(("prop", name)), None
        if entry and "type" in entry.data:
            wanted = context.annotation(entry.data["type"])
        elif entry and isinstance(entry.base, n.Prop):
            wanted = type_of_prop(entry.base)
        special = name in context.symbols or name in context.holders
        if special and entry and not (entry.base or wanted or item.is_map or item.is_list):
            value = scope.written(name, item)
        else:
            value = datum(context, item, wanted, truth=True)
        made.append(n.FirstValue(n.Ident(name, place=item.key), value, place=item.key))
    return made


def _mutation(scope: Scope, name: n.Ident, data: Item) -> n.Mutation:
    context, inner = scope.context, scope.at("a mutation")
    when = gate(inner, data, "when")
    if share := data.get("share"):
        least, test = context.expression(share["at_least"]), context.expression(share["match"])
        when = n.Share(
            least, build.ident(share["of"]), test, context.optional(share, "after"), place=share.place
        )
    body = passives(scope, data) + handlers(scope, data, "gained", "lost") + context.members(data)
    return n.Mutation(name, when, gate(inner, data, "until"), tuple(body))


def _skill(scope: Scope, body: Item) -> list[n.Node]:
    context = scope.context
    members: list[n.Node] = [
        n.FirstValue(n.Ident(key, place=body[key].key), context.expression(body[key]), place=body[key].key)
        for key in _SKILL_PROPS
        if key in body
    ]
    for key, prefix in _SKILL_LINES.items():
        members += context.members(body, key, prefix)
    members += requires(scope.at("a skill's condition"), body.each("conditions"))
    if during := body.get("while_active"):
        members += passives(scope, body, "while_active", n.Name("active", place=during.key))
    return members + handlers(scope, body, "start", "end")
