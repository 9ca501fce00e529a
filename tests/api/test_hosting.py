"""Bound functions, error subscribers, a world's limit on work, and stored and prepared rules."""

import pickle
import subprocess
import sys

import pytest

import hoyle
from hoyle.compile import build
from tests.oracle.generator import generate


def rules(text):
    return hoyle.load_texts({"rules.hoyle": text})


SIGHT = """
action sees(a: guard, reach: number = 4) -> bool { return true }
action chime() { signal rang }
formula twice(n: number) = n * 2
type guard { prop x = 0; derived far = x * 2; prop alarms = 0
  every 1s { if sees(self) { alarms += 1 } } }
type bell { prop rung = 0; every 1s { rung += 1; chime() } }
"""


def test_a_bound_function_reads_the_world_and_belongs_to_it_and_its_forks():
    program = rules(SIGHT)
    world, other = program.world(), program.world()
    near, far, unbound = world.spawn("guard", x=1), world.spawn("guard", x=3), other.spawn("guard", x=3)
    world.bind("sees", lambda guard, reach: guard["far"] < reach)
    world.bind("chime", lambda: "what an action with no result returns is passed over")
    world.spawn("bell")
    twin = world.fork()
    world.reload(rules("renamed sees to spots\n" + SIGHT.replace("sees", "spots")))
    for each in world, other, twin:
        each.advance(2)
    assert [x["alarms"] for x in (near, far, twin.object(far), unbound)] == [2, 0, 0, 2]
    assert (world.signals("rang"), world.errors) == (0, [])
    world.bind("spots", None)
    assert world.call("spots", far) is True


@pytest.mark.parametrize(
    ("function", "error"),
    [
        (lambda guard, reach: 1 / 0, ZeroDivisionError),
        (lambda guard, reach: "yes", TypeError),
        (lambda guard, reach: guard.add("x", 1), RuntimeError),
        (lambda guard, reach: guard.__setitem__("x", 1), RuntimeError),
        (lambda guard, reach: guard.world.advance(1), RuntimeError),
        (lambda guard, reach: guard.world.reload(guard.world.rules), hoyle.SaveError),
    ],
)
def test_what_a_bound_function_raises_comes_out_after_the_tick(function, error):
    world = rules(SIGHT).world()
    guard, bell = world.spawn("guard"), world.spawn("bell")
    guard["x"] = 0
    world.bind("sees", function)
    with pytest.raises(error):
        world.advance(1)
    assert (guard["x"], guard["alarms"], bell["rung"]) == (0, 0, 1)
    assert [(each.code, each.line) for each in world.errors] == [("host-failed", 6)]
    world.bind("sees", None)
    world.advance(1)
    assert guard["alarms"] == 1


def test_a_bound_function_meets_refusals_and_errors_as_any_caller_does():
    world = rules("""
        type box { slot inside; formula share(n: number) = 1 / n }
        action look(b: box) -> text { return "" }
        action go(b: box) -> text { return look(b) }""").world()
    box = world.spawn("box")
    world.bind("look", lambda it: world.refusal_to_put(it, it, "inside").reason)
    assert world.call("go", box) == "inside_itself"
    world.bind("look", lambda it: it.call("share", 0))
    with pytest.raises(hoyle.RuleError, match="division by zero"):
        world.call("go", box)


def test_only_an_action_is_bound():
    world = rules(SIGHT).world()
    with pytest.raises(TypeError, match="formula"):
        world.bind("twice", abs)
    with pytest.raises(hoyle.UnknownName, match="did you mean `sees`"):
        world.bind("seas", abs)


FAULTY = """type a { prop n = 0; every 1s { n = 1 / n }
  interaction poke { n = 2 / n } }
action fail(n: number) -> number { return 1 / n }"""


def test_the_logger_hears_the_first_at_each_place_and_a_subscriber_all(caplog):
    world, heard = rules(FAULTY).world(), []
    thing = world.spawn("a")
    world.advance(3)
    world.fork().advance(1)
    stop = world.on_error(heard.append)
    world.advance(2)
    for attempt in (lambda: world.do(thing, "poke"), lambda: world.call("fail", 0)):
        with pytest.raises(hoyle.RuleError):
            attempt()
    stop()
    world.advance(1)
    assert [each.line for each in heard] == [1, 1, 2, 3]
    assert [(r.name, "rules.hoyle:1" in r.message) for r in caplog.records] == [("hoyle", True)]


