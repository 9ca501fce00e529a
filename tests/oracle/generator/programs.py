"""A generated history, and the spread of a whole program over files."""

from tests.oracle.generator.codex import DYES, Codex, dumped
from tests.oracle.generator.declarations import THING
from tests.oracle.generator.dice import braced, text_of
from tests.oracle.generator.expressions import CAST, MOODS, NUMBERS, RISKY, Scope
from tests.oracle.generator.geometry import FIGURES, MAPS

CLOCKS = ("1s", "1s", "1s", "2s", "500ms", "3 per second", "60 per minute", "1800 per hour", "86400 per day")
COMMON = f"""\
enum temper {{ {", ".join(MOODS[:-1])} }}
extend temper {{ {MOODS[-1]} }}
renamed humour to temper
record pair(x: number, y: number)
const table: [temper: number] = [calm: 1, tense: 5]
const wares = [w1]
extend wares += [w2, w3]
trait ware {{
  prop heft = knob in 1..7 {{ stage slight; stage bulky from 4 }}
  prop price = 3 * heft in 0..(heft + 9)
  derived gain = less(price) if heft is bulky else 1
  formula less(x: number) = x - heft
  modify price += 1
}}
type w1: ware {{}}
type w2: ware {{ heft = 11 - w1.heft }}
type w3: ware {{ price = random_int(1, 4) + now / 1s }}
table stock: [type ware] from "stock.csv" key name
table pairs: [temper: pair] from "pairs.csv" key mood
formula blend(x: number, y: number = 3) = (x + y) / 2
formula risky(top: number, bottom: number) = top / floor(bottom / 4){RISKY}
decision fork(x: number) from [1, x, 9] = options[1] if chance(70%) else 9
decision toss(most: number = 3) from 1..most
event ping(who: thing, var n: number) cancellable
event pong(who: thing, var n: number)
action announce() {{ signal beep; signal boop }}
action assure(who: thing) {{ who.a += 1; expect true; who.b = who.b + who.a }}
action refuse() {{ require cast == none else nope }}
singleton type cast {{
  prop p1: thing = none
  prop p2: thing = none
  prop p3: thing = none
  prop why: reason = none
  prop makes: type thing = t1
  prop last: type = none
  prop work: any = none
  prop heard = false
  derived busy = born + wound
  prop count = 0
  prop born = 0
  prop wound = 0
  prop note = ""
}}"""


