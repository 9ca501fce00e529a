"""Reads and writes props: effective values, ranges, range ends and transfers."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from hoyle import ir, numbers
from hoyle.numbers import ONE, rounded
from hoyle.trees import walk
from hoyle.values import STAGE, Dice, symbol
from tests.oracle.naive.expressions import nearest
from tests.oracle.naive.state import Frame, RuleError, Runaway, Thing
from tests.oracle.naive.statements import combine, numeric

READS = ir.Self | ir.Singleton | ir.Instances | ir.Now
FACETS = ("value", "min", "max", "stage")


def clamp(value, low, high):
    if value is not None and high is not None:
        value = min(value, high)
    if value is not None and low is not None:
        value = max(value, low)
    return value


def raised(factor, stacks):
    if stacks.denominator == 1:
        return Fraction(factor, ONE) ** stacks
    if factor < 0:
        return 1  # It has no such power, and a line that fails does nothing.
    return Fraction(numbers.power(factor, int(stacks * ONE)), ONE)


@lru_cache(1024)
def modifiers_of(type, name):
    return [line for line in type.lines if isinstance(line, ir.Modifier) and line.target.name == name]


@lru_cache(1)
def modified(program):
    lines = (line for type in program.types.values() for line in type.lines)
    return {line.target.name for line in lines if isinstance(line, ir.Modifier)}


@lru_cache(1024)
def can_move(prop):
    return any(isinstance(part, READS) for end in (prop.low, prop.high) if end for part in walk(end))


def is_beyond(type, name):
    """A prop that the type lacks is another object's."""
    return name not in type.props or needs_world(type, type.props[name].first)


def needs_world(type, code):
    return code is not None and any(
        isinstance(part, ir.Singleton | ir.Instances | ir.Now | ir.Parent)
        or (isinstance(part, ir.Builtin) and part.name.startswith("random"))
        or (isinstance(part, ir.Read) and is_beyond(type, part.name))
        for part in walk(code)
    )


