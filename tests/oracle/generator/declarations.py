"""Generated members and declarations, the history, and their spread over files."""

from tests.oracle.generator.expressions import CAST, MOODS, NUMBERS, RISKY, STAGES, Scope
from tests.oracle.generator.statements import Statements, braced

THING = Scope("thing")
CLOCKS = ("1s", "1s", "1s", "2s", "500ms", "3 per second")
POLICIES = ("replace", "extend", "stack 3", "independent 2", "keep", "strongest power", "strongest power")
SKILL_KINDS = ("instant", "duration", "duration", "ammo", "next", "toggle", "passive")

COMMON = f"""\
enum temper {{ {", ".join(MOODS)} }}
record pair(x: number, y: number)
const table = [calm: 1, tense: 5]
formula blend(x: number, y: number = 3) = (x + y) / 2
{RISKY}
event ping(who: thing, var n: number) cancellable
event pong(who: thing, var n: number)
action announce() {{ signal beep; signal boop }}
singleton type cast {{
  prop p1: thing = none
  prop p2: thing = none
  prop p3: thing = none
  prop why: reason = none
  prop makes: type thing = t1
  prop heard = false
  prop count = 0
  prop born = 0
  prop wound = 0
  prop note = ""
}}"""


def joined(parts):
    return [line for part in parts for line in part]


