"""Runs statements: one method for each class of node."""

from contextlib import contextmanager, suppress
from dataclasses import replace

from hoyle import ir, numbers
from hoyle.numbers import ONE
from hoyle.trees import children
from tests.oracle.naive.expressions import ARITHMETIC, calculate, nearest, to_nine_decimals, whole
from tests.oracle.naive.state import Broke, Continued, Failure, Frame, Refusal, Returned, RuleError, Task


def combine(op, old, amount):
    if op == "=":
        return amount
    if op == "*=" and amount is not None:
        return calculate(lambda old: numbers.bounded(nearest(old * amount / ONE)), old)
    return old if amount is None else calculate(ARITHMETIC[op.rstrip("=")], old, amount)


EFFECTS = ir.Spawn | ir.Move | ir.Destroy | ir.Become | ir.Transfer | ir.Do | ir.Emit | ir.Signal | ir.Timer
MORE_EFFECTS = ir.Apply | ir.Remove | ir.Grant | ir.Activate | ir.Remember | ir.Settle | ir.Shuffle


def acts(node, program, seen):
    """Whether it may change the world. A scenario's blocks, and actions that wait, answer for themselves."""
    writes = isinstance(node, ir.Assign) and isinstance(node.target, ir.Read)
    if writes or isinstance(node, EFFECTS | MORE_EFFECTS):
        return True
    called = [node.function] if isinstance(node, ir.Call) else []
    if isinstance(node, ir.MethodCall):
        called = [type.functions[node.name] for type in program.types.values() if node.name in type.functions]
    return any(
        acts(part, program, seen) for part in children(node) if seen or not isinstance(part, ir.Block)
    ) or any(acts(f.body, program, {*seen, f}) for f in called if not (f.pure or f.waits or f in seen))


def numeric(type):
    return type in (ir.NUMBER, ir.DURATION)


