"""Puts the checked members together into types, and everything into the program."""

from dataclasses import replace
from typing import Any

from hoyle import ir
from hoyle.check.analysis import Analysis
from hoyle.check.declarations.props import described
from hoyle.check.symbols.entries import Entry, Pieces, Shape
from hoyle.check.symbols.findings import Findings
from hoyle.check.symbols.names import GLOBALS
from hoyle.syntax import nodes

_TABLES = ("prop", "slot", "function", "interaction", "mutation")


class Assembler:
    """A prop with another first value is a copy, which the types with that same value share.

    Many types share a member, so each is sorted once: `named` has what it enters in a type's tables, by its
    space, and `active` are those that do more than be there.
    """

    def __init__(self, an: Analysis) -> None:
        self.an = an
        self.copies: dict[tuple[Entry, Entry], ir.Prop] = {}
        type = an.type_of(an.kinds.mutations_prop)
        self.mutations = ir.Prop(ir.MUTATIONS, type, ir.Value((), type=type), writable=False)
        self.named = {member: _named(member) for member in an.kinds.defined if member.space in _TABLES}
        self.active = {m for m in an.kinds.defined if m.pieces or (m.space == "prop" and m.made.stages)}

    def type_def(self, shape: Shape) -> ir.TypeDef:
        node, entry = shape.entry.node, shape.entry
        flags = set[str]().union(*(holder.flags for holder in shape.holders))
        traits = (self.an.kinds.shapes[key].entry for key in shape.traits if key != shape.key)
        made = ir.TypeDef(
            shape.key,
            frozenset(trait.full for trait in traits if not trait.built_in),
            frozenset(shape.tags),
            node.singleton,
            "bound" in flags,
            "unstackable" not in flags,
            "unusable" not in flags,
            **described(entry),
        )
        self._fill_tables(shape, made)
        for body in (holder.node for holder in shape.holders if isinstance(holder.node, nodes.Definition)):
            made.claims |= body.claims if body is node or not node.claims else frozenset()
            for name in body.without:
                made.slots.pop(name, None)
        whole = Pieces(hooks={"start": [], "end": []})
        reactions: list[ir.When | ir.Prop] = []
        for member in filter(self.active.__contains__, shape.entries):
            if member.space == "prop" and member.made.stages:
                reactions.append(made.props[member.name])
            if member.pieces and not _is_foreign(shape, member):
                reactions += member.pieces.reactions
                _add(whole, member.pieces)
        if made.mutations:
            made.props[ir.MUTATIONS] = self.mutations
        made.passives, made.lines, made.reactions = (
            tuple(whole.passives),
            tuple(whole.lines),
            tuple(reactions),
        )
        made.timers, made.invariants = tuple(whole.timers), tuple(whole.invariants)
        made.handlers = tuple(handler for written, handler in whole.handlers if _stands(shape, written))
        if shape.form == "status":
            stacking = shape.members.get(("stacking", ""))
            made.status = stacking.made if stacking else ir.Status(place=entry.place)
            if counts := shape.members.get(("counts", "")):
                made.status = replace(made.status, counts="from" if counts.node.start else "on")
            if made.status.policy == "stack" and "stacks" in made.props:
                made.props["stacks"] = replace(made.props["stacks"], high=made.status.most)
        elif shape.form == "skill":
            hooks = tuple(whole.hooks["start"]), tuple(whole.hooks["end"])
            made.skill = ir.Skill(
                node.skill, tuple(whole.requires), tuple(whole.triggers), *hooks, place=entry.place
            )
            if node.skill == "passive":
                made.props["active"] = replace(made.props["active"], first=ir.Value(True, type=ir.BOOL))
        return made

    def _fill_tables(self, shape: Shape, made: ir.TypeDef) -> None:
        tables = {space: getattr(made, f"{space}s") for space in _TABLES}
        given = list(shape.settings)
        for member in shape.entries:
            if named := self.named.get(member):
                tables[member.space].update(named)
            elif member.kind == "first value":
                given.append(member.name)
        for name in filter(made.props.__contains__, given):
            prop = shape.members["prop", name]
            if prop.kind == "prop" and (first := shape.first_value(prop)):
                made.props[name] = self._copy(prop, first)

    def _copy(self, prop: Entry, first: Entry) -> ir.Prop:
        if first.value and (prop, first) not in self.copies:
            copy = self.copies[prop, first] = ir.Prop(**vars(prop.made))
            copy.first = first.value
            if self.an.type_of(prop) is ir.UNKNOWN:
                copy.type = first.value.type
        return self.copies.get((prop, first), prop.made)


