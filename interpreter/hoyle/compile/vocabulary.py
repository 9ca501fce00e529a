"""All that generated code can name. It reaches nothing else of Python."""

from hoyle import numbers
from hoyle.model.specs import OMITTED
from hoyle.runtime import errors
from hoyle.runtime.builtins import decisions, operators
from hoyle.runtime.features import interactions, mutations, piles, scripting, skills, statuses, tasks
from hoyle.runtime.objects import becoming, lifecycle, queries
from hoyle.runtime.props import reading, transfers, writing
from hoyle.runtime.reactive import lines
from hoyle.runtime.state import cells, objects, refusals
from hoyle.runtime.state.world import World
from hoyle.runtime.time import events, settling, timers
from hoyle.values import Map

_NAMES = {
    becoming: "become",
    cells: "watch",
    decisions: "decide give_answer",
    errors: "overworked formulas_too_deep",
    events: "emit signal signals is_spent use_up",
    interactions: "do put attempt",
    lifecycle: "spawn_beside spawn_into likeness move drop destroy",
    lines: "still scale remainder watch_now",
    mutations: "remember grant",
    numbers: "quotient",
    objects: "NOBODY",
    operators: """nothing between close plus minus limited updated join merge span turns item_at
        look_up arranged listed taken sum_of min_of max_of first_of pick scanned weighed join_nested""",
    piles: "move_to shuffle",
    queries: "watch_shape ancestor items contents slots_in is_inside has instances singleton narrow",
    reading: "read_base read_min read_max read_stage in_stage",
    refusals: "Refusal Unmet refusal_by",
    scripting: "pause name_object wait wait_until expect_refusal measure show",
    settling: "settle catch_up",
    skills: "activate deactivate skill_gain skill_spend skill_trigger",
    statuses: "apply remove",
    tasks: "start",
    timers: "set_timer",
    transfers: "transfer",
    writing: "read_for write write_sum write_product write_with",
}

VOCABULARY: dict[str, object] = {
    **{name: getattr(module, name) for module, names in _NAMES.items() for name in names.split()},
    "OMITTED": OMITTED,
    "Map": Map,
    "skip": World.skip,
    "snapshot": events.snapshot,
    "len": len,
    "any_of": any,
    "all_of": all,
}
