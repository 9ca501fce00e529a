"""Rules that run away meet a limit, and the message names it. The limits are lowered, to be quick."""

import pytest

from hoyle import limits

NODE = "record node(kids: [node])"
LONG = "let xs = 1..2000; let ys = 1..2000\n"
OFTEN = "repeat 9000"
SCENARIO = "limit on work in one scenario, 40_000"
CALL = "limit on work in one call, 10_000"
INSIDE = "limit on length, 5_000 with all that is inside it"


@pytest.fixture(autouse=True)
def lower_limits(monkeypatch):
    for name, value in {
        "WORK": 10_000,
        "SCENARIO_WORK": 40_000,
        "WAIT_WORK": 100_000,
        "ITEMS": 5_000,
        "HELD_ITEMS": 20_000,
    }.items():
        monkeypatch.setattr(limits, name, value)


@pytest.fixture
def run(outcomes):
    return lambda statements, rules="", **more: outcomes(
        f'{rules}\nscenario "s" {{\n{statements}\n}}', **more
    )[0]


@pytest.mark.parametrize(
    ("rules", "statements", "words"),
    [
        ("action f() { repeat 1000 { } }", f"{OFTEN} {{ f() }}", SCENARIO),
        ("", f"{LONG}{OFTEN} {{ let b = 0 in xs }}", SCENARIO),
        ("", f"{LONG}{OFTEN} {{ let b = sum(xs) }}", SCENARIO),
        ("", f"{LONG}{OFTEN} {{ let b = xs == ys }}", SCENARIO),
        ("", f"{LONG}{OFTEN} {{ let b = text(xs) }}", SCENARIO),
        (
            'use grid\nconst ground = terrain([".........", "........."], [".": 1])',
            f"{OFTEN} {{ let b = in_sight(ground, point(0, 0), point(1, 8)) }}",
            SCENARIO,
        ),
        ("", "let xs = 1..2000\nshow allot([xs, xs], [900, 900])", CALL),
        (
            "type t { memory m keeps 100_000 { n: number } }",
            f"let a = spawn t\n{OFTEN} {{ remember a.m(n: 1) }}",
            SCENARIO,
        ),
        (
            "type u {}\ntype t { slot s cells 1_000_000_000 of 1 }",
            "let a = spawn t\nrepeat 1000 { spawn u into a }",
            SCENARIO,
        ),
        (
            "type t { prop p = 0; for u in instances(t) { modify u.p += 1 } }",
            "repeat 99 { spawn t }",
            SCENARIO,
        ),
        (
            "type t { prop a: t = spawn t; prop b: t = spawn t }",
            "spawn t",
            "100, each spawned by a first value",
        ),
        (NODE, "var a = node([])\nrepeat 60 { a = node([a, a]) }", INSIDE),
        (NODE, "var a = node([])\nrepeat 60 { a = node([a]) }", "limit on nesting, 100 levels"),
        ("", "let xs = 1..100\nlet ys = [xs for x in xs]", INSIDE),
        ("", "let xs = [1..1000]\nvar ys = xs\nrepeat 9 { ys += xs }", INSIDE),
        (
            "type t { prop p: [[number]] = [] }",
            "let a = spawn t; let xs = [1..1000]\nrepeat 9 { a.p += xs }",
            INSIDE,
        ),
        ("", "let xs = 1..3000\nlet m = [1: xs, 2: xs]", INSIDE),
        ("event e(a: e = none, b: e = none)", "var x = emit e()\nrepeat 60 { x = emit e(x, x) }", INSIDE),
    ],
)
def test_work_that_grows_with_the_data_is_counted(run, rules, statements, words):
    assert words in run(statements, rules).message


