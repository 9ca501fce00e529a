"""hoyle.toml, settings and silenced warnings."""

import pytest

from hoyle.numbers import ONE
from hoyle.program import WrongCall, load, load_all
from hoyle.testing.scenarios import run_scenario

CONSTS = """
    enum mood { calm, wild }
    const fee = 1
    const delay = 1s
    const name = "x"
    const open = false
    const temper = calm
    const odds = [0]
    scenario "s" {
      measure fee = fee
      measure rest = delay == 5min and name == "Old Tom" and open and temper == wild and odds == [1, 0.5]
    }
"""
UNUSED = "const spare = 1"


def measures(loaded):
    return run_scenario(loaded.model(), loaded.scenarios[0]).measures


def test_paths_choose_the_files(write):
    write(
        {"hoyle.toml": 'paths = ["rules", "one.hoyle"]', "rules/a.hoyle": "", "one.hoyle": "", "ci.yml": "?"}
    )
    assert load(".").named == load("hoyle.toml").named == ["rules/a.hoyle", "one.hoyle"]


def test_using_a_project_takes_its_paths(write):
    write(
        {
            "lib/hoyle.toml": 'paths = ["a.hoyle"]',
            "lib/a.hoyle": "",
            "lib/b.hoyle": "?",
            "x.hoyle": 'use "lib"',
        }
    )
    assert [source.file for source in load("x.hoyle").snapshot.sources] == ["lib/a.hoyle", "x.hoyle"]


@pytest.mark.parametrize("path", ["game/rules/a.hoyle", "game/rules"])
def test_a_part_of_a_project_gets_the_settings_that_name_its_consts(write, path):
    toml = "[settings]\nfee = 3\nother = 4"
    write({"game/hoyle.toml": toml, "game/rules/a.hoyle": CONSTS, "game/b.hoyle": "const other = 1"})
    loaded = load(path)
    assert measures(loaded)["fee"] == 3 * ONE
    assert [setting.name for setting in loaded.snapshot.settings] == ["fee"]
    assert measures(load(path, {"fee": 5}))["fee"] == 5 * ONE
    with pytest.raises(WrongCall, match="no const `other`"):
        load(path, {"other": 5})


@pytest.mark.parametrize("toml", ["[settings]\nfee = true", "[settings]\nfee = ="])
def test_a_part_of_a_project_hears_of_a_bad_setting(write, toml):
    write({"hoyle.toml": toml, "a.hoyle": CONSTS})
    loaded = load("a.hoyle")
    assert [(d.file, d.line) for d in loaded.diagnostics if d.severity == "error"] == [("hoyle.toml", 2)]
    assert loaded.texts["hoyle.toml"] == toml


