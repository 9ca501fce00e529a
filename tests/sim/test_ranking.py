"""A sweep over `each LIST`, and `--baseline`."""

import pytest

GAME = """
trait card { prop damage = 6 }
type jab: card {}
type anvil: card { damage = 32 }
type flick: card { damage = 1 }
const extra: type card = none
const luck = 0
scenario "one more" { measure harm = random_int(0, 99) + luck + (extra.damage ?? 0) }
"""


@pytest.fixture
def sim(write, cli):
    write({"a.hoyle": GAME})
    return lambda *more: cli("sim", "a.hoyle", "--runs", 5, "--jobs", 1, *more)


def gaps(reply):
    return [
        (
            *point["settings"].values(),
            *((*c["from"].values(), c["measures"]["harm"]["mean"]) for c in point["changes"]),
        )
        for point in reply.json["results"]
    ]


def test_each_is_compared_with_the_first(sim):
    reply = sim("--sweep", "extra=each types(card)", "--format", "json")
    assert gaps(reply) == [("anvil",), ("flick", ("anvil", -31)), ("jab", ("anvil", -26))]


def test_a_baseline_is_found_by_its_value_or_else_added(sim):
    reply = sim("--sweep", "luck=0..2", "--baseline", "1.0", "--format", "json")
    assert gaps(reply) == [(0, (1, -1)), (1,), (2, (1, 1))]
    reply = sim("--sweep", "extra=each [jab]", "--baseline", "none", "--format", "json")
    assert gaps(reply) == [("none",), ("jab", ("none", 6))]


def test_the_table_is_sorted_by_effect(sim):
    lines = sim("--sweep", "extra=each types(card)", "--baseline", "jab").out.splitlines()
    assert "against jab" in lines[-4]
    assert [line.split()[0] for line in lines[-3:]] == ["anvil", "jab", "flick"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--sweep", "extra=each types(crad)"], "did you mean `card`?"),
        (["--sweep", "extra=each instances(card)"], "needs no world"),
        (["--sweep", "extra=each [jab"], "in `each [jab`"),
        (["--baseline", "jab"], "give --sweep too"),
    ],
)
def test_a_wrong_call_says_why(sim, words, message):
    reply = sim(*words)
    assert reply.status == 2
    assert message in reply.err
