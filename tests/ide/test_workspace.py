import pytest

from hoyle import bundle, limits
from hoyle.ide.workspace import Workspace
from tests.ide.helpers import CAMP, at, codes

COMPOSE = "version: 3\nservices:\n  web: {image: x}\nvolumes: {}\nnetworks: {}\n"


@pytest.fixture
def opening(write):
    def opening(files, *names):
        root = write(files).resolve()
        workspace = Workspace([root])
        for name in names:
            workspace.edit(root / name, (root / name).read_text())
        return workspace

    return opening


def held(workspace):
    return sorted(path.name for path in workspace.view(next(iter(workspace.buffers))).files)


def test_an_unsaved_edit_shows_in_other_files_until_it_is_mended_or_dropped():
    workspace, point = at("camp.hoyle", "‸const")
    text = workspace.text(point.path)
    broken = text.replace("chill", "frost")
    workspace.edit(point.path, broken)
    assert set(codes(workspace)) == {"hoyle.toml", "things.yaml"}
    workspace.edit(point.path, text)
    assert codes(workspace) == {}
    workspace.edit(CAMP / "things.yaml", workspace.text(CAMP / "things.yaml"))
    workspace.edit(point.path, broken)
    workspace.close(point.path)
    assert codes(workspace) == {}


def test_a_syntax_error_does_not_switch_off_the_rest():
    workspace, _ = at("camp.hoyle", "‸const")
    workspace.edit(CAMP / "new.hoyle", "type a { prop = }\nconst b = chil")
    assert codes(workspace) == {"new.hoyle": ["syntax", "unknown-name"]}


def test_a_program_is_checked_again_only_if_a_text_has_changed(opening):
    workspace = opening({"hoyle.toml": "", "a.hoyle": "const a = b", "b.hoyle": "const b = 1"}, "a.hoyle")
    (path,) = workspace.buffers
    first = workspace.view(path)
    workspace.look_again()
    assert workspace.view(path) is first
    path.with_name("b.hoyle").unlink()
    workspace.look_again()
    assert codes(workspace) == {"a.hoyle": ["unknown-name"]}


def test_with_no_config_the_open_folder_is_the_program(opening):
    files = {
        "rules/a.hoyle": "type a { prop p = b }",
        "data/b.yaml": "consts: {b: 1}",
        "compose.yml": COMPOSE,
    }
    workspace = opening(files | {"other/hoyle.toml": "", "other/c.hoyle": "const c = 1"}, "rules/a.hoyle")
    assert (held(workspace), codes(workspace)) == (["a.hoyle", "b.yaml"], {})


def test_files_that_declare_the_same_names_are_programs_apart(opening):
    files = {
        "one.hoyle": 'use "lib.hoyle"\ntype a { prop p = c }',
        "two.hoyle": "type a {}",
        "lib.hoyle": "const c = 1",
    }
    workspace = opening(files, "one.hoyle", "two.hoyle")
    assert (held(workspace), codes(workspace)) == (["lib.hoyle", "one.hoyle"], {})


def test_one_name_declared_twice_does_not_split_a_program(opening):
    files = {
        "a.hoyle": "const a = b + c + d",
        "b.hoyle": "const a = 1\nconst b = 1\nconst c = 1\nconst d = 1",
    }
    assert codes(opening(files, "a.hoyle")) == {"b.hoyle": ["duplicate-name"]}


def test_a_folder_past_the_limit_is_not_searched(opening, monkeypatch):
    monkeypatch.setattr(limits, "EDITOR_FOLDERS", 2)
    files = {"a/a.hoyle": "", "a/b.hoyle": "", "c/c.hoyle": "", "d/d.hoyle": ""}
    assert held(opening(files, "a/a.hoyle")) == ["a.hoyle", "b.hoyle"]


def test_a_file_that_its_project_leaves_out_is_checked_alone(opening):
    files = {"hoyle.toml": 'paths = ["a.hoyle"]', "a.hoyle": "const a = 1", "draft.hoyle": "const a = b"}
    assert codes(opening(files, "draft.hoyle")) == {"draft.hoyle": ["unknown-name"]}


@pytest.mark.parametrize(
    "text", [COMPOSE, "- a\n- b\n", "on: [push\njobs: {", "", "name: x\nskills: [a]\nage: 3"]
)
def test_yaml_that_is_no_codex_is_left_alone(opening, text):
    files = {"other.yml": text, "game/hoyle.toml": "", "game/.github/ci.yml": text, "game/a.hoyle": ""}
    assert codes(opening(files, "other.yml", "game/.github/ci.yml")) == {}


def test_such_yaml_gets_one_error_where_a_project_would_read_it(opening):
    workspace = opening({"hoyle.toml": "", "compose.yml": COMPOSE}, "compose.yml")
    assert codes(workspace) == {"compose.yml": ["not-a-codex"]}


def test_a_codex_with_no_config_is_checked(opening):
    workspace = opening({"a.yaml": "object_defs:\n  a: {prosp: {}}\n"}, "a.yaml")
    assert codes(workspace) == {"a.yaml": ["unknown-key"]}


def test_a_file_of_a_pack_is_checked_with_that_pack():
    workspace, path = Workspace(), min((bundle.RULES / "injuries").iterdir())
    workspace.edit(path, path.read_text())
    assert codes(workspace) == {}
    workspace.edit(path, path.read_text() + "\nconst extra = nothing_at_all")
    assert codes(workspace) == {path.name: ["unknown-name"]}