class Statements:
    def block(self, block, frame):
        for statement in block.statements:
            self.execute(statement, frame)

    def execute(self, statement, frame):
        self.spend()
        if frame.settles and self.idle_since is not None and acts(statement, self.program, set()):
            self.catch_up()
        try:
            self.dispatch(statement, frame)
        except (RuleError, Refusal) as error:
            error.place = error.place or statement.place
            raise
        if frame.settles:
            self.settle()

    def dispatch(self, statement, frame):
        self.ran.add(statement)
        getattr(self, "execute_" + type(statement).__name__)(statement, frame)

    def guarded(self, block, frame):
        """Runs a block that an error abandons alone."""
        try:
            self.body(block, frame)
        except (RuleError, Refusal) as error:
            self.reached["error: a block abandoned"] += 1
            self.errors.add(error.place)

    def run(self, blocks, me):
        for block in blocks:
            if not me.gone:
                self.nested(block, Frame(me), self.guarded)

    def execute_Let(self, node, frame):
        frame.locals[node.local] = self.value(node.value, frame)

    def execute_Assign(self, node, frame):
        target, value = node.target, self.exact if node.op == "*=" else self.value
        if isinstance(target, ir.Read):
            thing = self.value(target.target, frame)
            inner = replace(frame, writing=(thing, target.name)) if node.op == "=" else frame
            self.write(thing, target.name, node.op, value(node.value, inner))
        elif isinstance(target, ir.LocalOf):
            amount = value(node.value, frame)
            frame.locals[target.local] = combine(node.op, frame.locals[target.local], amount)
        else:
            values, amount = frame.locals[target.target.local].values, value(node.value, frame)
            if amount is not None or not numeric(target.type):
                self.reached["event: a field written"] += 1
                values[target.index] = combine(node.op, values[target.index], amount)

    def execute_Evaluate(self, node, frame):
        self.value(node.value, frame)

    def execute_If(self, node, frame):
        block = node.then if self.value(node.test, frame) else node.otherwise
        if block is not None:
            self.block(block, frame)

    def execute_For(self, node, frame):
        try:
            for item in self.value(node.source, frame) or ():
                frame.locals[node.local] = item
                if node.where is None or self.value(node.where, frame):
                    with suppress(Continued):
                        self.block(node.body, frame)
        except Broke:
            pass

    def execute_Repeat(self, node, frame):
        try:
            for _ in range(whole(self.value(node.count, frame) or 0)):
                self.spend()
                with suppress(Continued):
                    self.block(node.body, frame)
        except Broke:
            pass

    def execute_Break(self, node, frame):
        raise Broke

    def execute_Continue(self, node, frame):
        raise Continued

    def execute_Return(self, node, frame):
        raise Returned(self.maybe(node.value, frame))

    def execute_Halt(self, node, frame):
        event = frame.locals[node.event]
        event.stopped = True
        self.reached["event: cancel" if node.cancel else "event: stop"] += 1
        if node.cancel:
            event.values[-1] = True

    def execute_Pick(self, node, frame):
        weights = [max(0, self.value(weight, frame) or 0) for weight, _ in node.branches]
        chosen = 0
        if any(weights):
            draw = self.chance.below(sum(weights))
            while draw >= sum(weights[: chosen + 1]):
                chosen += 1
        if any(weights) or node.or_first:
            self.block(node.branches[chosen][1], frame)
        else:
            self.reached["pick: no weight"] += 1

    def execute_Settle(self, node, frame):
        self.reached["settle: while settling" if self.settling else "settle"] += 1
        self.settle()

    def execute_Require(self, node, frame):
        if not self.value(node.test, frame):
            raise Refusal(node.reason)

    def execute_Move(self, node, frame):
        thing, (holder, slot) = self.value(node.what, frame), self.place(node.into, frame)
        at = self.maybe(node.at, frame)
        if thing is None or holder is None:
            return
        if node.at is None:
            getattr(self, node.verb)(thing, holder, slot)
        elif at is not None:
            self.move_to(thing, holder, slot, whole(at))

    def execute_Shuffle(self, node, frame):
        holder, name = self.place(node.slot, frame)
        if holder is not None and not holder.gone and name in holder.type.slots:
            if not holder.type.slots[name].ordered:
                raise RuleError("not ordered")
            self.reached["shuffle"] += len(self.items(holder, name)) > 1
            self.arrange(self.chance.shuffled(self.items(holder, name)))

    def execute_Destroy(self, node, frame):
        thing = self.value(node.what, frame)
        if thing is not None:
            self.destroy(thing)

    def execute_Become(self, node, frame):
        thing, what = self.value(node.subject, frame), self.value(node.what, frame)
        if thing is not None and what is not None:
            self.become(thing, self.program.types[what])

    def execute_Transfer(self, node, frame):
        self.transfer(node, *self.transfer_parts(node, frame, self.value))

    def execute_Do(self, node, frame, tried=False):
        party = [self.maybe(part, frame) for part in (node.subject, node.instrument, node.agent)]
        subject, instrument, _ = party
        if subject is None:
            return
        interaction = subject.type.interactions.get(node.name)
        if interaction is None:
            raise RuleError("no such interaction")
        if any(thing and thing.gone for thing in party):
            raise Refusal("interrupted")
        if instrument is None:
            fits = interaction.accepts is None
        else:
            fits = instrument.type.usable and instrument.type.name in (interaction.accepts or ())
        if not fits:
            raise Refusal("wrong_instrument")
        with self.taking_part(party) as own:
            self.carry_out(node, interaction, own, tried)

    @contextmanager
    def taking_part(self, party):
        self.parties.append(own := list(party))
        try:
            yield own
        finally:
            self.leave(own)

    def leave(self, party):
        self.parties = [other for other in self.parties if other is not party]

    def carry_out(self, node, interaction, party, tried):
        subject, instrument, agent = party
        inner = Frame(subject, {interaction.instrument: instrument, interaction.agent: agent})
        for require in interaction.requires:
            self.execute(require, inner)
        span = self.maybe(interaction.takes, inner)
        if interaction.opening:
            self.nested(interaction.opening, inner, self.guarded)
        if node.starts:
            task = Task(list(party), interaction, self.now + max(0, span or 0))
            self.tasks.append(task)
            self.parties = [task.party if other is party else other for other in self.parties]
            self.reached["task"] += 1
            if task.due == self.now:
                self.finish(task, self.tried if tried else self.guarded)
            return
        self.take_time(span)
        if interaction.closing:
            self.nested(interaction.closing, inner, self.guarded)
        if any(thing and thing.gone for thing in party):
            raise Refusal("interrupted")
        self.reached["interaction"] += 1
        self.nested(interaction.body, inner, self.tried if tried else self.guarded)

    def can_go_on(self, task):
        interaction = task.party[0].type.interactions.get(task.interaction.name)
        task.interaction = interaction or task.interaction
        return interaction is not None and not any(thing and thing.gone for thing in task.party)

    def perform(self, task, block, run):
        (subject, instrument, agent), interaction = task.party, task.interaction
        if block:
            self.nested(
                block, Frame(subject, {interaction.instrument: instrument, interaction.agent: agent}), run
            )

    def finish(self, task, run):
        """Also one that is interrupted."""
        goes_on = self.can_go_on(task)
        self.tasks.remove(task)
        self.reached["task: done" if goes_on else "task: interrupted"] += 1
        self.perform(task, task.interaction.closing, self.guarded)
        self.leave(task.party)
        if goes_on and self.can_go_on(task):
            with self.taking_part(task.party):
                self.perform(task, task.interaction.body, run)

    def tasks_by_time(self):
        return sorted(self.tasks, key=lambda task: task.due)

    def finish_tasks(self):
        for task in self.tasks_by_time():
            if to_nine_decimals(task.due - self.now) <= 0:
                self.finish(task, self.guarded)

    def interrupt_tasks(self):
        lost = [task for task in self.tasks_by_time() if not self.can_go_on(task)]
        for task in lost:
            self.finish(task, self.guarded)
        return len(lost)

    def tried(self, block, frame):
        try:
            self.body(block, frame)
        except RuleError as error:
            self.errors.add(error.place)

    def take_time(self, span):
        if span and span > 0:
            self.reached["interaction or put that takes time"] += 1
            self.wait(span)
            self.catch_up()

    def execute_Signal(self, node, frame):
        self.signals[node.name] += 1

    def execute_Timer(self, node, frame):
        self.set_timer(node, frame)

    def execute_Apply(self, node, frame):
        what = self.value(node.what, frame)
        values = {name: self.value(value, frame) for name, value in node.values}
        target, duration, source = (self.maybe(p, frame) for p in (node.target, node.duration, node.source))
        turns = self.maybe(node.turns, frame)
        lasts = not (node.duration or node.turns) or (duration, turns) != (None, None)
        if what is not None and target is not None and lasts:
            self.apply(self.program.types[what], values, target, duration, source, turns)

    def execute_Remove(self, node, frame):
        thing, kinds = self.value(node.target, frame), self.kinds(node.kinds, frame)
        if thing is None or thing.gone:
            return
        for status in self.items(thing, None):
            if status.type.name in kinds:
                self.destroy(status)
        for mutation in thing.stored.get(ir.MUTATIONS, ()):
            if mutation == node.mutation or mutation in kinds:
                self.lose(thing, mutation)

    def execute_Grant(self, node, frame):
        self.grant(self.value(node.what, frame), self.value(node.target, frame))

    def execute_Activate(self, node, frame):
        skill = self.value(node.skill, frame)
        if skill is not None and skill.type.skill is not None:
            (self.activate if node.on else self.end_skill)(skill)

    def execute_SkillStep(self, node, frame):
        self.skill_step(frame.me, node, frame)

    def execute_Remember(self, node, frame):
        thing, record = self.value(node.target, frame), self.value(node.record, frame)
        if thing is None or thing.gone or record is None or node.name not in thing.type.props:
            return
        kept, keeps = (*thing.stored[node.name], record), self.fixed(thing.type.props[node.name].keeps) // ONE
        self.reached["memory: the oldest forgotten" if len(kept) > keeps else "memory: remembered"] += 1
        thing.stored[node.name] = kept[max(0, len(kept) - keeps) :]
        thing.stored[ir.total_of(node.name)] += ONE

    def execute_Wait(self, node, frame):
        span = self.value(node.span, frame) or 0
        if span < 0:
            raise Failure
        if node.until is None:
            self.wait(span)
        elif not self.wait(span, lambda: self.quietly(node.until, frame)):
            raise Failure

    def execute_Expect(self, node, frame):
        if node.tolerance is None:
            holds = self.value(node.test, frame)
        else:
            parts = [self.value(part, frame) for part in (node.test.left, node.test.right, node.tolerance)]
            holds = calculate(lambda a, b, tolerance: abs(a - b) <= tolerance, *parts)
        if not holds:
            raise Failure

    def execute_ExpectRefused(self, node, frame):
        try:
            self.block(node.body, frame)
        except Refusal as refusal:
            if node.reason in (None, refusal.reason):
                return
        raise Failure

    def execute_Answer(self, node, frame):
        self.answers.append((node.name, self.value(node.value, frame)))

    def execute_Measure(self, node, frame):
        value = self.value(node.value, frame)
        if value is None:
            raise Failure
        self.measures[node.name] = value * ONE if isinstance(value, bool) else value

    def execute_Show(self, node, frame):
        for value in node.values:
            self.value(value, frame)
