"""A host's writes are exact, its failed calls raise, and no way of breaking off a call spoils the world."""

import inspect
import pickle
import random
import sys
import threading
from unittest.mock import patch

import pytest

import hoyle


def world_of(text):
    return hoyle.load_texts({"rules.hoyle": text}).world()


ARMED = 'type hero { prop attack = 10; prop name = ""; slot gear }\ntype sword { modify parent.attack += 5 }'


def test_changing_a_prop_in_place_stores_no_modifier():
    world = world_of(ARMED)
    hero, other = world.spawn("hero"), world.spawn("hero")
    world.spawn("sword", into=hero)
    hero["attack"] += 3
    hero["attack"] -= 1
    hero["attack"] *= 2
    hero["attack"] /= 4
    assert (hero.base("attack"), hero["attack"]) == (6, 11)
    shown = hero["attack"]
    shown += 1
    other["attack"] = shown
    assert other["attack"] == shown == 12
    assert type(pickle.loads(pickle.dumps(hero["attack"]))) is type(hero.props["attack"]) is float
    hero["attack"] = hero["attack"]
    assert hero.base("attack") == 11


def test_adding_is_exact_past_floats():
    bank = world_of("type bank { prop gold = 1e17; derived odd = gold mod 10 }").spawn("bank")
    bank.add("gold", 5)
    bank["gold"] += 2
    assert bank["odd"] == 7


def test_what_cannot_be_added_is_refused():
    hero = world_of(ARMED).spawn("hero")
    with pytest.raises(TypeError, match="no number"):
        hero.add("name", "x")
    with pytest.raises(ValueError, match="how small"):
        hero.add("attack", 1e-12)


SHOP = """\
type shop {
  prop n = 0
  prop open = true
  prop shut = 0
  when not open { shut += 1; open = true }
  action sell() { open = false; n = 1 / n }
  action refuse() { require false else no }
  interaction buy { sell() }
  interaction haggle { open = false; refuse() }
}"""


@pytest.mark.parametrize(
    ("attempt", "code"),
    [
        (lambda shop: shop.world.do(shop, "buy"), "arithmetic"),
        (lambda shop: shop.world.do(shop, "haggle"), "untried-refusal"),
        (lambda shop: shop.call("sell"), "arithmetic"),
    ],
)
def test_an_error_in_the_call_itself_raises_each_time_and_the_world_settles(attempt, code):
    shop = world_of(SHOP).spawn("shop")
    for count in (1, 2):
        with pytest.raises(hoyle.RuleError) as caught:
            attempt(shop)
        assert (caught.value.diagnostic.code, shop["shut"]) == (code, count)


def test_a_fault_of_the_engine_is_not_blamed_on_the_author():
    world = world_of("type t { prop n = 1; action go() { n = sqrt(n) } }")
    thing = world.spawn("t")
    with patch("hoyle.numbers.isqrt", None), pytest.raises(hoyle.RuleError, match="a fault in Hoyle"):
        thing.call("go")


def test_an_ancestor_whose_prop_of_that_name_is_of_another_type_gives_none():
    world = world_of("""
        enum door { ajar }
        type hall { prop state = 3; slot inside }
        type room { prop state = ajar; slot inside }
        type cat { derived next = ancestor.state + 1 }
    """)
    assert [world.spawn("cat", into=world.spawn(home))["next"] for home in ("hall", "room")] == [4, None]


def test_an_every_outlives_a_failing_period():
    world = world_of("""
        type gun { prop shots = 0; prop speed = 1; every 1s / speed { shots += 1 } }
        status stun { modify parent.speed *= 0 }
    """)
    gun = world.spawn("gun")
    world.apply("stun", gun, duration=2)
    world.advance(1)
    twin = world.fork()
    world.advance(99)
    twin.advance(99)
    assert gun["shots"] == twin.object(gun)["shots"] == 99
    assert [error.message for error in world.errors] == ["division by zero"]


def test_a_rate_that_passes_the_limit_is_an_error():
    world = world_of("type star { prop mass = 0; mass += 1e299 per second }")
    star = world.spawn("star")
    world.advance(10)
    assert (star["mass"], world.errors) == (1e300, [])
    world.advance(5)
    assert star["mass"] == 1e300
    assert [error.code for error in world.errors] == ["arithmetic"]


def test_slow_rates_on_a_fast_clock_are_still_jumped_over():
    world = world_of("""
        clock 60 per second
        type rock {
          prop wear = 0
          prop twin: rock = none
          prop cracked: duration = none
          wear += 1 / 7 per day
          when wear * 0.3 + twin.wear * 0.7 >= 52 { cracked = now }
          when wear > twin.wear { cracked = 0s }
        }
    """)
    rock = world.spawn("rock", twin=world.spawn("rock"))
    world.advance("365d")
    assert rock["cracked"] == 364 * 86_400


