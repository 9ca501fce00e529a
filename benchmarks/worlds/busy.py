"""busy.hoyle as a game's programmer would write it: statuses and skills are objects with hooks.

Time is in ticks. Every amount is a multiple of a quarter, which floats hold exactly.
"""


class Hit:
    __slots__ = ("amount", "cancelled", "source", "target")

    def __init__(self, source, target, amount):
        self.source = source
        self.target = target
        self.amount = amount
        self.cancelled = False


class Effect:
    """What a status or a skill can do to its holder."""

    __slots__ = ()
    armour = boost = damage_a_tick = 0

    def on_striking(self, hit):
        pass

    def on_struck(self, hit):
        pass


class Status(Effect):
    __slots__ = ("end",)

    def __init__(self, end):
        self.end = end

    def refresh(self, end):
        self.end = end


class Sundered(Status):
    __slots__ = ("armour",)

    def __init__(self, end):
        self.end = end
        self.armour = -5

    def refresh(self, end):
        self.end = end
        self.armour = max(-15, self.armour - 5)


class Burning(Status):
    __slots__ = ()
    damage_a_tick = 3

    def refresh(self, end):
        self.end = max(self.end, end)


class Warded(Status):
    __slots__ = ()

    def on_struck(self, hit):
        hit.amount *= 0.5


class Frenzy(Effect):
    __slots__ = ("activations", "boost", "end", "points")

    def __init__(self, points):
        self.points = points
        self.end = None
        self.activations = self.boost = 0

    def on_striking(self, hit):
        if self.end is None and self.points < 30:
            self.points += 1

    def update(self, user, now):
        if self.end is not None and self.end <= now:
            user.apply(Warded, now + 10)
            self.end, self.boost = None, 0
        if self.end is None and self.points >= 30:
            self.points, self.end, self.boost = 0, now + 20, 0.5
            self.activations += 1
            user.foe.apply(Burning, now + 30)


class Sunder(Effect):
    __slots__ = ("activations", "points")

    def __init__(self, points):
        self.points = points
        self.activations = 0

    def update(self, user, now):
        self.points += 1
        if self.points >= 15:
            self.points = 0
            self.activations += 1
            user.foe.apply(Sundered, now + 40)


class Fighter:
    __slots__ = ("base_power", "foe", "health", "skills", "statuses")

    def __init__(self, power, skills):
        self.health = 1_000_000
        self.base_power = power
        self.skills = skills
        self.statuses = []

    def apply(self, kind, end):
        for status in self.statuses:
            if type(status) is kind:
                status.refresh(end)
                return
        self.statuses.append(kind(end))

    def power(self):
        boost = 1
        for skill in self.skills:
            boost += skill.boost
        return self.base_power * boost

    def armour(self):
        armour = 20
        for status in self.statuses:
            armour += status.armour
        return armour

    def hurt(self, amount):
        self.health = max(0, self.health - amount)

    def age_statuses(self, now):
        over = False
        for status in self.statuses:
            if status.damage_a_tick:
                self.hurt(status.damage_a_tick)
            if status.end <= now:
                over = True
        if over:
            self.statuses = [status for status in self.statuses if status.end > now]

    def strike(self):
        foe = self.foe
        hit = Hit(self, foe, self.power())
        for status in foe.statuses:
            status.on_struck(hit)
        for skill in self.skills:
            skill.on_striking(hit)
        if not hit.cancelled:
            foe.hurt(max(hit.amount - foe.armour(), 0.05 * hit.amount))


def run(count, ticks):
    fighters = [Fighter(100 + 2 * (i % 20), [Frenzy(i % 30), Sunder(i % 15)]) for i in range(count)]
    for i, fighter in enumerate(fighters):
        fighter.foe = fighters[(i + 1) % count]
    hits = 0
    for now in range(1, ticks + 1):
        for fighter in fighters:
            fighter.age_statuses(now)
        for fighter in fighters:
            for skill in fighter.skills:
                skill.update(fighter, now)
        for fighter in fighters:
            fighter.strike()
            hits += 1
    return [
        sum(fighter.health for fighter in fighters),
        sum(skill.activations for fighter in fighters for skill in fighter.skills),
        sum(len(fighter.statuses) for fighter in fighters),
        hits,
    ]
