"""`hoyle build --web`: what it writes, and that Node gets from it just what Python gets."""

import base64
import gzip
import json
import re
import shutil
from pathlib import Path

import grimp
import pytest

import hoyle
from hoyle.npm import package
from hoyle.serve.session import OWN, members
from tests.npm.helpers import MODULES, ROOT, needs_pyodide, run
from tests.test_docs import BLOCKS

HERE = Path(__file__).parent
ORC = {"game/a.hoyle": 'type orc { prop hp = 3 }\nscenario "a spoiler" { spawn orc }'}
# The deepest that the language lets one expression or statement be.
IFS = " else ".join(f"if n == {i} {{ return {i} }}" for i in range(395))
QUERIES = f"{'sum(' * 12}thick(n - 1){''.join(f' for k{i} in [n])' for i in range(12))}"
TALL = f"""
formula thick(n: number) -> number = 1 if n <= 1 else {QUERIES}
action frames(n: number) -> number {{ return thick(n * 10) }}
action long(n: number) -> number {{ return n{" + n" * 395} }}
action brackets(n: number) -> number {{ return {"max(n, " * 95}n{")" * 95} }}
action ifs(n: number) -> number {{ {IFS}; return 0 }}
"""
CALLS = ["handlers", "actions", "in_lists", "methods", "interactions", "spawns", "range_ends", "destroys"]
NESTED = [
    *((name, n) for name in CALLS for n in (398, 410)),
    *((name, n) for name in ("formulas", "sums", "orders", "values", "modifiers") for n in (1000, 1001)),
    *((name, n) for name in ("trees", "kept_tree", "statuses", "records") for n in (98, 110)),
    *((name, 100) for name in ("everything", "frames", "long", "brackets", "ifs")),
]


