"""Piles, turns, dice and streams as a host sees them: in calls, in saves, in `why` and from YAML."""

import json
from collections import Counter
from functools import cache
from itertools import permutations

import pytest

import hoyle

GAME = """
event turn_start(who: hero)
event turn_end(who: hero)
type card { prop rank = 0 }
type hero {
  prop might = 5
  prop blade: dice = 2d6 + 3
  prop raging = false
  prop roars = 0
  slot draw ordered
  slot hand
  passive when raging { every 3s { roars += 1 } }
  action mix() { shuffle draw }
}
type ward { prop amount = 0; modify parent.might += amount group magic }
type rune { modify parent.blade -= 1d4 }
status inspired { counts turns from turn_start(who: parent) to turn_end(who: parent) }
status soaked {}
action spark(name: text) -> number { return random_int(1, 1e9, stream: name) }
action dealt() -> [number] { return shuffled(1..4) }
action thrown(d: dice) -> number { return roll(d) }
action noise() {
  let all = [random(0, 1, stream: "fx"), roll(3d6, stream: "fx"), choose([1, 2], stream: "fx")]
  if chance(50%, stream: "fx") { all_of(shuffled(all, stream: "fx")) }
}
action all_of(xs: [number]) { let _x = choose(xs, weights: xs, stream: "fx") }
"""


@pytest.fixture(scope="module")
def rules():
    return cache(lambda text=GAME: hoyle.load_texts({"game.hoyle": text}))


def with_cards(rules, count, seed=0):
    world = rules.world(seed=seed)
    hero = world.spawn("hero")
    return world, hero, [world.spawn("card", into=hero, rank=rank) for rank in range(count)]


def ranks(hero, slot="draw"):
    return tuple(int(card["rank"]) for card in hero.slot(slot))


def chi_squared(counts, shares):
    total = sum(counts.values())
    assert counts.keys() <= shares.keys()
    return sum((counts[key] - total * share) ** 2 / (total * share) for key, share in shares.items())


def test_every_order_of_a_shuffle_is_as_likely(rules):
    """49.7 is passed once in 1,000 with 23 degrees of freedom. Each shuffle starts from the same order."""
    world, hero, cards = with_cards(rules(), 4, seed=11)
    piles, lists = Counter(), Counter()
    for _ in range(2400):
        for card in cards:
            world.move(card, hero, "draw", at=4)
        hero.call("mix")
        piles[ranks(hero)] += 1
        lists[tuple(int(n) - 1 for n in world.call("dealt"))] += 1
    even = dict.fromkeys(permutations(range(4)), 1 / 24)
    assert chi_squared(piles, even) < 49.7
    assert chi_squared(lists, even) < 49.7


def test_a_roll_has_the_odds_of_its_dice(rules):
    """26.1 is passed once in 1,000 with 8 degrees of freedom."""
    world = rules().world(seed=11)
    ways = Counter(a - b + 1 for a in range(1, 7) for b in range(1, 5))
    throws = Counter(world.call("thrown", "d6 - 1d4 + 1") for _ in range(2400))
    assert chi_squared(throws, {total: count / 24 for total, count in ways.items()}) < 26.1


def test_a_stream_changes_no_other_draw(rules):
    program = rules()

    def draws(noisy, seed=5):
        world, found = program.world(seed=seed), []
        for _ in range(5):
            if noisy:
                world.call("noise")
            found += [world.call("thrown", "1d1000000"), world.call("spark", "a"), world.call("spark", "b")]
        return found

    assert draws(noisy=True) == draws(noisy=False)
    assert len({*draws(False), *draws(False, seed=6)}) == 30


def test_streams_go_on_alike_after_a_save_whether_begun_or_not(rules):
    world = rules().world(seed=5)
    world.call("spark", "a")
    world.call("thrown", "3d6")
    twin = world.fork()
    assert [twin.call("spark", name) for name in "ab"] == [world.call("spark", name) for name in "ab"]


def test_a_save_with_no_seed_gets_streams_from_its_chance(rules):
    def first_spark(seed):
        data = json.loads(rules().world(seed=seed).save())
        del data["seed"]
        return rules().restore(json.dumps(data)).call("spark", "a")

    assert first_spark(1) == first_spark(1) != first_spark(2)


