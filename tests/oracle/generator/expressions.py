"""The vocabulary of generated programs, and expressions over it."""

from dataclasses import dataclass, replace

from tests.oracle.generator.dice import Dice
from tests.oracle.generator.geometry import Geometry

# Each feature, and the share of programs that have it.
FEATURES = {
    "rates": 0.9,
    "modifiers": 0.7,
    "moving ends": 0.5,
    "range blocks": 0.5,
    "stages": 0.5,
    "when": 0.7,
    "timers": 0.5,
    "transfers": 0.25,
    "auras": 0.4,
    "now": 0.35,
    "curves": 0.35,
    "on tick": 0.2,
    "events": 0.45,
    "statuses": 0.45,
    "skills": 0.35,
    "mutations": 0.25,
    "trees": 0.6,
    "dormancy": 0.35,
    "cells": 0.25,
    "piles": 0.3,
    "dice": 0.25,
    "groups": 0.4,
    "turns": 0.5,
    "become": 0.3,
    "interactions": 0.3,
    "chance": 0.3,
    "data": 0.25,
    "errors": 0.2,
    "loops": 0.15,
    "overrides": 0.2,
}
# These make a program dear to check, so one that has them has fewer of the others.
LARGE_FEATURES = {"grid": 0.12, "codex": 0.17}

# What makes a prop's effective value reads only those before it here, so only `echo` depends on itself.
PROPS = ("a", "mate", "flag", "position", "b", "mood", "c", "total", "echo")
NUMBERS = ("a", "b", "c")
STAGES = ("low", "mid", "high")
MOODS = ("calm", "tense", "wild")
CAST = ("cast.p1", "cast.p2", "cast.p3")

# Ends each line on which a gate, an amount or a derived value may fail. When that is noticed depends on
# when they are read.
RISKY = "  # may fail"


@dataclass(frozen=True)
class Scope:
    """What may be written at some point. `me` is `thing`, `status`, `skill` or None."""

    me: str | None = None
    below: int = len(PROPS)  # Effective values may be read of the props before this position.
    steady: bool = False  # Nothing may fail, nor read the stored value of a later prop.
    runs: bool = False  # A statement runs here.
    scenario: bool = False
    numbers: tuple = ()
    variables: tuple = ()
    things: tuple = ()
    event: str | None = None
    tier: int = 0  # How many of `ping`, `act` and `pong` are out of reach, which keeps most chains short.
    nesting: int = 0

    def but(self, **changes):
        return replace(self, **changes)

    def making(self, prop):
        return self.but(below=PROPS.index(prop))

    def reads(self, prop):
        return PROPS.index(prop) < self.below


