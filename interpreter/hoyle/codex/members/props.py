"""Props and their stages, and which props hold a symbol or an object."""

from functools import lru_cache

from hoyle.codex import build
from hoyle.codex.catalog import Entry, TypeSource
from hoyle.codex.members.effects import handlers
from hoyle.codex.members.passives import passives
from hoyle.codex.metadata import has_start, metadata_of
from hoyle.codex.reading.data import Item
from hoyle.codex.scope import Context, Scope, Symbols
from hoyle.codex.values import datum, type_of_prop
from hoyle.diagnostics import Note
from hoyle.syntax import nodes as n

_OBJECTS = ("destroy", "subject", "into", "from", "to", "to_object")  # Keys whose `{prop}` holds an object.


def enum_of(prop: str) -> str:
    return f"{prop} symbols"


def _symbol(context: Context, entry: Entry) -> Item | None:
    """The prop's first value, if that is a symbol and not a Hoyle expression."""
    data, value = entry.data, entry.data.get("value")
    if not (value and value.is_text and value.value.isidentifier() and value.value == value.value.lower()):
        return None
    if entry.base or "type" in data or "range" in data:
        return None
    is_stage = any(stage["name"].value == value.value for stage in data.each("stages"))
    return value if is_stage or value.value not in context.catalog.consts else None


def note_special_props(context: Context, source: TypeSource) -> None:
    """Gathers symbols, and the props that effects use as objects, before anything is lowered."""
    for entry in context.catalog.own(source):
        if entry.kind == "prop" and (first := _symbol(context, entry)):
            symbols = context.symbols.setdefault(entry.name, Symbols())
            names = [stage["name"] for stage in entry.data.each("stages")]
            symbols.open |= not names
            for name in names or [first]:
                symbols.members.setdefault(name.value, build.ident(name))
        if entry.kind == "prop" and (value := entry.data.get("value")) and "object" in value:
            context.type_holders.add(entry.name)
    context.holders |= _holders_in(source.body)


@lru_cache(10_000)
def _holders_in(body: Item) -> frozenset[str]:
    """Kept, as an editor lowers the same bodies again after every edit to another file."""
    found: set[str] = set()
    stack = [body]
    while stack:
        for key, item in stack.pop().entries():
            keys = ("subject_prop", "to_prop") if key == "move" else ("prop",) if key in _OBJECTS else ()
            found.update(one[k].value for one in item.each() for k in keys if k in one and one[k].is_text)
            for _, settings in item.entries() if key == "set" else ():
                found.update(name for name, to in settings.entries() if "subject" in to and not to.damaged)
            if key != "values" and isinstance(item.value, (dict, list)):
                stack += [inner for inner in item.each() if inner.is_map]
    return frozenset(found)


def prop(scope: Scope, entry: Entry, in_trait: bool, complete: bool) -> n.Node:
    """`complete` says that all the traits of its owner are known."""
    context, data, name = scope.context, entry.data, entry.ident
    base = entry.base if isinstance(entry.base, n.Prop) else n.Prop(name)
    annotation = context.annotation(data["type"]) if "type" in data else base.type or _special(context, entry)
    first = _first(scope, entry, annotation or type_of_prop(base)) or entry.first or base.first
    if entry.base and first and list(data.value) == ["value"]:
        return n.FirstValue(name, first, place=data.key)
    sure = complete and not data.damaged
    if first is None and not in_trait:
        if sure:
            hint = "only a trait may leave a prop open"
            context.report("missing-value", f"the prop `{entry.name}` needs a `value`", data.key, hint)
        first = context.unreadable(data.key)

    low, high = base.low, base.high
    if ends := data.get("range"):
        low, high = context.expression(ends["min"]), context.expression(ends["max"])
    elif "range" in data or (low is None and not sure and ("on_min" in data or "on_max" in data)):
        low, high = context.unreadable(data.key), context.unreadable(data.key)
    symbolic = build.name_of(annotation) == enum_of(entry.name)

    body = [member for member in base.body if _key_of(member) not in data]
    body += _stages(scope, data, symbolic)
    # A trait may leave the range to its types, whose overlays then carry its range ends.
    ends_handled = handlers(scope, data, "min", "max", near_only=True)
    body += ends_handled if low else []
    body += passives(scope.at("a passive"), data) + _bases(scope, entry) + context.members(data)
    return n.Prop(
        name=name,
        first=first,
        type=annotation,
        low=low,
        high=high,
        keeps_ratio=data.plain("keeps_ratio", base.keeps_ratio),
        body=tuple(body),
        doc=data.plain("doc", base.doc),
        override=entry.under is not None,
        metadata=metadata_of(data, "tags", "unit", "gauge", "worsens", "situation") or base.metadata,
        place=data.key,
    )


