"""Lets time pass, one tick after another, and settles the world."""

from hoyle.check import ir
from hoyle.numbers import ONE, rounded
from tests.oracle.naive.state import Event, Failure, Frame, RuleError, Runaway, Timer

MOST_ROUNDS = 40


class Clock:
    def set_timer(self, source, frame, member=False):
        delay = self.quietly(source.delay, frame) if member else self.value(source.delay, frame)
        if delay is None or (frame.me and frame.me.gone):
            return
        if source.repeats and delay <= 0:
            raise RuleError("a period must be above 0")
        copied = {k: v.record(v.values) if isinstance(v, Event) else v for k, v in frame.locals.items()}
        self.timers.append(Timer(source, Frame(frame.me, copied), delay, member))

    def countdowns(self):
        """The object and name of each that is running."""
        for thing in self.things:
            if thing.type.status and not thing.shelved and thing.stored["remaining"] is not None:
                yield thing, "remaining"
            timed = thing.type.skill and thing.stored["active"] and thing.stored["time_left"] is not None
            if timed and thing.awake and thing.type.skill.kind != "passive":
                yield thing, "time_left"

    def running(self, timer):
        return timer.frame.me is None or timer.frame.me.awake

    def advance(self, time):
        for timer in filter(self.running, self.timers):
            timer.left -= time - self.now
        for thing, name in self.countdowns():
            thing.stored[name] -= time - self.now
        self.now = time

    def wait(self, span, until=lambda: False):
        """Says whether `until` came to hold."""
        clock, end = self.program.clock, self.now + span
        while not until():
            next_tick = (self.now // clock + 1) * clock
            if next_tick > end:
                self.advance(end)
                return until()
            self.advance(next_tick)
            self.tick()
        self.reached["wait until"] += 1
        return True

    def tick(self):
        self.reached["tick"] += 1
        self.spend()
        for step in (self.rates_and_transfers, self.timers_and_countdowns, self.triggers, self.on_tick):
            step()
            self.settle()

    def rates_and_transfers(self):
        sums, transfers = {}, []
        for owner in self.things:
            for line in owner.type.lines if owner.awake else ():
                for frame in self.frames(line.scope, Frame(owner)) if type(line) is not ir.Modifier else ():
                    try:
                        self.note_line(line, frame, sums, transfers)
                    except RuleError:
                        self.faults.add(line.place)
        changing = [(t, p) for t in self.things for p in t.type.props.values() if sums.get((t, p.name))]
        before = [thing.stored[prop.name] for thing, prop in changing]
        for thing, prop in changing:
            self.reached["rate"] += 1
            self.store(thing, prop, thing.stored[prop.name] + sums[thing, prop.name])
        sides = [self.arrival(thing, prop, old) for (thing, prop), old in zip(changing, before, strict=True)]
        for arrived in (False, True):
            for (thing, prop), side in zip(changing, sides, strict=True):
                if bool(side) == arrived:
                    self.range_end(thing, prop, side)
        for transfer in transfers:
            self.reached["transfer on a tick"] += 1
            self.transfer(*transfer)

    def note_line(self, line, frame, sums, transfers):
        def scaled(amount):
            top = self.program.clock * self.stacks(frame.me)
            return None if amount is None else rounded(amount * top, line.per * ONE)

        if isinstance(line, ir.Rate):
            thing, name = self.value(line.target.target, frame), line.target.name
            if self.read(thing, name, "base") is not None:
                sums[thing, name] = sums.get((thing, name), 0) + (scaled(self.value(line.amount, frame)) or 0)
        else:
            amount, source, target, arriving, linked = self.transfer_parts(line.transfer, frame)
            linked = [(thing, name, scaled(whole)) for thing, name, whole in linked]
            transfers.append((line.transfer, scaled(amount), source, target, scaled(arriving), linked))

    def timers_and_countdowns(self):
        existing = list(self.timers)
        while due := [t for t in existing if t.left <= 0 and t in self.timers and self.running(t)]:
            self.fire(min(due, key=lambda timer: timer.left))
        due = [(thing, name) for thing, name in self.countdowns() if thing.stored[name] <= 0]
        for thing, name in sorted(due, key=lambda pair: pair[0].stored[pair[1]]):
            if (thing, name) in self.countdowns() and thing.stored[name] <= 0:
                self.reached["status: runs out" if thing.type.status else "skill: runs out"] += 1
                (self.destroy if thing.type.status else self.end_skill)(thing)

    def fire(self, timer):
        source = timer.source
        self.reached["timer: every" if source.repeats else "timer: after"] += 1
        self.nested(source.body, timer.frame, self.guarded)
        if timer in self.timers:
            period = self.quietly(source.delay, timer.frame) if source.repeats else None
            if period is None or period <= 0:
                self.timers.remove(timer)
            else:
                timer.left += period

    def triggers(self):
        for skill in [thing for thing in self.things if thing.type.skill]:
            if skill.awake and any(self.quietly(test, Frame(skill)) for test in skill.type.skill.triggers):
                self.trigger(skill)

    def on_tick(self):
        self.announce("tick", Event(tuple, []))

    def settle(self):
        for _ in range(MOST_ROUNDS):
            self.bring_in_line()
            due = [entry for thing in self.things if thing.awake for entry in self.newly_due(thing)]
            if not due:
                return self.check_invariants()
            for thing, member, blocks in due:
                for block in blocks:
                    if thing.awake and member in thing.type.reactions:
                        self.run([block], thing)
        raise Runaway

    def bring_in_line(self):
        """Ranges, the charges of skills and the strongest statuses, until none of them changes."""
        for _ in range(MOST_ROUNDS):
            changed = False
            for thing in self.things:
                for prop in thing.type.props.values():
                    changed |= self.follow_range(thing, prop)
                if thing.type.skill:
                    changed |= self.make_charges(thing)
                if thing.type.status:
                    changed |= self.choose_strongest(thing.parent, thing.type)
            if not changed:
                return
        raise Runaway

    def newly_due(self, thing):
        for member in thing.type.reactions:
            was = thing.noted.get(member)
            if isinstance(member, ir.When):
                thing.noted[member] = bool(self.quietly(member.test, Frame(thing)))
                if thing.noted[member] and not was:
                    self.reached["when"] += 1
                    yield thing, member, [member.body]
                continue
            now = thing.noted[member] = self.read(thing, member.name, "stage")
            if now != was:
                self.reached["stage change"] += 1
                leaving = [block for stage in member.stages if stage.name == was for block in stage.on_exit]
                entering = [block for stage in member.stages if stage.name == now for block in stage.on_enter]
                yield thing, member, leaving + entering

    def check_invariants(self):
        for thing in self.things:
            if thing.awake and not all(self.quietly(test, Frame(thing)) for test in thing.type.invariants):
                raise Failure
