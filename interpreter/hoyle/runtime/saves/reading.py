"""Reads a save's objects and blocks as these rules have them, and lists what no longer fits."""

from collections.abc import Collection
from typing import Any

from hoyle.check import ir
from hoyle.runtime.engine import Engine
from hoyle.runtime.kinds import PropSpec
from hoyle.runtime.objects import Object
from hoyle.runtime.saves.decoding import Decoder, Misfit
from hoyle.runtime.saves.format import damaged, part, shaped
from hoyle.runtime.saves.naming import Keyed, fingerprint, keyed_blocks
from hoyle.runtime.saves.saving import local_names
from hoyle.values import short_name

Entry = dict[str, Any]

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


class Reader:
    """`objects` and `entries` are filled as objects are made. `missing` is in the order of finding."""

    def __init__(self, engine: Engine, data: Entry, more: list[ir.Block]) -> None:
        self.engine = engine
        self.objects: dict[int, Object | None] = {}
        self.entries: dict[Object, Entry] = {}
        self.decoder = Decoder(engine, self.objects)
        self.names = self.decoder.names
        self.missing: dict[str, None] = {}
        self.blocks: dict[str, Keyed] = {}
        self._events: set[ir.Local] = set()
        if prints := {k: shaped(v, str, "a fingerprint") for k, v in part(data, "blocks", dict).items()}:
            self._match_blocks(prints, more)

    def _match_blocks(self, prints: dict[str, str], more: list[ir.Block]) -> None:
        engine = self.engine
        if engine.keyed is None:
            engine.keyed = keyed_blocks(engine.program)
        known = engine.keyed | (keyed_blocks(ir.Program(0), more) if more else {})
        cache = engine.fingerprints
        taken = {key: cache.get(n) or cache.setdefault(n, fingerprint(n)) for key, n in known.items()}
        self.blocks = self.names.of_blocks(prints, known, taken)
        self._events = {node.local for node in known.values() if isinstance(node, ir.Handler)}

    def member(self, thing: Object, name: str, known: Collection[str]) -> str | None:
        if name in known:
            return name
        if name.endswith(_TOTAL):
            memory = self.member(thing, name.removesuffix(_TOTAL), known)
            return ir.total_of(memory) if memory and ir.total_of(memory) in known else None
        node = thing.kind.node
        owners = [self.entries[thing]["type"], node.name, *sorted(node.traits), *sorted(node.tags), "any"]
        return self.names.of_member(owners, name, known)

    def stored(self, thing: Object, gone: bool) -> dict[str, Any]:
        """Its stored values, with none that the runtime could not go on from."""
        values = self.values(thing, "props")
        for name in (name for name, value in values.items() if value is None):
            if is_log(thing.kind.props[name]):
                raise damaged(f"`{name}` of {thing} should be a list")
            if not gone and name in _counters(thing.kind.node):
                raise damaged(f"`{name}` of {thing} should be a number")
        return values

    def values(self, thing: Object, key: str, optional: bool = False) -> dict[str, Any]:
        """Those of the entry's `key` that still fit, by their names in these rules."""
        props, values = thing.kind.props, {}
        for old, data in part(self.entries[thing], key, dict, optional).items():
            name = self.member(thing, old, props)
            what = f"the prop `{old}` of `{short_name(thing.kind.name)}`"
            try:
                if name is not None and (key == "last" or not props[name].derived):
                    values[name] = self.decoder.value(data, props[name].node.type)
                elif "gone" not in self.entries[thing] and data != [] and not old.endswith(_TOTAL):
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

    def _fitting(self, items: list[Any], kind: ir.Type) -> tuple[Any, ...]:
        """The items of a list that still fit."""
        kept: list[Any] = []
        for item in items:
            try:
                kept += self.decoder.value([item], kind)
            except Misfit:
                continue
        return tuple(kept)

    def keys(self, entry: Entry, key: str, among: Collection[object], what: str) -> frozenset[str]:
        """The keys, in these rules, of the blocks that the entry lists under `key`."""
        keys = set()
        for saved in part(entry, key, list, optional=True):
            node = self.blocks.get(shaped(saved, str, "a block's name"))
            if node is not None and node in among:
                keys.add(node.key)
            else:
                self.missing[f"{what}, `{saved}`"] = None
        return frozenset(keys)

    def locals(self, entry: Entry, node: ir.Timer) -> list[Any] | None:
        """What a timer kept, or None if that no longer fits its block."""
        saved, kept = part(entry, "locals", dict, optional=True), self.engine.timer(node).kept
        values = []
        try:
            for name, local in zip(local_names(kept), kept, strict=True):
                if name not in saved:
                    raise Misfit(f"it now uses `{name}`, which it had not kept")
                if saved[name] is None and local in self._events:
                    raise damaged(f"the timer `{entry['block']}` has no event")
                values.append(self.decoder.value(saved[name], local.type))
        except Misfit as misfit:
            self.missing[f"the timer `{entry['block']}`: {misfit}"] = None
            return None
        return values
