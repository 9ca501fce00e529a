"""Reads and writes props: effective values, ranges, range ends and transfers."""

from fractions import Fraction

from hoyle import numbers
from hoyle.check import ir
from hoyle.numbers import ONE, rounded
from hoyle.values import STAGE, symbol
from tests.oracle.naive.expressions import calculate
from tests.oracle.naive.state import Frame, RuleError, Runaway
from tests.oracle.naive.statements import combine, numeric

FACETS = ("value", "base", "min", "max", "stage")


def clamp(value, low, high):
    if value is not None and high is not None:
        value = min(value, high)
    if value is not None and low is not None:
        value = max(value, low)
    return value


def nearest(fraction):
    return rounded(fraction.numerator, fraction.denominator)


class Props:
    def quietly(self, node, frame):
        """The value of a gate, an amount or a derived value, which is `none` after an error."""
        try:
            return self.maybe(node, frame)
        except RuleError:
            self.faults.add(node.place)
            return None

    def read(self, thing, name, facet="value"):
        prop = thing and thing.type.props.get(name)
        if prop is None:
            return None
        if thing.gone:
            self.reached["a value of what is gone"] += 1
            return thing.frozen[name, facet]
        if name in thing.unborn:
            self.give_first_value(thing, name)
        if facet == "base":
            return self.base(thing, prop)
        if facet in ("min", "max"):
            return self.quietly(prop.low if facet == "min" else prop.high, Frame(thing))
        if (thing, name) in self.reading:
            raise Runaway  # Which value of a loop comes out as `none` is not defined.
        self.reading.append((thing, name))
        try:
            value = self.effective(thing, prop)
        finally:
            self.reading.pop()
        return value if facet == "value" else self.stage_of(prop, value)

    def base(self, thing, prop):
        value = thing.stored.get(prop.name)
        return max(0, value) if prop.countdown and value is not None else value

    def range_of(self, thing, prop):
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

    def frames(self, scope, frame):
        """One for each target of the auras around a line, where all of its gates hold."""
        if not scope:
            yield frame
        elif isinstance(scope[0], ir.Guard):
            if self.quietly(scope[0].test, frame):
                yield from self.frames(scope[1:], frame)
        else:
            for item in self.quietly(scope[0].source, frame) or ():
                self.reached["aura"] += 1
                yield from self.frames(scope[1:], frame.plus(scope[0].local, item))

    def stacks(self, thing):
        return self.read(thing, "stacks", "base") if thing.type.status else ONE

    def modifiers(self, thing, name):
        """The operator, amount and owner of each line that applies, the oldest object's first."""
        for owner in self.things:
            for line in owner.type.lines:
                if type(line) is not ir.Modifier or line.target.name != name or not owner.awake:
                    continue
                # Asking for the target first keeps a value from seeming to depend on its namesake elsewhere.
                aura = any(isinstance(around, ir.Loop) for around in line.scope)
                if not aura and self.quietly(line.target.target, Frame(owner)) is not thing:
                    continue
                for frame in self.frames(line.scope, Frame(owner)):
                    if self.quietly(line.target.target, frame) is thing:
                        try:
                            yield line.op, self.value(line.value, frame), owner
                        except RuleError:
                            self.faults.add(line.place)

    def effective(self, thing, prop):
        value = self.quietly(prop.first, Frame(thing)) if prop.derived else self.base(thing, prop)
        lines = list(self.modifiers(thing, prop.name)) if thing.placed else []
        if numeric(prop.type):
            lines = [line for line in lines if line[1] is not None]
        self.reached.update(f"modifier {op}" for op, _, _ in lines)
        stand_ins = [amount for op, amount, _ in lines if op == "="]
        if stand_ins:
            value = any(stand_ins) if prop.type == ir.BOOL else stand_ins[-1]
        if not numeric(prop.type) or value is None:
            return value
        if lines:
            total, boost, product = Fraction(value), Fraction(1), Fraction(1)
            for op, amount, owner in lines:
                stacks = Fraction(self.stacks(owner), ONE)
                if op in ("+=", "-="):
                    total += amount * stacks * (1 if op == "+=" else -1)
                elif op == "boost":
                    boost += Fraction(amount, ONE) * stacks
                elif op == "*=":
                    product *= Fraction(amount, ONE) ** int(stacks)
            value = nearest(total * max(0, boost) * product)
        value = clamp(value, *self.range_of(thing, prop))
        if abs(value) > numbers.LARGEST:
            raise Runaway
        return value

    def store(self, thing, prop, value):
        if value != thing.stored[prop.name]:
            thing.ratios.pop(prop.name, None)
        thing.stored[prop.name] = value

    def follow_range(self, thing, prop):
        """Brings a stored value in line with ends that have moved, and says whether it changed."""
        name, old = prop.name, thing.stored.get(prop.name)
        if not (prop.low or prop.high) or old is None or name in thing.at_end:
            return False
        low, high = self.range_of(thing, prop)
        was = thing.ends.get(name, (low, high))
        thing.ends[name] = low, high
        if prop.keeps_ratio and was != (low, high) and None not in (*was, low, high):
            if name not in thing.ratios:
                thing.ratios[name] = (
                    Fraction(old - was[0], was[1] - was[0]) if was[1] > was[0] else Fraction(1)
                )
            thing.stored[name] = low + nearest(thing.ratios[name] * max(0, high - low))
        else:
            self.store(thing, prop, clamp(old, low, high))
        if thing.stored[name] != old:
            self.reached["range: keeps ratio" if prop.keeps_ratio else "range: a moving end clamps"] += 1
        return thing.stored[name] != old

    def write(self, thing, name, op, amount):
        prop = thing and thing.type.props.get(name)
        if prop is None or prop.derived or thing.gone or (amount is None and numeric(prop.type)):
            return
        self.follow_range(thing, prop)
        old = self.base(thing, prop)
        self.store(thing, prop, combine(op, old, amount))
        if numeric(prop.type) and name not in thing.at_end:
            self.range_end(thing, prop, self.arrival(thing, prop, old))
        if thing.type.status:
            self.status_written(thing, name)
        if thing.type.skill:
            self.skill_written(thing, name)

    def arrival(self, thing, prop, old):
        """-1 or 1, if the stored value has come from `old` to an end that has a block."""
        new, (low, high) = thing.stored[prop.name], self.range_of(thing, prop)
        if prop.on_min and None not in (old, new, low) and new <= low < old:
            return -1
        if prop.on_max and None not in (old, new, high) and old < high <= new:
            return 1
        return 0

    def range_end(self, thing, prop, side):
        """Runs the block of that side for as long as it must, and clamps."""
        name = prop.name

        def still_there():
            return not thing.gone and thing.type.props.get(name) is prop

        def past():
            end = self.read(thing, name, "max" if side > 0 else "min")
            return end is not None and side * (thing.stored[name] - end) >= 0

        if side:
            thing.at_end.add(name)
            while still_there() and past():
                self.reached["range: on max" if side > 0 else "range: on min"] += 1
                before = thing.stored[name]
                self.run(prop.on_max if side > 0 else prop.on_min, thing)
                if not still_there() or side * (thing.stored[name] - before) >= 0:
                    break
            thing.at_end.discard(name)
        if (
            not thing.gone
            and (prop := thing.type.props.get(name))
            and not prop.derived
            and numeric(prop.type)
        ):
            thing.ends[name] = self.range_of(thing, prop)
            self.store(thing, prop, clamp(thing.stored[name], *thing.ends[name]))

    def transfer_parts(self, node, frame):
        amount = self.value(node.amount, frame)
        source, target = self.value(node.source.target, frame), self.value(node.target.target, frame)
        arriving = self.value(node.arriving, frame) if node.arriving else amount
        linked = [
            (self.value(read.target, frame), read.name, self.value(n, frame)) for read, n in node.linked
        ]
        return amount, source, target, arriving, linked

    def transfer(self, node, amount, source, target, arriving, linked):
        sides = (source, node.source.name), (target, node.target.name)
        if amount is None or arriving is None or amount <= 0 or arriving < 0:
            return
        for thing, name in sides:
            if self.read(thing, name, "base") is None or thing.gone:
                return
        for thing, name in sides:
            self.follow_range(thing, thing.type.props[name])
        moved = min(amount, self.read(*sides[0], "base") - (self.read(*sides[0], "min") or 0))
        landing = rounded(moved * arriving, amount)
        high = None if node.overflow else self.read(*sides[1], "max")
        if high is not None and landing > (room := max(0, high - self.read(*sides[1], "base"))):
            moved, landing = rounded(room * amount, arriving), room
        if moved > 0:
            self.reached["transfer" if moved == amount else "transfer of a part"] += 1
            self.write(*sides[0], "-=", moved)
            self.write(*sides[1], "+=", landing)
            for thing, name, whole in linked:
                self.write(thing, name, "+=", calculate(lambda n: rounded(n * moved, amount), whole))