@pytest.mark.parametrize(
    ("rules", "newcomer"),
    [
        ("type t {}\nstatus s { stacking independent 100_000 }", "apply s to a"),
        ("type u { prop w = 1 }\ntype t { slot s capacity 1_000_000 of w }", "spawn u into a"),
    ],
)
def test_a_newcomer_costs_the_same_in_any_crowd(run, rules, newcomer):
    assert run(f"let a = spawn t\nrepeat 1000 {{ {newcomer} }}", rules).passed
    assert SCENARIO in run(f"let a = spawn t\nrepeat 9000 {{ {newcomer} }}", rules).message


@pytest.mark.parametrize("step", [False, True])
def test_a_wait_has_a_limit_on_all_its_work(run, step):
    heavy = "on tick { repeat 1000 { } }"
    foreseen = run("wait 1h", heavy, step=step)
    assert "would at this pace pass the limit on work in one wait, 100_000" in foreseen.message
    assert foreseen.world.tick == 10
    reached = run("wait until now < 0s within 1h", heavy, step=step)
    assert "passes the limit on work in one wait" in reached.message
    assert reached.world.tick == 100


@pytest.mark.parametrize(
    "hoard",
    [
        "spawn t(p: 1..3000)",
        "spawn t(p: [x + 1 for x in xs])",
        "spawn t(q: [1: xs + [1]])",
        "let o = first(instances(t)) ?? spawn t; o.last = spawn t(p: xs + [1], last: o.last); destroy o.last",
        "let ys = xs + [1]; after 9d { show ys }",
    ],
)
def test_a_world_has_a_limit_on_all_that_it_holds(run, hoard):
    props = "prop p: [number] = []; prop q: [number: [number]] = [:]; prop last: t = none"
    rules = f"const xs = 1..3000\ntype t {{ {props} }}\n"
    outcome = run("wait 20s", rules + f"on tick {{ {hoard} }}")
    assert "limit on items in all its lists, maps and texts, 20_000" in outcome.message
    assert 7 <= outcome.world.tick <= 10


def test_what_is_shared_or_let_go_is_not_held(run):
    rules = "const xs = 1..3000\ntype t { prop p = xs }\n"
    rules += "on tick { spawn t(p: xs); spawn t(p: [x for x in xs]); let ys = xs + [1] }"
    assert run("wait 40s", rules).passed


def test_only_a_new_search_for_a_path_costs_much(run):
    rules = f'use grid\nconst ground = terrain(["{"." * 100}" for i in 1..5], [".": 1])'
    search = "for i in 0..49 {{ let b = path_cost(ground, tile(0, 0), tile(4, {})) }}"
    assert run(search.format("i mod 3"), rules).passed
    assert SCENARIO in run(search.format("i"), rules).message


def test_waits_are_not_charged_to_their_scenario(run):
    assert run("repeat 200 { wait 1s }", "on tick { repeat 1000 { } }").passed


def test_a_short_burst_says_nothing_of_the_pace(run):
    assert run("repeat 5 { later() }\nwait 9d", "action later() { after 1s { repeat 1900 { } } }").passed


def test_a_vast_slot_with_no_cell_for_a_thing_says_so_at_once(run):
    rules = "type u {}\ntype v {}\ntype t { slot s cells 1_000_000_000_000 accepts u }"
    assert run("let a = spawn t\nexpect has_room(a, u) and not has_room(a, v)", rules).passed


def test_a_file_has_a_limit_on_its_tokens(diagnose, monkeypatch):
    monkeypatch.setattr(limits, "TOKENS", 50)
    (found,) = diagnose("const xs = [\n" + "1,\n" * 99 + "]")
    assert (found.code, found.message) == (
        "limit",
        "this file passes the limit on words, numbers and signs, 50",
    )


@pytest.mark.parametrize(
    ("config", "line", "words"),
    [
        ("[settings]\n" + "a." * 9000 + "a = 1", 2, "limit on nesting, 100 levels"),
        ("#" * 100_001, 1, "limit on its size, 100,000 characters"),
    ],
    ids=["dotted", "long"],
)
def test_the_config_has_limits(diagnose, config, line, words):
    (found,) = diagnose("", files={"hoyle.toml": config})
    assert found.line == line
    assert words in found.message