def written(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def archived(folder):
    text = re.search('archive = "(.*)"', Path(folder, "data.js").read_text())[1]
    return json.loads(gzip.decompress(base64.b64decode(text)))


def test_the_largest_pack_is_small_and_has_no_parser_scenario_or_folder_name(write, cli):
    top = write(ORC | {"game/hoyle.toml": 'packs = ["battle"]'})
    assert cli("build", top / "game", "--web", "out").status == 0
    files = archived("out")
    assert sum(map(len, written("out").values())) <= 1_000_000
    assert not [name for name in files if re.match("hoyle/(syntax|check|codex|program)/", name)]
    assert not [word for word in ("a spoiler", top.name, str(ROOT)) if word in files["program.json"]]
    [tested] = re.findall('"pyodide": "(.*)"', (ROOT / "frontend/package.json").read_text())
    assert json.loads(Path("out/package.json").read_text())["dependencies"] == {"pyodide": tested}


def test_the_archive_has_all_that_a_game_imports(write, cli):
    write(ORC)
    cli("build", "game", "--web", "out")
    held = {re.sub(r"(/__init__)?\.py$", "", name).replace("/", ".") for name in archived("out")}
    graph = grimp.build_graph("hoyle", cache_dir=None, exclude_type_checking_imports=True)
    for module in graph.find_modules_directly_imported_by("hoyle.api.rules"):
        if module.startswith("hoyle.program"):  # Only to read files.
            graph.remove_import(importer="hoyle.api.rules", imported=module)
    assert graph.find_upstream_modules("hoyle.serve.embedded") - held == set()


def test_a_build_replaces_only_a_build(write, cli):
    write(ORC | {"out/notes.txt": "mine"})
    cli("build", "game", "--web", "out")
    first = written("out")
    assert cli("build", Path("game").resolve(), "--web", "out").status == 0 and written("out") == first
    edited = json.dumps(json.loads(first["package.json"]) | {"scripts": {"start": "node ."}}).encode()
    for name, mine in ("package.json", edited), ("package.json", b"{}"), ("index.js", b"// mine"):
        write({f"out/{name}": mine})
        reply = cli("build", "game", "--web", "out", "--set", "orc.hp=4")
        assert (reply.status, written("out")) == (2, first | {name: mine}) and name in reply.err
        write({f"out/{name}": first[name]})


def test_rules_with_errors_are_not_built(write, cli):
    write({"a.hoyle": "type orc { prop hp = hq }"})
    assert cli("build", "a.hoyle", "--web", "out").status == 1 and not Path("out").exists()


def test_what_npm_installs_is_not_taken_for_rules(write, cli):
    write(ORC | {"game/web/node_modules/lib/ci.yml": "steps: []"})
    assert cli("check", "game").status == 0


def test_each_method_has_its_types():
    """One that is added to the API needs its line in index.d.ts, unless it needs the parser."""
    text = Path(package.__file__).with_name("index.d.ts").read_text()
    declared = {
        f"{title.lower()}.{name}"
        for title, body in re.findall(r"^export interface (\w+).*\n((?:.*\n)*?)}", text, re.MULTILINE)
        for name in re.findall(r"^  (?:readonly )?(\w+)", body, re.MULTILINE)
    }
    of_files = {"rules.with_consts", "rules.warnings", "rules.stored", "world.reload"}
    assert {*members(), *OWN} - declared == {*of_files, "world.end_batch"}


def test_no_table_or_mod_names_its_folder(write, cli):
    top = write({"imps/a.hoyle": "const bonus = 1\ntype imp_king { prop bite = bonus }"})
    shutil.copytree(ROOT / "examples/bestiary", "game")
    assert cli("build", top / "game", "--mod", top / "imps", "--web", "out").status == 0
    assert top.name not in archived("out")["program.json"] + Path("out/names.d.ts").read_text()


@needs_pyodide
def test_the_game_on_the_page(write, cli):
    write(BLOCKS["docs/games.md"][-1].files)
    Path("node_modules").symlink_to(MODULES)
    cli("build", "orcs.hoyle", "--web", "rules")
    assert run("node", "game.mjs") == "hp 7\nnot_tired\n"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """The rules, and what game.ts printed."""
    from hoyle.cli import main

    folder = tmp_path_factory.mktemp("game")
    for source in HERE / "game.ts", HERE / "deep.hoyle", HERE.parent / "api/camp.hoyle":
        shutil.copy(source, folder)
    (folder / "tall.hoyle").write_text(TALL)
    assert main(["build", str(folder), "--web", str(folder / "rules")]) == 0
    (folder / "node_modules").symlink_to(MODULES)
    (folder / "package.json").write_text('{"type": "module"}')
    run("tsc", "--strict", "--module", "nodenext", "--target", "es2023", "game.ts", cwd=folder)
    return hoyle.load(folder), json.loads(
        run("node", "--expose-gc", "game.js", json.dumps(NESTED), cwd=folder)
    )


@needs_pyodide
def test_node_does_as_python_does(played):
    rules, node = played
    world = rules.world(seed=7, history=True)
    camp = world.spawn("clearing", paths=[{"row": 1}], odds={"rain": 0.1}, dusk="17h")
    fire = world.spawn("campfire", into=camp, fuel=61)
    flask = world.spawn("flask", into=camp, slot="shelf", fill=100)
    world.emit("spark", fire=fire)
    world.emit("spark", fire=fire, height=2)
    world.apply("smoky", camp, duration="2h", thickness=2)
    fire.add("fuel", 0.1)
    camp["guest"] = fire
    world.advance("1h")
    flask["fill"] = 200
    world.advance(900)
    with pytest.raises(hoyle.RuleError):
        world.call("share", 1, 0)
    assert (node["save"], node["why"]) == (world.save(), str(world.why(camp, "temperature")))

    for (name, n), (result, errors, save) in zip(NESTED, node["nested"], strict=True):
        world = rules.world()
        try:
            wanted = world.call(name, n)
        except hoyle.RuleError as error:
            wanted = error.diagnostic.message
        assert (name, n, result, errors) == (name, n, wanted, [error.code for error in world.errors])
        assert save == world.save(), (name, n)
    outcomes = dict(zip(NESTED, node["nested"], strict=True))
    assert outcomes["actions", 398][:2] == [398, []] and outcomes["actions", 410][1] == ["too-deep"]
    assert outcomes["formulas", 1000][0] == 1000 and "limit on nesting" in outcomes["formulas", 1001][0]
