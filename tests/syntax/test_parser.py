"""The tree that each form gives, and where its nodes stand."""

import pickle

import pytest

from hoyle.diagnostics import NOWHERE, Place
from hoyle.numbers import HOUR, ONE
from hoyle.syntax import nodes as n
from hoyle.syntax import parser
from hoyle.trees import walk
from tests.syntax.helpers import (
    EVERYTHING,
    clean,
    covered,
    declaration,
    expression,
    member,
    module,
    statement,
)

a, b, c, d = map(n.Name, "abcd")
A, B, C = map(n.Ident, "abc")
EMPTY, NUMBER = n.Block(), n.NamedType(n.Ref(n.Ident("number")))
LABELLED = (n.Argument(c, B),)


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("100_000.5", n.Number(100_000 * ONE + ONE // 2)),
        ("60%", n.Number(ONE * 6 // 10)),
        ("1.5h", n.Duration(HOUR * 3 // 2)),
        ("500ms", n.Duration(ONE // 2)),
        ("1 tick", n.Duration(ONE, ticks=True)),
        ("96 ticks", n.Duration(96 * ONE, ticks=True)),
        ("-5..5", n.Binary("..", n.Unary("-", n.Number(5 * ONE)), n.Number(5 * ONE))),
        (r'"\"\\\n\t\u00e9\u{1F525} # {"', n.Text('"\\\n\té🔥 # {')),
        ("self", n.Role("self")),
        ("[:]", n.MapOf()),
        ("[]", n.ListOf()),
        ("[a: b, true: d,]", n.MapOf(((a, b), (n.Bool(True), d)))),
        ("a(b,\n)[c]", n.Subscript(n.Call(a, (n.Argument(b),)), c)),
        ("a not in b", n.Binary("not in", a, b)),
        ("a is at most b", n.Is(a, b, "is at most")),
        ("a is not b.c", n.Is(a, n.Member(b, C), "is not")),
        ("[a for b in c order by d desc take a]", n.Query(a, B, c, None, (n.Order(d, True),), a)),
        ("a(a for b in c where d)", n.Call(a, (n.Argument(n.Query(a, B, c, d)),))),
        ("spawn a(b: c) into d", n.Spawn(a, LABELLED, d)),
        ("spawn a.b(b: c)", n.Spawn(n.Member(a, B), LABELLED)),
        ("spawn a[b]", n.Spawn(n.Subscript(a, b))),
        ("spawn (a if b else c)", n.Spawn(n.Conditional(a, b, c))),
        ("spawn a(b)", n.Spawn(n.Call(a, (n.Argument(b),)))),
        ("spawn a(d)(b: c)", n.Spawn(n.Call(a, (n.Argument(d),)), LABELLED)),
        ("spawn (a(b: c))", n.Spawn(n.Call(a, LABELLED))),
        ("emit a.b(b: c).a", n.Member(n.Emit(n.Ref(B, A), LABELLED), A)),
        ("try a()", n.Try(n.Evaluate(n.Call(a)))),
        ("try put a into b", n.Try(n.Move("put", a, b))),
    ],
)
def test_expression(text, tree):
    assert expression(text) == tree


@pytest.mark.parametrize(
    ("bare", "bracketed"),
    [
        ("a if b or c else d if a else b", "a if (b or c) else (d if a else b)"),
        ("a or b and not c == d", "a or (b and (not (c == d)))"),
        ("not a has b", "not (a has b)"),
        ("a in b..c ?? d + a * -b.c", "a in (b..(c ?? (d + (a * (-(b.c))))))"),
        ("a - b - c / d mod a", "(a - b) - ((c / d) mod a)"),
        ("a ?? spawn b into c ?? d", "a ?? (spawn b into (c ?? d))"),
        ("spawn a into b == none", "(spawn a into b) == none"),
        ("try do a.b with c by d == none", "(try do a.b with c by d) == none"),
        ("try a() ?? b", "(try a()) ?? b"),
    ],
)
def test_precedence(bare, bracketed):
    assert expression(bare) == expression(bracketed)


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("var a: number = b", n.Let(A, b, NUMBER, mutable=True)),
        ("a.b *= c", n.Assign(n.Member(a, B), "*=", c)),
        ("if a {} else if b {}", n.If(a, EMPTY, n.Block((n.If(b, EMPTY),)))),
        ("for a in b where c {}", n.For(A, b, EMPTY, c)),
        ("pick { a => {}; b => {} }", n.Pick((n.Branch(a, EMPTY), n.Branch(b, EMPTY)))),
        ("require a if b else c else b", n.Require(n.Conditional(a, b, c), B)),
        ("drop a into b", n.Move("drop", a, b)),
        ("become a for b", n.Become(a, b)),
        ("transfer a from b to c as d", n.Transfer(a, b, c, d)),
        ("do a.b with c by d", n.Do(a, B, c, d)),
        ("do a.b by d", n.Do(a, B, None, d)),
        ("every a {}", n.Timer(a, EMPTY, repeats=True)),
        ("apply a(b: c) to b for c from d", n.Apply(a, b, LABELLED, c, d)),
        ("remove a from b", n.Remove(a, b)),
        ("deactivate a", n.Activate(a, on=False)),
        ("remember a.b(c)", n.Remember(n.Member(a, B), (n.Argument(c),))),
        ("wait until a within b", n.Wait(b, until=a)),
        ("expect a within b", n.Expect(a, b)),
        ("expect refused a {}", n.ExpectRefused(EMPTY, A)),
        ("measure a = b", n.Measure(A, b)),
        ("emit a", n.Evaluate(n.Emit(n.Ref(A)))),
    ],
)
def test_statement(text, tree):
    assert statement(text) == tree


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("prop a: number", n.Prop(A, type=NUMBER)),
        ("prop a = b in c..d + a keeps ratio", n.Prop(A, b, None, c, n.Binary("+", d, a), keeps_ratio=True)),
        ("prop a = (b in c)", n.Prop(A, n.Binary("in", b, c))),
        ("prop a: type b = c", n.Prop(A, c, n.TypeType(n.Ref(B)))),
        ("derived a: number = b in c {}", n.Derived(A, n.Binary("in", b, c), NUMBER)),
        ("stage a from b alert c", n.Stage(A, b, C)),
        ("a = b", n.FirstValue(A, b)),
        ("dormant slot a put_in d holds c accepts b", n.Slot(A, (n.Ref(B),), c, d, dormant=True)),
        ("slot a cells b of c placement none", n.Slot(A, cell_count=b, cell_height=c, placement=())),
        (
            "slot a capacity b of c { cell holds d }",
            n.Slot(A, capacity=b, capacity_of=C, cells=(n.SlotCell((), d),)),
        ),
        ("override passive a when b {}", n.Passive((), A, b, override=True)),
        ("boost a by b", n.Modify(a, "boost", b)),
        ("a -= b per day", n.Rate(a, "-=", b, "day")),
        ("transfer a from b to c per hour", n.Flow(n.Transfer(a, b, c), "hour")),
        ("for a in b where c {}", n.Aura(A, b, (), c)),
        (
            "once on a(b: c) as b when d priority c {}",
            n.Handler(n.Hearing(n.Ref(A), LABELLED, c, d), EMPTY, True, B),
        ),
        ("interaction a with b, c takes d {}", n.Interaction(A, EMPTY, (n.Ref(B), n.Ref(C)), d)),
        ("stacking a b", n.Stacking(A, b)),
        ("gain a per tick when b", n.Gain(a, "tick", b)),
        ("gain a on b when c", n.Gain(a, hearing=n.Hearing(n.Ref(B), when=c))),
        ("trigger manual", n.Trigger()),
        ("trigger when a", n.Trigger(a)),
        (
            "memory a keeps b {\nb: number,\nc: number }",
            n.Memory(A, b, (n.Parameter(B, NUMBER), n.Parameter(C, NUMBER))),
        ),
        ("memory a: b keeps c", n.Memory(A, c, record=n.Ref(B))),
        (
            "mutation a when a of b match c and d after b until c {}",
            n.Mutation(A, n.Share(a, B, n.Binary("and", c, d), b), c),
        ),
    ],
)
def test_member(text, tree):
    assert member(text) == tree


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("use a", n.Use("a")),
        ('use "../a"', n.Use("../a", is_path=True)),
        ("clock a per second", n.Clock(a, "second")),
        ("override const a: number = b", n.Const(A, b, NUMBER, override=True)),
        ("enum a { a; b,\n c, }", n.Enum(A, (A, B, C))),
        ("extend a { b, c\n bound }", n.Extend(n.Ref(A), (B, C, n.Ident("bound")))),
        ("extend a { bound }", n.Extend(n.Ref(A), (n.Flag("bound"),))),
        ("event a", n.Event(A)),
        ("event a() cancellable", n.Event(A, (), True)),
        ("event a(var b: number = c,)", n.Event(A, (n.Parameter(B, NUMBER, c, mutable=True),))),
        ("singleton type a: b.c {}", n.Definition(A, "type", (n.Ref(C, B),), singleton=True)),
        ("passive skill a {}", n.Definition(A, "skill", skill="passive")),
        ("formula a() -> number = b", n.Formula(A, (), b, NUMBER)),
        ("renamed a.b to c", n.Renamed((A, B), C)),
    ],
)
def test_declaration(text, tree):
    assert declaration(text) == tree


