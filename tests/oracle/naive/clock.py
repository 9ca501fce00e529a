"""Lets time pass, one tick after another, and settles the world."""

from collections import Counter
from contextlib import suppress

from hoyle.check import ir
from hoyle.numbers import ONE, rounded
from tests.oracle.naive.props import can_move
from tests.oracle.naive.state import Event, Frame, RuleError, Runaway, Timer

MOST_ROUNDS = 40


class Clock:
    def set_timer(self, source, frame, member=False):
        delay = self.delay(source, frame)
        if delay is not None and not (frame.me and frame.me.gone):
            copied = {k: v.record(v.values) if isinstance(v, Event) else v for k, v in frame.locals.items()}
            self.timers.append(Timer(source, Frame(frame.me, copied), max(0, delay), member))

    def delay(self, source, frame):
        delay = self.value(source.delay, frame)
        if source.repeats and delay is not None and delay <= 0:
            raise RuleError("a period must be above 0")
        return delay

    def pause_countdowns(self):
        """One that is overdue when it is paused will be due when it is resumed."""
        for thing in self.things:
            for name in ("remaining", "time_left"):
                if thing.stored.get(name) and thing.type.props[name].countdown and thing.shelved:
                    thing.stored[name] = max(0, thing.stored[name])

    def countdowns(self):
        """The object and name of each that is running."""
        for thing in self.things:
            if thing.type.status and not thing.shelved and thing.stored["remaining"] is not None:
                yield thing, "remaining"
            timed = thing.type.skill and thing.stored["active"] and thing.stored["time_left"] is not None
            if timed and thing.awake:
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
        self.settle()
        while not until():
            next_tick = (self.now // clock + 1) * clock
            if next_tick > end:
                self.advance(end)
                self.settle()
                return until()
            self.tick(next_tick)
        self.reached["wait until: comes to hold"] += 1
        return True

    def tick(self, time):
        self.reached["tick"] += 1
        self.spend()
        sums, transfers = self.read_lines()
        self.advance(time)
        self.rates_and_transfers(sums, transfers)
        self.settle()
        for step in (self.timers_and_countdowns, self.triggers, self.on_tick):
            before = self.reached.total()
            step()
            if self.reached.total() != before:
                self.settle()

    def read_lines(self):
        """The sum of the rates on each prop, and the transfers, for the coming tick."""
        sums, transfers = Counter(), []
        for owner in self.things:
            for line in owner.type.lines if owner.awake else ():
                with suppress(RuleError):
                    if isinstance(line, ir.Rate):
                        for thing, amount in self.rates(line, owner):
                            sums[thing, line.target.name] += amount or 0
                    elif isinstance(line, ir.Flow):
                        transfers += [(owner, owner.shapes, parts) for parts in self.flows(line, owner)]
        return sums, transfers

    def rates_and_transfers(self, sums, transfers):
        before = {
            (thing, prop): thing.stored[prop.name]
            for thing in self.things
            for prop in thing.type.props.values()
            if sums[thing, prop.name] and thing.stored[prop.name] is not None
        }
        for thing, prop in before:
            self.reached["rate"] += 1
            thing.stored[prop.name] += sums[thing, prop.name]
        self.range_ends(before)
        for owner, shapes, parts in transfers:
            if owner.awake and owner.shapes == shapes:
                self.reached["transfer on a tick"] += 1
                self.transfer(*parts)

    def range_ends(self, before):
        """`before` has what each value with a rate was."""
        sides = {}
        for (thing, prop), old in sorted(before.items(), key=lambda item: can_move(item[0][1])):
            sides[thing, prop] = self.arrival(thing, prop, old)
            if can_move(prop):
                self.take_ends(thing, prop)
                if not prop.keeps_ratio:
                    sides[thing, prop] = self.arrival(thing, prop, old)
            if not sides[thing, prop]:
                self.hold(thing, prop)
        for thing in self.things:
            for prop in thing.type.props.values():
                if can_move(prop) and not sides.get((thing, prop)):
                    self.follow_range(thing, prop)
        emptied = [
            (thing, prop) for (thing, prop), old in before.items() if thing.stored[prop.name] <= 0 < old
        ]
        for (thing, prop), shapes in [(key, key[0].shapes) for key in before]:
            if sides[thing, prop] and thing.shapes == shapes:
                self.range_end(thing, prop, sides[thing, prop])
            elif (thing, prop) in emptied:
                self.emptied(thing, prop.name)

    def a_tick(self, amount, line, owner):
        return amount and rounded(amount * self.program.clock * self.stacks(owner), line.per * ONE)

    def rates(self, line, owner):
        return [
            (self.value(line.target.target, frame), self.a_tick(self.value(line.amount, frame), line, owner))
            for frame in self.frames(line.scope, Frame(owner), self.value)
        ]

    def flows(self, line, owner):
        for frame in self.frames(line.scope, Frame(owner), self.value):
            amount, source, target, arriving, linked = self.transfer_parts(line.transfer, frame)
            amount, arriving = self.a_tick(amount, line, owner), self.a_tick(arriving, line, owner)
            linked = [(thing, name, self.a_tick(whole, line, owner)) for thing, name, whole in linked]
            yield line.transfer, amount, source, target, arriving, linked

    def timers_and_countdowns(self):
        def is_due(timer):
            return timer in self.timers and self.running(timer) and timer.left <= 0

        waiting = list(filter(is_due, self.timers))
        while waiting:
            timer = min(waiting, key=lambda timer: timer.left)
            if is_due(timer):
                self.fire(timer)
            if not is_due(timer):
                waiting.remove(timer)
        due = [(thing, name) for thing, name in self.countdowns() if thing.stored[name] <= 0]
        due = [
            (thing, name) for thing, name in due if thing.type.status or thing.type.skill.kind != "passive"
        ]
        for thing, name in sorted(due, key=lambda pair: pair[0].stored[pair[1]]):
            if (thing, name) in self.countdowns() and thing.stored[name] <= 0:
                self.reached["status: runs out" if thing.type.status else "skill: runs out"] += 1
                (self.destroy if thing.type.status else self.end_skill)(thing)

    def fire(self, timer):
        source = timer.source
        self.reached["timer: every" if source.repeats else "timer: after"] += 1
        self.nested(source.body, timer.frame, self.guarded)
        if timer in self.timers:
            try:
                period = self.delay(source, timer.frame) if source.repeats else None
            except RuleError as error:
                period = self.errors.add(error.place or source.place)
            if period is None:
                self.timers.remove(timer)
            else:
                timer.left += period

    def triggers(self):
        last = 0
        while skill := next(
            (thing for thing in self.things if thing.type.skill and thing.number > last), None
        ):
            last = skill.number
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
                for block in blocks if thing.awake else ():
                    if member in thing.type.reactions:
                        self.run([block], thing)
        raise Runaway

    def bring_in_line(self):
        """Ranges, then the charges of skills and the strongest statuses, until none of them changes."""
        for _ in range(MOST_ROUNDS):
            ranged = [
                (thing, prop) for thing in self.things for prop in thing.type.props.values() if can_move(prop)
            ]
            if sum(self.follow_range(thing, prop) for thing, prop in ranged):
                continue
            if not sum(map(self.keep_up, self.things)):
                return
        raise Runaway

    def keep_up(self, thing):
        if thing.type.status:
            return self.choose_strongest(thing.parent, thing.type)
        return bool(thing.type.skill) and self.make_charges(thing)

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
            for claim in thing.type.invariants if thing.awake else ():
                with suppress(RuleError):
                    if not self.value(claim, Frame(thing)):
                        self.reached["error: a broken invariant"] += 1
                        self.errors.add(claim.place)
