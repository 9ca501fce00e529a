"""Charges, starts and ends skills."""

from hoyle import numbers
from hoyle.numbers import ONE
from tests.oracle.naive.expressions import calculate
from tests.oracle.naive.state import Frame, Refusal


class Skills:
    def make_charges(self, skill):
        """Turns points into charges, and says whether anything changed."""
        if skill.type.skill.kind == "passive" or skill.gone:
            return False
        own, before = skill.stored, dict(skill.stored)
        cost, charges = self.read(skill, "cost") or 0, numbers.floor(self.read(skill, "charges") or 0)
        if own["was full"] and own["stored"] < charges:
            own["points"] = 0
        while own["stored"] < charges and own["points"] >= cost:
            self.spend()
            own["points"] -= cost
            own["stored"] += ONE
        own["was full"] = own["stored"] >= charges
        if own["was full"]:
            own.update(points=cost, stored=charges)
        return own != before

    def skill_written(self, skill, name):
        if name in ("points", "stored"):
            self.make_charges(skill)
        elif name == "time_left" and not skill.stored["active"]:
            skill.stored[name] = 0

    def is_ready(self, skill):
        return skill.awake and self.read(skill, "ready")

    def unmet(self, skill, evaluate):
        """The reason of its first `require` line that does not hold."""
        return next((r.reason for r in skill.type.skill.requires if not evaluate(r.test, Frame(skill))), None)

    def activate(self, skill):
        if skill.awake and skill.type.skill.kind == "passive":
            if reason := self.unmet(skill, self.value):
                raise Refusal(reason)
            self.reached["skill: passive"] += 1
            skill.stored["activations"] += ONE
            self.run(skill.type.skill.on_start, skill)
            self.emit("started", skill)
            return
        if skill.awake:
            self.make_charges(skill)
        if reason := self.unmet(skill, self.value) if self.is_ready(skill) else "not_ready":
            raise Refusal(reason)
        self.start_skill(skill)

    def trigger(self, skill):
        if self.is_ready(skill) and not self.unmet(skill, self.quietly):
            self.start_skill(skill)

    def start_skill(self, skill):
        spec, own = skill.type.skill, skill.stored
        self.reached[f"skill: {spec.kind}"] += 1
        own["stored"] -= ONE
        own["activations"] += ONE
        own["active"] = True
        self.make_charges(skill)
        own["time_left"] = self.read(skill, "duration") if spec.kind in ("duration", "ammo") else None
        own["ammo_left"] = {"ammo": self.read(skill, "ammo") or 0, "next": ONE}.get(spec.kind, 0)
        activations = own["activations"]
        self.run(spec.on_start, skill)
        self.emit("started", skill)
        spent = spec.kind == "instant" or (spec.kind == "ammo" and not own["ammo_left"])
        if spent and own["activations"] == activations:
            self.end_skill(skill)

    def end_skill(self, skill):
        if skill.gone or skill.ending or not skill.stored["active"] or skill.type.skill.kind == "passive":
            return
        skill.ending = True
        self.run(skill.type.skill.on_end, skill)
        skill.ending = False
        if not skill.gone and not (skill.type.skill and skill.type.skill.kind == "passive"):
            skill.stored.update(active=False, time_left=0, ammo_left=0)
        for event in self.events:
            event.deaf.add(skill)
        self.emit("ended", skill)

    def skill_step(self, skill, node, frame):
        own = skill.stored
        if node.step == "trigger":
            self.make_charges(skill)
            self.trigger(skill)
        elif node.step == "spend":
            if own["active"]:
                self.reached["skill: ammo spent"] += 1
                self.write(skill, "ammo_left", "-=", ONE)
        elif not own["active"] and skill not in frame.locals[node.event].deaf:
            self.reached["skill: gain on an event"] += 1
            amount = self.value(node.amount, frame)
            self.write(
                skill, "points", "+=", calculate(numbers.multiply, amount, self.read(skill, "gain_rate"))
            )
