"""Applies statuses, by each policy of stacking."""

from hoyle import ir
from hoyle.numbers import ONE


class Statuses:
    def of_kind(self, holder, type):
        return [status for status in self.items(holder, None) if status.type is type]

    def apply(self, type, values, target, duration, source):
        if target.gone:
            return
        newcomer = self.conceive(type, values if source is None else {**values, "source": source})
        newcomer.parent = target
        self.give_first_values(newcomer)
        duration = newcomer.stored["remaining"] if duration is None else duration
        *_, duration, cancelled = self.emit("applying", target, source, newcomer, duration)
        rivals, survivor = self.of_kind(target, type), None
        empty = self.read(newcomer, "stacks") <= 0 or (duration is not None and duration <= 0)
        if cancelled or empty or target.gone or newcomer.gone:
            self.reached["status: does not take hold"] += 1
        else:
            self.reached[f"status: {type.status.policy}"] += bool(rivals)
            merges = rivals and type.status.policy in ("extend", "stack", "keep")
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
        if status.policy == "extend":
            first.stored["remaining"] = None if None in (left, duration) else max(left, duration)
            for name in first.type.props:
                if name in newcomer.stored and name not in ("stacks", "remaining", ir.MUTATIONS):
                    self.write(first, name, "=", newcomer.stored[name])
        elif status.policy == "stack":
            first.stored["remaining"] = duration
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
