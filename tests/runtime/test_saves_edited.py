"""Which block a saved timer, `when` or `once` is, under edited rules."""

import json
import random
from pathlib import Path

import pytest

import hoyle
from hoyle import limits
from hoyle.check.wording import SPELLINGS
from hoyle.program import load
from hoyle.runtime.saves.blocks import Catalog
from hoyle.runtime.saves.matching import Matcher
from hoyle.syntax import nodes

PAY = "after 10s { gold += 50 }"
WHEN = "when health > 50 { gold += 50 }"
ONCE = "once on bell { gold += 50 }"


def rules(members, more="", traits=""):
    hero = f"type hero{traits} {{ prop health = 100; prop gold = 0\n {members} }}"
    return hoyle.load_texts({"a.hoyle": f"event bell()\nevent knock()\n{hero}\n{more}"})


def saved(old):
    world = old.world()
    hero = world.spawn("hero")
    if "quest" in old._loaded.program.types["hero"].functions:
        hero.call("quest")
    world.emit("bell")
    return world.save()


def outcome(old, new, **options):
    world = new.restore(saved(old), **options)
    world.emit("bell")
    world.advance(20)
    assert not world.errors
    return world.object(1)["health"], world.object(1)["gold"]


def quest(body, rest=""):
    return f"action quest() {{ {body} }}\n {rest}"


def later(body):
    return f"action later() {{ {body} }}"


def unset(body):
    return f"if health < 0 {{ {body} }}"


@pytest.mark.parametrize(
    ("old", "new", "gold"),
    [
        (quest(PAY), quest("after 1s { health -= 99 }; after 10s { gold += 60 }"), 60),
        (quest(PAY), quest("after 1min + 30s { gold += 50 }"), 50),
        (quest(PAY), quest("after 5s { gold += 60 }"), 60),
        (quest(PAY), quest("after 10s { signal paid; gold += 60 }"), 60),
        (quest("after 10s { health -= 1; signal paid; gold += 50 }"), quest(PAY), 50),
        (quest(PAY), quest("after 10s { if health > 0 { gold += 2 * 50 } }"), 100),
        (quest(PAY), quest("after 1s { gold += 5 }; after 10s { gold += 60 }"), 60),
        (quest(PAY), quest(f"after 10s {{ gold += 5 }}; {PAY}"), 50),
        (quest(f"{PAY}; {PAY}"), quest(f"after 1s {{ health = 0 }}; {PAY}; {PAY}; {PAY}"), 100),
        (
            quest(f"{PAY}; {unset('after 20s { gold += 70 }')}"),
            quest(f"{unset('after 20s { gold += 80 }')}; after 10s {{ gold += 60 }}"),
            60,
        ),
        (quest("after 9s { gold += 1; after 2s { gold += 5 } }"), quest("after 9s { gold += 1 }"), 1),
        (quest(PAY), quest("after 10s { health = 0 }", later(PAY)), 50),
        (quest(PAY), quest("", later("after 10s { gold += 60 }")), 60),
        (
            quest("after 10s { gold += 60 }", later(PAY)),
            quest("after 10s { gold += 70 }", later("after 10s { gold += 60 }")),
            70,
        ),
        (WHEN, "when health > 1 { signal badge }\n when health > 50 { gold += 60 }", 50),
        (WHEN, "when health >= 40 and gold < 999 { gold += 50 }", 50),
        (WHEN, "when health > 1 { gold += 1 }\n when health > 50 { gold += 60 }", 51),
        (f"{WHEN}\n when health > 500 {{ gold += 7 }}", f"when health > 500 {{ gold += 8 }}\n {WHEN}", 50),
        (ONCE, "once on bell { health += 0 }\n once on bell { gold += 60 }", 50),
        ("once on bell as gift { gold += 50 }", "once on bell as gift { health = 0 }", 50),
        (
            f"passive when health > 0 {{ {ONCE} }}\n passive when health < 0 {{ {ONCE} }}",
            f"passive when health < 0 {{ {ONCE} }}\n passive when health > 0 {{ {ONCE} }}",
            50,
        ),
        ("mutation hale when health > 1 {}", "mutation hale when gold == 0 {}", 0),
        ("every 15s { gold += 1 }", "every 1h { health = 0 }\n every 30s { gold += 2 }", 2),
    ],
)
def test_an_edited_block_keeps_its_state(old, new, gold):
    assert outcome(rules(old), rules(new)) == (100, gold)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (quest(PAY), quest("after 10s { health -= 50 }")),
        (quest(PAY), quest("after 10s { gold -= 50 }")),
        (quest(PAY), quest("every 10s { gold += 50 }")),
        (quest(PAY), quest("after 1h { gold += 1; health -= 99; destroy self }")),
        (quest(PAY), quest("after 10s { gold += 5 }; after 10s { gold += 60 }")),
        (quest(PAY), quest("after 10s { gold += 5 }; after 10s { gold += 50; signal paid }")),
        (quest(f"{PAY}; {unset(PAY)}"), quest(unset(PAY))),
        (quest(f"{PAY}; {unset('after 10s { gold += 7 }')}"), quest(unset("after 10s { gold += 7 }"))),
        (quest(PAY, later("after 10s { gold += 7 }")), quest("", later("after 10s { gold += 7 }"))),
        (quest(PAY, later("after 10s { gold += 7 }")), quest("", later("after 10s { gold += 8 }"))),
        (WHEN, "when health > 50 { signal badge }"),
        (WHEN, "when gold > 999 { gold += 50 }"),
        (ONCE, "once on knock { gold += 50 }"),
    ],
)
def test_a_block_in_doubt_is_gone(old, new):
    words = next(words for words in (PAY, WHEN, ONCE) if words in old)
    with pytest.raises(hoyle.SaveError) as refusal:
        outcome(rules(old), rules(new))
    assert f"`{words}` in {'`action quest` of ' * (words == PAY)}`hero`" in str(refusal.value)
    assert outcome(rules(old), rules(new), drop=True) == (100, 0 if words == PAY else 50)


