"""The built-in functions, which are given no `none`, and calls of an author's own."""

import math
from itertools import accumulate, combinations

from hoyle import ir, limits, numbers
from hoyle.numbers import ONE
from hoyle.runtime.builtins.library import LIBRARY
from hoyle.runtime.state.world import Sandbox
from hoyle.values import TYPE, Dice, short_name, symbol
from tests.oracle.naive.expressions import nearest, to_nine_decimals, whole
from tests.oracle.naive.state import Frame, Returned, RuleError, Runaway, Thing

MOST_SKIPS = 50


def allotments(lists, counts, used=()):
    """Every way to take so many items from each list, with none twice."""
    if not lists:
        yield ()
        return
    free = [item for item in dict.fromkeys(lists[0] or ()) if item not in used]
    for taken in combinations(free, max(0, whole(counts[0] or 0)) if counts else 0):
        for rest in allotments(lists[1:], counts[1:], (*used, *taken)):
            yield taken, *rest


class Functions:
    function_min = staticmethod(min)
    function_max = staticmethod(max)
    function_abs = staticmethod(abs)
    function_sqrt = staticmethod(numbers.sqrt)
    function_pow = staticmethod(numbers.power)

    def function_floor(self, value):
        return whole(value) * ONE

    def function_ceil(self, value):
        return math.ceil(to_nine_decimals(value)) * ONE

    def function_round(self, value):
        return nearest(to_nine_decimals(value)) * ONE

    def function_clamp(self, value, low, high):
        return max(low, min(value, high))

    def function_random(self, chance, a, b):
        return min(a, b) + chance.below(abs(a - b) + 1)

    def function_random_int(self, chance, a, b):
        low, high = numbers.ceil(min(a, b)), numbers.floor(max(a, b))
        if high < low:
            raise RuleError("no whole number")
        return low + chance.below((high - low) // ONE + 1) * ONE

    def function_chance(self, chance, share):
        return chance.below(ONE) < share

    def function_choose(self, chance, items):
        return list(items)[chance.below(len(items))] if items else None

    def function_shuffled(self, chance, items):
        return tuple(chance.shuffled(items))

    def function_weighted(self, chance, items, weights):
        if len(items) != len(weights):
            raise RuleError("not a weight for each")
        ends = list(accumulate(max(0, weight or 0) for weight in weights))
        draw = chance.below(ends[-1]) if any(ends) else 0
        return next((item for item, end in zip(items, ends, strict=True) if draw < end), None)

    def faces(self, dice):
        """Those of each die."""
        for count, sides in dice.terms:
            yield from [[face * ONE * sides // abs(sides) for face in range(1, abs(sides) + 1)]] * count

    def function_roll(self, chance, dice):
        return dice.bonus + sum(faces[chance.below(len(faces))] for faces in self.faces(dice))

    def function_least(self, dice):
        return dice.bonus + sum(map(min, self.faces(dice)))

    def function_most(self, dice):
        return dice.bonus + sum(map(max, self.faces(dice)))

    def function_mean(self, dice):
        return dice.bonus + sum(sum(faces) // len(faces) for faces in self.faces(dice))

    def function_as_dice(self, number):
        return Dice.of((), number)

    def function_negated(self, dice):
        return Dice.of([(count, -sides) for count, sides in dice.terms], -dice.bonus)

    def function_last(self, items):
        return next(reversed(items), None)

    def function_keys(self, table):
        return tuple(table)

    def function_values(self, table):
        return tuple(table.values())

    def function_type_of(self, thing):
        return symbol(TYPE, thing.type.name)

    def function_rank(self, member):
        return self.program.enums[member.domain].members.index(member) * ONE

    def function_place_of(self, thing):
        return thing.parent and (thing.parent, thing.slot)

    def function_has_room(self, holder, name):
        type = self.program.types[name]
        measured = {slot.capacity_of for slot in holder.type.slots.values()} & set(type.props)
        model = Thing(0, type, stored={name: self.fixed(type.props[name].first) for name in measured})
        return self.find_room(model, holder) is not None

    def function_allot(self, lists, counts):
        """The language does not say which allotment, so this takes the engine's if it is one."""
        chosen = LIBRARY["allot"][0](Sandbox(ir.Program(ONE)), None, lists, counts)
        ways = list(allotments(lists, counts))
        self.reached["allot: cannot be done" if not ways else "allot"] += 1
        return chosen if chosen in ways else next(iter(ways), None)

    def text(self, value, type):
        """Of the plain values only: how the others are shown is no matter of meaning."""
        if value is None or isinstance(value, bool):
            return str(value).lower()
        if isinstance(value, int):
            return numbers.show_duration(value) if type == ir.DURATION else numbers.show_number(value)
        return str(value) if type in (ir.TEXT, ir.DICE) else short_name(value)

    def call(self, function, me, arguments, frame):
        given = [self.maybe(argument, frame) for argument in arguments]
        if function is None:
            return None
        inner = Frame(me, settles=function.waits)
        for index, (local, default) in enumerate(function.parameters):
            left_out = index >= len(arguments) or arguments[index] is None
            inner.locals[local] = self.maybe(default, inner) if left_out else given[index]
        if function.pure:
            return self.value(function.body.statements[0].value, inner)
        if function.waits:
            return self.body(function.body, inner)
        return self.nested(function.body, inner, self.body, function.place)

    def nested(self, block, frame, run, place=None):
        """One level deeper among handlers, actions and range ends."""
        if self.depth >= limits.CALL_DEPTH:
            self.reached["error: nested too deep"] += 1
            self.errors.add(place or block.place)
            if self.reached["error: nested too deep"] > MOST_SKIPS:
                raise Runaway
            return None
        self.depth += 1
        try:
            return run(block, frame)
        finally:
            self.depth -= 1

    def body(self, block, frame):
        try:
            self.block(block, frame)
        except Returned as returned:
            return returned.value
        return None
