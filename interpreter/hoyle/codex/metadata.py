"""What is kept for a host and changes no rule, and the names that it refers to."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from hoyle.codex import build
from hoyle.codex.catalog import Entries, Entry, TypeSource
from hoyle.codex.reading.data import Item
from hoyle.codex.scope import Context
from hoyle.syntax import nodes as n
from hoyle.values import ALERTS

_OF_FILES = (
    "property_tags",
    "recipe_categories",
    "card_filters",
    "axes",
    "location_types",
    "generation_scopes",
)
_OF_BODIES = ("visible_slots", "storage", "art", "art_by_stage", "stack_order", "covers", "layer")


def metadata_of(item: Item, *keys: str) -> dict[str, Any] | None:
    return {key: value.json() for key, value in item.entries() if key in keys} or None


def has_start(stage: Item) -> bool:
    return "min" in stage and stage["min"].value is not None


def _merged(parts: Sequence[dict[str, Any] | None]) -> dict[str, Any] | None:
    """Lists and maps are joined; of anything else the last stands."""
    merged: dict[str, Any] = {}
    for part in parts:
        for key, value in (part or {}).items():
            old = merged.get(key)
            if isinstance(old, list) and isinstance(value, list):
                merged[key] = old + [element for element in value if element not in old]
            elif isinstance(old, dict) and key in _OF_FILES:
                merged[key] = old | (value or {})
            elif value is not None:
                merged[key] = value
    return merged or None


def of_files(context: Context, roots: Sequence[Item]) -> dict[str, Any] | None:
    """The metadata at the top of all files, as one."""

    def names(key: str) -> set[str]:
        return {name for root in roots for name, _ in root.entries(key)}

    def refer(name: n.Ident, key: str) -> None:
        context.refer(name, names(key), "odd-metadata", f"`{key}` has no `{name.text}`", "warning")

    for root in roots:
        for tag in root.each("recipe_categories"):
            context.mention(build.ident(tag), "tag")
        for _, location in root.entries("location_types"):
            if made := location.get("object_def"):
                context.mention(build.ref(made, "type").name, "type")
            for variant in location.each("variants"):
                for name, value in variant.entries("props"):
                    context.mention(n.Ident(name, place=value.key), "prop")
            for scope in location.each("applicable_scopes"):
                refer(build.ident(scope), "generation_scopes")
            for name, value in location.entries("axis_preferences") + location.entries("hard_limits"):
                refer(n.Ident(name, place=value.key), "axes")
        for _, scope in root.entries("generation_scopes"):
            for guarantee in scope.each("guarantees"):
                for key, section in (("location_type", "location_types"), ("axis", "axes")):
                    if named := guarantee.get(key):
                        refer(build.ident(named), section)

    labels = names("property_tags")
    for source in context.catalog.sources:
        for _, prop in source.body.entries("props"):
            for label in prop.each("tags"):
                message = f"`property_tags` has no label `{label.value}`"
                context.refer(build.ident(label), labels, "unknown-label", message)
    return _merged([metadata_of(root, *_OF_FILES) for root in roots])


def of_body(context: Context, source: TypeSource) -> dict[str, Any] | None:
    """The metadata of a type or a trait, with that of its traits."""
    catalog = context.catalog
    parts = [part.body for part in (*catalog.traits_of(source), source) if part.in_yaml]
    entries = catalog.mixed(source) if source.form == "type" and catalog.knows_traits(source) else None
    for body in parts:
        order = body.get("stack_order")
        props = body.each("art_by_stage") + (order.each("property") if order else [])
        for kind, names in (("slot", body.each("visible_slots")), ("prop", props)):
            for name in names:
                if body is source.body:
                    context.mention(build.ident(name), "slot" if kind == "slot" else "prop")
                lacks = entries is not None and (kind, name.value) not in entries
                if lacks and name.value in catalog.members[kind] and name.value not in context.lost:
                    _warn(context, f"`{source.name}` has no {kind} `{name.value}`", name)
    metadata = _merged([metadata_of(body, *_OF_BODIES) for body in parts])
    if metadata and "visible_slots" in metadata:
        removed = {name.value for body in parts for name in body.each("remove_slots")}
        metadata["visible_slots"] = [name for name in metadata["visible_slots"] if name not in removed]
    for entry in catalog.yaml_props(source) if entries else ():
        if "stages" in entry.data and not entry.data.damaged:
            _check_stages(context, entry, (metadata or {}).get("art_by_stage"), entries or {})
    return metadata


def _warn(context: Context, message: str, item: Item) -> None:
    context.report("odd-metadata", message, item.place, severity="warning")


def _check_stages(context: Context, prop: Entry, pictured: str | None, known: Entries) -> None:
    stages = prop.data.each("stages")
    if prop.name != pictured and (pictured is None or ("prop", pictured) in known):
        for art in [stage["art"] for stage in stages if "art" in stage][:1]:
            _warn(context, f"`art` is never shown, since `art_by_stage` does not name `{prop.name}`", art)
    if "range" not in prop.data or any(stage.damaged for stage in stages):
        return
    if not stages or any(has_start(stage) and not stage["min"].is_number for stage in stages):
        return
    ordered = sorted(stages, key=lambda stage: (has_start(stage), stage.plain("min") or 0))
    levels = [ALERTS.index(stage.plain("alert", "safe")) for stage in ordered]
    worsens = {"max" if high > low else "min" for low, high in pairwise(levels) if high != low}
    place = prop.data["stages"].key
    gauge = prop.data.get("gauge")
    if len(worsens) == 2:
        message = f"the alerts of `{prop.name}` worsen both ways"
        context.report("odd-metadata", message, place, severity="warning")
    elif worsens and gauge:
        end = worsens.pop()
        if gauge.plain(end) == "good" or gauge.plain("min" if end == "max" else "max") == "bad":
            _warn(context, f"the alerts of `{prop.name}` worsen towards `{end}`, against its gauge", gauge)
