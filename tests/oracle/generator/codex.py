"""Generated YAML, as plain data: conditions, passives and effects, and the definitions that hold them."""

import yaml

from tests.oracle.generator.declarations import POLICIES, SKILL_KINDS, THING, Declarations
from tests.oracle.generator.dice import text_of
from tests.oracle.generator.expressions import NUMBERS, STAGES, Scope

DYES = ("red", "blue")
OLDER = {"agent": "actor", "instrument": "dragged"}


class Dumper(yaml.CSafeDumper):
    """Writes embedded rules as they stand, so that each has a line of its own."""


Dumper.add_representer(
    str,
    lambda dumper, text: dumper.represent_scalar(
        "tag:yaml.org,2002:str", text, "|" if "\n" in text else None
    ),
)


def dumped(document):
    """A line for each innermost list or map, which the shrinker can take out. Shared parts become anchors."""
    return yaml.dump(document, Dumper=Dumper, sort_keys=False, default_flow_style=None, width=10**6)


class Entries(Declarations):
    def entries(self, *options):
        """A map of some of `(share, key, function)`."""
        return {key: make() for share, key, make in options if self.maybe(share)}

    def several(self, make, most=2):
        return [make() for _ in range(self.count(1, most))]

    def role(self, scope, *more):
        own = ("self", "self", "parent") if scope.me == "thing" else ("parent",)
        role = self.one(*own, *scope.things, *more)
        return OLDER.get(role, role) if self.maybe(0.5) else role

    def match(self):
        match = self.one({"tag": "shiny"}, {"tag": "handy"}, {"object": self.one(*self.types)})
        return {"not": match} if self.maybe(0.15) else match

    def amount(self, scope):
        return self.one(1, 2, 0.5, 3) if self.maybe(0.7) else self.number(scope.but(things=()), 0)

    def condition(self, scope, depth=1):
        known = [name for name in NUMBERS if scope.reads(name)]

        def of(**test):
            return {"subject": self.role(scope), **test}

        def quantity():
            return self.count(0, 9) if self.maybe(0.7) else of(prop=self.one(*known))

        def part():
            return self.condition(scope, depth - 1)

        order, among = self.one("lt", "lte", "gt", "gte", "eq", "neq"), self.one("in", "not_in")
        stage = {self.one("in_stage", "in_stage_or_above"): self.one(*STAGES)}
        return self.weighted(
            (6 * bool(known), lambda: of(prop=self.one(*known), **{order: quantity()})),
            (1.5, lambda: of(prop="state", **{among: [self.one("idle", "busy")]})),
            (3 * (self.has("stages") and scope.reads("b")), lambda: of(prop="b", **stage)),
            (1, lambda: of(slot=self.one(*self.slots), matches=self.match())),
            (1, lambda: self.one(of(matches=self.match()), of(in_slot=self.one(*self.slots)))),
            (2 * depth, lambda: {self.one("all", "any"): [part(), part()]}),
            (depth, lambda: {"not": part()}),
            (2, lambda: self.test(scope.but(runs=False, things=()), 0)),
        )

    def conditions(self, scope):
        return self.several(lambda: self.condition(scope), self.one(1, 1, 2))

    def amounts(self, scope, role, prop=None):
        return {role: {prop or self.one(*NUMBERS): self.amount(scope)}}

    def moving(self, scope, role):
        """A transfer."""
        ends = {"from": role(), "from_prop": self.one(*NUMBERS), "to": role(), "to_prop": self.one(*NUMBERS)}
        return ends | self.entries(
            (1, "amount", lambda: self.amount(scope)),
            (0.3, "to_amount", lambda: self.one(1, 3, 0.5)),
            (0.4, "allow_overflow", lambda: True),
            (0.4, "linked_add", lambda: self.amounts(scope, role())),
        )

    def passives(self, scope, props=NUMBERS):
        def passive():
            aimed = self.one(*props)
            gates, role = (
                scope.making(aimed),
                self.role(scope, "ancestor", *["child"] * (scope.me == "thing")),
            )
            if scope.me == "thing" and self.maybe(0.15):
                role = self.one("agent", "patient", *["instrument"] * (scope.things != ("agent",)))
            line = self.weighted(
                (4, lambda: {self.one("modify", "boost", "multiply"): self.amounts(gates, role, aimed)}),
                (3, lambda: {"add": {role: {self.one(*NUMBERS): self.one(1, -1, 0.5, -0.3)}}}),
                (1, lambda: {"transfer": self.moving(scope, lambda: self.role(scope)), "per": "second"}),
            )
            return (
                self.entries(
                    (0.6, "conditions", lambda: self.conditions(gates)),
                    (0.5 * self.has("groups"), "group", lambda: "ward"),
                )
                | line
            )

        return self.several(passive)

    def effect(self, scope, self_only=False, depth=1):
        def role(*more):
            return self.one("self", "self", "parent") if self_only else self.role(scope, *more)

        def move():
            what = self.one(
                *({"subject": name} for name in ("self", *scope.things)), {"subject_prop": "mate"}
            )
            to = self.one({"to": "self"}, {"to": "parent"}, {"to_prop": "mate"}, {"to_object": "yard"})
            to = {"to": {"subject": "parent", "prop": "mate"}} if self.maybe(0.1) else to
            if self.has("piles") and self.maybe(0.5):
                return what | {"to": "self", "to_slot": "bag", "at": self.count(0, 1)}
            return what | to | self.entries((0.4, "to_slot", lambda: self.one(*self.slots)))

        def branch():
            weight = {"weight": self.one(1, 2, {"subject": role(), "prop": "a"})}
            if self_only or self.maybe(0.4):
                return weight | self.effect(scope, self_only, 0)
            among = {"subject": role(), "slot": "bag"} | self.entries(
                (0.4, "matches", self.match), (0.5, "weight", lambda: {"subject": "picked", "prop": "a"})
            )
            return weight | {"among": among, "add": self.amounts(scope, "picked")}

        own, dye = scope.me == "thing", self.one(*self.dyes, "none")
        return self.weighted(
            (3, lambda: {self.one("set", "add"): self.amounts(scope, role("ancestor"))}),
            (1.5, lambda: {"set": {role(): {"state": self.one("idle", "busy")}}}),
            (2, lambda: {"transfer": self.moving(scope, role)}),
            (1.5 * own, lambda: {"move": move()}),
            (
                0.5,
                lambda: {"destroy": role() if self_only or not own else self.one(role(), {"prop": "mate"})},
            ),
            (0.2, lambda: {"destroy": {"subject": role(), "reason": "worn"}}),
            (2 * bool(self.dyes), lambda: {"become": {"subject": role(), "tint": dye}}),
            (1, lambda: {"signal": self.one("beep", {role(): "boop"})}),
            (2 * depth, lambda: {"pick": [branch(), branch()]}),
            (1.5, lambda: {"run": text_of(self.statement(scope.but(runs=True, nesting=2)))}),
        )

    def effects(self, scope, self_only=False):
        made = self.effect(scope, self_only) | (self.effect(scope, self_only) if self.maybe(0.3) else {})
        if scope.me == "thing" and self.maybe(0.25):
            into = self.one("same_slot", "self", "child", "parent", {"prop": "mate"})
            what = {"copy_of": {"prop": "mate"}} if self.maybe(0.25) else {"object": self.one(*self.types)}
            spawn = what | {"into": into, "count": self.count(1, 2)}
            return {"conditions": "cast.born < 4", **made, "run": "cast.born += 2", "spawn": spawn}
        return self.entries((0.3, "conditions", lambda: self.conditions(scope))) | made

    def blocks(self, scope, share, *events):
        return self.entries(*((share, f"on_{event}", lambda: self.effects(scope)) for event in events))


