"""The reference as plain data, which every format is written from. docs/reference.md lists its keys."""

import os
from collections.abc import Hashable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from hoyle import ir
from hoyle.diagnostics import did_you_mean
from hoyle.output.diagnostics import diagnostic_data
from hoyle.program import Loaded, WrongCall
from hoyle.program.files import real
from hoyle.reference.members import Member, members_of, signature
from hoyle.reference.phrases import kind_of
from hoyle.reference.sentences import Sentences
from hoyle.runtime.builtins.docs import filled
from hoyle.runtime.errors import FAULTS, LimitPassed

Data = dict[str, Any]

LISTS = ("types", "traits", "globals")
RELATIONS = {"made_by": "Made by", "applied_by": "Applied by", "used_by": "Used by"}

# Of the props that the engine gives a skill or a status, the others only keep count.
_TUNED = ("cost", "initial", "charges", "gain_rate", "ammo", "duration")
_MOST_VALUES = 10_000  # In one prop or const. Lists that share their parts can be vast when written out.


def reference(loaded: Loaded, only: str | None = None) -> Data:
    """Each of `LISTS` has entries in order of name. They may share their parts.

    With `only`, it has just the types of that trait or tag, and their traits.
    """
    kinds = loaded.program.kinds
    if only is not None and only not in kinds:
        raise WrongCall(f"there is no trait or tag `{only}`", did_you_mean(only, kinds))
    diagnostics = [diagnostic_data(diagnostic) for diagnostic in loaded.diagnostics]
    lists = _Writer(loaded).write(None if only is None else kinds[only])
    return {"title": title_of(loaded), "diagnostics": diagnostics, **lists}


def title_of(loaded: Loaded) -> str:
    """The name of the project's folder, or of the pack, the file or the folder that was given."""
    configs, named = loaded.snapshot.configs, [s for s in loaded.snapshot.sources if s.named]
    if not configs and named and (named[0].pack or len(named) == 1):
        return named[0].pack or Path(named[0].file).stem
    return min((real(source.file).parent for source in configs or named), default=Path()).name or "Rules"


def _file_names(loaded: Loaded) -> dict[str, str]:
    """From the game's own folder, since a reference is published and the author's disk is no one's affair."""
    packs = {s.file: f"{s.pack}/{Path(s.file).name}" for s in loaded.snapshot.sources if s.pack}
    own = {file: real(file) for file in loaded.snapshot.contents() if file not in packs}
    root = os.path.commonpath([path.parent for path in own.values()] or [Path()])
    return packs | {file: path.relative_to(root).as_posix() for file, path in own.items()}


def props_of(type: ir.TypeDef) -> list[ir.Prop]:
    props = (prop for prop in type.props.values() if prop.keeps is None and " " not in prop.name)
    return [prop for prop in props if prop.place.file or prop.name in _TUNED]


