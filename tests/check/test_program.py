"""What the checked program holds."""

import pytest

from hoyle import ir, numbers
from hoyle.check.checker import check
from hoyle.syntax.parser import parse_statements
from hoyle.trees import walk
from tests.check.checking import checked, modules_of, program

ONE = numbers.ONE


def parts(root, cls):
    return [part for part in walk(root) if isinstance(part, cls)]


def test_members_are_in_written_order_and_shared():
    types = program("""
        extend a { prop last = 1 }
        trait t { prop one = 1; prop two = 2; one += 1 per tick }
        type a: t { prop own = 3; override prop one = 9 }
        type b: t { two = 5 }
        type c: t {}
    """).types
    assert list(types["a"].props) == ["one", "two", "own", "last"]
    assert [types[name].props["two"].first.value for name in "abc"] == [2 * ONE, 5 * ONE, 2 * ONE]
    assert types["a"].props["two"] is types["c"].props["two"]
    assert types["a"].lines == types["b"].lines
    assert types["a"].props["one"].first.value == 9 * ONE


def test_extensions_and_handlers_do_not_follow_the_order_of_loading():
    modules, _ = modules_of("""
# file z.hoyle
extend t { prop z = 1 }
on tick { signal z }
# file p/rules.hoyle
type t {}
extend t { prop p = 1 }
on tick { signal p }
# file a.hoyle
extend any { prop a = 1 }
on tick { signal a }
""")
    for order in (modules, modules[::-1]):
        made = check(order).program
        assert list(made.types["p.t"].props) == ["p", "a", "z"]
        assert [handler.body.statements[0].name for handler in made.handlers] == ["p", "a", "z"]


def test_an_override_replaces_a_packs_formula_inside_the_pack():
    made = program("""
# file p/rules.hoyle
formula base() = 1
formula total() = base()
# file main.hoyle
override formula base() = super() + 1
""")
    new = made.functions["p.base"]
    assert parts(made.functions["p.total"].body, ir.Call)[0].function is new
    assert parts(new.body, ir.Call)[0].function.place.file == "p/rules.hoyle"
    assert made.names["base"] == "p.base"


def test_an_extensions_super_is_each_types_own():
    types = program("""
        type a { tags x; formula f() = 1 }
        type b { tags x; formula f() = 2 }
        extend x { override formula f() = super() * 10 }
    """).types
    replaced = [parts(types[name].functions["f"].body, ir.Call)[0].function for name in "ab"]
    assert [function.body.statements[0].value.value for function in replaced] == [ONE, 2 * ONE]


def test_only_what_may_be_of_another_type_is_narrowed():
    made = program("""
        trait pet {}
        type cat: pet {}
        type dog: pet {}
        action walk(d: dog) { }
        action sure(d: dog) { walk(d) }
        action unsure(p: pet) { walk(p) }
    """)
    assert parts(made.functions["sure"].body, ir.Narrow) == []
    assert [narrow.kinds for narrow in parts(made.functions["unsure"].body, ir.Narrow)] == [{"dog"}]


def test_keys_are_unique_and_hold_no_line():
    source = """
        type egg { on spawn { after 1s { after 1s { } }; after 2s { } }; on spawn { }; every 1s { } }
        extend egg { every 1s { } }
        extend egg { every 1s { } }
    """

    def keys(text):
        egg = program(text).types["egg"]
        return [
            part.key for root in (*egg.handlers, *egg.timers) for part in parts(root, ir.Timer | ir.Handler)
        ]

    assert len(set(keys(source))) == 8
    assert "egg/on spawn 1/after 1" in keys(source)
    assert keys("\n\n" + source) == keys(source)


def test_which_actions_are_for_scenarios():
    functions = program("""
        trait door {}
        type gate: door { interaction open takes 1s { } }
        type flap: door { interaction open { }; on tick { by_rules(self) } }
        action waits() { wait 1s }
        action calls() { waits() }
        action plain() { after 1s { } }
        action perhaps(d: door) { do d.open }
        action by_rules(d: door) { do d.open }
    """).functions
    assert [name for name, f in functions.items() if f.for_scenarios] == ["waits", "calls", "perhaps"]


