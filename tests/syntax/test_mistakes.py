"""What a syntax error says, and what is left of the file around it."""

import random
import re

import pytest

from hoyle import limits
from hoyle.syntax import nodes as n
from hoyle.syntax import parser
from hoyle.syntax.parser import parse
from tests.syntax.helpers import EVERYTHING, broken_names, covered, module

PLACES = {
    "statement": 'scenario "s" {\n  LINE\n  expect true\n}\ntype z {}\n',
    "member": "type t {\n  LINE\n  prop z = 1\n}\ntype z {}\n",
    "top": "LINE\ntype z {}\n",
}

# The line, the text that is marked, and words of the message or its help.
MISTAKES = {
    "statement": [
        ("if a {\n  }\n  else {\n  }", "else", "same line as the `}`"),
        ("if a\n  {\n    b()\n  }", "{", "end of the line above"),
        ("if a\n    b()\n  }", "", "lacks the `{`"),
        ("if a {\n    b()", "{", "never closed"),
        ("if a { b()", "{", "never closed"),
        ("b() }", "}", "closes nothing"),
        ("let x = f(1,\n    2", "(", "never closed"),
        ("let x = [f(1]", "(", "never closed"),
        ("let x = 1)", ")", "closes nothing"),
        ('let x = "abc', '"abc', "never closed"),
        (r'let x = "a\q"', r"\q", "means nothing in a text"),
        (r'let x = "\ud800"', r"\ud800", "means nothing in a text"),
        ("let x = a % 2", "%", "`a mod b`"),
        ("let x = 7%2", "7%2", "`a mod b`"),
        ("expect 1 < a < 3", "<", "cannot be chained"),
        ("apply s to a from b for 2s", "for", "`for` comes before `from`"),
        ("do a.b by c with d", "with", "`with` comes before `by`"),
        ("let q = [x for x in a for y in b]", "for", "only one `for`"),
        ("let q = [x for x in a order by x asc]", "asc", "ascending unless"),
        ("expect +1 == 1", "+", "needs no `+`"),
        ("while a { b() }", "while", "`repeat n"),
        ("if a {} elif b {}", "elif", "`else if`"),
        ("let x = 1 +\n    2", "+", "`( )`"),
        ("let x = 1\n    + 2", "+", "`( )`"),
        ("let x = 1,000", "1,000", "`1_000`"),
        ("let x = {a: 1}", "{", "`[key: value]`"),
        ("f({a: 1})", "{", "`[key: value]`"),
        ("let x = 1e", "1e", "neither a number"),
        ("wait until a", "a", "`within`"),
        ("wait n ticks", "ticks", "`n * 1 tick`"),
        ("wait 2 turns", "turns", "a turn is an event"),
        ("after 1 round { b() }", "round", "a turn is an event"),
        ("apply s to a for 2 rounds", "rounds", "write `turns`"),
        ("spawn a into b.deck at 0", "at", "then `move` it"),
        ("let x = 2W6", "2W6", "write `2d6`"),
        ("x == 1", "x == 1", "nothing is done"),
        ("x++", "++", "`+= 1`"),
        ("x += 1 per tick", "per", "`every 1 tick"),
        ("do rest", "rest", "`do self.rest`"),
        ("spawn a in b", "spawn a in b", "`into`"),
        ("move a to b", "to", "expected `into` after `a`, but found `to`"),
        ("prop a = 1", "prop", "inside a type"),
        ("let 🔥 = 1", "🔥", "cannot stand in code"),
        ("let x = \x1b", "\x1b", "U+001B"),
    ],
    "member": [
        ("x -= 1 per turn", "turn", "a turn is an event"),
        ("interaction a takes 1s with b {}", "with", "`with` comes before `takes`"),
        ("prop size = = 3", "=", "expected a value after `=`, but found `=`"),
        ("porp size = = 3", "porp", "did you mean `prop`?"),
        ("fuel -= 1", "fuel -= 1", "`per tick`"),
        ("prop a = x in xs", "xs", "`in` test in `( )`"),
        ("prop a: = 1", "=", "expected a type"),
        ("modify a += 1 per tick", "per", "a rate has no `modify`"),
        ("if a { b() }", "if", "`passive when"),
        ("slot a holds 1 holds 2", "holds 2", "twice"),
        ("parent.x = 1", "parent.x", "first value"),
        ("formula f(a) = 1", ")", "`a: number`"),
        ("formula f() { return 1 }", "{", "`action`"),
        ("override on hit {}", "override on hit {}", "needs the name"),
    ],
    "top": [
        ("sudden skill a {}", "sudden", "`instant`"),
        ("x = 3", "x", "`const x"),
        ("skill a {}", "skill", "`instant`"),
        ("type wooden-log {}", "-", "`_`"),
        ("use ../x", "..", '`use "path"`'),
        ('scenario "s {\n  wait 1h\n}', '"s ', "never closed"),
        ("action f(a: number {\n}", "(", "never closed"),
        ("type a {\n  prop x = 1\n", "{", "after line 2"),
        ("type a {", "{", "never closed"),
        ("next skill a {\nnext skill b {\n  cost = 1\n}", "{", "after line 1"),
        ("type a {\n}\n}", "}", "closes nothing"),
    ],
}