def test_docs_belong_to_the_declaration_right_below():
    text = "## Far.\n\nconst a = 1  ## Beside.\n"
    text += "## One,\n# aside\n##  two.\ntype b { prop c = 1\n  ## Three.\n  slot d }"
    first, second = module(text).declarations
    assert [node.doc for node in (first, second, *second.body)] == [None, "One,\n two.", None, "Three."]


@pytest.mark.parametrize(
    "name", ["体力", "größe", "स्वास्थ्य", "พลัง", "قوّة", "می\u200cرود", "ヒット・ポイント", "_a1"]
)
def test_names_in_any_script(name):
    assert expression(f"{name}+{name}") == n.Binary("+", n.Name(name), n.Name(name))


def test_a_name_is_the_same_however_its_accents_were_saved():
    name = expression("cafe\u0301")
    assert (name, name.place.end_column) == (n.Name("caf\xe9"), 6)


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + EVERYTHING,
        EVERYTHING.replace("\n", "\r\n"),
        EVERYTHING.replace("  ", "\t"),
        EVERYTHING.rstrip(),
        EVERYTHING.replace("\n", " \t\n"),
    ],
    ids=["mark", "crlf", "tabs", "no last newline", "trailing space"],
)
def test_files_as_people_save_them(saved):
    assert module(saved) == module(EVERYTHING)