ALL = f"{quest(PAY)}{WHEN}\n {ONCE}\n every 15s {{ gold += 50 }}"
PROPS = "prop health = 100; prop gold = 0\n"


def shared(members, users):
    types = [
        f"type {name}: paid {{}}" if uses else f"type {name} {{ {PROPS} {members} }}" for name, uses in users
    ]
    return hoyle.load_texts(
        {"a.hoyle": "\n".join(["event bell()", f"trait paid {{ {PROPS} {members} }}", *types])}
    )


@pytest.mark.parametrize("after", [(True, True), (True, False), (False, True), (False, False)])
@pytest.mark.parametrize("before", [(True, True), (False, True), (False, False)])
@pytest.mark.parametrize("pay", [50, 60])
def test_blocks_move_between_types_and_a_trait(before, after, pay):
    old = shared(ALL, zip(("hero", "rival"), before, strict=True))
    new = shared(ALL.replace("+= 50", f"+= {pay}"), zip(("hero", "rival"), after, strict=True))
    if before == (False, True) and after[0]:  # The trait's blocks were there already, so none is the hero's.
        with pytest.raises(hoyle.SaveError):
            outcome(old, new)
    else:
        assert outcome(old, new) == (100, 100 + 2 * pay)


def test_the_blocks_of_two_types_become_one_traits():
    old = rules(ALL, f"type rival {{ {PROPS} {ALL} }}")
    world = old.world()
    for name in ("hero", "rival"):
        world.spawn(name).call("quest")
    world.emit("bell")
    assert world.reload(shared(ALL.replace("+= 50", "+= 60"), [("hero", True), ("rival", True)])) == []
    world.emit("bell")
    world.advance(20)
    assert [thing["gold"] for thing in world.objects()] == [220, 220]


def test_an_every_ends_with_the_trait_that_gave_it():
    more = "trait paid { every 15s { signal paid } }\ntype rival: paid {}"
    world = rules("", more, ": paid").world()
    world.spawn("hero")
    assert world.reload(rules("", more)) == ["the timer `every 15s { signal paid }` in `paid`"]
    world.advance(20)
    assert world.signals("paid") == 0


def test_a_block_of_another_type_takes_nothing_over():
    with pytest.raises(hoyle.SaveError):
        outcome(rules(quest(PAY)), rules("", f"type rival {{ {PROPS} {quest(PAY)} }}"))


def test_an_unedited_neighbour_in_a_global_action_is_no_rival():
    def version(pay):
        timers = f"after 10s {{ h.gold += {pay} }}; after 10s {{ h.gold += 7 }}"
        return rules(quest("reward(self)"), f"action reward(h: hero) {{ {timers} }}")

    assert outcome(version(50), version(60)) == (100, 67)


def test_words_are_read_through_renames():
    new = f"event bell()\ntype knight {{ {PROPS} {ALL} }}".replace("gold", "coins").replace("+= 50", "+= 60")
    world = hoyle.load_texts({"a.hoyle": f"{new}\nrenamed hero to knight\nrenamed knight.gold to coins"})
    world = world.restore(saved(rules(ALL)))
    world.emit("bell")
    world.advance(20)
    assert world.object(1)["coins"] == 220


def test_a_block_is_the_same_in_yaml():
    props = "props: {health: {value: 100}, gold: {value: 0}}"
    lines = "".join(f"      {line.strip()}\n" for line in ALL.replace("+= 50", "+= 60").splitlines())
    text = f"object_defs:\n  hero:\n    {props}\n    hoyle: |\n{lines}"
    assert outcome(rules(ALL), hoyle.load_texts({"a.yaml": text, "b.hoyle": "event bell()"})) == (100, 220)


