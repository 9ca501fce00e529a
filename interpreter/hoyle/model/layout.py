"""The layout of an event while its handlers run: a list of its fields, and then three more items."""

# Counted from the end. `FUEL` is the world's budget of work when the event began, which tells its age.
CANCELLED, STOPPED, FUEL = -3, -2, -1
FLAGS = (False, False)  # What `CANCELLED` and `STOPPED` start as.

# The fields of each built-in event, with their types.
_EFFECT = {"target": "any", "source": "any", "effect": "status"}
BUILT_IN_EVENTS = {
    "applying": {**_EFFECT, "duration": "duration", "turns": "number"},
    "applied": {**_EFFECT, "entered": "bool"},
    "started": {"skill": "skill"},
    "ended": {"skill": "skill"},
}


def position_of(event: str, field: str) -> int:
    return list(BUILT_IN_EVENTS[event]).index(field)
