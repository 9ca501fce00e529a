"""Makes, moves, changes and destroys objects."""

from hoyle import ir
from hoyle.numbers import ONE
from tests.oracle.naive.props import FACETS, can_move
from tests.oracle.naive.state import Frame, Refusal, RuleError, Runaway, Thing
from tests.oracle.naive.statements import numeric

MOST_OBJECTS = 60


def takes(accepts, thing):
    return accepts is None or thing.type.name in accepts


def alike(a, b):
    """Whether a value of one type can be carried over to a prop of the other."""
    return a == b or (type(a) is type(b) and not isinstance(a, ir.Scalar | ir.EnumType | ir.RecordType))


class Objects:
    def inside(self, holder):
        return tuple(t for t in self.things if t.parent is holder and not t.loose)

    def items(self, holder, slot):
        """What a slot holds; with None, the statuses."""
        found = [t for t in self.inside(holder) if t.slot == slot]
        ordered = slot in holder.type.slots and holder.type.slots[slot].ordered
        return tuple(sorted(found, key=lambda t: t.rank) if ordered else found)

    def arrange(self, order):
        for rank, thing in enumerate(order):
            thing.rank = rank

    def move_to(self, thing, holder, name, at):
        movable = thing.placed and not thing.gone and not self.is_tied(thing, holder)
        if movable and (slot := self.find_room(thing, holder, name)):
            if not slot.ordered:
                raise RuleError("not ordered")
            self.reached["move: to a position"] += 1
            self.enter(thing, holder, slot)
            others = [t for t in self.items(holder, slot.name) if t is not thing]
            self.arrange([*others[: max(0, at)], thing, *others[max(0, at) :]])

    def cells(self, slot):
        """What each accepts, and its height. It is None if they have no limit."""
        if slot.cells is not None:
            return [(cell.accepts, self.fixed(cell.height)) for cell in slot.cells]
        if slot.cell_count is None:
            return None
        return [(None, self.fixed(slot.cell_height))] * (self.fixed(slot.cell_count) // ONE)

    def accepts(self, slot, thing):
        in_a_cell = slot.cells is None or any(takes(cell.accepts, thing) for cell in slot.cells)
        return takes(slot.accepts, thing) and in_a_cell and not thing.type.status

    def cell_for(self, thing, holder, slot):
        """The cell that would take it, or None. A slot with no cells counts as one that takes all."""
        others = [t for t in self.items(holder, slot.name) if t is not thing]
        cells = self.cells(slot)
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

    def limits(self, holder, slot):
        return self.quietly(slot.holds, Frame(holder)), self.quietly(slot.capacity, Frame(holder))

    def has_space(self, thing, holder, slot, limits=None):
        together = (*self.items(holder, slot.name), thing)
        most, capacity = limits or self.limits(holder, slot)
        if most is not None and len(together) * ONE > most:
            return False
        if (
            capacity is not None
            and sum(self.read(t, slot.capacity_of, "base") or 0 for t in together) > capacity
        ):
            self.reached["slot: past its capacity"] += 1
            return False
        shared = [claim for other in together[:-1] for claim in other.type.claims & thing.type.claims]
        if any(name == slot.name for name, _ in shared):
            return False
        return self.cell_for(thing, holder, slot) is not None

    def find_room(self, thing, holder, name=None, manual=False):
        """The first slot that it is in already, or that would take it."""
        if holder.gone or holder is thing or thing in holder.ancestors():
            return None
        for slot in holder.type.slots.values():
            if slot.name == name or (name is None and (slot.manual if manual else slot.auto)):
                if thing in self.items(holder, slot.name):
                    return slot
                if (
                    self.accepts(slot, thing)
                    and (slot.manual or not manual)
                    and self.has_space(thing, holder, slot)
                ):
                    return slot
        return None

    def enter(self, thing, holder, slot):
        if thing not in self.items(holder, slot.name):
            thing.cell = self.cell_for(thing, holder, slot)
            thing.rank = 1 + max((t.rank for t in self.items(holder, slot.name)), default=0)
            thing.parent, thing.slot, thing.stowed, thing.loose = holder, slot.name, slot.dormant, False
            self.reached["slot: dormant"] += slot.dormant
            self.pause_countdowns()

    def land(self, thing, holder, name=None):
        """Puts it in `holder`, or lets it fall from there. False if nothing takes it."""
        for above in (holder,) if thing.type.bound else (holder, *holder.ancestors()):
            if not thing.placed:
                thing.parent = above
            if slot := self.find_room(thing, above, name if above is holder else None):
                self.reached["falling"] += above is not holder
                self.enter(thing, above, slot)
                return True
        return False

    def conceive(self, type, values):
        """An object that is nowhere yet, and whose first values are still to be worked out."""
        if len(self.things) >= MOST_OBJECTS:
            raise Runaway
        self.born += 1
        thing = Thing(self.born, type)
        self.give(thing, values)
        return thing

    def give(self, thing, values):
        """A value that is given is held to ends that can move only later, when they are known."""
        for name, prop in thing.type.props.items():
            if name in values and not (values[name] is None and numeric(prop.type)):
                thing.stored[name] = values[name]
                if not can_move(prop):
                    self.bind(thing, prop)
            elif not prop.derived:
                thing.unborn.add(name)

    def bind(self, thing, prop):
        if prop.low or prop.high:
            thing.ends[prop.name] = self.range_of(thing, prop)
            self.hold(thing, prop)

    def give_first_values(self, thing, but=()):
        for name, prop in thing.type.props.items():
            if name in thing.unborn:
                self.give_first_value(thing, name)
            elif name not in thing.ends and name not in but:
                self.bind(thing, prop)

    def give_first_value(self, thing, name):
        thing.unborn.remove(name)
        thing.stored[name] = self.quietly(thing.type.props[name].first, Frame(thing))
        self.bind(thing, thing.type.props[name])

    def require_single(self, type):
        if type.singleton and any(t.type is type for t in self.things):
            raise RuleError("a second singleton")

    def spawn(self, type, values, holder, slot, copied=False):
        self.require_single(type)
        thing = self.conceive(type, values)
        for name in [name for name in values if copied and values[name] is None]:
            thing.stored[name] = None
            thing.unborn.discard(name)
        taken = holder is None or self.land(thing, holder, slot)
        if not taken:
            thing.parent = None
        self.give_first_values(thing)
        if taken:
            self.bring_to_life(thing)
        else:
            self.reached["a spawn that nothing takes"] += 1
            self.freeze(thing)
        return thing

    def bring_to_life(self, thing):
        if thing.parent:
            thing.rank = 1 + max((t.rank for t in self.items(thing.parent, thing.slot)), default=0)
        thing.placed = True
        self.things = sorted([*self.things, thing], key=lambda t: t.number)
        if thing.type.skill:
            self.make_charges(thing)
        self.start_members(thing)
        self.run_own(thing, "spawn")

    def start_members(self, thing):
        """Notes the stages, and starts the timers, that it does not have yet."""
        for prop in thing.type.props.values():
            if prop.stages and prop not in thing.noted:
                thing.noted[prop] = self.read(thing, prop.name, "stage")
        for source in thing.type.timers:
            if not source.gate and not self.timer_of(thing, source):
                self.set_timer(source, Frame(thing), member=True)

    def timer_of(self, thing, source):
        return next(
            (timer for timer in self.timers if timer.source is source and timer.frame.me is thing), None
        )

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
            self.let_go(content, thing)

    def let_go(self, thing, holder):
        if thing.gone or thing.parent is not holder:
            return
        if thing.type.bound or holder.parent is None or not self.land(thing, holder.parent):
            self.reached["destroyed with its owner"] += 1
            self.destroy(thing)
        else:
            self.reached["contents fall"] += 1

    def is_tied(self, thing, holder):
        return thing.type.bound and thing.parent not in (None, holder)

    def move(self, thing, holder, name):
        movable = thing.placed and not thing.gone and not self.is_tied(thing, holder)
        if movable and (slot := self.find_room(thing, holder, name)):
            self.reached["move"] += 1
            self.enter(thing, holder, slot)

    def drop(self, thing, holder, name):
        if thing.type.bound:
            self.move(thing, holder, name)
        elif thing.placed and not thing.gone and not self.land(thing, holder, name):
            self.destroy(thing)

    def room_to_put(self, thing, holder, name):
        if thing.gone or holder.gone:
            raise Refusal("interrupted")
        if holder is thing or thing in holder.ancestors():
            raise Refusal("inside_itself")
        if self.is_tied(thing, holder):
            raise Refusal("bound")
        if holder not in thing.ancestors() and self.read(thing, ir.RESISTS):
            raise Refusal("not_accepted")
        home = thing.parent and thing.parent.type.slots.get(thing.slot)
        if home and home.locked:
            if thing.parent is holder and (name == home.name or (name is None and home.manual)):
                return home
            raise Refusal("locked")
        if slot := self.find_room(thing, holder, name, manual=True):
            return slot
        named = [slot for slot in holder.type.slots.values() if name in (None, slot.name)]
        raise Refusal(
            "slot_full" if any(s.manual and self.accepts(s, thing) for s in named) else "not_accepted"
        )

    def put(self, thing, holder, name):
        slot = self.room_to_put(thing, holder, name)
        if thing not in self.items(holder, slot.name):
            self.take_time(self.maybe(slot.put_in, Frame(holder, {slot.item: thing})))
            self.enter(thing, holder, self.room_to_put(thing, holder, slot.name))
            self.reached["put"] += 1

    def become(self, thing, type):
        old = thing.type
        if thing.gone or not thing.placed or type is old:
            return
        self.require_single(type)
        self.reached["become"] += 1
        carried = {
            name: self.read(thing, name, "base")
            for name in thing.stored
            if name in type.props and alike(type.props[name].type, old.props[name].type)
        }
        for name, records in carried.items():
            if type.props[name].keeps is not None:
                carried[name] = records[max(0, len(records) - self.fixed(type.props[name].keeps) // ONE) :]
        if ir.MUTATIONS in carried:
            carried[ir.MUTATIONS] = tuple(name for name in carried[ir.MUTATIONS] if name in type.mutations)
        if old.skill and type.skill and (old.skill.kind == "passive") != (type.skill.kind == "passive"):
            for name in ("active", "time_left", "ammo_left"):
                del carried[name]
        contents = [content for name in old.slots for content in self.items(thing, name)]
        thing.type, thing.stored, thing.ends, thing.ratios, thing.at_end = type, {}, {}, {}, set()
        thing.carries = {}
        thing.shapes += 1
        thing.noted = {member: state for member, state in thing.noted.items() if member in type.reactions}
        thing.used &= set(type.handlers)
        lost = [t for t in self.timers if t.member and t.frame.me is thing and t.source not in type.timers]
        self.timers = [timer for timer in self.timers if timer not in lost]

        thing.loose, thing.placed = True, False
        self.give(thing, carried)
        self.give_first_values(thing, but=carried)
        thing.loose, thing.placed = False, True
        home = thing.parent and thing.parent.type.slots.get(thing.slot)
        if home and sum(t.cell == thing.cell for t in self.items(thing.parent, thing.slot)) > 1:
            thing.cell = self.cell_for(thing, thing.parent, home)
        misfits = self.refit(thing, contents)
        # What is carried over is held to its range as others' passives make that, and is not scaled.
        for prop in type.props.values():
            if prop.name in carried and can_move(prop):
                self.bind(thing, prop)
        self.start_members(thing)
        for content in misfits:
            self.let_go(content, thing)
        if home and thing.cell is None and not thing.gone:
            thing.loose = True
            self.let_go(thing, thing.parent)

    def refit(self, thing, before):
        """Puts what it holds into the slots of its new type, and gives what no longer fits."""
        contents = [content for content in self.inside(thing) if content.slot is not None]
        contents.sort(key=lambda content: before.index(content) if content in before else len(before))
        slots = thing.type.slots
        limits = {name: self.limits(thing, slot) for name, slot in slots.items() if self.items(thing, name)}
        for content in contents:
            content.loose = True
        for content in contents:
            slot = slots.get(content.slot)
            if (
                slot
                and self.accepts(slot, content)
                and self.has_space(content, thing, slot, limits[slot.name])
            ):
                self.enter(content, thing, slot)
        return sorted((content for content in contents if content.loose), key=lambda t: t.number)