def test_a_timer_from_the_prompt_is_found_by_its_very_words_alone():
    old = {"typed at 1:1, a": PAY}
    assert Matcher(old, {"typed at 7:1, a": PAY}, []).stayed == {"typed at 1:1, a": "typed at 7:1, a"}
    other = Matcher(old, {"typed at 1:1, a": PAY.replace("50", "60"), "quest/after 1": PAY}, [])
    assert (other.stayed, other.lost) == ({}, set())


def test_a_slot_as_a_value_follows_its_rename():
    text = "type coin {}\ntype bag { slot top; slot SIDE\n"
    text += " action keep(c: coin) { let at = place_of(c); after 1s { spawn coin into at } } }\n"
    text += "action go() { let b = spawn bag; let c = spawn coin into b.SIDE; b.keep(c); destroy c }\n"
    world = hoyle.load_texts({"a.hoyle": text.replace("SIDE", "side")}).world()
    world.call("go")
    with pytest.raises(hoyle.SaveError, match="the slot `side`"):
        hoyle.load_texts({"a.hoyle": text.replace("SIDE", "flap")}).restore(world.save())
    assert (
        world.reload(hoyle.load_texts({"a.hoyle": text.replace("SIDE", "flap") + "renamed bag.side to flap"}))
        == []
    )
    world.advance(1)
    assert len(world.object(1).slot("flap")) == 1


def test_a_save_holds_only_a_digest_of_blocks_that_stand_elsewhere():
    blocks = json.loads(saved(rules(quest(PAY, later("after 1s { signal secret }")))))["blocks"]
    assert len(blocks) == 2
    assert "secret" not in str(blocks)


def test_shuffled_and_retuned_blocks_are_never_mistaken():
    chance, found = random.Random(3), 0
    for _ in range(200):
        times = chance.sample(range(1, 99), 6)
        props = [chance.choice(["gold", "xp"]) for _ in times]
        old = {f"a/after {i}": f"after {t}s {{ {props[i]} += {t}00 }}" for i, t in enumerate(times)}
        order = chance.sample(range(6), chance.randint(3, 6))
        new = {
            f"a/after {at}": old[f"a/after {i}"].replace("00", chance.choice(["00", "01"]))
            for at, i in enumerate(order)
        }
        matcher = Matcher(old, new, [])
        pairs = matcher.stayed | matcher.match(matcher.lost, matcher.gained)
        assert pairs == {f"a/after {i}": f"a/after {at}" for at, i in enumerate(order)}
        found += len(pairs)
    assert found > 600


def test_a_call_is_the_same_deed_whatever_its_first_argument():
    def match(old, new):
        matcher = Matcher({"a/every 1": f"every 1s {{ {old} }}"}, {"a/every 1": f"every 1s {{ {new} }}"}, [])
        return matcher.match(matcher.lost, matcher.gained)

    assert match("harm(none, parent, 5)", "harm(source, parent, 5)") == {"a/every 1": "a/every 1"}
    assert match("harm(none, parent, 5)", "heal(none, parent, 5)") == {}


def test_thousands_of_retuned_blocks_are_matched_in_their_homes():
    old = {f"quest_{i}/after 1": f"after 10s {{ gold += {i} }}" for i in range(3000)}
    matcher = Matcher(old, {key: words.replace(" }", ".5 }") for key, words in old.items()}, [])
    assert matcher.match(matcher.lost, matcher.gained) == {key: key for key in old}


def test_past_the_limit_on_work_edited_blocks_are_gone(monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_MATCHING", 5)
    assert outcome(rules(quest(PAY)), rules(quest(PAY, WHEN))) == (100, 100)
    with pytest.raises(hoyle.SaveError):
        outcome(rules(quest(PAY)), rules(quest("after 10s { gold += 60 }")))


def test_the_words_of_every_construct_stay_as_saves_have_them():
    folder = Path(__file__).parent / "saves"
    blocks = Catalog(load([folder / "constructs.hoyle"]).program).nodes
    spelt = [f"{key}: {node.words}" for key, node in sorted(blocks.items(), key=lambda pair: pair[1].place)]
    assert spelt == (folder / "constructs.words").read_text("utf-8").splitlines()


def test_every_statement_and_expression_of_a_rule_has_a_spelling():
    literals = {nodes.Number, nodes.Duration, nodes.Text, nodes.Template, nodes.Bool}
    outside_blocks = {nodes.Unread, nodes.TableRows, nodes.TableCell}
    in_scenarios = {nodes.Wait, nodes.Expect, nodes.ExpectRefused, nodes.Measure, nodes.Show}
    forms = {
        *nodes.Expr.__subclasses__(),
        *nodes.Statement.__subclasses__(),
        *nodes.TypeExpr.__subclasses__(),
    }
    assert forms - SPELLINGS.keys() == {*literals, *in_scenarios, *outside_blocks, nodes.Broken}
