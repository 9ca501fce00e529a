"""Writes checked statements as Python."""

import ast
from collections.abc import Callable
from typing import TYPE_CHECKING

from hoyle import ir
from hoyle.compile import build as b
from hoyle.compile.expressions import ExpressionWriter
from hoyle.model import analysis
from hoyle.model.layout import CANCELLED, STOPPED
from hoyle.trees import walk

if TYPE_CHECKING:
    from hoyle.compile.compiler import Compiler

_UPDATES = {"+=": "plus", "-=": "minus"}
_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">="})


class StatementWriter(ExpressionWriter):
    """Writes the statements of one function. With `settles`, the world settles after each."""

    def __init__(self, compiler: "Compiler", settles: bool = False, tried: bool = False) -> None:
        super().__init__(compiler)
        self.settles = self.names_objects = settles
        self.tried = tried

    def block(self, block: ir.Block) -> list[ast.stmt]:
        code = []
        if self.compiler.coverage:
            code.append(b.run(b.attribute("w", "reached", "add"), self.constant(block)))
        for statement in block.statements:
            code += self._keep_event(statement, block) or self.statement(statement)
        return code

    def _keep_event(self, statement: ir.Statement, block: ir.Block) -> list[ast.stmt]:
        """For `let x = emit …`: it is read as it lies, and made a record only where it is used whole."""
        if self.settles or not isinstance(statement, ir.Let) or not isinstance(statement.value, ir.Emit):
            return []
        local = statement.local
        if any(isinstance(p, ir.Assign) and getattr(p.target, "local", None) is local for p in walk(block)):
            return []
        self.compiler.live_events.add(local)
        return [
            self.compiler.unit.mark(b.assign(self.name(local), self.emit(statement.value)), statement.place)
        ]

    def statement(self, statement: ir.Statement) -> list[ast.stmt]:
        code = self._control(statement) or [self._check(statement) or ast.Expr(self._effect(statement))]
        if self.settles:
            acts = analysis.acts(statement, self.compiler.program)
            code = [*([b.run("catch_up", "w")] if acts else []), *code, b.run("pause", "w")]
        return [self.compiler.unit.mark(line, statement.place) for line in code]

    def transfer(self, transfer: ir.Transfer, number: Callable[[ir.Expr], ast.expr]) -> list[ast.expr]:
        """The arguments of the runtime's `transfer`."""

        def prop(read: ir.Read) -> list[ast.expr]:
            return [self.expr(read.target), b.literal(read.name)]

        return [
            number(transfer.amount),
            *prop(transfer.source),
            *prop(transfer.target),
            b.load("OMITTED") if transfer.arriving is None else number(transfer.arriving),
            b.literal(transfer.overflow),
            b.tuple_of(b.tuple_of([*prop(read), number(amount)]) for read, amount in transfer.linked),
        ]

    def _control(self, statement: ir.Statement) -> list[ast.stmt] | None:
        match statement:
            case ir.Let():
                local, value = statement.local, self.expr(statement.value)
                if self.names_objects and isinstance(local.type, ir.ObjectType):
                    value = b.call("name_object", value, b.literal(local.name))
                return [b.assign(self.name(local), value)]
            case ir.Assign():
                return [self._assign(statement)]
            case ir.If():
                otherwise = self.block(statement.otherwise) if statement.otherwise else []
                return [b.when(self.expr(statement.test), self.block(statement.then), otherwise)]
            case ir.For():
                source, body = self.collection(statement.source), self.block(statement.body)
                if statement.where is not None:
                    body = [b.when(self.expr(statement.where), body)]
                return self._loop(statement, self.name(statement.local), source, body)
            case ir.Repeat():
                turns = b.call("turns", self.expr(statement.count))
                return self._loop(statement, "_", turns, self.block(statement.body))
            case ir.Break():
                return [ast.Break()]
            case ir.Continue():
                return [ast.Continue()]
            case ir.Return():
                return [b.give(self.expr(statement.value))]
            case ir.Halt():
                flags = (CANCELLED, STOPPED) if statement.cancel else (STOPPED,)
                return [b.assign_item(self.name(statement.event), flag, b.literal(True)) for flag in flags]
            case ir.Pick():
                chosen = b.call(
                    "pick",
                    b.attribute("w", "chance"),
                    b.tuple_of(self.expr(weight) for weight, _ in statement.branches),
                )
                cases = [
                    ast.match_case(ast.MatchValue(b.literal(index)), None, self.block(body) or [ast.Pass()])
                    for index, (_, body) in enumerate(statement.branches)
                ]
                if statement.or_first:
                    chosen = b.either(chosen, b.literal(0))
                return [ast.Match(chosen, cases) if cases else ast.Pass()]
            case ir.Expect():
                return self._expect(statement)
        return None

    def _loop(self, whole: ir.Statement, name: str, source: ast.expr, body: list[ast.stmt]) -> list[ast.stmt]:
        budget = "turns" if self.settles else "fuel"
        if analysis.contains(whole, ir.Break, ir.Return):
            return [b.loop(name, source, b.spend(budget, b.literal(1)) + body)]
        # A loop that cannot end early pays in advance, so that a huge one is refused at once.
        items = self.temporary()
        return [b.assign(items, source), *b.spend(budget, b.call("len", items)), b.loop(name, items, body)]

    def _assign(self, statement: ir.Assign) -> ast.stmt:
        target, op = statement.target, str(statement.op)
        if op in ("join", "merge") and self.compiler.nests(target.type):
            op = "join_nested"
        if isinstance(target, ir.Read):
            return self._write_prop(target, op, statement.value)
        old = self.expr(target)
        value = self.expr(ir.Binary("*", target, statement.value) if op == "*=" else statement.value)
        if op == "*=":
            name = self.temporary()
            value = b.choose(b.is_none(b.named(name, value)), old, name)
        elif op in _UPDATES:
            value = b.call(_UPDATES[op], old, value)
        elif op != "=":
            value = b.call("updated", "w", op, old, value)
        elif analysis.is_numeric(target.type):
            value = b.call("limited", value, old if isinstance(target, ir.Field) else b.literal(None))
        if isinstance(target, ir.LocalOf):
            return b.assign(self.name(target.local), value)
        assert isinstance(target, ir.Field) and isinstance(target.target, ir.LocalOf)
        return b.assign_item(self.name(target.target.local), target.index, value)

    def _write_prop(self, target: ir.Read, op: str, value: ir.Expr) -> ast.stmt:
        thing, name = self.expr(target.target), b.literal(target.name)
        if op in ("+=", "-="):
            return b.run("write_sum", thing, name, self.expr(value if op == "+=" else ir.Unary("-", value)))
        if op == "*=":
            return b.run("write_product", thing, name, self.exact(value))
        if op != "=":
            return b.run("write_with", op, thing, name, self.expr(value))
        if any(isinstance(part, ir.Read) and part.name == target.name for part in walk(value)):
            self.written = target.name, ir.Local("written", target.target.type)
            thing = b.named(self.name(self.written[1]), thing)
        code, self.written = self.expr(value), None
        return b.run("write", thing, name, code)

    def _scope(self, expr: ir.Expr) -> list[ast.expr]:
        """What an explanation needs to evaluate `expr` again: `self`, and its locals."""
        free = analysis.free_locals(expr)
        return [
            b.load("self"),
            ast.Dict([self.constant(x) for x in free], [b.load(self.name(x)) for x in free]),
        ]

    def _expect(self, statement: ir.Expect) -> list[ast.stmt]:
        test, code, sides = statement.test, [], []
        if isinstance(test, ir.Binary) and test.op in _COMPARISONS:
            for side in (test.left, test.right, statement.tolerance):
                if side is not None:
                    local = ir.Local("side", side.type)
                    code.append(b.assign(self.name(local), self.expr(side)))
                    sides.append(ir.LocalOf(local, type=side.type))
            test = ir.Binary(test.op, sides[0], sides[1])
        holds = self.expr(test) if statement.tolerance is None else b.call("close", *map(self.expr, sides))
        failure = [self.constant(statement), b.tuple_of(map(self.expr, sides)), *self._scope(statement.test)]
        return [*code, b.when(b.negate(holds), [ast.Raise(b.call("Unmet", *failure))])]

    def _check(self, statement: ir.Statement) -> ast.stmt | None:
        match statement:
            case ir.Require():
                refusal = b.call("refusal_by", self.constant(statement), *self._scope(statement.test))
                return b.when(b.negate(self.expr(statement.test)), [ast.Raise(refusal)])
            case ir.ExpectRefused():
                node = self.constant(statement)
                caught = ast.ExceptHandler(
                    b.load("Refusal"), "refusal", [b.run("expect_refusal", "w", node, "refusal")]
                )
                missing = b.run("expect_refusal", "w", node, b.literal(None))
                return ast.Try(self.block(statement.body) or [ast.Pass()], [caught], [missing], [])
        return None

    def _effect(self, statement: ir.Statement) -> ast.expr:
        expr = self.expr
        match statement:
            case ir.Evaluate(value):
                return self.emit(value) if isinstance(value, ir.Emit) else expr(value)
            case ir.Move(_, what, into, ir.Expr() as at):
                return b.call("move_to", expr(what), *self.into(into), expr(at))
            case ir.Shuffle(slot):
                return b.call("shuffle", *self.into(slot))
            case ir.Move():
                return b.call(statement.verb, expr(statement.what), *self.into(statement.into))
            case ir.Destroy():
                return b.call("destroy", expr(statement.what))
            case ir.Become():
                return b.call("become", expr(statement.subject), expr(statement.what))
            case ir.Transfer():
                return b.call("transfer", *self.transfer(statement, expr))
            case ir.Do():
                verb = "start" if statement.starts else "do"
                roles = [expr(statement.instrument), expr(statement.agent), b.literal(self.tried)]
                return b.call(verb, expr(statement.subject), b.literal(statement.name), *roles)
            case ir.Signal():
                return b.call("signal", "w", b.literal(statement.name), "self")
            case ir.Timer():
                kept = [expr(ir.LocalOf(local)) for local in analysis.kept_by(statement)]
                delay = [] if statement.repeats else [expr(statement.delay)]
                return b.call(
                    "set_timer",
                    "w",
                    self.constant(self.compiler.timer(statement)),
                    "self",
                    b.list_of(kept),
                    *delay,
                )
            case ir.Settle():
                return b.call("settle", "w")
            case ir.Apply():
                made = [expr(statement.what), self.values(statement.values), expr(statement.target)]
                duration = b.load("OMITTED") if statement.duration is None else expr(statement.duration)
                turns = [expr(statement.turns)] if statement.turns else []
                return b.call("apply", *made, duration, expr(statement.source), *turns)
            case ir.Remove():
                mutation = b.literal(statement.mutation)
                return b.call("remove", expr(statement.target), self.kinds(statement.kinds), mutation)
            case ir.Grant():
                return b.call("grant", expr(statement.what), expr(statement.target))
            case ir.Activate():
                return b.call("activate" if statement.on else "deactivate", expr(statement.skill))
            case ir.SkillStep("gain", event, amount):
                return b.call("skill_gain", "self", self.name(event), expr(amount))
            case ir.SkillStep():
                return b.call(f"skill_{statement.step}", "self")
            case ir.Remember():
                return b.call(
                    "remember", expr(statement.target), b.literal(statement.name), expr(statement.record)
                )
            case ir.Wait(span, None):
                return b.call("wait", "w", expr(span))
            case ir.Wait(span, ir.Expr() as until):
                test = self.constant(self.compiler.value(until, analysis.free_locals(until), watched=True))
                return b.call(
                    "wait_until", "w", self.constant(statement), test, expr(span), *self._scope(until)
                )
            case ir.Answer():
                return b.call("give_answer", "w", self.constant(statement), expr(statement.value))
            case ir.Measure():
                return b.call("measure", "w", self.constant(statement), expr(statement.value))
            case ir.Show():
                return b.call("show", "w", self.constant(statement), b.tuple_of(map(expr, statement.values)))
        raise NotImplementedError(type(statement).__name__)
