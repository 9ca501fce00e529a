"""A stored program plays as the checked one does, and needs no parser."""

import subprocess
import sys

import pytest

from hoyle.compile.compiler import Compiler
from hoyle.ir.storing import dumps, loads
from hoyle.program import load_texts
from hoyle.runtime.saves import save
from hoyle.runtime.state.world import World
from tests.oracle.generator import generate


def played(program):
    world = World(Compiler(program))
    try:
        world.model.block(program.scenarios[0].body, settles=True)(world, None)
    except Exception as ending:
        world.record(ending)
    return save(world), list(world.errors)


@pytest.mark.parametrize("seed", range(12))
def test_a_generated_history_is_the_same(seed):
    program = load_texts(generate(seed)).program
    assert played(loads(dumps(program))) == played(program)


@pytest.mark.parametrize("pack", ["injuries", "mastery", "battle"])
def test_a_pack_is_stored_whole(pack):
    text = dumps(load_texts({"a.hoyle": f"use {pack}"}).program)
    assert dumps(loads(text)) == text


def test_running_it_imports_no_parser_and_no_checker():
    text = dumps(load_texts({"a.hoyle": 'scenario "s" { measure n = 6 * 7 }'}).program)
    script = """if True:
        import sys
        from hoyle.compile.compiler import Compiler
        from hoyle.ir.storing import loads
        from hoyle.runtime.state.world import World
        world = World(Compiler(loads(input())))
        world.model.block(world.program.scenarios[0].body, settles=True)(world, None)
        print(world.measures["n"] // 81_000_000_000, {"hoyle.syntax", "hoyle.check"} & sys.modules.keys())
    """
    done = subprocess.run([sys.executable, "-c", script], input=text, capture_output=True, text=True)
    assert done.stdout == "42 set()\n", done.stderr