class Codex(Entries):
    def prop_entry(self, name):
        def stage(name, start):
            lines = self.entries(
                (bool(start), "min", lambda: start),
                (0.2, "alert", lambda: "watch"),
                (0.3, "passives", lambda: self.passives(THING, ("c",))),
            )
            return {"name": name} | lines | self.blocks(THING, 0.2, "enter", "exit")

        moves, blocks = name != "a" and self.has("moving ends"), 0.4 * self.has("range blocks")
        return self.entries(
            (1, "value", lambda: self.one(self.count(0, 9), self.count(0, 9), {"min": 1, "max": 9}, "knob")),
            (1, "range", lambda: {"min": 0, "max": self.one(10, "a" if moves else 12)}),
            (0.4 * moves, "keeps_ratio", lambda: True),
            (blocks, "on_min", lambda: self.effects(THING.but(tier=1), self_only=True)),
            (blocks, "on_max", lambda: self.effects(THING.but(tier=1), self_only=True)),
            (name == "b" and self.has("stages"), "stages", lambda: list(map(stage, STAGES, (None, 3, 7)))),
            # `c` may add up those below it, and would then depend on itself.
            (0.3 * (name == "a"), "inherit", lambda: True),
            (0.2 * (name != "a"), "base", lambda: {"subject": self.one("self", "parent"), "prop": "a"}),
        )

    def slot_entry(self, name):
        def cell():
            return {"accept": {"tag": "handy"}} | self.entries((0.5, "max", lambda: self.count(1, 2)))

        cells = self.one({"cell": cell()}, {"cell": cell(), "cell_count": 2}, {"cells": [cell(), cell()]})
        return cells | self.entries(
            (0.8 * (name == "box" and self.has("dormancy")), "dormant", lambda: True),
            (0.2, "holds", lambda: 2),
            (self.has("piles"), "ordered", lambda: True),
            (0.3 * self.has("piles"), "locked", lambda: True),
            (0.3, "capacity", lambda: 3),
            (0.15, "placement", lambda: [self.one("auto", "manual")]),
            (0.3, "put_in", lambda: {"duration": self.span()}),
        )

    def recipe(self):
        def step():
            matches = self.several(lambda: self.one({"tag": "handy"}, self.match()))
            needs = [match | {"count": self.one(1, 1, 1, 2), "consume": self.maybe(0.6)} for match in matches]
            return self.entries((0.85, "requires", lambda: needs)) | {"duration": 0.05}

        deftness = {"skill": "state", "from_stage": "busy", "minutes": self.one(-0.025, 0.05)}
        return {"made": {"steps": self.several(step)} | self.entries((0.5, "deftness", lambda: deftness))}

    def type_entry(self, name):
        first, own = name == self.types[0], [prop for prop in NUMBERS if prop not in self.shared]
        props = {prop: self.prop_entry(prop) for prop in own} | {"rare": {"value": 2}}
        return {"traits": ["thing", "tool"], "props": props} | self.entries(
            (first, "tags", lambda: ["shiny", *self.one([], ["location"], ["character"])]),
            (1, "values", lambda: {"size": self.count(0, 3)}),
            (1, "slots", lambda: {slot: self.slot_entry(slot) for slot in self.slots}),
            (1, "passives", lambda: self.passives(THING)),
            (0.15 * (not first), "bound_to_owner", lambda: True),
            (0.2, "stackable", lambda: False),
            (0.3, "remove_slots", lambda: ["equipment"]),
            (0.5, "covers", lambda: self.several(lambda: self.one("head", "feet"))),
            (0.8, "layer", lambda: "outer"),
            (0.2, "resists", lambda: self.conditions(THING)),
            (0.2, "interactions", lambda: {"tend": {"duration": self.span()}}),
            (0.4, "hoyle", lambda: text_of(self.members(THING, 1, 1))),
            (0.3, "on_spawn", lambda: self.effects(THING.but(tier=2))),
            (0.2, "on_destroy", lambda: self.effects(THING.but(tier=2))),
            (first and bool(self.dyes), "variation_axes", lambda: {"tint": {"of": {"tag": "dye"}}}),
            (name == self.product, "recipes", self.recipe),
        )

    def interaction_entry(self, scope):
        made = self.effects(scope)
        if "conditions" not in made and self.maybe(0.5):
            made["conditions"] = [{"test": self.test(scope), "reason": "nope"}]
        if "instrument" in scope.things and self.maybe(0.4):
            pouring = {"from": "instrument", "from_prop": "a", "to_prop": "b", "amount": 2}
            made |= {"transfer": pouring, "no_room_reason": "nope"}
        return made | self.entries(
            (0.7, "duration", lambda: self.one(self.span(), self.span(), self.span(), 0.5)),
            (0.3, "announce", lambda: "beep"),
            (0.5, "passives", lambda: self.passives(scope)),
        )

    def mutation_entry(self):
        share = {"at_least": "50%", "of": "marks", "match": "deep", "after": 2}
        gained = self.one({"share": share}, {"when": self.conditions(THING)})
        return (
            gained
            | self.blocks(THING, 0.4, "gained", "lost")
            | self.entries(
                (0.5, "until", lambda: self.conditions(THING)), (1, "passives", lambda: self.passives(THING))
            )
        )

    def tool(self):
        """The trait that every thing has if there is a codex."""
        tend = self.interaction_entry(THING.but(things=("agent",), tier=1))
        pour = self.interaction_entry(THING.but(things=("agent", "instrument"), tier=1))
        newer = {"tend": {"trigger": "menu", **tend}, "pour": {"trigger": {"drag": self.match()}, **pour}}
        older = {"actions": {"tend": tend}, "combinations": {"pour": {"with": self.match(), **pour}}}
        busy = {"name": "busy", "passives": self.passives(THING)}
        props = {"state": {"value": "idle", "stages": [{"name": "idle"}, busy]}, "volume": {"value": True}}
        made = {"tags": ["handy"], "props": props, "derived": {"bulk": "volume * size"}} | self.one(
            {"interactions": newer}, older
        )
        made["slots"] = {"equipment": {"cell": {"accept": {"tag": "handy"}}}}
        if self.has("mutations"):
            marks = {"keeps": 2} | self.one({"fields": {"deep": "bool"}}, {"record": "notch"})
            made |= {"memory": {"marks": marks}, "mutations": {"m3": self.mutation_entry()}}
        return made

    def status_entry(self, name):
        scope = Scope("status", tier=2)
        return {
            "stacking": self.one(*POLICIES),
            **self.entries((name in self.counting, "counts", self.counts)),
            "props": {"power": {"value": self.count(1, 9), "range": {"min": 0, "max": 12}}},
            "passives": self.passives(scope),
        } | self.blocks(scope, 0.3, "spawn", "destroy")

    def skill_entry(self):
        kind, scope = self.one(*(kind for kind in SKILL_KINDS if kind != "passive")), Scope("skill", tier=3)
        made = {
            "kind": kind,
            "cost": self.count(0, 4),
            "initial": 2,
            "charges": self.count(1, 2),
            "gain_rate": 1.5,
        }
        return (
            made
            | self.blocks(scope, 0.4, "start", "end")
            | self.entries(
                (kind == "duration", "duration", self.span),
                (kind == "ammo", "ammo", lambda: 2),
                (kind in ("ammo", "next"), "spend_ammo", lambda: "on ping"),
                (1, "gain", lambda: ["0.5 per tick", "1 on pong"]),
                (1, "trigger", lambda: self.one("manual", "when ready", "on ping")),
                (0.4, "conditions", lambda: self.conditions(scope)),
                (0.8, "while_active", lambda: self.passives(scope)),
            )
        )

    def patches(self, name, entry):
        entry["passives"].append({"doc": "cut", "add": {"self": {"a": 1}}})
        patches = [
            {"remove": f"{name}.passives", "where": {"doc": "cut"}},
            {"append": f"{name}.passives", "value": self.passives(THING)[0]},
            {"set": f"{name}.props.rare.value", "value": 5},
            {"add": f"{name}.props.spare", "value": {"value": 3}},
        ]
        return [patch for patch in patches if self.maybe(0.7)]

    def codex(self, clock):
        """Documents by file name, with each definition that is to be in YAML."""
        sections = {
            "traits": {"tool": self.tool()},
            "object_defs": {name: self.type_entry(name) for name in self.types if name in self.in_yaml},
            "statuses": {name: self.status_entry(name) for name in self.statuses if name in self.in_yaml},
            "skills": {name: self.skill_entry() for name in self.skills if name in self.in_yaml},
        }
        types = sections["object_defs"]
        mod = {"patch_object_defs": self.patches(self.types[0], types[self.types[0]]), "use": ["./base.yaml"]}
        for dye in self.dyes:
            sections["traits"][f"{dye}_dye"] = {"tags": ["dye"], "passives": self.passives(THING)}
            types[dye] = {"traits": [f"{dye}_dye"]}
        types["yard"] = {"singleton": True, "slots": {"bag": {"cell": {"accept": {"tag": "handy"}}}}}
        knob = self.one(self.count(1, 9), {"type": "number", "value": 4})
        base = {
            "anchors": [knob],
            "clock": clock,
            "required_props": {"handy": ["volume"]},
            "in_progress_tags": ["handy", "shiny"],
            "consts": {"knob": knob},
            "enums": {"grain": ["fine", "coarse"]},
            "records": {"notch": {"deep": "bool", "grain": {"type": "grain", "default": "fine"}}},
        } | self.entries((0.3 * bool(self.product), "crafting_conditions", lambda: ["cast.p1.a > 2"]))
        documents = {"base.yaml": base, "mod.yaml": mod}
        for section, definitions in sections.items():
            for name, entry in definitions.items():
                file = self.one("base.yaml", "more.yaml")
                documents.setdefault(file, {}).setdefault(section, {})[name] = entry
        return documents
