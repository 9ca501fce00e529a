"""Evaluates expressions: one method for each class of node."""

import operator
from fractions import Fraction

from hoyle import ir, numbers
from hoyle.model.functions import DRAWS
from hoyle.numbers import ONE
from hoyle.trees import walk
from hoyle.values import REASON, Map, record_class, symbol
from tests.oracle.naive.state import Event, Frame, Refusal, RuleError, Runaway, Thing

ARITHMETIC = {
    "+": lambda a, b: numbers.bounded(a + b),
    "-": lambda a, b: numbers.bounded(a - b),
    "*": numbers.multiply,
    "/": numbers.divide,
    "mod": numbers.modulo,
    "join": operator.add,
    "merge": lambda a, b: Map({**a, **b}),
    "..": lambda a, b: tuple(a + n * ONE for n in range(whole(b - a) + 1)),
}
ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
STAGE_TESTS = {
    "is": operator.eq,
    "is not": operator.ne,
    "is at least": operator.ge,
    "is at most": operator.le,
}
EXACT = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
LONGEST = 2_000
METHODS = {cls: f"value_{cls.__name__}" for cls in ir.Expr.__subclasses__()}


def calculate(function, *arguments):
    if None in arguments:
        return None
    try:
        result = function(*arguments)
    except numbers.NumberError as error:
        raise RuleError(str(error)) from None
    if isinstance(result, tuple | str) and len(result) > LONGEST:
        raise Runaway
    return result


def nearest(fraction):
    return numbers.rounded(fraction.numerator, fraction.denominator)


def to_nine_decimals(steps):
    return Fraction(nearest(Fraction(steps * 10**9, ONE)), 10**9)


def whole(steps):
    return to_nine_decimals(steps) // 1


def exactly(node, operands):
    """Of an expression of `+ - * /`, as a fraction of 1."""
    if not ir.is_arithmetic(node):
        return Fraction(next(operands), ONE)
    if isinstance(node, ir.Unary):
        return -exactly(node.operand, operands)
    left, right = exactly(node.left, operands), exactly(node.right, operands)
    if node.op == "/" and not right:
        error = RuleError("division by zero")
        error.place = node.place
        raise error
    return EXACT[node.op](left, right)


def type_name(value):
    return value.type.name if isinstance(value, Thing) else value


