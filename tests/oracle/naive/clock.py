"""Lets time pass, one tick after another, and settles the world."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction

from hoyle import ir
from hoyle.model.functions import DRAWS
from hoyle.numbers import FINE, ONE
from hoyle.trees import walk
from tests.oracle.naive.expressions import nearest, to_nine_decimals
from tests.oracle.naive.props import can_move
from tests.oracle.naive.state import Event, Frame, RuleError, Runaway, Timer

MOST_ROUNDS = 40


def has_run_out(left):
    return left is not None and to_nine_decimals(left) <= 0


class Clock:
    def set_timer(self, source, frame, member=False):
        delay = 0 if source.repeats else self.value(source.delay, frame)
        if delay is not None and not (frame.me and frame.me.gone):
            copied = {k: v.record(v.values) if isinstance(v, Event) else v for k, v in frame.locals.items()}
            timer = Timer(source, Frame(frame.me, copied), max(0, delay), member)
            if source.repeats:
                timer.left = self.period(timer)
            self.timers.append(timer)

    def period(self, timer):
        """None if it must rest."""
        timer.tried = self.now // self.program.clock
        try:
            period = self.value(timer.source.delay, timer.frame)
        except RuleError as error:
            period = self.errors.add(error.place or timer.source.place)
        if period is None or period <= 0:
            self.reached["timer: every rests"] += 1
            return None
        return period

    def restart_timers(self):
        for timer in [timer for timer in self.timers if timer.left is None and self.running(timer)]:
            draws = any(getattr(part, "name", None) in DRAWS for part in walk(timer.source.delay))
            if not draws or timer.tried < self.now // self.program.clock:
                timer.left = self.period(timer)
                self.reached["timer: every starts anew"] += timer.left is not None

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
        for timer in self.timers:
            if not self.running(timer):
                timer.tried = time // self.program.clock
            elif timer.left is not None:
                timer.left -= time - self.now
        for thing, name in self.countdowns():
            thing.stored[name] -= time - self.now
        self.now = time

    def catch_up(self):
        self.idle_since = None
        self.settle()

    def wait(self, span, until=lambda: False):
        """Says whether `until` came to hold."""
        clock, end = self.program.clock, self.now + span
        self.settle()
        while not until():
            next_tick = (self.now // clock + 1) * clock
            if next_tick > end:
                if end > self.now and self.idle_since is None:
                    self.idle_since = self.now
                self.advance(end)
                return until()
            if self.idle_since is not None:
                self.reached["a wait goes on from between ticks"] += 1
                self.advance(self.idle_since)
                self.idle_since = None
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
        for step in (self.timers_and_countdowns, self.triggers, self.on_tick, self.finish_tasks):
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
            thing.stored[prop.name] += self.steps_moved(thing, prop.name, sums[thing, prop.name])
        self.range_ends(before)
        for owner, shapes, parts in transfers:
            if owner.awake and owner.shapes == shapes:
                self.reached["transfer on a tick"] += 1
                self.flow(*parts)

    def steps_moved(self, thing, name, rate):
        """What is short of a step is carried to the next tick, unless an end holds the value."""
        value, (low, high) = thing.stored[name], thing.ends.get(name, (None, None))
        end = high if rate > 0 else low
        if (end is not None and (value - end) * rate >= 0) or (None not in (low, high) and high <= low):
            return nearest(rate)
        total = thing.carries.get(name, 0) + rate
        thing.carries[name] = total - nearest(total)
        self.reached["rate: part of a step"] += total != nearest(total)
        return nearest(total)

    def flow(self, node, amount, source, target, arriving, linked):
        def share(rate):
            ticks = self.now // self.program.clock
            return rate and nearest(rate * ticks) - nearest(rate * (ticks - 1))

        if amount is not None and amount > 0:
            linked = [(thing, name, share(rate)) for thing, name, rate in linked]
            self.transfer(node, share(amount), source, target, share(arriving), linked, is_slow=True)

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
        exact = amount and amount * self.program.clock * self.stacks(owner) / (line.per * ONE)
        return exact and Fraction(nearest(exact * FINE), FINE)

    def rates(self, line, owner):
        return [
            (self.value(line.target.target, frame), self.a_tick(self.exact(line.amount, frame), line, owner))
            for frame in self.frames(line.scope, Frame(owner), self.value)
        ]

    def flows(self, line, owner):
        for frame in self.frames(line.scope, Frame(owner), self.value):
            amount, source, target, arriving, linked = self.transfer_parts(line.transfer, frame, self.exact)
            amount, arriving = self.a_tick(amount, line, owner), self.a_tick(arriving, line, owner)
            linked = [(thing, name, self.a_tick(whole, line, owner)) for thing, name, whole in linked]
            yield line.transfer, amount, source, target, arriving, linked

    def timers_and_countdowns(self):
        def is_due(timer):
            return timer in self.timers and self.running(timer) and has_run_out(timer.left)

        waiting = list(filter(is_due, self.timers))
        while waiting:
            timer = min(waiting, key=lambda timer: timer.left)
            if is_due(timer):
                self.fire(timer)
            if not is_due(timer):
                waiting.remove(timer)
        due = [(thing, name) for thing, name in self.countdowns() if has_run_out(thing.stored[name])]
        due = [
            (thing, name) for thing, name in due if thing.type.status or thing.type.skill.kind != "passive"
        ]
        for thing, name in sorted(due, key=lambda pair: pair[0].stored[pair[1]]):
            if (thing, name) in self.countdowns() and has_run_out(thing.stored[name]):
                self.reached["status: runs out" if thing.type.status else "skill: runs out"] += 1
                (self.destroy if thing.type.status else self.end_skill)(thing)

    def fire(self, timer):
        source = timer.source
        self.reached["timer: every" if source.repeats else "timer: after"] += 1
        if not to_nine_decimals(timer.left):
            timer.left = 0
        self.nested(source.body, timer.frame, self.guarded)
        if timer in self.timers and source.repeats:
            period = self.period(timer)
            timer.left = period and timer.left + period
        elif timer in self.timers:
            self.timers.remove(timer)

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
        if not self.settling and self.idle_since is None:
            self.settling = True
            self.run_rounds()
            self.settling = False
            self.restart_timers()
            self.check_invariants()

    def run_rounds(self):
        for _ in range(MOST_ROUNDS):
            self.bring_in_line()
            due = [entry for thing in self.things if thing.awake for entry in self.newly_due(thing)]
            if not due:
                return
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
            if not sum(map(self.keep_up, self.things)) + self.interrupt_tasks():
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
        for source in (source for source in thing.type.timers if source.gate):
            timer, is_open = self.timer_of(thing, source), self.quietly(source.gate, Frame(thing))
            if is_open and not timer:
                self.ran.add(source)
                self.set_timer(source, Frame(thing), member=True)
            elif timer and not is_open:
                self.reached["timer: its gate shuts"] += 1
                self.timers.remove(timer)

    def check_invariants(self):
        for thing in self.things:
            for claim in thing.type.invariants if thing.awake else ():
                with suppress(RuleError):
                    if not self.value(claim, Frame(thing)):
                        self.reached["error: a broken invariant"] += 1
                        self.errors.add(claim.place)
