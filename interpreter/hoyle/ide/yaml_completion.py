"""Completion in a codex: keys and fixed words from the schema, and names from the program."""

import re
from collections.abc import Iterator

from hoyle.check.symbols.entries import Entry
from hoyle.codex.reading.data import Item
from hoyle.codex.reading.shape import codex_schema, description
from hoyle.ide.offers import PROBE, Offer, first_values, offered, site_in, words
from hoyle.ide.view import Draft, View
from hoyle.ide.yaml_paths import Spot, spots
from hoyle.program.files import pack_names
from hoyle.syntax.unfinished import ending_of, keywords_after

# What the value of a key names.
_NAMED = {
    **dict.fromkeys(("tag", "tags", "recipe_categories"), "tag"),
    **dict.fromkeys(("object", "to_object", "object_def", "become"), "type"),
    **dict.fromkeys(("prop", "from_prop", "to_prop", "subject_prop", "art_by_stage", "property"), "prop"),
    **dict.fromkeys(("slot", "in_slot", "to_slot", "visible_slots"), "slot"),
    **dict.fromkeys(("in_stage", "in_stage_or_above"), "stage"),
    **dict.fromkeys(("reason", "no_room_reason"), "reason"),
    **dict.fromkeys(("signal", "announce"), "signal"),
    **{"traits": "trait", "record": "record", "of": "memory"},
}
_CLOSERS = {"{": "}", "[": "]", "(": ")"}
# Text after which the Hoyle in a string would stand, by its key.
_OPENINGS = {"run": "action a() {\n", "hoyle": "type t {\n", "type": "const c: "}


def yaml_offers(draft: Draft, before: str, rest: str, below: str) -> list[Offer]:
    endings = list(_finished(re.sub(r"(?m)(^|\s)#.*", "", before), rest))
    # If the file is not YAML even so, what is wrong may lie further down.
    for after in (*(ending + below for ending in endings), *endings):
        text = before + PROBE + after
        spot = next((spot for spot in spots(text, draft.file) if _holds_probe(spot)), None)
        if not spot:
            continue
        if spot.key == PROBE and spot.above:
            return _keys(draft, text, spot.above, "" if rest.lstrip().startswith(":") else ": ")
        may_be_key = spot.item.value == PROBE and not re.search(r": *\Z", before)
        keys = _keys(draft, text, spot, ": ") if may_be_key else []
        return keys + _values(draft, spot, before + PROBE, after)
    return []


def _holds_probe(spot: Spot) -> bool:
    """A lone word runs on into the indented lines below it, so then it is tried as their key."""
    text = spot.item.value
    return spot.key == PROBE or (
        spot.item.is_text and PROBE in text and (spot.item.source or "|")[0] in "|>\"'"
    )


def _finished(head: str, rest: str) -> Iterator[str]:
    """Ways to go on after the probe, so that the file is YAML."""
    quote = next((mark for mark in "\"'" if head.rpartition("\n")[2].count(mark) % 2), "")
    opened: list[str] = []
    for sign in re.findall(r"[\[\]{}]", head):
        opened = [*opened, sign] if sign in _CLOSERS else opened[:-1]
    closers = "".join(_CLOSERS[sign] for sign in reversed(opened))
    if re.search(r"[{,]\s*\Z", head) and opened[-1:] == ["{"] and not rest.lstrip().startswith(":"):
        yield from (f": 0{rest}", f": 0, {rest}", f": 0{closers}")
    yield from (rest, f": 0{rest}", f":{rest}", quote + closers, quote + rest + closers)


def _keys(draft: Draft, text: str, spot: Spot, suffix: str) -> list[Offer]:
    found: list[Offer] = []
    for part in spot.allowing("object"):
        found += (
            Offer(key, "key", None, description([inner]), suffix)
            for key, inner in part.get("properties", {}).items()
        )
        if spot.key == "values" and spot.above:
            view = draft.checked(text)
            types = (d for d in view.index.declarations if (d.kind, d.name) == ("type", spot.above.key))
            own = (prop for type in types for prop in first_values(view, type))
            found += offered(view, own, suffix) or [
                o._replace(suffix=suffix) for o in _declared(view, "prop", spot)
            ]
        elif any(part is codex_schema()["$defs"][name] for name in ("amounts", "settings")):
            text = text if spot.item.is_map else text.replace(PROBE, f"{PROBE}: 0")
            props = _typed(draft, text) or _declared(draft.checked(text), "prop", spot)
            found += (offer._replace(suffix=suffix) for offer in props)
    return [offer for offer in found if offer.name not in spot.item]


def _values(draft: Draft, spot: Spot, before: str, after: str) -> list[Offer]:
    texts, key, holder = spot.allowing("string"), spot.key, spot.holder
    if holder and holder.key in ("signal", "announce", "become") and key != "subject":
        key = holder.key
    found = words((word for part in texts for word in part.get("enum", ())), "enum member")
    found += words(["true", "false"] if spot.allowing("boolean") and spot.item.value == PROBE else [])
    if key == "use":
        return words(pack_names(), "pack")
    if holder and holder.key == "patch_object_defs" and texts:
        return _steps(draft.checked(before + after), spot.item.value.partition(PROBE)[0].split(".")[:-1])
    if key in _NAMED and any("pattern" in part for part in texts):
        typed = _typed(draft, before + after) if _NAMED[key] in ("prop", "slot") else []
        return found + (typed or _declared(draft.checked(before + after), _NAMED[key], spot))
    is_free = any("enum" not in part and "pattern" not in part for part in texts) or not spot.schemas
    if not is_free or key in ("doc", "unit", "art", "icon"):
        return found
    is_top = key == "hoyle" and holder and not holder.above
    written, _, following = spot.item.value.partition(PROBE)
    opening = ("" if is_top else _OPENINGS.get(key, "const c = ")) + written
    ending = [] if following.partition("\n")[0].strip() else ending_of(opening + PROBE)
    finished = " ".join([before, *ending, *"}" * ending.count("{")])
    site = site_in(draft, finished + after)
    if key in ("run", "hoyle"):
        return site.with_keywords(opening) if site else words(keywords_after(opening))
    return found + (site.offers() if site else [])


def _typed(draft: Draft, text: str) -> list[Offer]:
    site = site_in(draft, text)
    return site.offers() if site else []


def _declared(view: View, kind: str, spot: Spot) -> list[Offer]:
    """All of a kind, for where the rule is not yet whole enough to say whose."""
    found = [d for d in view.index.declarations if d.kind == kind]
    if kind == "stage" and spot.holder:
        props = (d for d in view.index.declarations if d.name == spot.holder.item.plain("prop"))
        found = [stage for prop in props if isinstance(prop, Entry) for stage in prop.parts.values()]
    return offered(view, found)


def _steps(view: View, path: list[str]) -> list[Offer]:
    """The keys that a patch's path can go on with."""
    found: list[Offer] = []
    item: Item | None
    for item in view.codex_roots():
        for step in ("object_defs", *path):
            item = item and item.get(step)
        found += words((key for key, _ in item.entries()) if item else (), "key")
    return found
