"""Ordered slots: moving to a position, and shuffling."""

from hoyle.numbers import whole
from hoyle.runtime.errors import RuleError
from hoyle.runtime.objects.lifecycle import is_tied, relocate
from hoyle.runtime.objects.placement import find_slot, target_of
from hoyle.runtime.state.objects import Object, Slot


def _need_order(slot: Slot, word: str) -> None:
    if not slot.in_order:
        raise RuleError("not-ordered", f"`{word}` needs an ordered slot, and {slot} is not one")


def move_to(thing: Object | None, target: Object | Slot | None, name: str | None, at: int | None) -> None:
    owner, name = target_of(target, name)
    if thing is None or owner is None or at is None or thing.gone or not thing.born or is_tied(thing, owner):
        return
    if slot := find_slot(thing, owner, name, falls=False):
        _need_order(slot, "at")
        owner.world.spend(len(slot.members) >> 3)
        relocate(thing, slot)
        slot.place(thing, whole(at))
        owner.world.relink()


def shuffle(target: Object | Slot | None, name: str | None) -> None:
    owner, name = target_of(target, name)
    if owner is not None and name is not None and not owner.gone and (slot := owner.slot_named(name)):
        _need_order(slot, "shuffle")
        owner.world.spend(len(slot.members))
        slot.arrange(owner.world.chance.shuffled(slot.members))
        owner.world.relink()