def _named(member: Entry) -> dict[str, Any]:
    """Itself, and for a memory the prop that counts all that it has been given."""
    if member.kind != "memory":
        return {member.name: member.made}
    name, zero = ir.total_of(member.name), ir.Value(0, type=ir.NUMBER, place=member.place)
    return {
        member.name: member.made,
        name: ir.Prop(name, ir.NUMBER, zero, writable=False, place=member.place),
    }


def _is_foreign(shape: Shape, member: Entry) -> bool:
    """Whether it is a line for another form of type, or a `gain` in a skill that has no points."""
    if isinstance(member.node, nodes.Gain) and shape.entry.node.skill == "passive":
        return True
    return shape.concrete and member.only_for not in (None, shape.form)


def _add(whole: Pieces, part: Pieces) -> None:
    whole.passives += part.passives
    whole.lines += part.lines
    whole.handlers += part.handlers
    whole.timers += part.timers
    whole.invariants += part.invariants
    whole.requires += part.requires
    whole.triggers += part.triggers
    for name, blocks in part.hooks.items():
        whole.hooks[name] += blocks


def _stands(shape: Shape, written: nodes.Node) -> bool:
    """Whether a handler, which may be inside a passive, has not been replaced."""
    name = getattr(written, "name", None)
    return not name or shape.members["handler", name.text].node is written


def assemble(an: Analysis, scenarios: list[Entry]) -> ir.Program:
    names, kinds = an.names, an.kinds
    program = ir.Program(an.clock or 0, scenarios=tuple(entry.made for entry in scenarios))
    assembler = Assembler(an)
    program.types = {shape.key: assembler.type_def(shape) for shape in kinds.types()}
    traits = (shape for shape in kinds.shapes.values() if not shape.concrete and not shape.entry.built_in)
    program.traits = {shape.key: assembler.type_def(shape) for shape in traits}
    program.doc_consts = an.doc_consts
    tables: dict[str, Any] = {"const": program.consts, "enum": program.enums, "function": program.functions}
    for entry in names.current:
        tables.get(entry.space, {})[entry.full] = entry.made
    program.records = an.records
    standing = [entry for entry in names.standing() if entry.kind == "handler"]
    program.handlers = tuple(handler for e in standing if e.pieces for _, handler in e.pieces.handlers)
    _fill_bodies(an)
    program.settings = frozenset(an.settings_known)
    program.signals, program.reasons = frozenset(an.survey.signals), frozenset(an.survey.reasons)
    for name in names.known(GLOBALS, names.outside):
        found = names.find(name, GLOBALS, names.outside)
        if all(entry.owner == found[0].owner for entry in found):
            program.names[name] = found[0].full
    for entry in names.current:
        if entry.owner and entry.kind in GLOBALS:
            program.names[entry.full] = entry.full
    aside = Findings()
    for name in (*program.names, *kinds.tags):
        pack, _, short = name.rpartition(".")
        ref = nodes.Ref(nodes.Ident(short), nodes.Ident(pack) if pack else None)
        keys = kinds.find(ref, names.outside, aside)
        if keys is not None:
            program.kinds[name] = keys & kinds.concrete
    for module in names.modules:
        for key, value in (module.metadata or {}).items():
            program.metadata[key] = _merged(program.metadata.get(key), value)
        for node in module.declarations:
            if isinstance(node, nodes.Renamed):
                program.renames[tuple(part.text for part in node.old)] = node.new.text
    return program


def _merged(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | new
    return old + new if isinstance(old, list) and isinstance(new, list) else new


def _fill_bodies(an: Analysis) -> None:
    """Gives each `super()` of a handler or an interaction the body that it stands for."""
    made = [member.pieces for holder in an.kinds.holders for member in holder.entries] if an.bodies else []
    for entry, function in an.bodies.items():
        if isinstance(entry.made, ir.Interaction):
            function.parameters = ((entry.made.instrument, None), (entry.made.agent, None))
            function.body = entry.made.body
        for pieces in filter(None, (entry.pieces, *made)):
            for written, handler in pieces.handlers:
                if written is entry.node:
                    function.parameters, function.body = ((handler.local, None),), handler.body
        for blocks in entry.pieces.hooks.values() if entry.pieces else ():
            function.body = blocks[0] if blocks else function.body