MILL = """\
type mill {
  prop turns = 0
  prop heavy = true
  prop alarm = false
  prop rung = 0
  slot loft
  action grind() { if heavy { repeat 3_000_000 { } } }
  every 1s { turns += 1; grind() }
  when alarm { grind() }
  when alarm { rung += 1 }
}
type sack { slot inside; on destroy { parent.grind() } }
instant skill lever { on start { parent.grind() } }
type grain {}
"""


def test_the_world_goes_on_after_a_passed_limit():
    world = world_of(MILL)
    mill = world.spawn("mill")
    sack, lever = world.spawn("sack", into=mill), world.spawn("lever", into=mill)
    grain = world.spawn("grain", into=sack)
    calls = [lambda: world.advance(1), lambda: mill.__setitem__("alarm", True)]
    for call in (*calls, lambda: world.destroy(sack), lambda: world.activate(lever)):
        with pytest.raises(hoyle.RuleError, match="limit on work"):
            call()
    mill["heavy"] = False
    world.advance(100)
    assert (mill["turns"], mill["rung"], grain.parent, lever["active"]) == (101, 1, mill, False)
    assert world.fork().save() == world.save()


def test_reading_uses_up_no_budget():
    world = world_of("type t { prop xs = [0]; derived sum = sum(x for x in xs) }")
    things = [world.spawn("t") for _ in range(3)]
    with patch("hoyle.limits.WORK", 2):
        world.advance(0)
        assert [thing["sum"] for thing in things] == [0, 0, 0]


CAMP = """\
type camp { prop light = 0; prop lit = 0; slot things; every 2s { spawn torch into self } }
type torch {
  prop pitch = 9 in 0..9 {
    stage bright from 4 { modify parent.light += 1 }
    on min { destroy self }
  }
  pitch -= 1 per second
  on spawn { apply glow to parent for 3s }
}
status glow { stacking stack 3; modify parent.light += 10 }
"""


def test_the_world_goes_on_after_ctrl_c_anywhere():
    rules, draw = hoyle.load_texts({"camp.hoyle": CAMP}), random.Random(1)
    warm = rules.world()
    warm.spawn("camp")
    warm.advance(30)
    for _ in range(60):
        world, calls = warm.fork(), iter(range(draw.randrange(20, 1500), -1, -1))

        def interrupt(frame, event, _, calls=calls):
            code = frame.f_code  # Python drops what is raised in a generator that it is closing.
            is_plain = "runtime" in code.co_filename and not code.co_flags & inspect.CO_GENERATOR
            if event == "call" and is_plain and not next(calls):
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            sys.setprofile(interrupt)
            world.advance(1000)
        twin = world.fork()
        world.advance(40)
        twin.advance(40)
        assert world.save() == twin.save()
        camp = world.object(1)
        bright = sum(torch["pitch"] >= 4 for torch in camp.slot("things"))
        assert (camp["light"], bright, world.errors) == (bright + 30, 3, [])


@pytest.mark.parametrize(
    "link", ["modify depth += before.depth", "derived depth: number = (before.depth ?? 0) + 1"]
)
def test_a_long_chain_reads_the_same_in_any_order_fork_and_thread(link):
    own = "prop depth = 1" if "modify" in link else ""
    world = world_of(f"type link {{ prop before: link = none\n {own}\n {link} }}")
    links = [None]
    for _ in range(4_000):
        links.append(world.spawn("link", before=links[-1]))
        assert links[-1]["depth"] == len(links) - 1
    read = []
    thread = threading.Thread(target=lambda: read.append(world.fork().object(links[-1])["depth"]))
    thread.start()
    thread.join()
    links[2]["before"] = None
    assert [*read, links[-1]["depth"], world.errors] == [4_000, 3_999, []]


def test_a_long_loop_is_named():
    world = world_of("type link { prop next: link = none; derived depth: number = next.depth + 1 }")
    first = last = world.spawn("link")
    for _ in range(1_000):
        last = world.spawn("link", next=last)
    first["next"] = last
    assert last["depth"] is None
    assert [error.code for error in world.errors] == ["value-loop"]


def test_a_save_between_ticks_goes_on_as_one_wait_would():
    text = "clock 1min\ntype oven { prop burn = 0; passive when now >= 90s { burn += 1 per minute } }"
    whole, cut = world_of(text), world_of(text)
    for world in (whole, cut):
        world.spawn("oven")
    whole.advance("5min")
    for _ in range(10):
        cut.advance("30s")
        assert cut.object(1).props and cut.why(cut.object(1), "burn")
        cut = cut.fork()
    assert cut.save() == whole.save()
