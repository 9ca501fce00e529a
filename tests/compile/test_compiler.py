"""Rules reach nothing of Python, whatever their names or texts."""

import ast
from pathlib import Path

import pytest

from hoyle.compile.vocabulary import VOCABULARY

NAMES = [
    "__class__",
    "__builtins__",
    "__import__",
    "w",
    "w_",
    "__debug_",
    "tuple_1",
    "t1",
    "watch",
    "lambda",
    "None",
    "len",
    "chain",
    "values",
]


@pytest.mark.parametrize("name", NAMES)
def test_any_name_is_only_a_name(passes, name):
    passes(f"""
        record r({name}: number)
        type thing {{ prop {name} = 2; formula twice({name}: number) = {name} * self.{name} }}
        scenario "s" {{
          let {name} = spawn thing({name}: 3)
          expect {name}.twice({name}.{name}) == 9
          expect r({name}: 1).{name} == 1
        }}
    """)


def test_a_text_is_only_a_text(passes):
    passes(r"""
        scenario "\"); raise SystemExit #" {
          let t = "{__import__('os')}\"\\" + "%s"
          expect [t: 1]["{__import__('os')}\"\\%s"] == 1
        }
    """)


def test_generated_code_sees_only_the_vocabulary(outcomes):
    [outcome] = outcomes('type t { prop n = 1 }\nscenario "s" { expect (spawn t).n == 1 }')
    known = outcome.world.model.unit.globals
    assert known["__builtins__"] == {}
    assert {name for name in known if not name.rpartition("_")[2].isdigit()} == {*VOCABULARY, "__builtins__"}


def test_loops_nested_past_what_python_compiles_are_refused_with_their_limit(outcomes):
    def nested(depth):
        return (
            "action f() { " + "repeat 1 { " * depth + "signal s" + " }" * depth + ' }\nscenario "s" { f() }'
        )

    assert outcomes(nested(16))[0].passed
    assert "limit on nesting" in outcomes(nested(30))[0].message


def test_a_long_chain_compiles(passes):
    passes('scenario "s" { var n = 1; expect n' + " + n" * 390 + " == 391 }")


def test_names_that_differ_only_in_what_python_drops_stay_apart(passes):
    passes("""
        const a_b = [1]
        const a__b = [2]
        scenario "s" { let x = 1; let x_ = 2; let x_2 = 3; let _x = 4
          expect [x, x_, x_2, _x, a_b[0], a__b[0]] == [1, 2, 3, 4, 1, 2] }
    """)


def test_the_generated_code_is_as_pinned(cli, request):
    """After a change that is meant, run `pytest tests/compile --renew` and read the difference."""
    pinned = Path(__file__).with_name("snapshot.txt")
    reply = cli("code", pinned.with_suffix(".hoyle"))
    assert reply.status == 0, reply
    if request.config.getoption("--renew"):
        pinned.write_text(reply.out, "utf-8")
    assert ast.unparse(ast.parse(reply.out)) == ast.unparse(ast.parse(pinned.read_text("utf-8")))


def test_a_title_a_text_and_a_file_name_stay_text_in_the_listing(cli, write):
    write({"1 é';x.hoyle": 'scenario "x(): import os #" { show "\\nimport os\x1b" }'})
    reply = cli("code", ".")
    assert [type(node) for node in ast.parse(reply.out).body] == [ast.FunctionDef]
    assert "\x1b" not in reply.out and "import os" in reply.out


def test_rules_with_a_mistake_have_no_code(cli, write):
    write({"a.hoyle": "formula f() = nonesuch"})
    reply = cli("code", "a.hoyle")
    assert reply.status == 1 and "nonesuch" in reply.out + reply.err and "def " not in reply.out
