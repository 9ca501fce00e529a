"""Generated members and declarations."""

from tests.oracle.generator.dice import braced, joined
from tests.oracle.generator.expressions import CAST, MOODS, NUMBERS, RISKY, STAGES, Scope
from tests.oracle.generator.statements import Statements

THING = Scope("thing")
SECONDS = {"second": 1, "minute": 60, "hour": 3_600, "day": 86_400}
POLICIES = (
    "replace",
    "extend",
    "prolong",
    "stack 3",
    "independent 2",
    "keep",
    "strongest power",
    "strongest power",
)
SKILL_KINDS = ("instant", "duration", "duration", "ammo", "next", "toggle", "passive")


class Declarations(Statements):
    def line(self, scope, aimed):
        """One line of a passive. It modifies nothing that the gates around it, which `aimed` names, read."""
        return self.weighted(
            (4 * self.has("rates"), lambda: self.rate(scope)),
            (
                5 * (self.has("modifiers") and aimed is not None),
                lambda: self.modify(scope.making(aimed), aimed),
            ),
            (
                1.5 * self.has("transfers"),
                lambda: self.per(scope, lambda amount: self.transfer(scope, amount)),
            ),
            (0.1, lambda: self.rate(scope)),
        )

    def per(self, scope, line):
        """`line` is given an amount that comes to about the same for each tick, whatever the period."""
        if self.maybe(0.65):
            return f"{line(self.step(scope))} per tick"
        period = self.one(*SECONDS)
        return f"{line(f'{self.step(scope)} * {SECONDS[period]}')} per {period}"

    def step(self, scope):
        return (
            self.one("1", "1", "0.5", "2", "0.3", "0.7", "3", "5 / 7", "(1 / 1.1)", "1e-9 / 200")
            if self.maybe(0.85)
            else f"{self.reading(scope)} / 4"
        )

    def rate(self, scope):
        return self.per(scope, lambda amount: f"{self.target(scope)} {self.one('+=', '-=')} {amount}")

    def modify(self, scope, prop):
        target = self.member(scope, prop)
        if prop == "position":
            return f"modify {target} = {self.point(scope)}"
        if prop not in NUMBERS:
            value = {"flag": self.test(scope, 0), "mood": self.one(*MOODS), "mate": self.thing(scope)}[prop]
            # With a codex, `parent` may be an object that is no thing.
            return f"modify {target} = {value}" + RISKY * (prop == "mate" and self.has("codex"))
        factor = self.one("0.5", "2", "1.5", "0.7", "0", f"{self.reading(scope)} / 5")
        group = self.one("", " group ward", " group ward", " group luck") * self.has("groups")
        blade = self.member(scope, "blade")
        return self.weighted(
            (5, lambda: f"modify {target} {self.one('+=', '-=')} {self.number(scope)}{group}"),
            (2, lambda: f"boost {target} by {self.one('50%', '-30%', '-80%', '100%', factor)}{group}"),
            (2, lambda: f"modify {target} *= {factor}{group}"),
            (
                2 * self.has("dice"),
                lambda: f"modify {blade} {self.one('+=', '-=')} {self.one('1d4', 2.5, '1d6')}{group}",
            ),
            (0.7, lambda: f"modify {target} = {self.number(scope)}"),
        )

    def passive(self, scope, props=None):
        """Lines, perhaps in an aura, perhaps under a gate. `props` are those that they may modify."""
        if props is None:
            props = (*NUMBERS * 2, "flag", "mood", "mate", *["position"] * self.has("grid"))
        aimed = self.one(*props) if props and self.maybe(0.7) else None
        gates = scope.making(aimed) if aimed else scope
        if (self.has("auras") or self.has("grid")) and self.maybe(0.4):
            name = self.fresh("u")
            steady = gates.but(steady=True)
            source = self.things(gates) if self.maybe(0.7) else f"[{self.query(steady)}]"
            where = f" where {self.test(steady.but(things=(name,)), 0)}" * self.maybe(0.5)
            lines = braced(f"for {name} in {source}{where}", [self.line(scope.but(things=(name,)), aimed)])
        else:
            lines = [self.line(scope, aimed)]
        if self.maybe(0.45):
            return lines
        if self.has("events") and self.maybe(0.15):
            lines += self.handler(scope)
        if self.has("timers") and self.maybe(0.2):
            lines += self.block(f"every {self.period(scope)}", scope, 1)
        return braced(f"passive when {self.test(gates)}", lines)

    def hearing(self, scope, event):
        field = {"ping": "who", "pong": "who", "applying": "target", "applied": "target"}.get(event)
        near = {"thing": ("self", "self", "parent", "mate"), None: CAST}.get(scope.me, ("parent",))
        text = f"on {event}" + f"({field}: {self.one(*near)})" * (bool(field) and self.maybe(0.5))
        text += f" priority {self.one(1, 5, -1)}" * self.maybe(0.3)
        return text + f" when {self.test(scope)}" * self.maybe(0.9 if event == "tick" else 0.3)

    def handler(self, scope):
        event = self.weighted(
            (5 * self.has("events"), lambda: self.one("ping", "ping", "pong")),
            (3 * self.has("on tick"), lambda: "tick"),
            (1.5 * self.has("statuses"), lambda: self.one("applying", "applied")),
            (self.has("skills"), lambda: self.one("started", "ended")),
            (0.01, lambda: "ping"),
        )
        if event in ("ping", "pong"):
            scope = scope.but(event=event, numbers=("n",), things=("who",), tier=1 if event == "ping" else 3)
        elif event != "tick":
            scope = scope.but(event=event if event == "applying" else None, tier=3)
        return self.block("once " * self.maybe(0.15) + self.hearing(scope, event), scope)

    def members(self, scope, low, high):
        has = self.has
        hears = 3 * has("events") + 1.5 * has("on tick") + has("statuses") + 0.5 * has("skills")
        return self.some(
            low,
            high,
            lambda: self.weighted(
                (7, lambda: self.passive(scope)),
                (3 * has("when"), lambda: self.block(f"when {self.test(scope)}", scope)),
                (2 * has("timers"), lambda: self.block(f"every {self.period(scope)}", scope)),
                (hears, lambda: self.handler(scope)),
                (1, lambda: self.block(f"on {self.one('spawn', 'destroy')}", scope.but(tier=2))),
                (0.7 * has("errors"), lambda: [f"invariant {self.test(scope)}"]),
            ),
        )

    def stages(self, names, above, starts):
        """`above` are the props that their lines may modify."""

        def stage(name, start):
            lines = self.some(0, 1, lambda: self.passive(THING, above))
            for hook in ("enter", "exit"):
                lines += self.block(f"on {hook}", THING, 1) if self.maybe(0.3) else []
            head = f"stage {name}" + f" from {start}" * (start is not None)
            return braced(head + " alert watch" * self.maybe(0.1), lines)

        return joined(map(stage, names, starts))

    def bands(self, above):
        return self.stages(STAGES, above, (self.one(None, None, 1), self.one(2, 3, 4.5), self.one(6, 7, 10)))

    def prop(self, name):
        ends = THING.making(name).but(steady=True)
        first = self.literal() if self.maybe(0.7) else f"({self.number(ends.but(runs=True))} ?? 4)"
        low, high, ratio = self.one("0", "0", "0", "1", "-3"), self.one("10", "10", "6", "12"), ""
        if self.has("moving ends") and self.maybe(0.2 if name == "a" else 0.6):
            high = (
                "a"
                if name != "a" and self.maybe(0.5)
                else f"({self.reading(ends)} + {self.number(ends)} / 2)"
            )
            low = f"({self.reading(ends)} - 5)" if self.maybe(0.15) else low
            ratio = " keeps ratio" * self.maybe(0.4)
        lines = self.bands(("c", "mood")) if name == "b" and self.has("stages") else []
        if self.maybe(0.12):
            return braced(f"prop {name} = {first}", lines)
        for end, back in (("min", "+="), ("max", "-=")):
            if self.has("range blocks") and self.maybe(0.35):
                carry = [f"{name} {back} {self.count(2, 9)}"] * self.maybe(0.5)
                lines += self.block(f"on {end}", THING.but(tier=1), 1, carry)
        return braced(f"prop {name} = {first} in {low}..{high}{ratio}", lines)

    def slot(self, name, first):
        dormant = name == "box" and self.has("dormancy") and self.maybe(0.8)
        accepts = "thing" if first or self.maybe(0.8) else self.one("shiny", *self.types)
        text = "dormant " * dormant + f"slot {name} accepts {accepts}"
        text += f" holds {self.one(1, 2, 2, 'a / 3')}" * self.maybe(0.5)
        text += f" put_in {self.one(self.span(), 'instrument.size * 1 tick')}" * self.maybe(0.4)
        if self.has("piles"):
            text += " ordered" * (name == "bag" or self.maybe(0.7)) + " locked" * self.maybe(0.3)
        if self.has("cells"):
            text += f" capacity {self.one(2, 4, 'a')} of size" * self.maybe(0.3)
            text += f" placement {self.one('auto', 'manual', 'none')}" * self.maybe(0.2)
            if self.maybe(0.25) and not first:
                return braced(
                    text, [f"cell accepts {self.one(*self.types)} holds 2", self.one("cell holds 1", "cell")]
                )
            text += self.one("", " cells 1", " cells 2", " cells 1 of 2", " cells 2 of 2")
        return [text]

    def type(self, name):
        first = name == self.types[0]
        lines = ["tags shiny", "prop rare = 2"] * (first or self.maybe(0.3))
        lines += [flag for flag in ("bound", "unstackable", "unusable") if self.maybe(0.1) and not first]
        lines += joined(self.prop(prop) for prop in NUMBERS if prop not in self.shared)
        lines += joined(self.slot(slot, first) for slot in self.slots)
        lines += [f"size = {self.count(0, 3)}"]
        if self.has("overrides") and self.maybe(0.6):
            lines += braced("override passive nature", self.passive(THING))
            lines += self.block("override on pong as habit", THING.but(tier=3), 1)
        lines += [f"override formula worth(x: number) = super(x) + {self.literal()}"] * self.maybe(0.3)
        lines += ["modify c += sum(x.c for x in bag) / 2"] * (self.has("modifiers") and self.maybe(0.1))
        single = name == "t3" and self.has("errors") and self.maybe(0.4)
        return braced(
            "singleton " * single + f"type {name}: thing" + ", tool" * self.has("codex"),
            lines + self.members(THING, 1, 3),
        )

    def trait(self):
        lines = [
            "prop mate: thing = none",
            "prop flag = false",
            "prop size: number",
            "formula worth(x: number) -> number = x + size",
        ]
        lines += ["prop log: [number] = []", "prop tally: [temper: number] = [:]"] * self.has("data")
        if self.has("overrides"):
            lines += ["passive nature { modify size += 0.5 }", "on pong as habit { signal beep }"]
        lines += ["prop blade: dice = 1d6 + 1"] * self.has("dice")
        lines += ["slot kit accepts skill"] * bool(self.skills)
        memory = self.one("uses: pair keeps 3", "uses keeps 3 { x: number; y: number }")
        lines += [f"memory {memory}"] * self.has("mutations")
        return braced("trait thing" + ": piece" * self.has("grid"), lines)

    def extension(self):
        """What all the types share, so that it carries over a `become`."""
        total = THING.making("total")
        moods = self.stages(MOODS, ("c",), [None] * 3) if self.has("stages") and self.maybe(0.2) else []
        lines = braced("prop mood: temper = calm", moods)
        lines += joined(self.prop(name) for name in self.shared)
        staged = self.has("stages") and self.maybe(0.3)
        lines += braced(f"derived total: number = {self.number(total, 2)}", self.bands(()) if staged else [])
        if self.has("grid"):
            near = ("pieces_within(parent, position, {length})", "pieces_within(self, {point}, 1.5)")
            views = (*(self.filled(view, total) for view in near), self.pieces(total))
            lines += [f"derived view{index}: [thing] = {view}" for index, view in enumerate(views)]
        if self.has("loops"):
            # All on a loop of mates are `none`. With `??` it would matter which is read first.
            near = self.one("a", "b", "total")
            gate = self.one("mate != none", f"mate != none and {self.test(total.but(steady=True))}")
            lines += [f"derived echo: number = mate.echo + 1 if {gate} else {near}{RISKY}"]
        acting = THING.but(numbers=("k",), tier=2, runs=True)
        body = self.block("action act(k: number = 2) -> number", acting, 2, self.requires(acting))
        lines += [*body[:-1], f"  return {self.number(acting)}", "}"]
        if self.has("interactions"):
            poke, mend = (
                THING.but(things=things, tier=1) for things in (("agent",), ("agent", "instrument"))
            )
            lines += self.block("interaction poke", poke, 2, self.requires(poke))
            head = f"interaction mend with {self.one('thing', 'shiny')} takes {self.duration(THING)}"
            lines += self.block(head, mend, 2, self.requires(mend))
        if self.has("mutations"):
            share = f" when {self.one(50, 60, 100)}% of uses match y == 1"
            share += f" after {self.count(1, 3)}" * self.maybe(0.7)
            lines += self.mutation("m1", share) + self.mutation(
                "m2", self.one("", f" when {self.test(THING)}")
            )
        return braced("extend thing", lines)

    def requires(self, scope):
        return [f"require {self.test(scope)}{self.one('', ' else nope')}"] * self.maybe(0.5)

    def hooks(self, scope, *names):
        return joined(self.block(f"on {name}", scope, 2) for name in names if self.maybe(0.5))

    def mutation(self, name, when):
        until = f" until {self.test(THING)}" * self.maybe(0.5)
        return braced(
            f"mutation {name}{when}{until}", self.passive(THING) + self.hooks(THING, "gained", "lost")
        )

    def counts(self):
        def moment(*events):
            text = self.one(*events) + self.one("", "", "(who: parent)", "(who: self.source)")
            return text + f" when {self.test(Scope('status'), 0)}" * self.maybe(0.15)

        if self.maybe(0.5):
            return f"turns on {moment('ping', 'pong') if self.maybe(0.8) else 'tick'}"
        return f"turns from {moment('ping')} to {moment('ping', 'pong')}"

    def status_type(self, name):
        lines = [f"prop power = {self.literal()} in 0..12", f"stacking {self.one(*POLICIES)}"]
        lines += [f"{self.one('power', 'power', 'stacks')} -= {self.one(1, 0.5)} per tick"] * self.maybe(0.25)
        lines += [f"counts {self.counts()}"] * (name in self.counting)
        return braced(f"status {name}", lines + self.members(Scope("status", tier=2), 1, 3))

    def skill_type(self, name):
        kind, scope = self.one(*SKILL_KINDS), Scope("skill", tier=2)
        lines = self.members(scope, 1, 2)
        if kind == "passive":
            return braced(
                f"passive skill {name}", lines + self.requires(scope) + self.hooks(scope.but(tier=3), "start")
            )

        def heard():
            return self.hearing(
                scope, self.one("ping", "ping", "ping", "pong", "tick" if self.has("on tick") else "ping")
            )

        lines += [
            f"cost = {self.one(0, 2, 3, 4.5)}",
            f"initial = {self.count(0, 4)}",
            f"charges = {self.count(1, 2)}",
        ]
        lines += [f"duration = {self.span()}"] * (kind == "duration" or (kind == "ammo" and self.maybe(0.5)))
        lines += [f"ammo = {self.count(1, 3)}"] * (kind == "ammo")
        lines += [f"spend ammo {heard()}"] * (kind in ("ammo", "next"))
        gain = self.per(scope, lambda amount: f"gain {amount}")
        lines += [gain + f" when {self.test(scope)}" * self.maybe(0.3)] * self.maybe(0.8)
        lines += [f"gain {self.count(1, 2)} {heard()}"] * self.maybe(0.4)
        lines.append(
            "trigger " + self.one("manual", "when ready", "when ready", f"when {self.test(scope)}", heard())
        )
        lines += self.requires(scope) * self.maybe(0.5)
        tuned = self.one("cost", "charges", "gain_rate")
        lines += [f"modify {tuned} += {self.one('1', 'parent.a / 4', '-parent.b / 8')}"] * self.maybe(0.3)
        return braced(f"{kind} skill {name}", lines + self.hooks(scope.but(tier=3), "start", "end"))