# The line as written, words of the message, and the line after its fix.
FIXES = {
    "statement": [
        ("if a = 1 {}", "cannot compare", "if a == 1 {}"),
        ("f(a = 1)", "colon", "f(a: 1)"),
        ("if a&&b {}", "`&&`", "if a and b {}"),
        ("if a || b {}", "`||`", "if a or b {}"),
        ("if !a {}", "`!`", "if not a {}"),
        ("wait 15 min", "unit", "wait 15min"),
        ("wait 2hours", "duration", "wait 2h"),
        ("wait 1h30min", "duration", "wait (1h + 30min)"),
        ("f() // why", "`//`", "f() # why"),
        ("let x = .5", "digit", "let x = 0.5"),
        ("let x = 0,5", "decimal comma", "let x = 0.5"),
        ("wait 1,5h", "decimal comma", "wait 1.5h"),
        ("spawn a(b: 0,5)", "decimal comma", "spawn a(b: 0.5)"),
        ("let x = [a: 0,5]", "decimal comma", "let x = [a: 0.5]"),
        ("let\u3000x = 1", "full-width space", "let x = 1"),
        ("let\xa0x = 1", "no-break space", "let x = 1"),
        ("let x\u200b = 1", "zero width", "let x = 1"),
        ("let x ＝ 1", "full-width", "let x = 1"),
        ("let x = −1", "minus sign", "let x = -1"),
        ("expect a ≤ b", "≤", "expect a <= b"),
        ("let x = “a b”", "curly quote", 'let x = "a b"'),
        ('let x = "a b”', "curly quote", 'let x = "a b"'),
        ("let x = 'a'", "cannot enclose", 'let x = "a"'),
        ("let x = [1, 2)", "cannot close", "let x = [1, 2]"),
        ("cancle", "`cancle`", "cancel"),
        ("exepct a == 1", "`exepct`", "expect a == 1"),
        ("wait untill a within 1h", "`untill`", "wait until a within 1h"),
        ("spawn a inot b", "`inot`", "spawn a into b"),
        ("if a {} els {}", "`els`", "if a {} else {}"),
    ],
    "member": [
        ("porp a = 1", "`porp`", "prop a = 1"),
        ("prop a == 1", "compares", "prop a = 1"),
        ("a -= 1 per seconds", "`seconds`", "a -= 1 per second"),
        ("slot a acepts b", "`acepts`", "slot a accepts b"),
    ],
    "top": [("Type a {}", "`Type`", "type a {}"), ("instnat skill a {}", "`instnat`", "instant skill a {}")],
}


def cases(table):
    return [pytest.param(PLACES[where], *case, id=ascii(case[0])) for where in table for case in table[where]]


@pytest.mark.parametrize(("around", "line", "marked", "words"), cases(MISTAKES))
def test_a_mistake_gets_one_error_and_costs_no_other_declaration(around, line, marked, words):
    text = around.replace("LINE", line)
    tree, [error] = parse(text, "t.hoyle")
    assert covered(text, error.place) == marked
    assert words in f"{error.message} {error.help}"
    assert tree.declarations[-1] == n.Definition(n.Ident("z"), "type")


@pytest.mark.parametrize(("around", "line", "words", "mended"), cases(FIXES))
def test_a_fix_mends_its_mistake(around, line, words, mended):
    text = around.replace("LINE", line)
    [error] = parse(text, "t.hoyle")[1]
    assert words in error.message
    lines, (_, row, start, _, end) = text.split("\n"), error.place
    lines[row - 1] = lines[row - 1][: start - 1] + error.fix + lines[row - 1][end - 1 :]
    assert "\n".join(lines) == around.replace("LINE", mended)
    module("\n".join(lines))