def report_missing_range(context: Context, entry: Entry, user: TypeSource) -> None:
    """For a prop of the type `user`, as it is after mixing."""
    data = entry.data
    if "range" in data or data.damaged or (isinstance(entry.base, n.Prop) and entry.base.low):
        return
    for key in ("on_min", "on_max", "gauge"):
        if key in data:
            message = f"`{key}` needs a `range`, and the prop `{entry.name}` has none"
            context.report("needs-range", message, data[key].key, notes=(Note("in this type", user.place),))


def _special(context: Context, entry: Entry) -> n.TypeExpr | None:
    data, value = entry.data, entry.data.get("value")
    if entry.base or "range" in data:
        return None
    is_none = value.is_number and value.value == 0 if value else entry.name not in context.type_holders
    if entry.name in context.holders and is_none:
        return build.named_type("any", data.key)
    if value is not None and "object" in value:
        return n.TypeType(place=value.place)
    unbanded = not any(map(has_start, data.each("stages")))
    if _symbol(context, entry) or (entry.name in context.symbols and "value" not in data and unbanded):
        return build.named_type(enum_of(entry.name), data.key)
    return None


def _first(scope: Scope, entry: Entry, annotation: n.TypeExpr | None) -> n.Expr | None:
    context = scope.context
    if "value" not in entry.data:
        return None
    value = entry.data["value"]
    if "object" in value:
        return build.ref(value["object"], "type")
    if value.is_map:
        low, high = value["min"], value["max"]
        if low.is_number and high.is_number and low.value > high.value:
            context.report("wrong-shape", "`min` is above `max`", value.place)
        return build.call("random_int", value.place, context.expression(low), context.expression(high))
    if _symbol(context, entry):
        return n.Word(value.value, place=value.inner)
    if value.is_number and value.value == 0 and build.name_of(annotation) == "any":
        return n.Nothing(place=value.place)
    return datum(context, value, annotation, truth=True)


def _key_of(member: n.Node) -> str:
    """The key whose value takes the place of a member of a prop's body in text."""
    if isinstance(member, n.Handler) and member.hearing.event.name.text in ("min", "max"):
        return f"on_{member.hearing.event.name.text}"
    return "stages" if isinstance(member, n.Stage) else "passives"


def _bases(scope: Scope, entry: Entry) -> list[n.Node]:
    """What `inherit` and `base` add to the prop."""
    data, added = entry.data, []
    if data.plain("inherit"):
        place = data["inherit"].key
        added.append((build.prop(n.Role("ancestor", place=place), entry.ident), place))
    if base := data.get("base"):
        name = build.ident(base["prop"]) if base.get("prop") else entry.ident
        added.append((build.prop(scope.with_partners().subject(base), name), base.key))
    return [
        n.Modify(build.prop(build.this(place), entry.ident), "+=", value, place=place)
        for value, place in added
    ]


def _stages(scope: Scope, data: Item, symbolic: bool) -> list[n.Stage]:
    context, stages = scope.context, data.each("stages")
    made: list[n.Stage] = []
    for stage in stages:
        if symbolic and has_start(stage):
            hint = "it holds while the prop's value is its name"
            context.report("key-conflict", "a stage of a symbol prop has no `min`", stage["min"].key, hint)
        start = context.expression(stage["min"]) if has_start(stage) and not symbolic else None
        if not (symbolic or start) and any(other.start is None for other in made):
            if not any(other.damaged for other in stages):
                message = f"the stage `{stage['name'].value}` needs a `min`: only the lowest has none"
                context.report("stage-order", message, stage["name"].place)
            start = context.unreadable(stage.place)
        body = passives(scope.at("a passive"), stage) + handlers(scope, stage, "enter", "exit")
        made.append(
            n.Stage(
                build.ident(stage["name"]),
                start,
                build.ident(stage["alert"]) if stage.get("alert") else None,
                (*body, *context.members(stage)),
                doc=stage.plain("doc"),
                metadata=metadata_of(stage, "art", "worsens", "situation"),
                place=stage.place,
            )
        )
    # A patch can only append, so the written order does not count where the starts show it.
    starts = {id(stage): stage.start.value for stage in made if isinstance(stage.start, n.Number)}
    if all(stage.start is None or id(stage) in starts for stage in made):
        made.sort(key=lambda stage: (id(stage) in starts, starts.get(id(stage), 0)))
    return made
