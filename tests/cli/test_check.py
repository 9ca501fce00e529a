"""`hoyle check` and `hoyle schema`."""

import json

from hoyle import bundle

TYPO = 'const fee = 1\nscenario "s" {\n  expect fea == fee\n}\n'


def test_clean_rules(write, cli):
    write({"a.hoyle": TYPO.replace("fea", "1"), "b.yml": ""})
    assert cli("check") == (0, "Checked 2 files: no mistakes\n", "")
    assert cli("check", "--format", "json").json == {"diagnostics": []}


def test_a_mistake_in_each_format(write, cli):
    write({"a.hoyle": TYPO})
    text, data, sarif, github = (
        cli("check", "--format", form) for form in ("text", "json", "sarif", "github")
    )
    assert {reply.status for reply in (text, data, sarif, github)} == {1}
    assert "  3 |   expect fea == fee\n    |          ^^^ did you mean `fee`?\n" in text.out
    assert text.out.endswith("Checked 1 file: 1 error\n")
    [found] = data.json["diagnostics"]
    wanted = {"severity": "error", "file": "a.hoyle", "line": 3, "column": 10, "help": "did you mean `fee`?"}
    assert found.items() >= wanted.items()
    assert [result["ruleId"] for result in sarif.json["runs"][0]["results"]] == [found["code"]]
    assert github.out.startswith("::error file=a.hoyle,line=3,")


def test_warnings_fail_only_if_strict(write, cli):
    write({"a.hoyle": "const spare = 1"})
    assert (cli("check").status, cli("check", "--strict").status) == (0, 1)
    write({"hoyle.toml": "strict = true"})
    assert cli("check").out.endswith("1 warning (strict)\n")


def test_one_file_of_a_project_gets_a_hint(write, cli):
    write({"game/hoyle.toml": "", "game/a.hoyle": "trait base {}", "game/b.hoyle": "type b: base {}"})
    assert cli("check", "game/b.hoyle").out.endswith("give its folder: game\n")


def test_one_file_of_a_plain_folder_gets_it_only_if_there_are_others(write, cli):
    write({"game/b.hoyle": "type b: base {}"})
    assert cli("check", "game/b.hoyle").out.endswith("1 error\n")
    write({"game/a.hoyle": "trait base {}"})
    assert cli("check", "game/b.hoyle").out.endswith("give its folder: game\n")


def test_a_folder_with_no_rules_is_named_without_a_line(write, cli):
    write({"game/notes.txt": ""})
    assert "there are no rules in `game`\n  game\n" in cli("check", "game").out


def test_schema(cli):
    assert cli("schema").json == json.loads((bundle.SCHEMAS / "codex.schema.json").read_bytes())
