"""Batches and feeds."""

import random
from decimal import Decimal

import pytest

import hoyle


def rules(text):
    return hoyle.load_texts({"rules.hoyle": text})


def told(feed):
    return [(change.object.id, change.prop, change.old, change.new) for change in feed.changes()]


TRAP = "type hero { prop x = 0; prop y = 0; prop hp = 100\n when x != y { hp -= 50; signal ouch } }"


def test_a_batch_settles_once_at_its_outermost_end():
    world = rules(TRAP).world()
    hero = world.spawn("hero")
    with world.batch():
        with world.batch():
            hero["x"] = 1
        assert (hero["x"], hero["hp"]) == (1, 100)
        hero["y"] = 1
    assert hero["hp"] == 100
    hero["x"] = 2
    assert hero["hp"] == 50


def test_a_batch_that_raises_still_settles_and_then_tells():
    world, heard = rules(TRAP).world(), []
    world.on("spawn", heard.append)
    world.on("ouch", heard.append)
    with pytest.raises(KeyError), world.batch():
        hero = world.spawn("hero", x=1)
        assert not heard
        hero["helth"] = 1
    assert (hero["hp"], [each.name for each in heard]) == (50, ["spawn", "ouch"])


CAMP = """
clock 10 per second
type orc {
  prop hp = 10 in 0..40
  prop mana = 0 in 0..3
  prop mood = "calm"
  derived power = hp * 2 + floor(mana)
  slot gear
  mana += 0.7 per second
  when hp <= 0 { become ghost }
}
type ghost { prop mood = "grim"; prop power = 1; every 3s { destroy self } }
type charm { modify parent.hp += 5 }
status haste { parent.mana += 1 per second }
"""


@pytest.mark.parametrize("seed", range(8))
def test_a_feed_keeps_a_mirror_true_and_changes_no_result(seed):
    chance, props = random.Random(seed), ("hp", "mana", "mood", "power", "remaining")
    world, twin = rules(CAMP).world(), rules(CAMP).world()
    feed, mirror = world.watch(*props), {}
    for _ in range(120):
        orcs, n, step = world.objects("orc"), chance.randrange(12), chance.randrange(8)
        orc = chance.choice(orcs) if orcs else None
        for each in world, twin:
            if orc is None or step == 0:
                each.spawn("orc")
            elif step == 1:
                each.spawn("charm", into=each.object(orc))
            elif step == 2:
                each.object(orc)[("hp", "mana")[n % 2]] = n // 2
            elif step == 3:
                each.apply("haste", each.object(orc), duration=n + 1)
            elif step == 4:
                each.reload(each.rules)
            else:
                each.advance(n * 0.07)
        if chance.random() < 0.6:
            for change in feed.changes():
                assert change.old == mirror.get((change.object, change.prop)) != change.new
                mirror[change.object, change.prop] = change.new
            assert all(mirror.get((x, p)) == x.get(p) for x in world.objects() for p in props)
    assert world.save() == twin.save()


def test_a_feed_starts_from_now_and_gives_the_last_value_of_what_is_gone():
    world = rules("type orc { prop hp = 10\n when hp <= 0 { destroy self } }").world()
    first, second = world.spawn("orc"), world.spawn("orc")
    feed = world.watch("hp")
    assert told(feed) == []
    second["hp"], first["hp"] = 0, 7
    world.spawn("orc", hp=0)
    assert told(feed) == [(1, "hp", 10, 7), (2, "hp", 10, 0)]
    assert told(feed) == []


def test_a_feed_follows_a_renamed_prop():
    world = rules("type orc { prop hp = 10 }").world()
    orc, feed = world.spawn("orc"), world.watch("hp")
    world.reload(rules("renamed orc.hp to life\ntype orc { prop life = 10 }"))
    assert told(feed) == []
    orc["life"] = 4
    assert told(feed) == [(1, "life", 10, 4)]


def test_a_feed_names_the_near_miss():
    with pytest.raises(hoyle.UnknownName, match="did you mean `mana`"):
        rules(CAMP).world().watch("hp", "manna")


BANK = """type bank { prop g = 0; prop h = 0; prop held = [0]; slot s
  action fill(n: number) { g = n + 1 / 7; held = [g] }
  action dust() { g = 1 / 1e9 / 20; held = [g] }
  formula same(n: number) = n == g
  formula whole() = h == g }
decision offer(b: bank) from b.held
action ask(b: bank, n: number) { b.h = n - b.g + offer(b) }"""


@pytest.mark.parametrize("size", [0, 5000, 10**15, 10**200, None])
def test_a_number_that_is_handed_back_keeps_its_digits(size):
    world = rules(BANK).world()
    bank, feed = world.spawn("bank"), world.watch("g")
    bank.call("dust") if size is None else bank.call("fill", size)
    for number in bank["g"], bank.get("g"), bank.base("g"), bank["held"][0], feed.changes()[0].new:
        bank["h"], bank["g"] = number, bank["g"]
        assert bank.call("whole") and bank.call("same", number)
    bank["h"] = 0
    world.take_over("offer")
    with pytest.raises(hoyle.Question) as asked:
        world.call("ask", bank, bank["g"])
    world = world.fork()
    world.answer(asked.value.options[0])
    assert world.object(bank).call("whole")


def test_a_plain_write_means_the_digits_that_the_float_prints_as():
    chance, world = random.Random(1), rules(BANK).world()
    bank = world.spawn("bank")
    halves = [(chance.randrange(10**14) + 0.5) / 81e9 for _ in range(1000)]
    for number in halves + [chance.uniform(-1, 1) * 10 ** chance.randint(-5, 17) for _ in range(2000)]:
        bank["g"] = number
        assert bank.call("same", Decimal(repr(number)))
    for number in 1e-10, float("nan"), float("inf"), 10**301:
        with pytest.raises(ValueError, match="`g` of bank"):
            bank["g"] = number
