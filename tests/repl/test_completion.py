"""Completion from the live world."""

import pytest

from hoyle.repl.commands import SUMMARIES
from hoyle.session.completion import complete


@pytest.mark.parametrize(
    ("before", "offered"),
    [
        ("far", ["farm"]),
        ("wait 1h; sco", ["scoop"]),
        ("m.wa", ["water"]),
        ("#3.we", ["weight"]),
        ("first(farm.ground).", ["water", "flour", "debt", "jobs", "mutations", "hopper", "borrow"]),
        ("farm.ground[1].k", ["kind"]),
        ("m.water.", ["base", "min", "max", "stage"]),
        ("do m.", ["grind", "jam", "hopper"]),
        ("why m.wo", ["worn"]),
        ("m.water is ", ["dry", "turning", "racing"]),
        ("if m.water is at least r", ["racing"]),
        ("bag.kind == ", ["rye", "oats"]),
        ("grain.o", ["oats"]),
        ("m has wo", ["worn"]),
        ("spawn s", ["sack"]),
        ("spawn sack(weight: 1, k", ["kind"]),
        ("use inj", ["injuries"]),
        ("expect refused too", ["too_light", "too_much"]),
        (":re", ["reload"]),
        (":show ba", ["bag"]),
        (":set ", ["scoop"]),
        ("nothing.", []),
        ('"far', []),
        ("# far", []),
    ],
)
def test_completions(say, before, offered):
    saved = say.saved()
    found = [each.text for each in complete(say.session.live, before, SUMMARIES)]
    assert (found[: len(offered)] if before.endswith(".") and offered else found) == offered
    assert say.saved() == saved


def test_members_show_their_values(say):
    assert complete(say.session.live, "1 + m.wat", SUMMARIES) == [("water", 3, "50, turning")]


def test_nothing_is_run_to_complete(say):
    saved = say.saved()
    complete(say.session.live, "m.borrow(5).", SUMMARIES)
    assert say.saved() == saved
