"""Recalls the words of the blocks in a version 1 save, which holds only a hash of each one's checked form.

The hash must stay what it was, whatever becomes of `ir`. So the names and fields that went into it are
spelt out here, and a construct that comes to be lowered another way must be put back in `_spell`.
"""

import json
from collections.abc import Mapping
from hashlib import blake2b
from pathlib import Path

from hoyle import ir
from hoyle.runtime.saves.blocks import Keyed
from hoyle.runtime.saves.matching import UNKNOWN
from hoyle.trees import Declared

# For each bundled pack, the hash and the words of each block as the pack stood then, by key.
_PACKS = Path(__file__).with_suffix(".json")

_FORMS: dict[type, str] = {
    ir.Query: "Query local source where order take item",
    ir.Read: "Read target name facet",
    ir.Block: "Block statements",
    ir.Timer: "Timer delay body repeats",
    ir.Transfer: "Transfer amount source target arriving overflow linked",
    ir.Guard: "Guard test",
    ir.Handler: "Handler event local filters guards priority once body",
    ir.When: "When test body",
    ir.Value: "Value value",
    ir.ConstOf: "ConstOf name",
    ir.LocalOf: "LocalOf local",
    ir.Self: "Self",
    ir.Now: "Now",
    ir.Singleton: "Singleton name",
    ir.Instances: "Instances kinds",
    ir.Parent: "Parent target",
    ir.Ancestor: "Ancestor target having",
    ir.Items: "Items target name",
    ir.Contents: "Contents target which",
    ir.Field: "Field target index",
    ir.Subscript: "Index target",
    ir.Unary: "Unary op operand",
    ir.Binary: "Binary op left right",
    ir.Between: "Between value low high",
    ir.Conditional: "Conditional test then otherwise",
    ir.Is: "Is subject kinds",
    ir.IsGone: "IsGone subject",
    ir.InStage: "InStage target name stage mode",
    ir.Has: "Has subject kinds mutation",
    ir.Narrow: "Narrow value kinds",
    ir.ListOf: "ListOf items",
    ir.MapOf: "MapOf entries",
    ir.RecordOf: "RecordOf name fields",
    ir.Aggregate: "Aggregate name source",
    ir.Builtin: "Builtin name arguments",
    ir.Call: "Call receiver function arguments",
    ir.MethodCall: "MethodCall receiver name arguments",
    ir.Into: "Into target slot",
    ir.Spawn: "Spawn what values into",
    ir.Emit: "Emit name fields",
    ir.Let: "Let local value",
    ir.Assign: "Assign target op value",
    ir.Evaluate: "Evaluate value",
    ir.If: "If test then otherwise",
    ir.For: "For local source where body",
    ir.Repeat: "Repeat count body",
    ir.Break: "Break",
    ir.Return: "Return value",
    ir.Halt: "Halt event cancel",
    ir.Pick: "Pick branches",
    ir.Move: "Move verb what into",
    ir.Destroy: "Destroy what",
    ir.Become: "Become subject what",
    ir.Do: "Do subject name instrument agent",
    ir.Try: "Try attempt",
    ir.Signal: "Signal name",
    ir.Apply: "Apply what values target duration source",
    ir.Remove: "Remove target kinds mutation",
    ir.Grant: "Grant what target",
    ir.Activate: "Activate skill on",
    ir.Remember: "Remember target name record",
}


def _spell(value: object) -> str:
    if isinstance(value, Declared):
        return value.name
    if form := _FORMS.get(type(value)):
        name, *fields = form.split()
        return f"{name}({' '.join(_spell(getattr(value, field)) for field in fields)})"
    if isinstance(value, tuple):
        return f"[{' '.join(map(_spell, value))}]"
    return "" if isinstance(value, frozenset) else str(value)


def fingerprint(node: Keyed) -> str:
    return blake2b(_spell(node).encode("utf-8", "replace"), digest_size=6).hexdigest()


def recall(prints: Mapping[str, str], nodes: Mapping[str, Keyed]) -> dict[str, str]:
    """Takes a save's keys to words. A hash that no block has, or that several differ under, tells nothing."""
    packs = {
        pack: blocks
        for pack, blocks in json.loads(_PACKS.read_text("utf-8")).items()
        if any(blocks[key][0] == prints[key] for key in blocks.keys() & prints.keys())
    }
    released: dict[str, list[str]] = {key: each for blocks in packs.values() for key, each in blocks.items()}
    taken = {key: fingerprint(node) for key, node in nodes.items()}
    spellings: dict[str, set[str]] = {}
    for key, node in nodes.items():
        spellings.setdefault(taken[key], set()).add(node.words)

    def words(key: str) -> str:
        if key in released and released[key][0] == prints[key]:
            return released[key][1]
        found = {nodes[key].words} if taken.get(key) == prints[key] else spellings.get(prints[key], set())
        return min(found) if len(found) == 1 else UNKNOWN

    named = {key: words(key) for key in prints}
    # The save lists no other blocks. Those outside the packs are taken to be as they were, and so no edits.
    said = set(named.values())
    others = {
        key + " 0" * (key in prints): node.words
        for key, node in nodes.items()
        if node.words not in said and not any(key.startswith(f"{p}.") or f" in {p}" in key for p in packs)
    }
    return others | {key: block[1] for key, block in released.items()} | named