def test_each_broken_line_is_reported_and_leaves_its_name_and_its_neighbours():
    text = """type bell {
      prop size = = 3
      prop pitch = 1
      override dormant slot box holds
      action ring() { let a = *; signal rung; b( }
      passive when a > {}
    }
    ammo skill volley: { prop hidden = ) }
    enum tone { high low }"""
    tree, errors = parse(text, "t.hoyle")
    assert sorted({error.line for error in errors}) == [2, 4, 5, 6, 8, 9]
    assert [error.line for error in errors].count(8) == 2
    assert broken_names(tree) == ["size", "box", "a", None, None, "volley", "tone"]
    bell = tree.declarations[0]
    assert bell.body[1].name.text == "pitch"
    assert bell.body[3].body.statements[1] == n.Signal(n.Ident("rung"))


def test_a_misspelt_keyword_is_read_as_meant():
    tree, errors = parse("tpye a {\n  porp b = 1\n}", "t.hoyle")
    assert [error.help for error in errors] == ["did you mean `type`?", "did you mean `prop`?"]
    assert tree == module("type a { prop b = 1 }")


def test_a_missing_brace_is_found_by_indentation():
    text = "type a {\n  prop b = 1 {\n    stage c\n  prop d = 2\n}\ntype e {}"
    tree, [error] = parse(text, "t.hoyle")
    assert (error.line, error.help) == (2, "add a `}` after line 3")
    assert tree == module(text.replace("stage c", "stage c }"))


def test_an_error_inside_brackets_shows_where_they_opened():
    [error] = parse("const a = [\n  1\n  2\n]", "t.hoyle")[1]
    assert (error.line, error.notes[0].place.line) == (3, 1)


@pytest.mark.parametrize(
    ("text", "which"),
    [
        ("const a = " + "(" * 5000 + "1" + ")" * 5000, "nesting"),
        ("const a = " + "[" * 5000, "nesting"),
        ("action f() {" + "if a {" * 5000 + "}" * 5001, "nesting"),
        ("const a = 1" + " + 1" * 5000, "nesting"),
        ("const a = " + "-" * 1_000_000, "nesting"),
        ("(\n" * 100_000, "nesting"),
        ("const a = b" + ".b" * 5000, "nesting"),
        ("const a = " + "not " * 5000 + "b", "nesting"),
        ("const a = " + "b ?? " * 5000 + "b", "nesting"),
        ("action f() { if a {}" + " else if a {}" * 1000 + " }", "nesting"),
        ("const a = " + "9" * 100_000, "size"),
        ("const a = 1e299d", "size"),
        ("const a = 0.00000001%", "how small"),
        ("$\n" * 5000, "syntax errors"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_limits(text, which):
    [error] = [error for error in parse(text, "t.hoyle")[1] if error.code == "limit"]
    assert "limit" in error.message
    assert which in error.message
    assert len(error.message) < 200


def test_up_to_the_limits_all_is_well():
    depth, length = limits.NESTING, limits.CHAIN - 10
    module("const a = " + "(" * depth + "1" + ")" * depth)
    module("action f() {" + "if a {" * (depth - 1) + "}" * depth)
    module("const a = 1" + " + 1" * length)
    module("action f() { if a {}" + " else if a {}" * length + " }")
    module(f"const a = [{'1, ' * 2000}]")


PIECES = re.findall(r"\w+|\s+|.", EVERYTHING)


@pytest.mark.parametrize("seed", range(4))
def test_damaged_text_gets_plain_words_and_never_raises(seed):
    chance = random.Random(seed)
    for _ in range(150):
        start = chance.randrange(len(PIECES))
        pieces = PIECES[start : start + chance.randint(1, 120)]
        for _ in range(chance.randint(0, 4)):
            at = chance.randrange(len(pieces) + 1)
            pieces[at : at + chance.randint(0, 1)] = chance.choices([*PIECES, *"{}()[];“（\\\0" * 30], k=1)
        text = "".join(pieces)
        for read in (parse, parser.parse_members, parser.parse_input, parser.parse_expression):
            tree, errors = read(text, "t.hoyle")
            if read is parse:
                assert errors or not broken_names(tree), text
            for error in errors:
                assert not re.search(r"<[a-z$]+>|\bNone\b|`\w+:`.*found", error.message), text
                assert 1 <= error.line <= text.count("\n") + 1, text


def test_a_line_is_not_checked_on_the_guess_that_one_keyword_meant_another(diagnose):
    (found,) = diagnose('scenario "s" { expect 1 == 1 on 2 }')
    assert found.help == "did you mean `or`?"


def test_no_advice_steers_an_author_away_from_continue():
    _, [error] = parse("action a() { repeat 2 { continue 2 } }", "t.hoyle")
    assert (error.message, error.help) == (
        "expected the end of the line after `continue`, but found `2`",
        None,
    )