class Expressions(Dice, Geometry):
    def __init__(self, seed):
        super().__init__(seed)
        self.features = {name for name, share in LARGE_FEATURES.items() if self.maybe(share)}
        room = 0.7 if self.features else 0.95
        self.features |= {name for name, share in FEATURES.items() if self.maybe(share * room)}
        self.types = ["t1", "t2", "t3"][: self.count(2 if self.has("become") else 1, 3)]
        self.statuses = ["s1", "s2"][: self.count(1, 2)] if self.has("statuses") else []
        self.counting = [name for name in self.statuses if self.has("turns") and self.maybe(0.8)]
        self.skills = ["k1", "k2"][: self.count(1, 2)] if self.has("skills") else []
        self.slots = (
            ["bag", "box"] if self.has("trees") or self.has("dormancy") or self.has("cells") else ["bag"]
        )

    def has(self, feature):
        return feature in self.features

    def kind(self):
        return self.one(*self.types) if self.maybe(0.85) else "cast.makes"

    def literal(self):
        return self.one(*map(str, range(13)), "0.5", "2.5", "7.3", "1", "2", "3", "knob")

    def span(self):
        return self.one(
            "1 tick", "2 ticks", "3 ticks", "5 ticks", "8 ticks", "1.5 * 1 tick", "0.4 * 1 tick", "3s"
        )

    def duration(self, scope):
        return self.span() if self.maybe(0.8) else f"{self.number(scope, 0)} * 0.5 * 1 tick"

    def thing(self, scope):
        """An object of the trait `thing`, or none."""
        own, held = scope.me == "thing", scope.me is not None
        return self.weighted(
            (5 * own, lambda: "self"),
            (3 * own + 8 * (held and not own), lambda: "parent"),
            (8 * bool(scope.things), lambda: self.one(*scope.things)),
            (2, lambda: self.one(*CAST)),
            (1.5 * scope.reads("mate"), lambda: "mate" if own else f"{self.one(*CAST)}.mate"),
            (own, lambda: f"first({self.one(*self.slots)})"),
            (0.4 * held, lambda: "parent.parent"),
            (0.4, lambda: f"first(instances({self.one(*self.types)}))"),
            (scope.me == "status", lambda: "self.source"),
        )

    def member(self, scope, name):
        if scope.me and self.maybe(0.06):
            return f"ancestor.{name}"
        thing = self.thing(scope)
        return name if thing == "self" else f"{thing}.{name}"

    def things(self, scope):
        return self.weighted(
            (3, lambda: f"{self.thing(scope)}.{self.one(*self.slots)}"),
            (2, lambda: f"instances({self.one('thing', 'shiny', *self.types)})"),
            (0.5, lambda: f"[{self.thing(scope)}, {self.thing(scope)}]"),
            (0.5 * (not self.skills), lambda: f"{self.thing(scope)}.contents"),
            (8 * (self.has("grid") and scope.reads("position")), lambda: self.pieces(scope)),
        )

    def query(self, scope, item=None):
        name = self.fresh("q")
        inner = scope.but(things=(name,))
        text = f"{item(inner) if item else name} for {name} in {self.things(scope)}"
        if self.maybe(0.6):
            text += f" where {self.test(inner, 0)}"
        if self.maybe(0.35):
            keys = [self.reading(inner), *[f"{name}.mood"] * scope.reads("mood")]
            text += " order by " + ", ".join(
                key + self.one("", " desc") for key in keys[self.count(0, 1) - 1 :]
            )
            text += f" take {self.count(1, 2)}"
        return text

    def reading(self, scope):
        """A number that is read from the world."""
        known = [name for name in (*NUMBERS, "total") if scope.reads(name)]
        stored = [name for name in NUMBERS if name in known or not scope.steady]
        own = {
            "status": ("power", "power", "stacks"),
            "skill": ("points", "stored", "activations", "ammo_left"),
        }
        left = {"status": "remaining", "skill": "time_left"}.get(scope.me)
        return self.weighted(
            (10 * bool(known), lambda: self.member(scope, self.one(*known))),
            (1.5 * bool(stored), lambda: self.member(scope, self.one(*stored)) + ".base"),
            (0.5 * scope.reads("b"), lambda: self.member(scope, "b") + self.one(".max", ".min")),
            (4 * bool(scope.numbers), lambda: self.one(*scope.numbers)),
            (4 * (scope.me in own), lambda: self.one(*own[scope.me])),
            (1.5 * bool(left), lambda: f"({left} / 1 tick)"),
            (1.5 * self.has("now"), lambda: self.one("(now / 1 tick)", "(now / 3s)", "(now / 1 tick mod 7)")),
            (0.5, lambda: f"count({self.things(scope)})"),
            (
                2 * self.has("piles"),
                lambda: f"{self.one('first', 'last')}({self.thing(scope)}.bag).size.base",
            ),
            (scope.scenario, lambda: f"signals({self.one('beep', 'boop')})"),
            (0.3, lambda: f"cast.p1.{self.one('rare', 'size')}"),
            (0.5 * self.has("mutations"), lambda: f"count({self.thing(scope)}.uses)"),
            (2 * (self.has("loops") and scope.reads("echo")), lambda: self.member(scope, "echo")),
        )

    def number(self, scope, depth=1):
        if depth <= 0:
            return self.reading(scope) if self.maybe(0.75) else self.literal()

        def part():
            return self.number(scope, depth - 1)

        curves, risks = self.has("curves"), self.has("errors") and not scope.steady
        return self.weighted(
            (6, part),
            (3, self.literal),
            (3, lambda: f"({part()} {self.one('+', '-')} {part()})"),
            (1.5, lambda: f"({part()} {self.one('*', '/')} {self.one('2', '3', '0.7', '7', '-2')})"),
            (0.5, lambda: f"({part()} / 7 + {part()} / (abs({part()}) + 1.1) * 11)"),
            (1, lambda: f"{self.one('min', 'max')}({part()}, {part()})"),
            (0.3, lambda: f"clamp({part()}, 2, {part()})"),
            (1, lambda: f"{self.one('abs', 'floor', 'ceil')}({part()} - {self.literal()})"),
            (0.6, lambda: f"({part()} mod {self.one('3', '2.5', '-4')})"),
            (0.7, lambda: f"({self.reading(scope)} ?? {self.literal()})"),
            (0.7, lambda: f"({part()} if {self.test(scope, 0)} else {part()})"),
            (0.7, lambda: f"{self.one('sum', 'min', 'max')}({self.query(scope, self.reading)})"),
            (0.3, lambda: f"count({self.query(scope)})"),
            (0.4, lambda: f"blend({part()}{self.one('', ', y: ' + part())})"),
            (0.5 * scope.reads("a"), lambda: f"{self.thing(scope)}.worth({part()})"),
            (1.5 * curves, lambda: f"({part()} * {part()} / 10)"),
            (2 * curves, lambda: self.one("round({})", "sqrt(abs({}))", "(pow({}, 2) / 9)").format(part())),
            (5 * risks, lambda: f"(6 / floor({part()} / 4))" if scope.runs else f"risky(6, {part()})"),
            (3 * (scope.runs and self.has("chance")), lambda: self.chance(part)),
            (4 * self.has("data"), lambda: self.datum(scope, part)),
            (3 * self.has("grid"), lambda: self.figure(scope)),
            (3 * self.has("dice"), lambda: self.throw(scope, part)),
        )

    def chance(self, part):
        stream = self.stream()
        return self.one(
            f"random(0, {part()}{stream})",
            f"random_int(1, 6{stream})",
            f"choose([1, {part()}, 9]{stream})",
            f"choose([1, 5, 9], weights: [{part()}, {self.count(0, 2)}, 0]{stream})",
            f"shuffled([1, {part()}, 9]{stream})[1]",
            self.one(f"fork({part()})", "toss()", "toss(0)"),
        )

    def dice(self, scope, part):
        held = self.member(scope, "blade") + ".base" * (not scope.reads("total"))
        return self.one("2d6", "d4", f"({held} + 1d4)", f"(1d8 - {held})", f"(1d6 + {part()})", held)

    def throw(self, scope, part):
        dice = self.dice(scope, part)
        if scope.runs and self.maybe(0.6):
            return f"roll({dice}{self.stream()})"
        return f"{dice}.{self.one('min', 'max', 'mean')}"

    def stream(self):
        return self.one("", "", ', stream: "red"', ', stream: "blue"')

    def datum(self, scope, part):
        return self.weighted(
            (1, lambda: f"[{part()}, {part()}, 4][floor({part()}) mod 4]"),
            (1, lambda: f"sum({self.member(scope, 'log')})"),
            (1, lambda: f"pair(x: {part()}, y: 2).{self.one('x', 'y')}"),
            (1, lambda: f"count(1..min({part()}, 9))"),
            (1, lambda: f"{self.member(scope, 'tally')}[{self.one(*MOODS)}]"),
            (scope.reads("mood"), lambda: f"(table + [wild: {part()}])[{self.member(scope, 'mood')}]"),
            (0.5, lambda: f"sum(values({self.member(scope, 'tally')}))"),
            (0.5, lambda: f"table[last(keys({self.member(scope, 'tally')}))]"),
            (2, lambda: self.allotted(scope)),
            (3, lambda: self.of_a_type(part)),
        )

    def of_a_type(self, part):
        kind, prop = f"wares[floor({part()}) mod 4]", self.one("heft", "price")
        return self.one(
            f"{kind}.{self.one('gain', prop)}",
            f"stock[floor({part()}) mod 2].{prop}",
            f"pairs[{self.one(*MOODS)}].{self.one('x', 'y')}",
            f"{kind}.{prop}.{self.one('base', 'min', 'max')}",
            f"sum(each.gain for each in types(ware) where each.heft.stage == {kind}.heft.stage)",
            f'(1 if $"{{{kind}.heft:%}} {{{{" in ["{{_}}", $"{{{part()} * 100}}% {{{{"] else 0)',
        )

    def allotted(self, scope):
        lists = ", ".join(self.things(scope) for _ in "12")
        taken = f"allot([{lists}], [{self.count(0, 2)}, 1])[{self.count(0, 1)}]"
        return f"sum(each.size + each.a.base for each in {taken})" if scope.reads("a") else f"count({taken})"

    def test(self, scope, depth=1):
        def part():
            return self.test(scope, depth - 1)

        def number():
            return self.number(scope, depth)

        def thing():
            return self.thing(scope)

        def compare():
            return self.one("<", "<=", ">", ">=", "<", "<=", ">", ">=", "==", "!=")

        staged = self.has("stages") and scope.reads("b")
        modes = ("is", "is not", "is at least", "is at most")
        return self.weighted(
            (8, lambda: f"{self.reading(scope)} {compare()} {self.literal()}"),
            (
                2 * (self.has("errors") and not scope.steady and not scope.runs),
                lambda: f"risky(6, {number()}) > 3",
            ),
            (4, lambda: f"{number()} {compare()} {number()}"),
            (1, lambda: f"{self.reading(scope)} in {self.count(0, 5)}..{self.count(5, 10)}"),
            (3 * (depth > 0), lambda: f"({part()} {self.one('and', 'or')} {part()})"),
            (0.7 * (depth > 0), lambda: f"(not {part()})"),
            (
                0.5 * (depth > 0),
                lambda: f"{self.one('any', 'all')}({self.query(scope, lambda s: self.test(s, 0))})",
            ),
            (1.5 * scope.reads("flag"), lambda: self.member(scope, "flag")),
            (
                scope.reads("mood"),
                lambda: f"{self.member(scope, 'mood')} {self.one('==', *modes)} {self.one(*MOODS)}",
            ),
            (self.has("data") and scope.reads("mood"), lambda: f"{self.member(scope, 'mood')} in table"),
            (staged, lambda: f"{self.member(scope, 'b')}.stage == {self.member(scope, 'b')}.stage"),
            (3 * staged, lambda: f"{self.member(scope, 'b')} {self.one(*modes)} {self.one(*STAGES)}"),
            (
                2 * self.has("now"),
                lambda: f"now {compare()} {self.count(1, 20)} * {self.one('1', '0.7')} * 1 tick",
            ),
            (0.7 * self.has("now"), lambda: f"now mod 6 ticks < {self.span()}"),
            (0.5, lambda: f"{thing()} {self.one('is', 'is not', 'has')} {self.one('shiny', self.kind())}"),
            (0.5, lambda: f"{thing()} is gone"),
            (0.5, lambda: f"{thing()} in {self.things(scope)}"),
            (0.3, lambda: f"{thing()} {self.one('==', '!=')} {thing()}"),
            (
                0.5 * (self.has("cells") and scope.reads("a")),
                lambda: f"has_room({thing()}, {self.one(*self.types)})",
            ),
            (0.3 * self.has("become"), lambda: f"type_of({thing()}) == {self.one(*self.types)}"),
            (1.5 * bool(self.statuses), lambda: f"{thing()} has {self.one(*self.statuses)}"),
            (bool(self.skills), lambda: f"first({thing()}.kit).{self.one('active', 'ready')}"),
            (4 * (scope.me == "skill"), lambda: self.one("active", "active", "ready")),
            (self.has("mutations"), lambda: f"{thing()} has {self.one('m1', 'm2')}"),
            (2 * (scope.runs and self.has("chance")), lambda: "chance(50%)"),
        )