class Program(Codex):
    def wait(self, scope):
        ticks = self.one(
            "1 tick", "2 ticks", "4 ticks", "7 ticks", "12 ticks", "2.5 * 1 tick", "0.3 * 1 tick"
        )
        if self.maybe(0.5):
            return [f"wait {ticks}"]
        if self.maybe(0.4):
            parts = [
                f"wait {self.one('0.3', '0.5', '0.7', '1.5', '2.25')} * 1 tick"
                for _ in range(self.count(2, 4))
            ]
            return [line for part in parts for line in (part, *[self.remark(scope)] * self.maybe(0.3))]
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
        first = [f"wait {self.span()}", *[f"if {self.test(scope, 0)} {{ return }}"] * self.maybe(0.4)]
        return self.block("action pause(who: thing)", scope.but(tier=1), 2, first)

    def refusal(self, scope):
        """The last line is refused if none before it is."""
        attempt = self.weighted(
            (1, lambda: f"put {self.thing(scope)} into {self.place(scope)}"),
            (2 * self.has("interactions"), lambda: self.interact(scope).removeprefix("cast.why = try ")),
            (2 * self.has("skills"), lambda: f"activate first({self.thing(scope)}.kit)"),
            (1, lambda: f"{self.thing(scope)}.act()"),
        )
        if self.maybe(0.7):
            return braced("expect refused", [self.write(scope), attempt, "refuse()"])
        return braced("expect refused nope", [attempt if self.maybe(0.1) else self.write(scope), "refuse()"])

    def remark(self, scope):
        figure = f"({self.number(scope)} ?? -1)"
        return self.weighted(
            (4, lambda: f"measure {self.fresh('m')} = {figure}"),
            (1, lambda: f"show {figure}, {self.thing(scope)}"),
            (1, lambda: f"expect ({self.one(*CAST)}.a ?? 0) == 5 within {self.one(1000, 1000, 1000, 20)}"),
            (1, lambda: f"cast.last = type_of({self.thing(scope)})"),
        )

    def craft(self):
        """Fills an unfinished object, and works on it."""
        fill = f"cast.why = try put (spawn {self.one(*self.types)}) into cast.work"
        steps = [fill] * self.count(2, 3) + ["cast.why = try do cast.work.work"] * self.count(1, 2)
        return [f"if cast.work is not wip {{ cast.work = spawn {self.product}__made }}", *steps]

    def history(self):
        """Its objects are kept in `cast`, so that no local lives from one statement to the next."""
        scope = Scope(runs=True, scenario=True, things=CAST)
        sure = scope.but(steady=True)
        lines = ["spawn cast", *["spawn yard"] * self.has("codex"), f"cast.p1 = spawn {self.types[0]}"]
        for member in CAST[1:]:
            into = self.one(
                " into cast.p1" * self.has("grid"),
                " into cast.p1",
                " into cast.p1.bag",
                " into cast.p2" if member != CAST[1] else "",
            )
            lines.append(f"{member} = {self.spawn(Scope(runs=True, steady=True), into)}")
        lines += [
            self.spawn(sure, f" into {self.place(sure)}") for _ in range(self.count(0, 2) * self.has("cells"))
        ]
        lines += [f"{member}.mate = {self.one(*CAST)}" for member in CAST if self.maybe(0.5)]
        if self.has("grid"):
            lines += [f"{member}.position = point({self.count(0, 3)}, {self.count(0, 3)})" for member in CAST]
            survey = ", ".join(self.filled(figure, sure) for figure in FIGURES if self.maybe(0.3))
            lines += [f"measure survey = sum([0, {survey}])"]
        lines += [
            f"spawn {skill} into {member}" for skill in self.skills for member in CAST if self.maybe(0.6)
        ]
        return lines + self.some(
            12,
            22,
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
                (0.5, lambda: [f"{self.one('pause', 'assure')}({self.one(*CAST)})"]),
                (2 * self.has("mutations"), lambda: [self.habit(sure)] * self.count(1, 3)),
                (1.5 * self.has("interactions") + 4 * self.has("codex"), lambda: [self.interact(sure)]),
                (bool(self.product), self.craft),
                (
                    4 * bool(self.counting),
                    lambda: [f"emit {e}({self.one(*CAST[:2])}, 1)" for e in ("ping", "pong")],
                ),
                (4 * self.has("piles"), lambda: self.lines(self.pile(sure))),
                (8 * self.has("grid"), lambda: [self.walk(sure)]),
                (2 * self.has("loops"), lambda: [f"{self.one(*CAST)}.mate = {self.one(*CAST, 'none')}"]),
                (0.7, lambda: self.refusal(sure)),
                (0.5, lambda: [f"answer fork with {self.one(1, 9, 9, 9, 5)}", "cast.p1.a = fork(2)"]),
                (1.5 * (self.has("events") or self.has("skills")), lambda: [self.emit(sure)]),
                (2, lambda: [self.remark(sure)]),
                (0.1 * self.has("errors"), lambda: [f"expect {self.test(scope)}"]),
            ),
        )

    def files(self):
        self.shared = [name for name in NUMBERS if self.maybe(0.5)]
        codex, clock = self.has("codex"), self.one(*CLOCKS)
        defined = (*self.types, *self.statuses, *self.skills)
        self.in_yaml = [name for name in defined if codex and (name == self.types[0] or self.maybe(0.7))]
        self.dyes = DYES[: self.one(0, 0, 1, 1, 2)] * codex
        self.product = self.one(None, *(name for name in self.types if name in self.in_yaml))
        documents = self.codex(clock) if codex else {}
        parts = [self.trait(), self.extension(), self.pause()]
        parts += [[f"clock {clock}", f"const knob = {self.count(1, 9)}"]] * (not codex)
        parts += [["override decision fork(y: number) = super(y) if y > 4 else 1"]] * self.maybe(0.3)
        parts += [self.type(name) for name in self.types if name not in self.in_yaml]
        parts += [self.status_type(name) for name in self.statuses if name not in self.in_yaml]
        parts += [self.skill_type(name) for name in self.skills if name not in self.in_yaml]
        parts += [braced("extend thing", self.members(THING, 1, 2)) for _ in range(self.count(0, 2))]
        parts += [self.handler(Scope()) for _ in range(self.count(0, 2) * self.has("events"))]
        history = ['use "common.hoyle"', *["use grid", MAPS] * self.has("grid")]
        files = {
            "common.hoyle": [COMMON],
            "history.hoyle": history + braced('scenario "history"', self.history()),
        }
        for part in parts:
            files.setdefault(self.one("x.hoyle", "y.hoyle", "z.hoyle"), []).extend(part)
        texts = {name: text_of(lines) for name, lines in files.items()}
        texts["stock.csv"] = f"Name;Heft\nW 4;{self.count(0, 9)}\nW 5;\n"
        texts["pairs.csv"] = f"Mood,X,Y\nCalm,{self.count(1, 9)}.5,1/3\nWild,40%,-{self.count(1, 9)}\n"
        return texts | {name: dumped(document) for name, document in documents.items()}
