"""Applies statuses, by each policy of stacking."""

from hoyle.numbers import ONE

BUILT_IN = ("stacks", "remaining")


class Statuses:
    def of_kind(self, holder, type):
        return [status for status in self.items(holder, None) if status.type is type]

    def apply(self, type, values, target, duration, source):
        if target.gone:
            return
        newcomer = self.conceive(type, {**values, "source": source}, target)
        *_, duration, cancelled = self.emit("applying", target, source, newcomer, duration)
        if cancelled or target.gone or newcomer.gone or (duration is not None and duration <= 0):
            self.reached["status: does not take hold"] += 1
            if not newcomer.gone:
                self.freeze(newcomer)
            return
        newcomer.stored["remaining"] = duration
        rivals, policy = self.of_kind(target, type), type.status.policy
        if rivals:
            self.reached[f"status: {policy}"] += 1
        if rivals and policy in ("extend", "stack", "keep"):
            survivor = rivals[0]
            self.merge(survivor, newcomer)
            self.freeze(newcomer)
        else:
            survivor = newcomer
            if policy != "strongest":
                most = self.fixed(type.status.most) // ONE if policy == "independent" else 1
                for rival in rivals[: max(0, len(rivals) + 1 - most)]:
                    self.destroy(rival)
            if target.gone:
                self.freeze(newcomer)
                return
            if policy == "stack":
                newcomer.stored["stacks"] = min(newcomer.stored["stacks"], self.fixed(type.status.most))
            self.bring_to_life(newcomer)
        self.emit("applied", target, source, survivor, not rivals)

    def merge(self, first, newcomer):
        status, left = first.type.status, [s.stored["remaining"] for s in (first, newcomer)]
        if status.policy == "extend":
            first.stored["remaining"] = None if None in left else max(left)
            for name, value in newcomer.stored.items():
                if name not in BUILT_IN:
                    self.store(first, first.type.props[name], value)
        elif status.policy == "stack":
            first.stored["remaining"] = left[1]
            first.stored["stacks"] = min(
                first.stored["stacks"] + newcomer.stored["stacks"], self.fixed(status.most)
            )

    def choose_strongest(self, holder, type):
        """Says whether another one acts now."""
        if type.status.policy != "strongest":
            return False
        rivals = self.of_kind(holder, type)
        strengths = [self.read(rival, type.status.by) for rival in rivals]
        top = max((strength for strength in strengths if strength is not None), default=None)
        was = [rival.waiting for rival in rivals]
        for rival in rivals:
            rival.waiting = rival is not rivals[strengths.index(top)]
        now = [rival.waiting for rival in rivals]
        self.reached["status: a weaker one resumes"] += (True, False) in zip(was, now, strict=True)
        return was != now

    def status_written(self, status, name):
        if (
            name in BUILT_IN
            and not status.gone
            and status.stored[name] is not None
            and status.stored[name] <= 0
        ):
            self.reached["status: ended by a write"] += 1
            self.destroy(status)