@pytest.mark.parametrize("text", ["", "\ufeff", "\n\n", "# only", " ;; "])
def test_an_empty_file(text):
    assert module(text).declarations == ()


def test_every_node_covers_its_own_text():
    for node in walk(module(EVERYTHING)):
        assert node.place != NOWHERE
        text = covered(EVERYTHING, node.place)
        if isinstance(node, n.Ident | n.Name):
            assert text == node.text
        elif isinstance(node, n.Query):
            assert expression(text if text[0] == "[" else f"[{text}]") == node
        elif isinstance(node, n.Expr) and not isinstance(node, n.Ref):
            assert expression(f"({text})") == node


def test_a_place_has_both_brackets_or_neither():
    text = "(a + b) * (c)"
    assert [covered(text, node.place) for node in walk(expression(text))] == [text, "a + b", "a", "b", "c"]


def test_a_fragment_is_placed_where_it_stands_in_its_file():
    total = clean(parser.parse_expression("a +\n b", "f.yaml", 3))
    assert (total.left.place, total.right.place) == (
        Place("f.yaml", 3, 1, 3, 2),
        Place("f.yaml", 4, 2, 4, 3),
    )
    tree, [error] = parser.parse_expression("a + * b", "f.yaml", 3)
    assert (tree, error.line, error.column) == (None, 3, 5)
    assert clean(parser.parse_type("[number: [number]]", "f")) == n.MapType(NUMBER, n.ListType(NUMBER))


@pytest.mark.parametrize("text", ["", "a b", "a; b", "a }", "{", "a && b"])
def test_a_broken_expression_is_none(text):
    tree, diagnostics = parser.parse_expression(text, "f")
    assert tree is None
    assert diagnostics


def test_the_prompt_takes_declarations_statements_and_values():
    lines = clean(parser.parse_input("const a = b; wait a; duration + a; type", "prompt"))
    total = n.Binary("+", n.Name("duration"), a)
    assert lines == (n.Const(A, b), n.Wait(a), n.Evaluate(total), n.Evaluate(n.Name("type")))


@pytest.mark.parametrize(
    ("text", "incomplete"),
    [("type a {", True), ("f(1,\n", True), ("type a {\n}", False), ('"{" # (', False), (") (", False)],
)
def test_what_is_left_open(text, incomplete):
    assert (parser.left_open(text) > 0) is incomplete


def test_a_tree_can_go_to_another_process():
    assert pickle.loads(pickle.dumps(module(EVERYTHING))) == module(EVERYTHING)