@pytest.mark.parametrize(
    ("source", "seconds"),
    [
        ("", 1),
        ("clock 4 per minute", 15),
        ("# file p/a.hoyle\nclock 2s", 2),
        ("clock 3s\n# file p/a.hoyle\nclock 2s\n# file q/a.hoyle\nclock 4s", 3),
    ],
)
def test_the_clock(source, seconds):
    assert program(source).clock == seconds * numbers.SECOND


SETTINGS = """
    enum mood { calm, wild }
    const warm = 10
    const temper = calm
    const rate = 1
    clock rate per second
    type t { prop heat = 0 { stage cold; stage mild from warm; stage hot from 50 }; prop m = temper }
"""


def test_settings_replace_consts():
    made = program(SETTINGS, warm="20", temper="wild", rate="10")
    assert made.consts["warm"].value.value == 20 * ONE
    assert made.consts["temper"].value.value == "wild"
    assert made.clock == numbers.SECOND // 10


@pytest.mark.parametrize(
    ("settings", "code", "words"),
    [
        ({"wram": "1"}, "unknown-setting", "did you mean `warm`?"),
        ({"warm": "1s"}, "type-mismatch", "the setting of `warm` must be a number"),
        ({"temper": "wlid"}, "unknown-name", "did you mean `wild`?"),
        ({"warm": "60"}, "stage-order", "`mild` at 60"),
        ({"warm": "random(1, 2)"}, "not-constant", "random"),
    ],
)
def test_a_wrong_setting(settings, code, words):
    (found,) = checked(SETTINGS, **settings).diagnostics
    assert found.code == code
    assert words in str(found)


def test_statements_at_a_prompt_keep_their_locals():
    result = checked("type cat { prop legs = 4; prop friend = none }\nformula roll() = random(1, 6)")

    def enter(text, locals):
        return result.statements(parse_statements(text, "<prompt>")[0], locals)

    _, first, found = enter("let c = spawn cat; var best = none; signal purr", {})
    assert (list(first), found) == (["c", "best"], [])
    block, second, found = enter("best = c; c.friend = best; let c = best.legs + signals(purr)", first)
    assert found == []
    assert block.statements[0].value.local is first["c"].local
    assert (first["c"].local.type, second["c"].local.type) == (ir.ObjectType(frozenset({"cat"})), ir.NUMBER)
    found = enter("best.lgs = 1; wait until roll() > 1 within 1s", second)[2]
    assert [d.code for d in found] == ["unknown-member", "chance-not-allowed"]


def test_a_chain_past_the_limit_is_refused():
    source = "".join(f"const c{i} = -(-(-(-c{i + 1})))\n" for i in range(2500)) + "const c2500 = 1"
    (found,) = checked(source).diagnostics
    assert (found.code, found.line) == ("limit", 1)
    assert "limit on depth" in found.message


@pytest.mark.parametrize(
    ("first", "step", "count", "words"),
    [
        ("const a0 = 1", "const a{1} = [a{0}: a{0}]", 12, "its parts"),
        ("trait a0 {}", "trait a{1}: a{0} {{}}", 410, "traits in one type"),
    ],
)
def test_what_grows_past_a_limit_is_refused_once(first, step, count, words):
    (found,) = checked("\n".join([first, *(step.format(i, i + 1) for i in range(count))])).diagnostics
    assert found.code == "limit"
    assert words in found.message


def test_consts_that_share_parts_are_not_compared():
    steps = [f"const {x}{i + 1} = [{x}{i}, {x}{i}]" for x in "ab" for i in range(60)]
    source = "\n".join(["const a0 = 1", "const b0 = 1", *steps, "const same = a60 == b60"])
    assert program(source).consts["same"].value.type == ir.BOOL
