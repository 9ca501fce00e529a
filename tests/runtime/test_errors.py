"""An error in a rule abandons its block alone, on its line; past a limit, the call is given up."""

import pytest


def only(outcomes, text):
    [jumped], [stepped] = outcomes(text), outcomes(text, step=True)
    assert [(e.code, e.place) for e in jumped.errors] == [(e.code, e.place) for e in stepped.errors]
    assert not jumped.passed
    return jumped


def test_an_error_is_recorded_once_and_the_world_goes_on(outcomes):
    outcome = only(
        outcomes,
        """\
        type mill {
          prop grain = 0
          prop turns = 0
          every 1s { turns += 1
            grain = 1 / grain
            turns += 100 }
          on tick { turns += 10 }
        }
        scenario "s" { let m = spawn mill; spawn mill; wait 5s; measure turns = m.turns }
        """,
    )
    assert [(e.code, e.line, e.message) for e in outcome.errors] == [("arithmetic", 5, "division by zero")]
    assert outcome.measures == {"turns": 55 * 81 * 10**9}


def test_two_mirrors_name_their_chain_and_the_world_goes_on(outcomes):
    outcome = only(
        outcomes,
        """\
        event hurt(source: knight, target: knight)
        action strike(a: knight, b: knight) { emit hurt(source: a, target: b) }
        type knight {
          prop bruises = 0
          on hurt(target: self) as thorns { bruises += 1; strike(self, source) }
        }
        scenario "s" {
          let a = spawn knight
          let b = spawn knight
          strike(a, b)
          expect a.bruises + b.bruises == 200
        }
        """,
    )
    [error] = outcome.errors
    assert error.code == "too-deep"
    assert "action strike" in error.message and "test.hoyle:5" in error.message


@pytest.mark.parametrize(("depth", "passed"), [(400, True), (401, False)])
def test_actions_nest_400_deep(outcomes, depth, passed):
    text = f'action dig(n: number) {{ if n > 1 {{ dig(n - 1) }} }}\nscenario "s" {{ dig({depth}) }}'
    assert outcomes(text)[0].passed == passed


def test_a_loop_across_objects_is_named_when_it_happens(outcomes):
    outcome = only(
        outcomes,
        """\
        type twin { prop mate: twin = none; prop mood = 1; modify mate.mood += mood }
        scenario "s" {
          let a = spawn twin
          let b = spawn twin(mate: a)
          expect a.mood == 2
          a.mate = b
          expect a.mood > 0
        }
        """,
    )
    assert outcome.errors[0].code == "value-loop"
    assert "`mood` of twin #1 → `mood` of twin #2 → `mood` of twin #1" in outcome.message


def test_a_value_that_nobody_reads_raises_no_error_when_its_object_goes(passes):
    passes("""
        type t { prop n = 0; derived share = 1 / n }
        scenario "s" { let x = spawn t; destroy x; expect x is gone }
    """)


@pytest.mark.parametrize(
    ("code", "rules", "statements"),
    [
        ("second-singleton", "singleton type sun {}", "spawn sun; spawn sun"),
        ("wrong-object", "type a {}\ntype b {}\naction f(x: a) {}", "spawn b; f(first(instances(any)))"),
        (
            "untried-refusal",
            "action f() { require false else no }\ntype a { interaction go { f() } }",
            "let x = spawn a; expect refused no { do x.go }",
        ),
        ("untried-refusal", "action f() { require false }\ntype a { on spawn { f() } }", "spawn a"),
        ("empty-measure", "type a { prop n = 1; prop b: a = none }", "measure m = (spawn a).b.n"),
        ("negative-wait", "type a { prop gap = 0s }", "wait (spawn a).gap - 1s"),
        ("arithmetic", "type a { prop n = -1 }", "let x = sqrt((spawn a).n)"),
    ],
)
def test_codes(outcomes, code, rules, statements):
    assert only(outcomes, f'{rules}\nscenario "s" {{ {statements} }}').errors[0].code == code


@pytest.mark.parametrize(
    ("which", "rules", "statements"),
    [
        ("work", "", "repeat 1_000_000_000_000 { signal s }"),
        ("work", "action f() { repeat 100_000 { repeat 100_000 { } } }", "f()"),
        ("work", "formula f(n: number) = 1 if n < 2 else f(n - 1) + f(n - 2)", "expect f(99) > 0"),
        ("1_000 calls deep", "formula f(n: number) = f(n + 1) + 1", "expect f(0) > 0"),
        ("size", "", "var n = 2; repeat 100 { n *= n }"),
        ("size", "", "var n = 2; repeat 1000 { n = n + n }"),
        ("size", "type a { prop n = 1; n += n per tick }", "spawn a; wait 1h"),
        ("size", "", "var n = 1000; expect pow(n, n) > 0"),
        ("length", "", "var xs = [1]; repeat 100 { xs = xs + xs }"),
        ("length", "", 'var t = "a"; repeat 100 { t += t }'),
        ("length", "", "var n = 1_000_000_000; expect count(1..n) > 0"),
        ("objects", "type a { on tick { spawn a } }", "spawn a; wait 1h"),
        (
            "nesting",
            "type a { slot inner; on tick when count(inner) == 0 { spawn a into inner } }",
            "spawn a; wait 1h",
        ),
        ("timers", "action f() { repeat 2 { after 1s { f() } } }", "f(); wait 1h"),
        ("busy ticks", "on tick { signal s }", "wait 9999d"),
        ("400 deep", "event e()\non e { emit e(); emit e(); emit e() }", "emit e()"),
        ("rounds", "type a { prop n = 0; when n == 0 { n = 1 }; when n == 1 { n = 0 } }", "spawn a"),
    ],
)
def test_runaway_rules_meet_a_stated_limit(outcomes, monkeypatch, which, rules, statements):
    monkeypatch.setattr("hoyle.limits.OBJECTS", 2_000)
    monkeypatch.setattr("hoyle.limits.WORK", 100_000)
    [outcome] = outcomes(f'{rules}\nscenario "s" {{ {statements} }}')
    assert "limit" in outcome.message and which in outcome.message
    assert outcome.place.file == "test.hoyle"


@pytest.mark.parametrize(
    ("statements", "code", "words"),
    [
        (
            "answer door with 4; show door()",
            "not-an-option",
            "is 4, which is not among the options of `door()`: [1, 2]",
        ),
        ("show cheat(3)", "not-an-option", "the bot's answer is none"),
        ("answer door with 1; answer door with 2; show door()", "unused-answer", "`door`"),
    ],
)
def test_an_answer_must_be_an_option_and_be_asked_for(outcomes, statements, code, words):
    rules = "decision door() from [1, 2]\ndecision cheat(n: number) from [1, 2] = options[n]\n"
    [error] = only(outcomes, f'{rules}scenario "s" {{ {statements} }}').errors
    assert error.code == code and words in error.message