SPIN = "repeat 2000 { repeat 2000 { n += 1 } }"
GAME = """event poke()
type hero {{ prop steps = 0; on tick {{ emit poke; steps += 1 }} }}
type mod {{ prop n = 0
  {} }}
action forever() {{ var n = 0; {} }}"""


@pytest.mark.parametrize(
    "member",
    [
        f"on tick {{ {SPIN} }}",
        f"on poke {{ {SPIN} }}",
        f"every 1s {{ {SPIN} }}",
        "on poke { emit poke; emit poke }",
        "on tick { repeat 1e12 { n += 1 } }",
        "on tick { forever() }",
        "n += 1 per second; when floor(n) > 0 and sum(sum(n for b in 1..900) for a in 1..900) < 0 { n = 0 }",
    ],
)
def test_a_block_that_passes_the_limit_is_abandoned_alone(member):
    program, heard = rules(GAME.format(member, SPIN)), []
    world = program.restore(program.world().save(), work_limit=300).fork()
    world.reload(program)
    world.on_error(heard.append)
    mods, hero = [world.spawn("mod") for _ in range(1 if "emit" in member else 2)], world.spawn("hero")
    world.advance(3)
    assert hero["steps"] == 3
    assert [each.code for each in heard] == ["limit-passed"] * 3 * len(mods)
    assert {each.line for each in heard} <= {4, 5}


def test_the_limit_is_for_each_block_and_for_a_call():
    world = rules(GAME.format("on tick { repeat 200 { n += 1 } }", SPIN)).world(work_limit=300)
    mods = [world.spawn("mod") for _ in range(5)]
    world.advance(2)
    assert ([mod["n"] for mod in mods], world.errors) == ([400] * 5, [])
    with pytest.raises(hoyle.RuleError, match="300 loop turns"):
        world.call("forever")
    with pytest.raises(ValueError, match="above 0"):
        world.rules.world(work_limit=0)


def test_stored_rules_play_and_explain_with_no_parser_and_no_checker():
    text = rules(
        "## Holds {水}.\ntype 樽 { prop 水 = 1 in 0..9; 水 += 1 per second\n interaction tap {} }"
    ).stored()
    script = """if True:
        import sys
        absent = "hoyle.syntax hoyle.check hoyle.codex hoyle.program lark yaml click rich"
        sys.modules.update(dict.fromkeys(absent.split()))
        import hoyle
        rules = hoyle.load_stored(input())
        rules.prepare()
        world = rules.world(history=True)
        barrel, feed = world.spawn("樽"), world.watch("水")
        world.advance("3s")
        world = rules.restore(world.save())
        world.reload(rules)
        barrel = world.object(barrel)
        assert [option.name for option in world.interactions(barrel)] == ["tap"]
        assert "is 4" in str(world.why(barrel, "水"))
        from hoyle import *
        print(rules.doc("樽"), feed.changes()[0].new)
    """
    done = subprocess.run([sys.executable, "-c", script], input=text, capture_output=True, text=True)
    assert done.stdout == "Holds 1. 4.0\n", done.stderr


def test_stored_rules_are_pickled_and_other_texts_are_refused():
    stored = hoyle.load_stored(rules("const a = 2").stored())
    assert pickle.loads(pickle.dumps(stored)).consts == {"a": 2}
    with pytest.raises(ValueError, match="before the rules are stored"):
        stored.with_consts(a=3)
    for text in "", "[]", stored.world().save(), '[["Block",{}]]':
        with pytest.raises(ValueError, match="not rules"):
            hoyle.load_stored(text)


@pytest.mark.parametrize("seed", range(10))
def test_prepared_rules_compile_nothing_more(seed, monkeypatch):
    program = hoyle.load_texts(generate(seed))
    world = program.world()._inner
    play = world.model.block(world.program.scenarios[0].body, settles=True)
    program.prepare()
    compiled, module = [], build.module
    monkeypatch.setattr(build, "module", lambda name, *rest: compiled.append(name) or module(name, *rest))
    try:
        play(world, None)
    except Exception as ending:
        world.record(ending)
    assert world.objects_made
    assert compiled == []