def test_a_host_moves_to_a_position(rules):
    world, hero, cards = with_cards(rules(), 3)
    assert world.move(cards[2], hero, "draw", at=0)
    assert ranks(hero) == (2, 0, 1)
    with pytest.raises(hoyle.RuleError, match="needs an ordered slot"):
        world.move(cards[0], hero, "hand", at=0)
    assert ranks(hero) == (2, 0, 1)


@pytest.mark.parametrize(
    ("edit", "slot", "order"),
    [
        (GAME.replace("draw", "deck") + "renamed hero.draw to deck", "deck", (2, 0, 1)),
        (GAME.replace("draw ordered", "draw").replace("shuffle draw", ""), "draw", (0, 1, 2)),
    ],
    ids=["renamed", "unordered"],
)
def test_an_order_under_edited_rules(rules, edit, slot, order):
    world, hero, cards = with_cards(rules(), 3)
    world.move(cards[2], hero, at=0)
    assert world.reload(rules(edit)) == []
    assert ranks(hero, slot) == order


def test_a_turn_that_has_begun_is_saved_and_explained(rules):
    world, hero, _ = with_cards(rules(), 0)
    world.apply("inspired", hero, turns=2)
    [status] = hero.statuses
    assert "first one must begin, on turn_start(who: hero #1)" in str(world.why(status, "turns_left"))
    world.emit("turn_start", who=hero)
    assert "must begin" not in str(world.why(status, "turns_left"))
    twin = world.fork()
    twin.emit("turn_end", who=twin.object(hero))
    assert twin.object(status)["turns_left"] == 1
    with pytest.raises(hoyle.RuleError, match="counts turns"):
        world.apply("soaked", hero, turns=1)


def test_a_status_that_comes_to_count_turns_keeps_its_time(rules):
    world, hero, _ = with_cards(rules(), 0)
    world.apply("soaked", hero, duration=2)
    assert world.reload(rules(GAME.replace("soaked {}", "soaked { counts turns on turn_end }"))) == []
    world.emit("turn_end", who=hero)
    assert [(s["turns_left"], s["remaining"]) for s in hero.statuses] == [(None, 2)]


def test_a_prop_called_turns_is_still_given_by_its_name(rules):
    world, hero, _ = with_cards(rules(GAME + "status old { prop turns = 0 }"), 0)
    world.apply("old", hero, turns=3)
    assert hero.statuses[0]["turns"] == 3


@pytest.mark.parametrize(
    ("gate", "roars"), [("when raging", 1), ("when raging and might > 0", 1), ("", 1), ("when not raging", 0)]
)
def test_an_every_in_a_passive_keeps_its_time_while_its_edited_gate_holds(rules, gate, roars):
    world, hero, _ = with_cards(rules(), 0)
    hero["raging"] = True
    world.advance(2)
    assert world.reload(rules(GAME.replace("when raging", gate))) == []
    world.advance(1)
    assert hero["roars"] == roars


def test_dice_are_text(rules):
    world, hero, _ = with_cards(rules(), 0)
    assert (hero["blade"], type(hero["blade"])) == ("2d6+3", str)
    for given, held in [(" 1 + D8+2d10 ", "2d10+1d8+1"), (4, "4"), ("-1d4-0.5", "-1d4-0.5")]:
        hero["blade"] = given
        assert hero["blade"] == world.fork().object(hero)["blade"] == held
    for wrong in ["", "2d", "2d6 3", "2d0", "d6*2"]:
        with pytest.raises(ValueError, match="`blade` of hero"):
            hero["blade"] = wrong
    with pytest.raises(hoyle.RuleError, match="limit"):
        world.call("thrown", "999999999999d6")


def test_a_saved_number_serves_as_dice(rules):
    world, hero, _ = with_cards(rules(), 0)
    assert world.reload(rules(GAME.replace("prop roars = 0", "prop roars = 1d4"))) == []
    assert hero["roars"] == "0"


