"""All that generated code can name. It reaches nothing else of Python."""

from hoyle import numbers
from hoyle.runtime import (
    becoming,
    clock_face,
    display,
    errors,
    events,
    grid_library,
    interactions,
    lifecycle,
    lines,
    mutations,
    objects,
    operators,
    reactions,
    reading,
    scripting,
    skills,
    statuses,
    timers,
    transfers,
    writing,
)
from hoyle.runtime.library import LIBRARY, OMITTED
from hoyle.runtime.world import World
from hoyle.values import Map

_NAMES = {
    becoming: "become",
    clock_face: "watch_now",
    errors: "Refusal Unmet overworked formulas_too_deep refusal_by",
    events: "emit signal is_spent use_up",
    interactions: "do put attempt",
    lifecycle: "spawn_beside spawn_into move drop destroy",
    lines: "still scale remainder",
    mutations: "remember grant",
    objects: "NOBODY watch_shape",
    operators: """nothing between close plus minus limited updated effort join merge span turns item_at
        look_up snapshot arranged listed count_of sum_of min_of max_of first_of pick scanned weighed
        join_nested""",
    numbers: "quotient",
    reactions: "settle catch_up",
    reading: """watch read_base read_min read_max read_stage in_stage ancestor items contents is_inside has
        instances singleton signals narrow""",
    scripting: "pause christen wait wait_until expect_refusal measure show",
    skills: "activate deactivate skill_gain skill_spend skill_trigger",
    statuses: "apply remove",
    timers: "set_timer",
    transfers: "transfer",
    writing: "read_for write write_sum write_product write_with",
}

VOCABULARY: dict[str, object] = {
    **{name: getattr(module, name) for module, names in _NAMES.items() for name in names.split()},
    "OMITTED": OMITTED,
    "Map": Map,
    "skip": World.skip,
    "len": len,
    "any_of": any,
    "all_of": all,
}

# Modules add their built-in functions to the library when they are imported.
__all__ = ["LIBRARY", "VOCABULARY", "display", "grid_library"]