class Program(Statements):
    def some(self, low, high, make):
        return joined(make() for _ in range(self.count(low, high)))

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
                lambda: f"{self.transfer(scope, self.step(scope))} per {self.per()}",
            ),
            (0.1, lambda: self.rate(scope)),
        )

    def per(self):
        return self.one("tick", "tick", "tick", "second")

    def step(self, scope):
        return (
            self.one("1", "1", "0.5", "2", "0.3", "0.7", "3")
            if self.maybe(0.85)
            else f"{self.reading(scope)} / 4"
        )

    def rate(self, scope):
        return f"{self.target(scope)} {self.one('+=', '-=')} {self.step(scope)} per {self.per()}"

    def modify(self, scope, prop):
        target = self.member(scope, prop)
        if prop not in NUMBERS:
            value = {"flag": self.test(scope, 0), "mood": self.one(*MOODS), "mate": self.thing(scope)}[prop]
            return f"modify {target} = {value}"
        factor = self.one("0.5", "2", "1.5", "0.7", "0", f"{self.reading(scope)} / 5")
        return self.weighted(
            (5, lambda: f"modify {target} {self.one('+=', '-=')} {self.number(scope)}"),
            (2, lambda: f"boost {target} by {self.one('50%', '-30%', '-80%', '100%', factor)}"),
            (2, lambda: f"modify {target} *= {factor}"),
            (0.7, lambda: f"modify {target} = {self.number(scope)}"),
        )

    def passive(self, scope, props=("a", "a", "b", "b", "c", "c", "flag", "mood", "mate")):
        """Lines, perhaps in an aura, perhaps under a gate."""
        aimed = self.one(*props) if props and self.maybe(0.7) else None
        gates = scope.making(aimed) if aimed else scope
        if self.has("auras") and self.maybe(0.4):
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
            return braced(f"stage {name}" + f" from {start}" * (start is not None), lines)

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
        if self.has("cells"):
            text += f" capacity {self.one(2, 4, 'a')} of size" * self.maybe(0.3)
            text += f" placement {self.one('auto', 'manual', 'none')}" * self.maybe(0.2)
            if self.maybe(0.25) and not first:
                return braced(text, [f"cell accepts {self.one(*self.types)} holds 2", "cell holds 1"])
            text += self.one("", " cells 1", " cells 2", " cells 1 of 2", " cells 2 of 2")
        return [text]

    def type(self, name):
        first = name == self.types[0]
        lines = ["tags shiny", "prop rare = 2"] * (first or self.maybe(0.3))
        lines += [flag for flag in ("bound", "unstackable", "unusable") if self.maybe(0.1) and not first]
        lines += joined(self.prop(prop) for prop in NUMBERS if prop not in self.shared)
        lines += joined(self.slot(slot, first) for slot in self.slots)
        lines += [f"size = {self.count(0, 3)}"] * self.has("cells")
        lines += [f"override formula worth(x: number) = super(x) + {self.literal()}"] * self.maybe(0.3)
        lines += ["modify c += sum(x.c for x in bag) / 2"] * (self.has("modifiers") and self.maybe(0.1))
        single = name == "t3" and self.has("errors") and self.maybe(0.4)
        return braced("singleton " * single + f"type {name}: thing", lines + self.members(THING, 1, 3))

    def trait(self):
        lines = [
            "prop mate: thing = none",
            "prop flag = false",
            "prop size = 1",
            "prop log: [number] = []",
            "formula worth(x: number) = x + size",
        ]
        lines += ["slot kit accepts skill"] * bool(self.skills)
        lines += ["memory uses: pair keeps 3"] * self.has("mutations")
        return braced("trait thing", lines)

    def extension(self):
        """What all the types share, so that it carries over a `become`."""
        total = THING.making("total")
        moods = self.stages(MOODS, ("c",), [None] * 3) if self.has("stages") and self.maybe(0.2) else []
        lines = braced("prop mood: temper = calm", moods)
        lines += joined(self.prop(name) for name in self.shared)
        staged = self.has("stages") and self.maybe(0.3)
        lines += braced(f"derived total: number = {self.number(total, 2)}", self.bands(()) if staged else [])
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
            share = f" when {self.one(50, 60, 100)}% of uses match y == 1 after {self.count(1, 3)}"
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

    def status_type(self, name):
        lines = [f"prop power = {self.literal()} in 0..12", f"stacking {self.one(*POLICIES)}"]
        lines += [f"{self.one('power', 'power', 'stacks')} -= {self.one(1, 0.5)} per tick"] * self.maybe(0.25)
        return braced(f"status {name}", lines + self.members(Scope("status", tier=2), 1, 3))

    def skill_type(self, name):
        kind, scope = self.one(*SKILL_KINDS), Scope("skill", tier=2)
        lines = self.members(scope, 1, 2)
        if kind == "passive":
            return braced(f"passive skill {name}", lines)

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
        lines += [
            f"gain {self.step(scope)} per {self.per()}" + f" when {self.test(scope)}" * self.maybe(0.3)
        ] * self.maybe(0.8)
        lines += [f"gain {self.count(1, 2)} {heard()}"] * self.maybe(0.4)
        lines.append(
            "trigger " + self.one("manual", "when ready", "when ready", f"when {self.test(scope)}", heard())
        )
        lines += self.requires(scope) * self.maybe(0.5)
        tuned = self.one("cost", "charges", "gain_rate")
        lines += [f"modify {tuned} += {self.one('1', 'parent.a / 4', '-parent.b / 8')}"] * self.maybe(0.3)
        return braced(f"{kind} skill {name}", lines + self.hooks(scope.but(tier=3), "start", "end"))

    def wait(self, scope):
        ticks = self.one(
            "1 tick", "2 ticks", "4 ticks", "7 ticks", "12 ticks", "2.5 * 1 tick", "0.3 * 1 tick"
        )
        if self.maybe(0.7):
            return [f"wait {ticks}"]
        limit = self.fresh("limit")
        until = f"wait until {self.test(scope.but(runs=False))} or now >= {limit} within 20 ticks"
        return braced("if true", [f"let {limit} = now + {ticks}", until])

    def stow(self):
        """One of the cast goes into another, and perhaps out again after a while."""
        first = self.count(0, 2)
        thing, holder = CAST[first], CAST[(first + self.count(1, 2)) % 3]
        if self.maybe(0.3):
            return [f"cast.why = try put {thing} into {holder}.{self.one(*self.slots)}"]
        back = [f"wait {self.span()}", f"move {thing} into {holder}.bag"] * self.maybe(0.6)
        return [f"move {thing} into {holder}.box", *back]

    def pause(self):
        """An action for scenarios, in which the world settles after each statement."""
        scope = Scope(runs=True, steady=True, scenario=True, things=("who",))
        return self.block("action pause(who: thing)", scope.but(tier=1), 2, [f"wait {self.span()}"])

    def history(self):
        """Its objects are kept in `cast`, so that no local lives from one statement to the next."""
        scope = Scope(runs=True, scenario=True, things=CAST)
        sure = scope.but(steady=True)
        lines = ["spawn cast", f"cast.p1 = spawn {self.types[0]}"]
        for member in CAST[1:]:
            into = self.one(
                "", " into cast.p1", " into cast.p1.bag", " into cast.p2" if member != CAST[1] else ""
            )
            lines.append(f"{member} = {self.spawn(Scope(runs=True, steady=True), into)}")
        lines += [
            self.spawn(sure, f" into {self.place(sure)}") for _ in range(self.count(0, 2) * self.has("cells"))
        ]
        lines += [f"{member}.mate = {self.one(*CAST)}" for member in CAST if self.maybe(0.5)]
        lines += [
            f"spawn {skill} into {member}" for skill in self.skills for member in CAST if self.maybe(0.6)
        ]
        return lines + self.some(
            14,
            24,
            lambda: self.weighted(
                (5, lambda: self.wait(scope)),
                (5, lambda: self.statement(sure)),
                (
                    3 * self.has("statuses"),
                    lambda: [self.apply(sure.but(things=CAST[:1] * 3 + CAST)) for _ in "12"],
                ),
                (3 * (len(self.slots) > 1), lambda: self.lines(self.placing(sure))),
                (3 * self.has("dormancy") + 2 * self.has("trees"), self.stow),
                (1.5 * self.has("become"), lambda: [f"become {self.kind()} for {self.one(*CAST)}"]),
                (1.5 * self.has("skills"), lambda: [self.skill(sure)]),
                (0.5, lambda: [f"pause({self.one(*CAST)})"]),
                (2 * self.has("mutations"), lambda: [self.habit(sure)] * self.count(1, 3)),
                (1.5 * self.has("interactions"), lambda: [self.interact(sure)]),
                (1.5 * (self.has("events") or self.has("skills")), lambda: [self.emit(sure)]),
                (1.2, lambda: [f"measure {self.fresh('m')} = {self.number(sure)} ?? -1"]),
                (0.1 * self.has("errors"), lambda: [f"expect {self.test(scope)}"]),
            ),
        )

    def files(self):
        self.shared = [name for name in NUMBERS if self.maybe(0.5)]
        parts = [
            [f"clock {self.one(*CLOCKS)}", f"const knob = {self.count(1, 9)}"],
            self.trait(),
            self.extension(),
        ]
        parts.append(self.pause())
        parts += [self.type(name) for name in self.types]
        parts += [self.status_type(name) for name in self.statuses]
        parts += [self.skill_type(name) for name in self.skills]
        parts += [braced("extend thing", self.members(THING, 1, 2)) for _ in range(self.count(0, 2))]
        parts += [self.handler(Scope()) for _ in range(self.count(0, 2) * self.has("events"))]
        files = {"common.hoyle": [COMMON], "history.hoyle": braced('scenario "history"', self.history())}
        for part in parts:
            files.setdefault(self.one("x.hoyle", "y.hoyle", "z.hoyle"), []).extend(part)
        return {name: "\n".join(lines) + "\n" for name, lines in files.items()}
