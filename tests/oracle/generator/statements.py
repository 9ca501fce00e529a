"""Generated statements, each as a list of lines."""

from tests.oracle.generator.dice import braced
from tests.oracle.generator.expressions import CAST, MOODS, NUMBERS, Expressions


class Statements(Expressions):
    def block(self, head, scope, most=2, first=()):
        scope, lines = scope.but(runs=True, nesting=scope.nesting + 1), list(first)
        if self.maybe(0.15):
            name, mutable = self.fresh("n"), self.maybe(0.5)
            lines.append(
                f"{'var' if mutable else 'let'} {name}{self.one('', ': number')} = {self.number(scope)}"
            )
            scope = scope.but(numbers=(*scope.numbers, name), variables=scope.variables + (name,) * mutable)
        for _ in range(self.count(1, most)):
            lines += self.statement(scope)
        return braced(head, lines)

    def statement(self, scope):
        has, compound = self.has, scope.nesting < 3
        lines = self.weighted(
            (8, lambda: self.write(scope)),
            (1.5, lambda: f"signal {self.one('beep', 'boop')}"),
            (0.5, lambda: "settle"),
            (2 * compound, lambda: self.control(scope)),
            (2 * (has("timers") and compound), lambda: self.timer(scope)),
            (1.5 * has("transfers"), lambda: self.transfer(scope)),
            (2.5 * (len(self.slots) > 1), lambda: self.placing(scope)),
            (
                1.5 * has("become"),
                lambda: f"become {self.kind()} for {self.thing(scope)}".removesuffix(" for self"),
            ),
            (2 * has("piles"), lambda: self.pile(scope)),
            (6 * has("grid"), lambda: self.walk(scope)),
            (0.3 * (scope.event is not None), lambda: f"if {self.test(scope, 0)} {{ return }}"),
            (2.5 * (has("events") and scope.tier < 3), lambda: self.emit(scope)),
            (0.7 * (scope.tier < 2), lambda: self.call(scope)),
            (1.5 * (has("interactions") and scope.tier < 1), lambda: self.interact(scope)),
            (3 * has("statuses"), lambda: self.status(scope)),
            (2 * has("skills"), lambda: self.skill(scope)),
            (2 * has("mutations"), lambda: self.habit(scope)),
            (5 * bool(scope.event), lambda: self.answer(scope)),
            (2 * bool(scope.variables), lambda: f"{self.one(*scope.variables)} += {self.number(scope, 0)}"),
        )
        return self.lines(lines)

    def lines(self, written):
        return [written] if isinstance(written, str) else written

    def target(self, scope):
        return self.member(scope, self.one(*NUMBERS))

    def write(self, scope):
        return self.weighted(
            (7, lambda: f"{self.target(scope)} {self.one('=', '+=', '-=', '-=')} {self.number(scope)}"),
            (0.5, lambda: f"{self.target(scope)} *= {self.one('0.5', '2', '-1', '3 / 7')}"),
            (1, lambda: f"{(own := self.target(scope))} = min({own} + {self.literal()}, 11)"),
            (1.5, lambda: f"{self.member(scope, 'flag')} = {self.test(scope, 0)}"),
            (0.7, lambda: f"{self.member(scope, 'mood')} = {self.one(*MOODS)}"),
            (1, lambda: f"{self.member(scope, 'mate')} = {self.thing(scope)}"),
            (self.has("data"), lambda: f"{self.member(scope, 'log')} += [{self.number(scope, 0)}]"),
            (
                self.has("data"),
                lambda: f"{self.member(scope, 'tally')} += [{self.one(*MOODS)}: {self.literal()}]",
            ),
            (0.5 * self.has("data"), lambda: f'cast.note = text({self.number(scope)}) + "!"'),
            (
                self.has("dice"),
                lambda: f"{self.member(scope, 'blade')} {self.one('=', '+=', '-=')} {self.one('1d4', 2)}",
            ),
            (0.3, lambda: f"cast.makes = {self.one(*self.types)}"),
            (0.3 * self.has("cells"), lambda: f"{self.member(scope, 'size')} = {self.count(0, 3)}"),
        )

    def control(self, scope):
        name = self.fresh("x")
        each = scope.but(things=(name,))

        def otherwise():
            return self.block(f"if {self.test(scope)}", scope)[:-1] + self.block("} else", scope, 1)

        def pick():
            branches = [self.block(f"{self.number(scope, 0)} =>", scope, 1) for _ in range(2)]
            return braced("pick", branches[0] + branches[1])

        def leaving():
            return [f"if {self.test(each, 0)} {{ {self.one('break', 'continue')} }}"] * self.maybe(0.4)

        return self.weighted(
            (3, lambda: self.block(f"if {self.test(scope)}", scope)),
            (1, otherwise),
            (1.5, lambda: self.block(f"for {name} in {self.things(scope)}", each, 1, leaving())),
            (
                0.7,
                lambda: self.block(f"for {name} in {self.things(scope)} where {self.test(each, 0)}", each, 1),
            ),
            (0.7, lambda: self.block(f"repeat {self.count(2, 3)}", scope, 1)),
            (2 * self.has("chance"), pick),
        )

    def rationed(self, count, lines):
        """Keeps rules from making objects or timers without end."""
        return braced(f"if cast.{count} < 5", [f"cast.{count} += 1", *lines])

    def timer(self, scope):
        inner = scope.but(scenario=False, event=None)
        if self.maybe(0.7):
            return self.block(f"after {self.duration(scope)}", inner)
        return self.rationed("wound", self.block(f"every {self.period(scope)}", inner))

    def period(self, scope):
        reading = self.reading(scope.but(runs=False, scenario=False))
        return self.weighted(
            (6, self.span),
            (1, lambda: f"{self.one(9, 15)} ticks / {self.one('2.2', '7')}"),
            (1, lambda: f"max(1, {reading}) * 1 tick"),
            (2, lambda: f"floor({reading} - {self.count(0, 6)}) * 1 tick"),
            (self.has("chance"), lambda: "random_int(-2, 3) * 1 tick"),
            (self.has("errors"), lambda: f"risky(6, min({reading}, 12)) * 1 tick"),
        )

    def transfer(self, scope, amount=None):
        text = f"transfer {amount or self.number(scope)} from {self.target(scope)} to {self.target(scope)}"
        return text + f" as {self.one('1', '3', '0.5', self.reading(scope))}" * self.maybe(0.3)

    def place(self, scope):
        thing = self.thing(scope)
        return self.one(thing, thing, *(f"{thing}.{slot}" for slot in self.slots * 2), f"place_of({thing})")

    def spawn(self, scope, into):
        values = [f"{name}: {self.number(scope, 0)}" for name in NUMBERS if self.maybe(0.2)]
        given = f"({', '.join(values)})" if values else ""
        return f"spawn {self.kind()}{given}{into}"

    def placing(self, scope):
        def spawn():
            made = self.spawn(scope, f" into {self.place(scope)}" * self.maybe(0.8))
            return self.rationed("born", [f"{self.one(*CAST)} = " * self.maybe(0.4) + made])

        return self.weighted(
            (2, spawn),
            (4, lambda: f"move {self.thing(scope)} into {self.place(scope)}"),
            (0.5, lambda: f"drop {self.thing(scope)} into {self.place(scope)}"),
            (2 * scope.scenario, lambda: f"cast.why = try put {self.thing(scope)} into {self.place(scope)}"),
            (0.8, lambda: f"destroy {self.thing(scope)}"),
        )

    def pile(self, scope):
        thing, holder = self.thing(scope), self.one(self.thing(scope), CAST[0])
        return self.weighted(
            (3, lambda: f"move {thing} into {holder}.bag at {self.one(0, 0, 1, self.number(scope, 0))}"),
            (2, lambda: f"shuffle {holder}.bag"),
            (
                2,
                lambda: self.rationed(
                    "born", [f"spawn copy of {thing}" + f" into {holder}" * self.maybe(0.8)]
                ),
            ),
        )

    def emit(self, scope):
        name = "ping" if (scope.tier < 1 and self.maybe(0.7)) or self.maybe(0.03) else "pong"
        emit = f"emit {name}(who: {self.thing(scope)}, n: {self.number(scope, 0)})"
        return self.one(
            emit,
            f"{self.target(scope)} = {emit}.n",
            f"cast.heard = {emit}.cancelled" if name == "ping" else emit,
        )

    def call(self, scope):
        call = f"{self.thing(scope)}.act({self.number(scope, 0) if self.maybe(0.7) else ''})"
        return self.one(call, f"cast.count += {call}") if self.has("errors") else f"cast.why = try {call}"

    def interact(self, scope):
        names = ("poke", "mend") * self.has("interactions") + ("tend", "pour") * self.has("codex")
        verb = "start" if self.maybe(0.35) else "do"
        name = self.one(*names) if scope.scenario or verb == "start" else "poke"
        text = f"{verb} {self.thing(scope)}.{name}"
        text += f" with {self.thing(scope)}" * self.maybe(0.85 if name in ("mend", "pour") else 0.1)
        text += f" by {self.thing(scope)}" * self.maybe(0.5)
        return (
            text
            if self.has("errors") and not scope.scenario and self.maybe(0.3)
            else f"cast.why = try {text}"
        )

    def apply(self, scope):
        name = self.one(*self.statuses)
        in_turns = name in self.counting and self.maybe(0.8)
        span = (
            self.one("1 turn", "2 turns", f"{self.number(scope, 0)} turns")
            if in_turns
            else self.duration(scope)
        )
        text = f"apply {name}" + f"(power: {self.number(scope, 0)})" * self.maybe(0.6)
        text += f" to {self.thing(scope)}" + f" for {span}" * self.maybe(0.85)
        return text + f" from {self.thing(scope)}" * self.maybe(0.4)

    def status(self, scope):
        def some():
            return "self" if scope.me == "status" else f"first({self.thing(scope)}.statuses)"

        return self.weighted(
            (5 if scope.tier < 3 else 0.2, lambda: self.apply(scope)),
            (0.7, lambda: f"remove {self.one(*self.statuses, 'status')} from {self.thing(scope)}"),
            (
                bool(self.counting),
                lambda: f"last({self.thing(scope)}.statuses).turns_left {self.one('=', '-=')} 1",
            ),
            (0.7, lambda: f"{some()}.remaining {self.one('=', '+=', '-=')} {self.span()}"),
            (1, lambda: f"{some()}.{self.one('stacks', 'power')} {self.one('+=', '-=')} {self.count(1, 2)}"),
        )

    def skill(self, scope):
        skill = "self" if scope.me == "skill" else f"{self.thing(scope)}.kit[{self.one(0, 0, 1)}]"
        written = self.one("points", "points", "stored", "ammo_left", "cost", "charges")
        return self.weighted(
            (3 if scope.tier < 3 else 0.2, lambda: f"cast.why = try activate {skill}"),
            (1, lambda: f"deactivate {skill}"),
            (2, lambda: f"{skill}.{written} {self.one('=', '+=', '-=')} {self.count(0, 3)}"),
            (0.7, lambda: f"{skill}.time_left {self.one('=', '+=', '-=')} {self.span()}"),
            (0.3, lambda: f"move {skill} into {self.thing(scope)}"),
        )

    def habit(self, scope):
        thing, mutation = self.thing(scope), self.one("m1", "m2")
        return self.weighted(
            (4, lambda: f"remember {thing}.uses(x: {self.number(scope, 0)}, y: {self.count(0, 1)})"),
            (2 * self.has("codex"), lambda: f"remember {thing}.marks(deep: {self.test(scope, 0)})"),
            (1, lambda: f"grant {mutation} to {thing}"),
            (1, lambda: f"remove {self.one(mutation, f'first({thing}.mutations)')} from {thing}"),
        )

    def answer(self, scope):
        """What only a handler of that event can do."""
        if scope.event == "applying":
            return self.one(
                "event.duration *= 0.5",
                f"event.duration += {self.span()}",
                "turns -= 1",
                "effect.power += 1",
                "cancel",
            )
        halt = self.one("stop", "cancel", "cancel") if scope.event == "ping" else "stop"
        return self.one(
            f"n = (n * 2 + {self.count(1, 5)}) mod 13",
            f"n += {self.number(scope, 0)}",
            "n = (n * 3 + 1) mod 11",
            halt,
        )