def test_settings_are_exact_and_the_caller_wins(write):
    table = 'fee = 0.1\ndelay = "5min"\nname = "Old Tom"\nopen = true\ntemper = "wild"\nodds = [1, 5e-1]'
    write({"hoyle.toml": f"\ufeff[settings]\r\n{table}", "a.hoyle": CONSTS})
    loaded = load(".")
    assert measures(loaded) == {"fee": ONE // 10, "rest": ONE}
    assert measures(load(".", {"fee": "-50%"})) == {"fee": -ONE // 2, "rest": ONE}
    assert measures(loaded.with_settings({"fee": 1e-7}))["fee"] == ONE // 10**7


@pytest.mark.parametrize(
    ("config", "line", "column", "said"),
    [
        ('# paths = 1\n\npahts = ["."]', 3, 1, "did you mean `paths`?"),
        ("\n[setings]\nfee = 1", 2, 2, "did you mean `settings`?"),
        ("fee = 1", 1, 1, "a const goes under [settings]"),
        ('paths = "a.hoyle"', 1, 1, "must be a list of texts"),
        ('strict = "yes"', 1, 1, "true or false"),
        ("settings = 3", 1, 1, "must be a table"),
        ("[settings]\nstrict = true", 2, 1, "move it above"),
        ('paths = [\n  "a.hoyle",\n  "a.hoyel",\n]', 3, 4, "did you mean `a.hoyle`?"),
        ('packs = ["nothing_like_it"]', 1, 11, "there is no pack"),
        ("[settings]\n\nfea = 1", 3, 1, "did you mean `fee`?"),
        ('[settings]\nfee = "2h"', 2, 1, "`fee` cannot be set to `2h`"),
        ('[settings]\nfee = "1 +"', 2, 1, "`fee` cannot be set to `1 +`"),
        ("[settings]\nfee = 1,5", 2, 8, "cannot hold a comma"),
        ("[settings]\nodds = [1,000]", 2, 12, "cannot hold a comma"),
        ("[settings]\ndelay = 5min", 2, 10, "goes in quotes"),
        ("paths = [\n", 1, 1, "not valid TOML"),
        ("paths = " + "[" * 20_000, 1, 1, "limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_has_its_place(write, config, line, column, said):
    write({"hoyle.toml": config, "a.hoyle": CONSTS})
    [error] = [d for d in load(".").diagnostics if d.severity == "error"]
    assert (error.file, error.line, error.column) == ("hoyle.toml", line, column)
    assert said in str(error)


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("fea", "1", "did you mean `fee`"),
        ("fee", "2h", "cannot be set to `2h`"),
        ("fee", "lots", "cannot be set to `lots`"),
        ("fee", "", "cannot be set"),
        ("fee", "1,5", "cannot be set"),
        ("fee", "1 / 0", "cannot be set"),
        ("fee", "fee + 1", "break the rules at test.hoyle:3"),
        ("fee", "random(1, 2)", "cannot be set"),
        ("temper", "wlid", "did you mean `wild`"),
    ],
)
def test_a_wrong_setting_is_a_wrong_call(load, name, value, said):
    with pytest.raises(WrongCall, match=said):
        load(CONSTS, settings={name: value})


def test_broken_rules_come_before_an_unknown_setting(load):
    assert not load("const = 1", settings={"fee": 2}).ok


def test_a_setting_goes_to_the_programs_that_have_it(write):
    write({"a/hoyle.toml": "", "a/a.hoyle": CONSTS, "b/hoyle.toml": "", "b/b.hoyle": ""})
    first, second = load_all(["."], {"fee": 7})
    assert measures(first)["fee"] == 7 * ONE
    assert second.diagnostics == []


def test_a_warning_is_silenced_on_its_line_or_by_its_code(diagnose):
    [warning] = diagnose(UNUSED)
    assert diagnose(f"{UNUSED}  # hoyle: ignore[other, {warning.code}] since it's for later") == []
    assert diagnose(f"{UNUSED}  # hoyle: ignore") == []
    assert diagnose(UNUSED, files={"hoyle.toml": f'ignore = ["{warning.code}"]'}) == []
    assert diagnose(f"{UNUSED}  # hoyle: ignore[other]") == [warning]
    assert diagnose(f"{UNUSED}\n# hoyle: ignore") == [warning]
    assert diagnose('const spare = "# hoyle: ignore"') == [warning]


def test_a_misspelt_code_gets_its_near_miss(diagnose):
    found = diagnose(UNUSED, files={"hoyle.toml": '\nignore = ["unsued-name", "never-holds"]'})
    assert [(d.file, d.line, d.fix) for d in found] == [
        ("hoyle.toml", 2, "unused-name"),
        ("test.hoyle", 1, None),
    ]


def test_a_code_that_no_warning_has_is_flagged_though_there_is_nothing_to_silence(diagnose):
    found = diagnose(
        "type a {}", files={"hoyle.toml": 'ignore = ["never-hold", "type-mismatch", "no-range"]'}
    )
    assert [(d.code, d.severity, d.fix) for d in found] == [
        ("bad-config", "warning", "never-holds"),
        ("bad-config", "warning", None),
    ]


def test_a_warning_in_yaml_is_silenced_the_same_way(diagnose):
    codex = "object_defs:\n  box:\n    slots:\n      inside: {cell: {accept: {tag: nothing_has_this}}}"
    assert 4 in [d.line for d in diagnose(files={"a.yaml": codex}) if d.severity == "warning"]
    assert 4 not in [d.line for d in diagnose(files={"a.yaml": codex + "  # hoyle: ignore"})]


def test_a_file_that_is_only_used_may_hold_unused_names(write, cli):
    write({"main.hoyle": b'use "helpers.hoyle"', "helpers.hoyle": UNUSED.encode()})
    assert cli("check", "--strict", "main.hoyle")[0] == 0
    assert cli("check", "--strict", ".")[0] == 1


def test_an_error_cannot_be_silenced(load):
    assert not load("type a: missing {}  # hoyle: ignore").ok