class _Writer:
    def __init__(self, loaded: Loaded) -> None:
        self.say, self.program = Sentences(loaded), loaded.program
        self.files = _file_names(loaded)
        self.rules: dict[Hashable, tuple[Data, list[tuple[str, str]]]] = {}
        self.links: dict[str, dict[str, dict[str, None]]] = {}  # By id and relation, the ids of the others.
        types = (*self.program.types.values(), *self.program.traits.values())
        firsts = (prop for type in types for prop in type.props.values() if prop.type is ir.NUMBER)
        self.shares = {prop.place for prop in firsts if prop.place.file and self.say.is_share(prop.first)}

    def write(self, only: frozenset[str] | None) -> Data:
        program = self.program
        types = [type for type in program.types.values() if only is None or type.name in only]
        had = {f"trait {name}" for type in types for name in type.traits}
        # A trait comes after those that it builds on, so that each rule is first met where it belongs.
        traits = [trait for trait in program.traits.values() if only is None or trait.name in had]
        traits.sort(key=lambda trait: len(trait.traits))
        made = {
            "traits": [self.type(trait) for trait in traits if trait.name.count(" ") == 1],
            "types": [self.type(type) for type in types if " " not in type.name],
            "globals": list(self.globals()) if only is None else [],
        }
        for entries in made.values():
            entries.sort(key=lambda entry: entry["name"])
        ids = {entry["id"] for entries in made.values() for entry in entries}
        for entry in (entry for entries in made.values() for entry in entries):
            links = self.links.get(entry["id"], {})
            makers = links.get("made_by", {}).keys() | links.get("applied_by", {}).keys()
            for relation in RELATIONS:
                others = links.get(relation, {}).keys() - (makers if relation == "used_by" else ())
                entry[relation] = sorted((others & ids) - {entry["id"]})
        for rule, _ in self.rules.values():
            rule["mentions"][:] = [id for id in rule["mentions"] if id in ids]
        return {key: made[key] for key in LISTS}

    def entry(
        self, kind: str, id: str, name: str, node: ir.Described, owner: ir.TypeDef | None = None
    ) -> Data:
        doc = filled(self.say.model, node.doc, node.place.file, owner)
        return {
            "name": name,
            "id": id,
            "kind": kind,
            "doc": doc,
            "file": self.files.get(node.place.file, ""),
            "line": node.place.line,
        }

    def link(self, id: str, links: Iterable[tuple[str, str]]) -> None:
        for relation, other in links:
            self.links.setdefault(other, {}).setdefault(relation, {})[id] = None

    def type(self, type: ir.TypeDef) -> Data:
        say, props, is_trait = self.say, props_of(type), type.name in self.program.traits
        name = say.name_of(type.name)
        kind = "trait" if is_trait else "status" if type.status else "skill" if type.skill else "type"
        entry = self.entry(kind, f"trait {name}" if is_trait else name, name, type, type)
        entry["traits"] = sorted(map(say.name_of, type.traits))
        entry["tags"] = sorted(tag for tag in type.tags if tag != kind and " " not in tag)
        entry |= {"props": {}, "derived": {}, "shown": {}, "rules": []}
        values, say.links = {}, {}
        for prop in props:
            value = values[prop.name] = self.first(type, prop)
            say.note(value)
            say.note_consts(prop.first)
            entry["derived" if prop.derived else "props"][prop.name] = say.data(value, [_MOST_VALUES])
            entry["shown"][prop.name] = self.shown(type, prop, value)
        self.link(entry["id"], say.links)
        for member in members_of(type, props, say):
            rule, links = self.rule(member, entry, type)
            entry["rules"] += [rule] if rule["lines"] or rule["doc"] else []
            for relation, held in (link for link in links if link[1].startswith(".")):
                say.links = {}
                say.note(values.get(held[1:]), relation)
                self.link(entry["id"], say.links)
        return entry

    def shown(self, type: ir.TypeDef, prop: ir.Prop, value: Any) -> str:
        if value is not None:
            return self.say.shown(value, prop.type, prop.place in self.shares)
        match prop.first:
            case ir.Value():
                return ""
            case ir.Builtin("roll", (thrown,)) if dice := self.first(type, thrown):
                return str(dice)
            case ir.Builtin("random" | "random_int", (low, high)):
                ends = [self.first(type, end) for end in (low, high)]
                if None not in ends:
                    return " to ".join(dict.fromkeys(self.say.shown(end, prop.type) for end in ends))
        return "varies"

    def first(self, type: ir.TypeDef, what: ir.Prop | ir.Expr) -> Any:
        """None if it cannot be had without a world, or fails."""
        match what:
            case ir.Prop(name) | ir.Read(ir.Self(), name, "value"):
                with suppress(*FAULTS, LimitPassed):
                    return self.say.model.first_value(type.name, name)
            case _:
                return self.say.fixed(what)
        return None

    def rule(
        self, member: Member, entry: Data, type: ir.TypeDef | None
    ) -> tuple[Data, list[tuple[str, str]]]:
        """It is `from` the first trait that had it. What a tag or `any` was given is each type's own."""
        say = self.say
        if member.key not in self.rules:
            say.links = {}
            rule: Data = {
                "section": member.section,
                "name": member.name,
                "doc": None,
                "lines": member.write(),
            }
            rule["mentions"] = list(dict.fromkeys(id for _, id in say.links))
            rule["from"] = entry["name"] if entry["kind"] == "trait" else None
            self.rules[member.key] = rule, list(say.links)
        rule, links = self.rules[member.key]
        if rule["from"] not in entry.get("traits", ()):
            rule = rule | {"from": None} if rule["from"] else rule
            self.link(entry["id"], links)
        if (node := member.described) and node.doc:
            rule = rule | {"doc": filled(say.model, node.doc, node.place.file, type)}
        return rule, links

    def globals(self) -> Iterable[Data]:
        say, program = self.say, self.program
        for const in (const for const in program.consts.values() if " " not in const.name):
            name, say.links = say.name_of(const.name), {}
            entry = self.entry("const", f"const {name}", name, const)
            value = say.fixed(ir.ConstOf(const.name))
            say.note(value)
            self.link(entry["id"], say.links)
            yield entry | {
                "shown": {name: say.shown(value, const.value.type, say.is_share(const.value))},
                "rules": [],
            }
        for function in program.functions.values():
            if " " not in function.name and not function.for_scenarios:
                kind, name = kind_of(function), say.name_of(function.name)
                entry = self.entry(kind, f"{kind} {name}", name, function)
                member = Member(
                    function, "Rules", signature(function), None, partial(say.blocks, function.body)
                )
                yield entry | {"shown": {}, "rules": [self.rule(member, entry, None)[0]]}
        events: dict[str, Data] = {}
        for handler in program.handlers:
            name = f"on {say.name_of(handler.event)}"
            node = ir.Described(name, place=handler.place)
            entry = events.setdefault(
                name, self.entry("reaction", name, name, node) | {"shown": {}, "rules": []}
            )
            member = Member(handler, "Rules", "", None, partial(say.handler, handler))
            entry["rules"].append(self.rule(member, entry, None)[0])
        yield from events.values()


def tables(data: Data) -> list[Data]:
    """One for each trait, each tag and each kind of type: `kind`, `name`, `columns`, and `rows` as ids.

    A column is a value that half of the rows have, unless it is another trait's.
    Those that differ come first.
    """
    groups: dict[tuple[str, str], list[Data]] = {}
    for entry in data["types"]:
        names = dict.fromkeys(entry["tags"], "tag") | dict.fromkeys(entry["traits"], "trait")
        for name, kind in (*names.items(), (entry["kind"], "kind")):
            groups.setdefault((kind, name), []).append(entry)
    traits, made = {trait["name"]: trait["shown"] for trait in data["traits"]}, []
    of_traits = set[str]().union(*traits.values())
    for (kind, name), rows in sorted(groups.items()):
        seen: dict[str, list[str]] = {}
        for row in rows:
            for column, shown in row["shown"].items():
                seen.setdefault(column, []).append(shown)
        columns = [column for column, cells in seen.items() if 2 * len(cells) >= len(rows) and any(cells)]
        if own := traits.get(name) if kind == "trait" else None:
            columns = [column for column in columns if column in own or column not in of_traits]
        columns.sort(key=lambda column: len(set(seen[column])) == 1)
        made.append({"kind": kind, "name": name, "columns": columns, "rows": [row["id"] for row in rows]})
    return made