class Expressions:
    def value(self, node, frame):
        self.spend()
        self.ran.add(node)
        try:
            return getattr(self, METHODS[type(node)])(node, frame)
        except RuleError as error:
            error.place = error.place or node.place
            raise

    def exact(self, node, frame):
        """In steps, and not rounded."""
        self.ran.update(part for part in walk(node) if ir.is_arithmetic(part))
        operands = [self.value(operand, frame) for operand in ir.operands(node)]
        return None if None in operands else exactly(node, iter(operands)) * ONE

    def arithmetic(self, node, frame):
        return calculate(lambda steps: numbers.bounded(nearest(steps)), self.exact(node, frame))

    def maybe(self, node, frame):
        return None if node is None else self.value(node, frame)

    def fixed(self, node):
        return self.maybe(node, Frame(None))

    def value_Value(self, node, frame):
        return node.value

    def value_ConstOf(self, node, frame):
        return self.fixed(self.program.consts[node.name].value)

    def value_LocalOf(self, node, frame):
        value = frame.locals.get(node.local)
        return value.record(value.values) if isinstance(value, Event) else value

    def value_Self(self, node, frame):
        return frame.me

    def value_Now(self, node, frame):
        return self.now

    def value_Singleton(self, node, frame):
        return next((t for t in self.things if t.type.name == node.name and t.placed), None)

    def value_Instances(self, node, frame):
        return tuple(t for t in self.things if t.type.name in node.kinds and t.awake)

    def value_Signals(self, node, frame):
        return self.signals[node.name] * ONE

    def value_Parent(self, node, frame):
        thing = self.value(node.target, frame)
        return thing and thing.parent

    def value_Ancestor(self, node, frame):
        thing = self.value(node.target, frame)
        above = thing.ancestors() if thing else ()
        return next((t for t in above if node.having in t.type.props or node.having in t.type.slots), None)

    def value_Read(self, node, frame):
        thing = self.value(node.target, frame)
        prop = thing and not thing.gone and thing.type.props.get(node.name)
        if node.facet == "value" and frame.writing == (thing, node.name) and prop and not prop.derived:
            self.reached["a prop is written from itself"] += 1
            self.follow_range(thing, prop)
            return self.base(thing, prop)
        return self.read(thing, node.name, node.facet)

    def value_Items(self, node, frame):
        thing = self.value(node.target, frame)
        return self.items(thing, node.name) if thing and node.name in thing.type.slots else None

    def value_Contents(self, node, frame):
        thing = self.value(node.target, frame)
        if thing is None:
            return None
        if node.which == "contents" and "contents" in thing.type.slots:
            return self.items(thing, "contents")
        return tuple(t for t in self.inside(thing) if (t.slot is None) == (node.which == "statuses"))

    def value_Field(self, node, frame):
        record = self.value(node.target, frame)
        return None if record is None else record[node.index]

    def value_Subscript(self, node, frame):
        items, key = self.value(node.target, frame), self.value(node.key, frame)
        if isinstance(items, dict):
            return items.get(key)
        if items is None or key is None or to_nine_decimals(key) % 1 or not 0 <= whole(key) < len(items):
            return None
        return items[whole(key)]

    def value_Unary(self, node, frame):
        return not self.value(node.operand, frame) if node.op == "not" else self.arithmetic(node, frame)

    def value_Binary(self, node, frame):
        if node.op in EXACT:
            return self.arithmetic(node, frame)
        op, left = node.op, self.value(node.left, frame)
        if op == "and":
            return bool(left and self.value(node.right, frame))
        if op == "or":
            return bool(left or self.value(node.right, frame))
        if op == "??":
            return self.value(node.right, frame) if left is None else left
        right = self.value(node.right, frame)
        if op in ("==", "!="):
            return (left == right) == (op == "==")
        if op == "in":
            return left in (right or ())
        if op in ORDERINGS:
            return bool(calculate(ORDERINGS[op], left, right))
        return calculate(ARITHMETIC[op], left, right)

    def value_Between(self, node, frame):
        parts = [self.value(part, frame) for part in (node.value, node.low, node.high)]
        return bool(calculate(lambda value, low, high: low <= value <= high, *parts))

    def value_Conditional(self, node, frame):
        return self.value(node.then if self.value(node.test, frame) else node.otherwise, frame)

    def kinds(self, kinds, frame):
        return kinds if isinstance(kinds, frozenset) else {self.value(kinds, frame)} - {None}

    def value_Is(self, node, frame):
        return type_name(self.value(node.subject, frame)) in self.kinds(node.kinds, frame)

    def value_IsGone(self, node, frame):
        thing = self.value(node.subject, frame)
        return thing is not None and thing.gone

    def value_InStage(self, node, frame):
        thing = self.value(node.target, frame)
        prop = thing and thing.type.props.get(node.name)
        names = [stage.name for stage in prop.stages] if prop else []
        if node.stage not in names or (value := self.read(thing, node.name)) is None:
            return False
        stage = self.stage_of(prop, value)
        return STAGE_TESTS[node.mode](-1 if stage is None else names.index(stage), names.index(node.stage))

    def value_Has(self, node, frame):
        subject, kinds = self.value(node.subject, frame), self.kinds(node.kinds, frame)
        if isinstance(subject, Thing):
            if any(m == node.mutation or m in kinds for m in subject.stored.get(ir.MUTATIONS, ())):
                return True
            subject = self.inside(subject)
        return any(item and type_name(item) in {*kinds, node.mutation} for item in subject or ())

    def value_Narrow(self, node, frame):
        value = self.value(node.value, frame)
        for item in value if isinstance(value, tuple) else (value,):
            if item is not None and type_name(item) not in node.kinds:
                self.reached["error: an object of the wrong type"] += 1
                raise RuleError(f"{item} is no {node.wanted}")
        return value

    def value_ListOf(self, node, frame):
        return tuple(self.value(item, frame) for item in node.items)

    def value_MapOf(self, node, frame):
        return Map((self.value(key, frame), self.value(value, frame)) for key, value in node.entries)

    def record(self, name):
        return record_class(name, tuple(field.name for field in self.program.records[name].fields))

    def value_RecordOf(self, node, frame):
        return self.record(node.name)([self.value(field, frame) for field in node.fields])

    def query(self, node, frame):
        """Its items, each evaluated only when asked for, unless they must be sorted or counted first."""
        frames = (frame.plus(node.local, item) for item in self.value(node.source, frame) or ())
        frames = (f for f in frames if node.where is None or self.value(node.where, f))
        if node.order or node.take:
            rows = [([self.value(key, f) for key, _ in node.order], f) for f in list(frames)]
            for index, (_, descends) in reversed(list(enumerate(node.order))):
                keyed = [row for row in rows if row[0][index] is not None]
                absent = [row for row in rows if row[0][index] is None]
                rows = sorted(keyed, key=lambda row, index=index: row[0][index], reverse=descends) + absent
            if node.take:
                rows = rows[: max(0, whole(self.value(node.take, frame) or 0))]
            return iter([self.value(node.item, f) for _, f in rows])
        return (self.value(node.item, f) for f in frames)

    def value_Query(self, node, frame):
        return tuple(self.query(node, frame))

    def value_Aggregate(self, node, frame):
        if isinstance(node.source, ir.Query):
            items = self.query(node.source, frame)
        else:
            items = iter(self.value(node.source, frame) or ())
        present = (item for item in items if item is not None)
        match node.name:
            case "count":
                return len(list(items)) * ONE
            case "sum":
                return calculate(numbers.bounded, sum(present))
            case "min":
                return min(present, default=None)
            case "max":
                return max(present, default=None)
            case "any":
                return any(items)
            case "all":
                return all(items)
        return next(items, None)

    def value_Builtin(self, node, frame):
        chance = [self.chance.stream(self.maybe(node.stream, frame))] if node.name in DRAWS else []
        arguments = [self.value(argument, frame) for argument in node.arguments]
        if node.name == "text":
            return self.text(arguments[0], node.arguments[0].type)
        if node.name in ("shuffled", "keys", "values"):
            arguments[0] = arguments[0] or {}
        if node.name.startswith("grid."):
            return calculate(self.grid_function, node.name.removeprefix("grid."), *arguments)
        return calculate(getattr(self, "function_" + node.name), *chance, *arguments)

    def value_Call(self, node, frame):
        return self.call(node.function, self.maybe(node.receiver, frame), node.arguments, frame)

    def value_Decide(self, node, frame):
        for argument in node.arguments:
            self.value(argument, frame)
        options = tuple(self.value(node.options, frame) or ())
        given = [pair for pair in self.answers if pair[0] == node.name]
        if options and given:
            self.answers.remove(given[0])
            chosen = given[0][1]
        elif options and node.bot:
            chosen = self.value(node.bot, frame.plus(node.local, options))
        else:
            return self.function_choose(self.chance, options)
        if chosen not in options:
            raise RuleError
        return chosen

    def value_MethodCall(self, node, frame):
        thing = self.value(node.receiver, frame)
        return self.call(thing and thing.type.functions.get(node.name), thing, node.arguments, frame)

    def value_Spawn(self, node, frame):
        what = self.value(node.what, frame)
        values = {name: self.value(value, frame) for name, value in node.values}
        if node.copies and what:
            what, values = what.type.name, {name: self.read(what, name, "base") for name in what.stored}
        if node.into is not None:
            holder, slot = self.place(node.into, frame)
            if holder is None:
                return None
        else:
            holder, slot = (frame.me.parent, frame.me.slot) if frame.me else (None, None)
        return what and self.spawn(self.program.types[what], values, holder, slot, node.copies)

    def place(self, into, frame):
        target = self.value(into.target, frame)
        return target if isinstance(target, tuple) else (target, into.slot)

    def value_Emit(self, node, frame):
        return self.emit(node.name, *[self.value(field, frame) for field in node.fields])

    def value_Try(self, node, frame):
        try:
            if isinstance(node.attempt, ir.Do):
                self.execute_Do(node.attempt, frame, tried=True)
            else:
                self.dispatch(node.attempt, frame)
        except Refusal as refusal:
            self.reached[
                f"refusal: {refusal.reason if refusal.reason in ir.BUILT_IN_REASONS else 'named'}"
            ] += 1
            return symbol(REASON, refusal.reason)
        return None