class Props:
    def quietly(self, node, frame):
        """The value of a gate, an amount or a derived value, which is `none` after an error."""
        try:
            return node and self.value(node, frame)
        except RuleError:
            self.reached["error: in a gate or an amount"] += 1
            return None

    def read(self, thing, name, facet="value"):
        prop = thing and thing.type.props.get(name)
        if prop is None:
            return None
        if thing.gone and facet != "base":
            self.reached["a value of what is gone"] += 1
            return thing.frozen[name, facet]
        if name == ir.PARTIES and facet in ("value", "base"):
            own = tuple(tuple(party) for party in self.parties if thing in party)
            return thing.frozen[name, "value"] if thing.gone else own
        if name in thing.unborn and facet not in ("min", "max"):
            self.give_first_value(thing, name)
        if facet == "base":
            return self.base(thing, prop)
        if facet in ("min", "max"):
            return self.quietly(prop.low if facet == "min" else prop.high, Frame(thing))
        if (thing, name) in self.reading:
            if not prop.derived:
                raise Runaway  # Which modifier of a loop does nothing is not defined.
            self.reached["error: a value depends on itself"] += 1
            raise RuleError("a value depends on itself")
        self.reading.append((thing, name))
        try:
            value = self.effective(thing, prop)
        finally:
            self.reading.pop()
        return value if facet == "value" else self.stage_of(prop, value)

    def value_FirstOf(self, node, frame):
        """Of an object that is in no world, and has none of its type's lines."""
        type = self.program.types.get(self.value(node.target, frame))
        prop = type and type.props.get(node.name)
        if not prop or needs_world(type, {"min": prop.low, "max": prop.high}.get(node.facet, prop.first)):
            return None
        known = {name for name, p in type.props.items() if not (p.derived or needs_world(type, p.first))}
        alone = Thing(0, replace(type, lines=()), unborn=known)
        return self.read(alone, node.name, node.facet)

    def base(self, thing, prop):
        if prop.name not in thing.stored and not prop.derived:
            raise Runaway  # Its first value depends on itself.
        value = thing.stored.get(prop.name)
        return max(0, value) if prop.countdown and value is not None else value

    def range_of(self, thing, prop):
        if prop.low is None and prop.high is None:
            return None, None
        return self.quietly(prop.low, Frame(thing)), self.quietly(prop.high, Frame(thing))

    def stage_of(self, prop, value):
        found = None
        for stage in prop.stages if value is not None else ():
            if (
                (stage.start is None or self.fixed(stage.start) <= value)
                if numeric(prop.type)
                else stage.name == value
            ):
                found = symbol(STAGE, stage.name)
        return found

    def frames(self, scope, frame, evaluate):
        """One for each target of the auras around a line, where all of its gates hold."""
        if not scope:
            yield frame
        elif isinstance(scope[0], ir.Guard):
            if evaluate(scope[0].test, frame):
                yield from self.frames(scope[1:], frame, evaluate)
        else:
            for item in evaluate(scope[0].source, frame) or ():
                self.reached["aura"] += 1
                yield from self.frames(scope[1:], frame.plus(scope[0].local, item), evaluate)

    def stacks(self, thing):
        return self.read(thing, "stacks") if thing.type.status else ONE

    def modifiers(self, thing, name):
        """The operator, amount, owner and group of each line that applies, the oldest object's first."""
        # Until it has its first values and its place, only its lines on itself count.
        alone = not thing.placed
        for owner in [thing] if alone else self.things:
            for line in modifiers_of(owner.type, name):
                aura = any(isinstance(around, ir.Loop) for around in line.scope)
                if not (owner.awake or (alone and not (owner.shapes and owner.dormant))):
                    continue
                if alone and (aura or not isinstance(line.target.target, ir.Self)):
                    continue
                # Asking for the target first keeps a value from seeming to depend on its namesake elsewhere.
                if not aura and self.quietly(line.target.target, Frame(owner)) is not thing:
                    continue
                for frame in self.frames(line.scope, Frame(owner), self.quietly):
                    if not aura or self.quietly(line.target.target, frame) is thing:
                        with suppress(RuleError):
                            yield line.op, self.value(line.value, frame), owner, line.group

    def counted(self, lines):
        """The operator and whole amount of each line, but for those that their groups leave out."""
        groups = {}
        for op, amount, owner, group in lines:
            stacks = self.stacks(owner) * (-1 if op == "-=" else 1)
            if isinstance(amount, Dice):
                amount = amount.times(int(stacks / ONE))
                size = self.function_mean(amount)
            elif op == "*=":
                amount = raised(amount, Fraction(stacks, ONE))
                size = amount - 1
            else:
                amount = size = rounded(amount * stacks, ONE)
            groups.setdefault((group, op.replace("-", "+"), size > 0), []).append((size, amount))
        for (group, op, is_bonus), amounts in groups.items():
            self.reached["modifier: outdone in its group"] += bool(group and amounts[1:])
            yield from ((op, n) for _, n in ([(max if is_bonus else min)(amounts)] if group else amounts))

    def effective(self, thing, prop):
        value = self.quietly(prop.first, Frame(thing)) if prop.derived else self.base(thing, prop)
        lines = list(self.modifiers(thing, prop.name)) if prop.name in modified(self.program) else ()
        if not lines:
            return clamp(value, *self.range_of(thing, prop))
        if numeric(prop.type):
            lines = [line for line in lines if line[1] is not None]
        self.reached.update(f"modifier {op}" for op, *_ in lines)
        stand_ins = [amount for op, amount, *_ in lines if op == "="]
        if stand_ins:
            value = (prop.type == ir.BOOL and any(stand_ins)) or stand_ins[-1]
        if value is None:
            return value
        boost, product = ONE, Fraction(1, ONE)
        for op, amount in self.counted(line for line in lines if line[0] != "=" and line[1] is not None):
            if op == "+=":
                value += amount
            elif op == "boost":
                boost += amount
            else:
                product *= amount
        if not numeric(prop.type):
            return value
        value = clamp(nearest(value * max(0, boost) * product), *self.range_of(thing, prop))
        if abs(value) > numbers.LARGEST:
            raise Runaway
        return value

    def take_ends(self, thing, prop):
        """Notes where the ends are now, scales a value that keeps its ratio, and says whether they moved."""
        name, was, ends = prop.name, thing.ends[prop.name], self.range_of(thing, prop)
        value, thing.ends[name] = thing.stored[name], ends
        if prop.keeps_ratio and was != ends and None not in (*was, *ends, value):
            ratio, gave = thing.ratios.get(name, (Fraction(1), None))
            if gave != value and was[1] > was[0]:
                ratio = Fraction(value - was[0], was[1] - was[0])
            thing.stored[name] = ends[0] + nearest(ratio * max(0, ends[1] - ends[0]))
            thing.ratios[name] = ratio, clamp(thing.stored[name], *ends)
            self.reached["range: keeps ratio"] += 1
        return was != ends

    def follow_range(self, thing, prop):
        """Brings a stored value in line with ends that have moved, and says whether they had."""
        moved = prop.name in thing.ends and self.take_ends(thing, prop)
        if moved and prop.name not in thing.at_end:
            self.reached["range: a moving end clamps"] += self.hold(thing, prop)
        return moved

    def hold(self, thing, prop):
        """Clamps the stored value, and says whether that changed it."""
        old = thing.stored[prop.name]
        thing.stored[prop.name] = clamp(old, *thing.ends.get(prop.name, (None, None)))
        return thing.stored[prop.name] != old

    def write(self, thing, name, op, amount):
        prop = thing and thing.type.props.get(name)
        if prop is None or prop.derived or thing.gone or (amount is None and numeric(prop.type)):
            return
        self.follow_range(thing, prop)
        old = self.base(thing, prop)
        new = thing.stored[name] = combine(op, old, amount)
        if numeric(prop.type) and name not in thing.at_end:
            self.range_end(thing, prop, self.arrival(thing, prop, old))
        if thing.type.skill:
            self.skill_written(thing, name)
        if numeric(prop.type) and new is not None and new <= 0:
            self.emptied(thing, name)

    def emptied(self, thing, name):
        """Ends a status or a skill, if that is a prop which it cannot be without."""
        if thing.type.status and name in ("stacks", "remaining", thing.type.status.counts and ir.TURNS_LEFT):
            self.destroy(thing)
        elif thing.type.skill:
            spends = thing.type.skill.kind in ("ammo", "next")
            if name == "time_left" or (name == "ammo_left" and spends):
                self.end_skill(thing)

    def arrival(self, thing, prop, old):
        """-1 or 1, if the stored value has come from `old` to an end that has a block."""
        new, (low, high) = thing.stored[prop.name], thing.ends.get(prop.name, (None, None))
        if prop.on_min and None not in (old, new, low) and new <= low < old:
            return -1
        if prop.on_max and None not in (old, new, high) and old < high <= new:
            return 1
        return 0

    def range_end(self, thing, prop, side):
        """Runs the block of that side for as long as it must, and clamps."""
        name, shapes = prop.name, thing.shapes

        def still_there():
            return not thing.gone and thing.shapes == shapes

        def past():
            end = thing.ends[name][side > 0]
            return end is not None and side * (thing.stored[name] - end) >= 0

        while side and still_there() and past():
            self.reached["range: on max" if side > 0 else "range: on min"] += 1
            thing.at_end.add(name)
            before = thing.stored[name]
            self.run(prop.on_max if side > 0 else prop.on_min, thing)
            if still_there():
                self.take_ends(thing, prop)
            if not still_there() or side * (thing.stored[name] - before) >= 0:
                break
        if thing.shapes == shapes:
            thing.at_end.discard(name)
            self.hold(thing, prop)

    def transfer_parts(self, node, frame, number):
        amount = number(node.amount, frame)
        source, target = self.value(node.source.target, frame), self.value(node.target.target, frame)
        arriving = number(node.arriving, frame) if node.arriving else amount
        linked = [(self.value(read.target, frame), read.name, number(n, frame)) for read, n in node.linked]
        return amount, source, target, arriving, linked

    def transfer(self, node, amount, source, target, arriving, linked, is_slow=False):
        sides = (source, node.source.name), (target, node.target.name)
        present = [(t, t.type.props[name]) for t, name in sides if t and not t.gone and name in t.type.props]
        for thing, prop in present:
            self.follow_range(thing, prop)
        if len(present) < 2 or amount is None or arriving is None or (amount <= 0 and not is_slow):
            return
        has, holds = (self.read(*side, "base") for side in sides)
        if has is None or holds is None:
            return
        share = min(Fraction(1), Fraction(has - (self.read(*sides[0], "min") or 0), amount or 1))
        high = None if node.overflow else self.read(*sides[1], "max")
        if high is not None and arriving > 0:
            share = min(share, Fraction(high - holds, arriving))
        if share > 0:
            self.reached["transfer" if share == 1 else "transfer of a part"] += 1
            self.write(*sides[0], "-=", nearest(amount * share))
            for thing, name, whole in [(*sides[1], arriving), *linked]:
                self.write(thing, name, "+=", whole and nearest(whole * share))
