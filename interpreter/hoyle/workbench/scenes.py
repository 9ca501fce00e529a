"""A world as Look and Play draw it: its tree, one object's props, and the `why` of one of them."""

from collections.abc import Iterator
from itertools import islice

from hoyle import explain
from hoyle.numbers import show_duration
from hoyle.runtime.state.objects import Object
from hoyle.session.survey import Survey, props_of, slots_of
from hoyle.testing.results import matches
from hoyle.workbench.places import Data, Texts, place_data, why_data

_MOST_ROWS = 300


def chosen(survey: Survey, number: int | None) -> Object | None:
    """With no number, the oldest."""
    objects = survey.world.objects
    return next(iter(objects.values()), None) if number is None else objects.get(number)


def scene(survey: Survey, texts: Texts, number: int | None, prop: str, find: str) -> Data:
    """With words to `find`, the tree is a list of the objects that have them."""
    world, thing = survey.world, chosen(survey, number)
    world.refuel()
    if find.strip():
        rows = ((x, 0, "") for x in world.objects.values() if matches(f"{survey.title(x)} {x}", find))
    else:
        rows = (row for x in world.objects.values() if x.parent is None for row in _branch(x, 0, ""))
    why = None
    if thing and prop in thing.kind.props:
        node = thing.kind.props[prop].node
        answer, first = explain.why_member(thing, prop), node.first.place
        is_elsewhere = first.file in texts and first[:2] != node.place[:2]
        placed = (
            r._replace(place=r.place or first) if r.role == "stored" and is_elsewhere else r
            for r in answer.rows
        )
        why = why_data(answer._replace(rows=tuple(placed)), texts) | {
            "doc": survey.doc(node, thing.kind.node),
            "declared": place_data(node.place, texts),
        }
    return {
        "now": show_duration(world.now),
        "tree": [_row(survey, *row) for row in islice(rows, _MOST_ROWS)],
        "more": next(rows, None) is not None,
        "sheet": thing and _sheet(survey, thing),
        "why": why,
    }


def _branch(thing: Object, depth: int, slot: str) -> Iterator[tuple[Object, int, str]]:
    yield thing, depth, slot
    for name, held in slots_of(thing):
        for inner in held.read():
            yield from _branch(inner, depth + 1, name)


def _row(survey: Survey, thing: Object, depth: int, slot: str) -> Data:
    return {
        "id": thing.id,
        "title": survey.title(thing),
        "depth": depth,
        "slot": slot,
        "remarks": survey.remarks(thing),
    }


def _sheet(survey: Survey, thing: Object) -> Data:
    return {
        "id": thing.id,
        "title": survey.title(thing),
        "handle": survey.handle(thing),
        "kind": str(thing),
        "doc": survey.doc(thing.kind.node, thing.kind.node),
        "props": [_prop(survey, thing, name) for name in props_of(thing)],
    }


def _prop(survey: Survey, thing: Object, name: str) -> Data:
    value, (low, high, _) = survey.world.peek(thing, name), survey.ends(thing, name)
    stage = survey.stage(thing, name)
    has_gauge = value is not None and low is not None and high is not None and low < high
    return {
        "name": name,
        "figure": survey.figure(thing, name),
        "share": (value - low) / (high - low) if has_gauge and high is not None and low is not None else None,
        "stage": stage and stage.name,
        "alert": stage and stage.alert,
    }