def test_why_names_what_gave_way_in_a_group_and_adds_up_dice(rules):
    world, hero, _ = with_cards(rules(), 0)
    for amount in (2, 5, -1):
        world.spawn("ward", into=hero, amount=amount)
    world.spawn("rune", into=hero)
    why = world.why(hero, "might")
    assert [(row.role, row.figure) for row in why.rows[1:]] == [
        ("modifier", "+5"),
        ("modifier", "-1"),
        ("not applied", "+2"),
    ]
    assert "only the largest bonus of the group `magic` counts, and ward #3 gives it" in str(why)
    assert [row.figure for row in world.why(hero, "blade").rows] == ["2d6+3", "-1d4"]


def test_yaml_settings_and_tables_spell_them_too(tmp_path):
    (tmp_path / "arms.csv").write_text("name,damage\nclub,d6\naxe,1D12 + 2\npin,1\n")
    (tmp_path / "arms.hoyle").write_text("""
  event turn_end(who: hero)
  record arm(damage: dice)
  table arms: [arm] from "arms.csv"
  const spare = [1d4]
  formula every_die() = [a.damage for a in arms] + spare
""")
    (tmp_path / "game.yaml").write_text("""
object_defs:
  card: {props: {rank: {value: 0}}}
  hero:
    props:
      might: {value: 5}
      blade: {type: dice, value: 2d6+3}
      fist: {type: dice, value: d4}
      top: {type: card, value: none}
    slots: {draw: {ordered: true, locked: true}, hand: {}}
    actions:
      echo: {spawn: {copy_of: {prop: top}, into: self}}
      lift: {move: {subject_prop: top, to: self, to_slot: draw, at: 0}}
statuses:
  weak:
    counts: "turns on turn_end(who: parent)"
    stacking: prolong
    passives: [{modify: {parent: {might: -2}}, group: curse}, {modify: {parent: {might: -1}}, group: curse}]
""")
    world, hero, cards = with_cards(
        hoyle.load(tmp_path, consts={"spare": ["2d8 - 1"], "hero.blade": "d10"}), 2
    )
    assert world.call("every_die") == ["1d6", "1d12+2", "1", "2d8-1"]
    assert (hero["blade"], hero["fist"]) == ("1d10", "1d4")
    hero["top"] = cards[1]
    world.do(hero, "echo")
    world.do(hero, "lift")
    assert ranks(hero) == (1, 0, 1)
    assert world.refusal_to_put(cards[0], hero, "hand").reason == "locked"
    for _ in range(2):
        world.apply("weak", hero, turns=1)
    world.emit("turn_end", who=hero)
    assert hero["might"] == 3


BARDS = """
event turn_start(who: hero)
event turn_end(who: hero)
type hero { prop might = 5 }
type song { prop owner: hero = none }
status inspired {
  counts turns from turn_start(who: source) to turn_end(who: source)
  modify parent.might += 1
}
status weak { counts turns on turn_end(who: parent); modify parent.might -= 2 }
status moved { counts turns on turn_end(who: source.owner); modify parent.might += 10 }
"""


def test_a_status_that_counts_its_sources_turns_ends_with_the_source():
    world = hoyle.load_texts({"a.hoyle": BARDS}).world()
    bard, ann, bob = (world.spawn("hero") for _ in range(3))
    song = world.spawn("song", owner=bard)
    world.apply("inspired", ann, turns=2, source=bard)
    world.apply("weak", ann, turns=2, source=bard)
    world.apply("moved", ann, turns=2, source=song)
    world.apply("inspired", bob, source=bard)
    world.destroy(song)
    assert (ann["might"], bob["might"]) == (14, 6)
    for each in (world.fork(), world):
        each.destroy(each.object(bard))
        assert (each.object(ann)["might"], each.object(bob)["might"]) == (3, 6)


def test_coverage_asks_for_no_source_to_go(write, cli):
    write({"a.hoyle": BARDS + 'scenario "s" {}'})
    missed = cli("test", "--coverage", "--format", "json").json["coverage"]["missed"]
    assert {part["name"] for part in missed if "turn" in part["name"] or not part["name"]} == {
        "counts turns on turn_start",
        "counts turns on turn_end",
    }
