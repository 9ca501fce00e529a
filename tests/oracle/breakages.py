"""Ways to break the engine on purpose, to show that the comparison can fail."""

from unittest.mock import patch

from hoyle.runtime.features.boards import Board
from hoyle.runtime.props.contributions import Link
from hoyle.runtime.reactive.agenda import NEVER, Agenda
from hoyle.runtime.reactive.graph import Node
from hoyle.runtime.saves.reading import Reader
from hoyle.runtime.saves.restoring import _Restorer
from hoyle.runtime.state.cells import Cell, Ends
from hoyle.runtime.state.channels import Listener
from hoyle.runtime.state.objects import Group
from hoyle.runtime.time import clock, timers

BREAKAGES = {}


def breaks(owner, name):
    """Lists a stand-in for `owner.name`, which is given the real one as its first argument."""

    def add(broken):
        real = getattr(owner, name)
        BREAKAGES[broken.__name__] = lambda: patch.object(owner, name, lambda *given: broken(real, *given))

    return add


@breaks(Group, "discard")
def a_slot_tells_nobody_who_left(discard, group, thing):
    readers, group.readers = group.readers, {}
    discard(group, thing)
    group.readers = readers


@breaks(Link, "refresh")
def a_modifier_stays_on_its_first_target(refresh, link):
    if link.retired or not link.attached:
        refresh(link)


@breaks(Node, "expire")
def a_gate_is_predicted_a_tick_late(expire, node, tick):
    expire(node, tick + (tick > node.graph.tick + 1))


@breaks(Agenda, "book")
def a_range_end_is_predicted_a_tick_late(book, agenda, thing, due):
    world = isinstance(thing, Cell) and thing.world
    book(agenda, thing, due + bool(world and agenda is world.arrivals and world.tick + 1 < due < NEVER))


@breaks(clock, "tell")
def now_stands_still_between_ticks(tell, source):
    pass


@breaks(Listener, "__init__")
def the_newest_object_hears_first(make, listener, owner, spec):
    make(listener, owner, spec)
    listener.rank = spec.rank - (owner.id << 20 if owner else 0)


@breaks(timers, "follow_owner")
def timers_run_on_while_dormant(follow_owner, thing):
    pass


@breaks(Ends, "invalidate")
def keeps_ratio_forgets_its_exact_ratio(invalidate, ends):
    ends.ratio = None
    invalidate(ends)


@breaks(Board, "_tell_crossed")
def a_piece_enters_a_circle_unnoticed(tell_crossed, board, *given):
    pass


@breaks(_Restorer, "_timer")
def a_save_loses_its_timers(timer, restorer, entry):
    pass


@breaks(Reader, "keys")
def a_save_forgets_what_has_run(keys, reader, *given):
    return frozenset()
