"""Applies statuses, by each policy of stacking."""

from hoyle import ir
from hoyle.numbers import ONE
from tests.oracle.naive.state import RuleError


class Statuses:
    def of_kind(self, holder, type):
        return [status for status in self.items(holder, None) if status.type is type]

    def apply(self, type, values, target, duration, source, turns):
        if target.gone:
            return
        if turns is not None:
            if not type.status.counts:
                raise RuleError("it counts no turns")
            values = {**values, ir.TURNS_LEFT: turns}
        newcomer = self.conceive(type, values if source is None else {**values, "source": source})
        newcomer.parent = target
        self.give_first_values(newcomer)
        duration = newcomer.stored["remaining"] if duration is None else duration
        turns = newcomer.stored[ir.TURNS_LEFT] if type.status.counts else None
        *_, duration, turns, cancelled = self.emit("applying", target, source, newcomer, duration, turns)
        rivals, survivor = self.of_kind(target, type), None
        empty = self.read(newcomer, "stacks") <= 0 or (duration is not None and duration <= 0)
        empty |= bool(type.status.counts) and turns is not None and turns <= 0
        if cancelled or empty or target.gone or newcomer.gone:
            self.reached["status: does not take hold"] += 1
        else:
            self.reached[f"status: {type.status.policy}"] += bool(rivals)
            if type.status.counts:
                newcomer.stored[ir.TURNS_LEFT] = turns
            merges = rivals and type.status.policy in ("extend", "prolong", "stack", "keep")
            survivor = (
                self.merge(rivals[0], newcomer, duration)
                if merges
                else self.attach(newcomer, rivals, duration)
            )
        if not newcomer.placed and not newcomer.gone:
            self.freeze(newcomer)
        if survivor:
            self.emit("applied", target, source, survivor, not rivals)

    def attach(self, newcomer, rivals, duration):
        status = newcomer.type.status
        if status.policy == "stack":
            newcomer.stored["stacks"] = min(newcomer.stored["stacks"], self.fixed(status.most))
        if status.policy == "strongest":
            newcomer.waiting = self.strongest([*rivals, newcomer]) is not newcomer
            for rival in rivals:
                rival.waiting |= not newcomer.waiting
        else:
            most = self.fixed(status.most) // ONE if status.policy == "independent" else 1
            for rival in rivals[: max(0, len(rivals) + 1 - most)]:
                self.destroy(rival)
        if newcomer.parent.gone or newcomer.gone:
            return None
        newcomer.stored["remaining"] = duration
        self.bring_to_life(newcomer)
        return newcomer

    def merge(self, first, newcomer, duration):
        status, left = first.type.status, first.stored["remaining"]
        if status.policy == "keep":
            return first
        had, turns = (each.stored[ir.TURNS_LEFT] if status.counts else None for each in (first, newcomer))
        unlike = [end is None for end in (left, had, duration, turns)] in ([1, 0, 0, 1], [0, 1, 1, 0])

        def joined(old, new):
            if status.policy == "stack" or unlike:
                return new
            if None in (old, new):
                return None
            return max(old, new) if status.policy == "extend" else max(0, old) + new

        first.stored["remaining"] = joined(left, duration)
        if status.counts:
            first.stored |= {ir.TURNS_LEFT: joined(had, turns), ir.IN_TURN: False}
            for event in self.events if status.counts == "from" or joined(had, turns) == turns else ():
                event.deaf.add(first)
        if status.policy != "stack":
            for name in first.type.props:
                if name in newcomer.stored and name not in (
                    "stacks",
                    "remaining",
                    ir.MUTATIONS,
                    ir.TURNS_LEFT,
                ):
                    self.write(first, name, "=", newcomer.stored[name])
        else:
            stacks = first.stored["stacks"] + self.read(newcomer, "stacks")
            self.write(first, "stacks", "=", min(stacks, self.fixed(status.most)))
        return first

    def strongest(self, rivals):
        strengths = [self.read(rival, rival.type.status.by) for rival in rivals]
        return rivals[strengths.index(max((s for s in strengths if s is not None), default=None))]

    def choose_strongest(self, holder, type):
        """Says whether another one acts now."""
        rivals = self.of_kind(holder, type) if type.status.policy == "strongest" else ()
        if not rivals:
            return False
        best = self.strongest(rivals)
        changed = best.waiting
        self.reached["status: a weaker one resumes"] += changed
        for rival in rivals:
            rival.waiting = rival is not best
        return changed
