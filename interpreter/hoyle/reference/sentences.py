"""Statements, the lines of passives, and handlers in plain words. Two spaces set a line under the last."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from hoyle import ir
from hoyle.explain.unparse import ROLE, spoken
from hoyle.numbers import ONE
from hoyle.reference.phrases import Phrases
from hoyle.values import short_name

Lines = list[str]

_WRITES = {
    "=": "Set {0} to {1}",
    "-=": "Take {1} from {0}",
    "*=": "Multiply {0} by {1}",
    **dict.fromkeys(("+=", "join", "merge"), "Add {1} to {0}"),
}
_MODIFIERS = {
    "=": "{} counts as {}",
    "+=": "{} is higher by {}",
    "-=": "{} is lower by {}",
    "*=": "{} is multiplied by {}",
    "boost": "{} is boosted by {}",
}
_OWN_EVENTS = {"spawn": "When it is made", "destroy": "When it is destroyed", "tick": "On every tick"}
_STEPS = {"spend": "Spend one of its ammo", "trigger": "Start, if it is ready"}


def under(heading: str, lines: Iterable[str]) -> Lines:
    """A heading and what stands under it, or nothing if nothing does."""
    inner = [f"  {line}" for line in lines]
    return inner and [f"{heading}:", *inner]


def opening(words: str) -> str:
    """With a capital, unless it opens with an author's name."""
    return words.capitalize()[0] + words[1:] if words.startswith(("it ", "its ", "the ", "every ")) else words


def _rivals(line: ir.PassiveLine) -> str:
    group = isinstance(line, ir.Modifier) and line.group
    return f" (of the group {group}, only the largest counts)" if group else ""


