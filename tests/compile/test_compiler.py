"""Rules reach nothing of Python, whatever their names or texts."""

import pytest

from hoyle.compile.vocabulary import VOCABULARY

NAMES = [
    "__class__",
    "__builtins__",
    "__import__",
    "w",
    "v0",
    "t1",
    "k0",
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
    assert {name for name in known if not name[1:].isdigit()} == {*VOCABULARY, "__builtins__"}


def test_loops_nested_past_what_python_compiles_are_refused_with_their_limit(outcomes):
    def nested(depth):
        return (
            "action f() { " + "repeat 1 { " * depth + "signal s" + " }" * depth + ' }\nscenario "s" { f() }'
        )

    assert outcomes(nested(16))[0].passed
    assert "limit on nesting" in outcomes(nested(30))[0].message


def test_a_long_chain_compiles(passes):
    passes('scenario "s" { var n = 1; expect n' + " + n" * 390 + " == 391 }")
