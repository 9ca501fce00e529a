"""Reads a save's objects and blocks as these rules have them, and lists what no longer fits."""

from collections.abc import Collection
from functools import cached_property

from hoyle import ir
from hoyle.model.model import Model
from hoyle.model.specs import PropSpec
from hoyle.runtime.saves.blocks import Finder, Keyed, catalog_of, keyed_under
from hoyle.runtime.saves.decoding import Decoder, Misfit
from hoyle.runtime.saves.format import Entry, damaged, migrate, part, shaped, texts
from hoyle.runtime.saves.matching import UNKNOWN, describe
from hoyle.runtime.saves.saving import local_names
from hoyle.runtime.state.objects import Object
from hoyle.values import short_name

_TOTAL = ir.total_of("")


def is_log(spec: PropSpec) -> bool:
    """A memory, or the mutations that an object has: a list that is never `none`."""
    return isinstance(spec.initial, tuple) and bool(spec.keeps or spec.name == ir.MUTATIONS)


def _counters(node: ir.TypeDef) -> tuple[str, ...]:
    """The props that the runtime counts with. No write makes a number `none`, and these begin as numbers."""
    if node.skill:
        # Only banking mends a first value that was `none`, and a passive skill never banks.
        return ("activations",) if node.skill.kind == "passive" else ("activations", "points", "stored")
    return ("stacks",) if node.status else ()


def _finder(model: Model, data: Entry, more: list[ir.Block]) -> Finder:
    catalog = catalog_of(model)
    nodes = catalog.nodes | keyed_under(more) if part(data, "blocks", dict) else {}
    migrate(data, lambda prints: model.recall(prints, nodes) if model.recall else {})
    return Finder(catalog, texts(data, "blocks"), nodes)


class Reader:
    """`objects` and `entries` are filled as objects are made. `missing` is in the order of finding."""

    def __init__(self, model: Model, data: Entry, more: list[ir.Block]) -> None:
        self.model = model
        self.objects: dict[int, Object | None] = {}
        self.entries: dict[Object, Entry] = {}
        self.decoder = Decoder(model, self.objects)
        self.names = self.decoder.names
        self.missing: dict[str, None] = {}
        self.finder = _finder(model, data, more)

    def block(self, key: str, thing: Object | None) -> Keyed | None:
        return self.finder.find(key, thing.kind.node if thing else None)

    def describe(self, key: str) -> str:
        return describe(key, self.finder.saved.get(key, UNKNOWN))

    def lose(self, what: str, key: str) -> None:
        remedy = "; if it was only edited, open this version 1 save under its own rules and save it again"
        self.missing[f"{what} {self.describe(key)}{remedy * (self.finder.saved.get(key) == UNKNOWN)}"] = None

    @cached_property
    def _events(self) -> set[ir.Local]:
        program = self.model.program
        members = (handler for node in program.types.values() for handler in node.handlers)
        return {handler.local for handler in (*program.handlers, *members)}

    def member(self, thing: Object, name: str, known: Collection[str]) -> str | None:
        if name in known:
            return name
        if name.endswith(_TOTAL):
            memory = self.member(thing, name.removesuffix(_TOTAL), known)
            return ir.total_of(memory) if memory and ir.total_of(memory) in known else None
        node = thing.kind.node
        owners = [self.entries[thing]["type"], node.name, *sorted(node.traits), *sorted(node.tags), "any"]
        return self.names.of_member(owners, name, known)

    def stored(self, thing: Object, gone: bool) -> dict[str, object]:
        """Its stored values, with none that the runtime could not go on from."""
        values = self.values(thing, "props")
        for name in (name for name, value in values.items() if value is None):
            if is_log(thing.kind.props[name]):
                raise damaged(f"`{name}` of {thing} should be a list")
            if not gone and name in _counters(thing.kind.node):
                raise damaged(f"`{name}` of {thing} should be a number")
        return values

    def values(self, thing: Object, key: str, optional: bool = False) -> dict[str, object]:
        """Those of the entry's `key` that still fit, by their names in these rules."""
        props, values = thing.kind.props, {}
        for old, data in part(self.entries[thing], key, dict, optional).items():
            name = self.member(thing, old, props)
            what = f"the prop `{old}` of `{short_name(thing.kind.name)}`"
            try:
                if name is not None and (key == "last" or not props[name].derived):
                    values[name] = self.decoder.value(data, props[name].node.type)
                elif (
                    "gone" not in self.entries[thing]
                    and data != []
                    and not old.endswith((_TOTAL, ir.IN_TURN))
                ):
                    self.missing[what] = None
            except Misfit as misfit:
                self.missing[f"{what}: {misfit}"] = None
                if (
                    isinstance(data, list)
                    and name is not None
                    and isinstance(props[name].node.type, ir.ListType)
                ):
                    values[name] = self._fitting(data, props[name].node.type)
        return values

    def _fitting(self, items: list[object], kind: ir.Type) -> tuple[object, ...]:
        """The items of a list that still fit."""
        kept: list[object] = []
        for item in items:
            try:
                kept += self.decoder.value([item], kind)
            except Misfit:
                continue
        return tuple(kept)

    def keys(self, entry: Entry, key: str, thing: Object | None, what: str) -> frozenset[str]:
        """The keys, in these rules, of the blocks that the entry lists under `key`."""
        keys = set()
        for saved in part(entry, key, list, optional=True):
            if node := self.block(shaped(saved, str, "a block's name"), thing):
                keys.add(node.key)
            else:
                self.lose(what, saved)
        return frozenset(keys)

    def locals(self, entry: Entry, node: ir.Timer) -> list[object] | None:
        """What a timer kept, or None if that no longer fits its block."""
        saved, kept = part(entry, "locals", dict, optional=True), self.model.timer(node).kept
        values = []
        try:
            for name, local in zip(local_names(kept), kept, strict=True):
                if name not in saved:
                    raise Misfit(f"it now uses `{name}`, which it had not kept")
                if saved[name] is None and local in self._events:
                    raise damaged(f"the timer `{entry['block']}` has no event")
                values.append(self.decoder.value(saved[name], local.type))
        except Misfit as misfit:
            self.missing[f"the timer {self.describe(entry['block'])}: {misfit}"] = None
            return None
        return values
