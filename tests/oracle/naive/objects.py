"""Makes, moves, changes and destroys objects."""

from hoyle.numbers import ONE
from tests.oracle.naive.props import FACETS, clamp
from tests.oracle.naive.state import Frame, Refusal, RuleError, Runaway, Thing
from tests.oracle.naive.statements import numeric

MOST_OBJECTS = 60


def takes(accepts, thing):
    return accepts is None or thing.type.name in accepts


class Objects:
    def inside(self, holder):
        return tuple(t for t in self.things if t.parent is holder)

    def items(self, holder, slot):
        """What a slot holds; with None, the statuses."""
        return tuple(t for t in self.inside(holder) if t.slot == slot)

    def cells(self, slot, others):
        """What each accepts, and its height. A slot with no cells has None."""
        if slot.cells is not None:
            return [(cell.accepts, self.fixed(cell.height)) for cell in slot.cells]
        if slot.cell_count is None and slot.cell_height is None:
            return None
        count = self.fixed(slot.cell_count) // ONE if slot.cell_count else len(others) + 1
        return [(None, self.fixed(slot.cell_height))] * count

    def accepts(self, slot, thing):
        in_a_cell = slot.cells is None or any(takes(cell.accepts, thing) for cell in slot.cells)
        return takes(slot.accepts, thing) and in_a_cell

    def cell_for(self, thing, holder, slot):
        """The cell that would take it, or None. A slot with no cells counts as one that takes all."""
        others = [t for t in self.items(holder, slot.name) if t is not thing]
        cells = self.cells(slot, others)
        if cells is None:
            return 0
        stacks = [[t for t in others if t.cell == index] for index in range(len(cells))]
        for index, (stack, (_, height)) in enumerate(zip(stacks, cells, strict=True)):
            joins = stack and stack[0].type is thing.type and thing.type.stackable
            if joins and (height is None or (len(stack) + 1) * ONE <= height):
                self.reached["cells: joins a stack"] += 1
                return index
        for index, (stack, (accepts, height)) in enumerate(zip(stacks, cells, strict=True)):
            if not stack and takes(accepts, thing) and (height is None or height >= ONE):
                return index
        self.reached["cells: none is free"] += 1
        return None

    def has_space(self, thing, holder, slot):
        others = [t for t in self.items(holder, slot.name) if t is not thing]
        most = self.quietly(slot.holds, Frame(holder))
        if most is not None and (len(others) + 1) * ONE > most:
            return False
        capacity = self.quietly(slot.capacity, Frame(holder))
        if (
            capacity is not None
            and sum(t.stored.get(slot.capacity_of) or 0 for t in (*others, thing)) > capacity
        ):
            self.reached["slot: past its capacity"] += 1
            return False
        return self.cell_for(thing, holder, slot) is not None

    def slots_for(self, thing, holder, name, manual=False):
        """Those of `holder` that would accept it, with room or without."""
        slots = [s for s in holder.type.slots.values() if name in (None, s.name) and self.accepts(s, thing)]
        return [s for s in slots if (s.manual if manual else s.auto or name)]

    def find_room(self, thing, holder, name=None, manual=False):
        slots = self.slots_for(thing, holder, name, manual)
        return next((slot for slot in slots if self.has_space(thing, holder, slot)), None)

    def enter(self, thing, holder, slot):
        thing.cell = self.cell_for(thing, holder, slot)
        thing.parent, thing.slot = holder, slot.name
        if slot.dormant:
            self.reached["slot: dormant"] += 1

    def land(self, thing, holder, name=None):
        """Puts it in `holder`, or lets it fall from there. False if nothing takes it."""
        for above in (holder, *holder.ancestors()):
            slot = not above.gone and self.find_room(thing, above, name if above is holder else None)
            if slot:
                self.reached["falling"] += above is not holder
                self.enter(thing, above, slot)
                return True
            if thing.type.bound:
                break
        return False

    def conceive(self, type, values, holder):
        """An object with its first values, which is nowhere yet."""
        if len(self.things) >= MOST_OBJECTS:
            raise Runaway
        self.born += 1
        thing = Thing(self.born, type, holder)
        self.give_first_values(thing, values)
        return thing

    def give_first_values(self, thing, values):
        thing.unborn = {name: values for name, prop in thing.type.props.items() if not prop.derived}
        while thing.unborn:
            self.give_first_value(thing, next(iter(thing.unborn)))

    def give_first_value(self, thing, name):
        prop, values = thing.type.props[name], thing.unborn.pop(name)
        if name in values and not (values[name] is None and numeric(prop.type)):
            value = values[name]
        else:
            value = self.quietly(prop.first, Frame(thing))
        thing.stored[name] = value
        if prop.low or prop.high:
            thing.ends[name] = self.range_of(thing, prop)
            thing.stored[name] = clamp(value, *thing.ends[name])

    def require_single(self, type):
        if type.singleton and any(t.type is type for t in self.things):
            raise RuleError("a second singleton")

    def spawn(self, type, values, holder, slot):
        self.require_single(type)
        thing = self.conceive(type, values, holder)
        thing.slot = slot
        if holder is None or self.land(thing, holder, slot):
            self.bring_to_life(thing)
        else:
            self.reached["a spawn that nothing takes"] += 1
            self.freeze(thing)
        return thing

    def bring_to_life(self, thing):
        thing.placed = True
        self.things = sorted([*self.things, thing], key=lambda t: t.number)
        if thing.type.status:
            self.choose_strongest(thing.parent, thing.type)
        if thing.type.skill:
            self.make_charges(thing)
        self.start_members(thing, None)
        self.run_own(thing, "spawn")

    def start_members(self, thing, old):
        """Notes the stages and starts the timers that the type `old` did not have."""
        for prop in thing.type.props.values():
            if prop.stages and prop not in thing.noted:
                thing.noted[prop] = self.read(thing, prop.name, "stage")
        for timer in thing.type.timers:
            if old is None or timer not in old.timers:
                self.set_timer(timer, Frame(thing), member=True)

    def freeze(self, thing):
        thing.frozen = {(name, f): self.read(thing, name, f) for name in thing.type.props for f in FACETS}
        thing.gone = True

    def destroy(self, thing):
        if thing.gone or thing.going:
            return
        thing.going = True
        if thing.placed:
            self.run_own(thing, "destroy")
        self.freeze(thing)
        self.things = [t for t in self.things if t is not thing]
        self.timers = [timer for timer in self.timers if timer.frame.me is not thing]
        if thing.type.status:
            self.choose_strongest(thing.parent, thing.type)
        for content in self.inside(thing):
            if not content.gone and content.parent is thing:
                self.let_go(content, thing.parent)

    def let_go(self, thing, holder):
        if thing.type.bound or holder is None or not self.land(thing, holder):
            self.reached["destroyed with its owner"] += 1
            self.destroy(thing)
        else:
            self.reached["contents fall"] += 1

    def obstacle(self, thing, holder):
        if thing.gone or holder.gone:
            return "interrupted"
        if holder is thing or thing in holder.ancestors():
            return "inside_itself"
        if thing.type.status or (thing.type.bound and thing.parent not in (None, holder)):
            return "bound"
        return None

    def move(self, thing, holder, name):
        if not self.obstacle(thing, holder) and (slot := self.find_room(thing, holder, name)):
            self.reached["move"] += 1
            self.shift(thing, holder, slot)

    def shift(self, thing, holder, slot):
        if (thing.parent, thing.slot) != (holder, slot.name):
            self.enter(thing, holder, slot)

    def drop(self, thing, holder, name):
        if thing.gone or self.obstacle(thing, holder) in ("inside_itself", "bound"):
            return
        if not self.land(thing, holder, name):
            self.destroy(thing)

    def room_to_put(self, thing, holder, name):
        if reason := self.obstacle(thing, holder):
            raise Refusal(reason)
        if not self.slots_for(thing, holder, name, manual=True):
            raise Refusal("not_accepted")
        if not (slot := self.find_room(thing, holder, name, manual=True)):
            raise Refusal("slot_full")
        return slot

    def put(self, thing, holder, name):
        if not thing.gone and name is not None and (thing.parent, thing.slot) == (holder, name):
            return
        slot = self.room_to_put(thing, holder, name)
        if (thing.parent, thing.slot) != (holder, slot.name):
            self.take_time(self.maybe(slot.put_in, Frame(holder, {slot.item: thing})))
            self.shift(thing, holder, self.room_to_put(thing, holder, slot.name))
            self.reached["put"] += 1

    def become(self, thing, type):
        old = thing.type
        if thing.gone or type is old:
            return
        self.require_single(type)
        self.reached["become"] += 1
        carried = {
            name: value
            for name, value in thing.stored.items()
            if name in type.props and type.props[name].type == old.props[name].type
        }
        thing.type, thing.stored, thing.ends, thing.ratios = type, {}, {}, {}
        thing.noted = {member: state for member, state in thing.noted.items() if member in type.reactions}
        thing.used &= set(type.handlers)
        self.timers = [
            t for t in self.timers if not (t.member and t.frame.me is thing and t.source not in type.timers)
        ]
        self.give_first_values(thing, carried)
        self.start_members(thing, old)
        for content in self.inside(thing):
            if content.gone or content.slot is None or content.parent is not thing:
                continue
            slot = type.slots.get(content.slot)
            if slot is None or not self.accepts(slot, content):
                self.let_go(content, thing.parent)
        slot = thing.parent and thing.parent.type.slots.get(thing.slot)
        if slot and not thing.gone:
            thing.cell = self.cell_for(thing, thing.parent, slot)
            if thing.cell is None:
                self.let_go(thing, thing.parent.parent)