class Sentences(Phrases):
    def blocks(self, *blocks: ir.Block | None) -> Lines:
        return [line for block in blocks if block for step in block.statements for line in self.step(step)]

    def step(self, step: ir.Statement) -> Lines:
        text, blocks = self.text, self.blocks
        match step:
            case ir.If(test, then, otherwise):
                lines, rest = under(f"If {text(test)}", blocks(then)), blocks(otherwise)
                if not lines:
                    return under(f"Unless {text(test)}", rest)
                if otherwise and [type(each) for each in otherwise.statements] == [ir.If] and rest:
                    return [*lines, f"Otherwise, {rest[0][0].lower()}{rest[0][1:]}", *rest[1:]]
                return lines + under("Otherwise", rest)
            case ir.For(local, source, where, body):
                only = f" where {text(where)}" if where else ""
                return under(f"For each {spoken(local)} in {text(source)}{only}", blocks(body))
            case ir.Repeat(count, body):
                return under(f"Do this {text(count, 5)} times", blocks(body))
            case ir.Pick(branches):
                return under("By chance, one of these", self._branches(branches))
            case ir.Timer(gate=ir.Expr() as gate, body=ir.Block([ir.If(_, body)])):
                return under(f"While {text(gate)}, every {text(step.delay)}", blocks(body))
            case ir.Timer(_, delay, body, repeats):
                return under(f"{'Every' if repeats else 'After'} {text(delay)}", blocks(body))
            case ir.Return(ir.Decide(options=options, bot=bot)):
                fallback = f"it is {text(bot)}" if bot else "chance chooses"
                return [f"A choice among {text(options)}.", f"If nobody is asked, {fallback}."]
            case ir.Settle():
                return []
            case ir.Assign(ir.Read(_, name)) if ROLE.search(name):
                return []
        return [f"{self._plain_step(step)}."]

    def _branches(self, branches: Sequence[tuple[ir.Expr, ir.Block]]) -> Iterable[str]:
        weights = [self.fixed(weight) for weight, _ in branches]
        total = None if None in weights else sum(max(0, weight) for weight in weights)
        for steps, (weight, body) in zip(weights, branches, strict=True):
            odds = (
                f"{100 * max(0, steps) / total:.3g}% of the time" if total else f"Weight {self.text(weight)}"
            )
            yield from under(odds, self.blocks(body) or ["Nothing happens."])

    def _plain_step(self, step: ir.Statement) -> str:
        text = self.text
        match step:
            case ir.Let(local, value):
                return f"Let {local.name} be {text(value)}"
            case ir.Assign(target, op, value):
                return _WRITES[op].format(self.prop(target), text(value))
            case ir.Evaluate(ir.Try(attempt)):
                return f"If it is allowed, {self._lowered(attempt)}"
            case ir.Evaluate(ir.Emit() as event):
                return f"Announce {text(event).removeprefix('emit ')}"
            case ir.Evaluate(value):
                made = value.then if isinstance(value, ir.Conditional) else value
                return f"{'Make' if isinstance(made, ir.Spawn) else 'Do'} {text(value)}"
            case ir.Return(value):
                return f"The result is {text(value)}" if value else "Stop here"
            case ir.Break():
                return "Leave the loop"
            case ir.Continue():
                return "Go on to the next"
            case ir.Shuffle(slot):
                return f"Shuffle {self.place(slot)}"
            case ir.Halt(_, cancel):
                return "Cancel the event" if cancel else "Let nothing else hear the event"
            case ir.Require(test, reason):
                return f"Only if {text(test)}" + f" (or it is refused with {reason})" * (reason != ir.UNMET)
            case ir.Move(verb, what, into, at):
                return f"{verb.title()} {text(what)} into {self.place(into)}{self._clauses(('at place', at))}"
            case ir.Destroy(what):
                return f"Destroy {text(what)}"
            case ir.Become(subject, what):
                return f"Turn {text(subject)} into {self.made(what, 'made_by')}"
            case ir.Transfer():
                return self._transfer(step)
            case ir.Do(subject, name, instrument, agent, starts):
                clauses = self._clauses(("with", instrument), ("by", agent))
                return f"{'Begin' if starts else 'Do'} {self._member(subject, name)}{clauses}"
            case ir.Signal(name):
                return f"Signal {name}"
            case ir.Apply(what, values, target, duration, source, turns):
                clauses = self._clauses(("to", target), ("for", duration or turns))
                clauses += (" turn" if self.fixed(turns) == ONE else " turns") if turns else ""
                clauses += self._clauses(("from", source))
                return f"Apply {self.made(what, 'applied_by')}{self.given(values)}{clauses}"
            case ir.Remove(target, kinds, mutation):
                return f"Remove {mutation or self.kinds(kinds, step.place)} from {text(target)}"
            case ir.Grant(what, target):
                return f"Grant {text(what)} to {text(target)}"
            case ir.Activate(skill, on):
                return f"{'Start' if on else 'End'} {text(skill)}"
            case ir.SkillStep(kind, _, amount):
                return f"Gain points: {text(amount)}" if amount else _STEPS[kind]
            case ir.Remember(target, name, record):
                return f"Note {text(record)} in {self._member(target, name)}"
        return self.written(step.place).capitalize()

    def _lowered(self, step: ir.Statement) -> str:
        words = self._plain_step(step)
        return words[:1].lower() + words[1:]

    def _operator(self, expr: ir.Expr) -> tuple[int, str] | None:
        if isinstance(expr, ir.Try):
            return 3, f"the refusal, if any, on trying to {self._lowered(expr.attempt)}"
        return super()._operator(expr)

    def _clauses(self, *clauses: tuple[str, ir.Expr | None]) -> str:
        return "".join(f" {word} {self.text(value)}" for word, value in clauses if value)

    def _transfer(self, move: ir.Transfer) -> str:
        clauses = ("from", move.source), ("to", move.target), ("arriving as", move.arriving)
        return f"Move {self.text(move.amount)}{self._clauses(*clauses)}"

    def passive(self, lines: Iterable[ir.PassiveLine], depth: int = 0) -> Lines:
        """Lines that share a gate stand under it once. Their first `depth` gates have been said."""
        said: Lines = []
        for around, group in groupby(lines, lambda line: line.scope[depth : depth + 1]):
            match around:
                case [ir.Guard(test)]:
                    said += under(f"While {self.text(test)}", self.passive(group, depth + 1))
                case [ir.Loop(local, source)]:
                    said += under(
                        f"For each {local.name} in {self.text(source)}", self.passive(group, depth + 1)
                    )
                case _:
                    said += (f"{opening(self._line(line))}{_rivals(line)}." for line in group)
        return said

    def _line(self, line: ir.PassiveLine) -> str:
        match line:
            case ir.Modifier(target=target, op=op, value=value):
                share = self.fixed(value) if op == "boost" else None
                if share is None and op == "+=" and (amount := self.fixed(value) or 0) < 0:
                    return _MODIFIERS["-="].format(self.text(target), self.shown(-amount, value.type))
                size = self.text(value) if share is None else self.shown(share, ir.NUMBER, share=True)
                return _MODIFIERS[op].format(self.prop(target), size)
            case ir.Rate(target=target, amount=ir.Unary("-", amount), per=per):
                return f"{self.text(target)} falls by {self.text(amount, 5)} {self.every(per)}"
            case ir.Rate(target=target, amount=amount, per=per):
                size = self.text(amount, 5)
                verb = "falls" if (self.fixed(amount) or 0) < 0 else "rises"
                size = size.removeprefix("-") if verb == "falls" else size
                return f"{self.text(target)} {verb} by {size} {self.every(per)}"
            case ir.Flow(transfer=transfer, per=per):
                return f"{self._transfer(transfer)} {self.every(per)}"
        return self.written(line.place)

    def handler(self, handler: ir.Handler) -> Lines:
        heading = _OWN_EVENTS.get(handler.event) or f"On {short_name(handler.event)}"
        fields = self.program.records[handler.event].fields if handler.filters else ()
        tests = [f"{fields[index].name} is {self.text(value, 5)}" for index, value in handler.filters]
        guards = [guard.test for guard in handler.guards if getattr(guard.test, "name", "") != ir.IN_TURN]
        tests += (self.text(test, 2) for test in guards)
        heading += ", the first time" * handler.once + f", if {' and '.join(tests)}" * bool(tests)
        if handler.counts:
            is_end = any(isinstance(step, ir.Assign) and step.op == "-=" for step in handler.body.statements)
            return [f"{heading}, {'one of its turns is used up' if is_end else 'a turn that counts begins'}."]
        return under(heading, self.blocks(handler.body))
