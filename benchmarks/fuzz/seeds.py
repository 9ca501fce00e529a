"""Inputs to start from: the repository's own rules, codices and the worlds of their scenarios; and tables."""

import ast
import csv
import io
import json
import re
import runpy
import zipfile
from collections.abc import Iterator
from pathlib import Path
from textwrap import dedent

from hoyle.program import ParseCache, load_texts

ROOT = Path(__file__).resolve().parents[2]
CACHE = ParseCache()
_LONGEST = 4_000  # Characters. Many small inputs get further than a few large ones.
_SLOW = re.compile(r"\b(battle|mastery)\b")  # Checking these packs would take most of each execution.


def _files(*patterns: str) -> Iterator[str]:
    for pattern in patterns:
        for folder in ("benchmarks", "codex", "docs", "examples", "rules", "tests"):
            yield from (path.read_text("utf-8") for path in sorted((ROOT / folder).rglob(pattern)))


def _snippets(language: str) -> Iterator[str]:
    """The blocks of the docs, and the texts of several lines in the tests."""
    for page in _files("*.md"):
        yield from re.findall(rf"^```{language}.*?\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    for module in _files("test_*.py"):
        for node in ast.walk(ast.parse(module)):
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value.count("\n") > 2:
                yield dedent(node.value)


def _one_scenario_each(text: str) -> list[str]:
    scenario = re.compile(r"^scenario .*\{\n(?:.*\n)*?\}\n", re.MULTILINE)
    return [scenario.sub("", text) + each for each in scenario.findall(text)] or [text]


def _clean(texts: list[str], file: str) -> list[str]:
    small = (text for text in dict.fromkeys(texts) if len(text) <= _LONGEST and not _SLOW.search(text))
    return [text for text in small if load_texts({file: text}, cache=CACHE).ok]


def rules() -> list[str]:
    whole = [*_files("*.hoyle"), *_snippets("hoyle")]
    parts = [part for text in whole for part in _one_scenario_each(text)]
    return _clean([part for part in parts if "{" in part and "_defs:" not in part], "seed.hoyle")


def codices() -> list[str]:
    whole = [*_files("*.yaml"), *_snippets("yaml")]
    return _clean([text for text in whole if re.search(r"^\w+:", text, re.MULTILINE)], "seed.yaml")


TABLE_RULES = """
enum school { fire, frost }
record gift(what: text, count: number = 1)
record row(name: text, cost: number, hurts: dice = 1d4, lasts: duration = 1s, odds: [number] = [])
trait spell {
  prop cost: number in 0..5000
  prop hurts: dice = 1d4
  prop lasts = 1s
  prop rare = false
  prop odds: [number] = []
  prop schools: [school] = []
  prop beats: type spell = none
  prop gifts: [text: gift] = [:]
}
table spells: [type spell] from "FILE" key name
table rows: [row] from "FILE"
table priced: [number: row] from "FILE" key cost
scenario "all" { for kind in spells { let it = spawn kind; show roll(it.hurts) }; show [rows[0], priced[3]] }
"""
PART = "\n@@ "  # Before the name of each part of a workbook, so that edits reach its XML.
_ROWS: list[list[object]] = [
    ["Name", "Cost", "Hurts", "Lasts", "Rare", "Odds", "Schools", "Beats", "Notes"],
    ["Ice Lance", 1200.5, "2d6+1", "1h 30min", True, "1/4; 40%", "fire, frost", "Éclair", 'a\n"b"'],
    ["Éclair", 3, 4, None, False, 0.5, None, None, "=1+1"],
]


def tables() -> list[str]:
    """The first line is the file's name."""
    sheets = runpy.run_path(str(ROOT / "tests/tables/sheets.py"))
    objects = [dict(zip(_ROWS[0], row, strict=True)) | {"gifts": {"a": {"what": "b"}}} for row in _ROWS[1:]]
    found = [f"t.json\n{json.dumps(objects, indent=1)}"]
    for rows in (_ROWS, [["Spells"], [], *_ROWS, ["Total", 1203.5]]):
        for name, separator in (("t.csv", ","), ("t.csv", ";"), ("t.tsv", "\t")):
            csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
            found.append(f"{name}\n{text.getvalue()}")
        for kind in ("xlsx", "ods"):
            book = zipfile.ZipFile(io.BytesIO(sheets[kind](Spells=rows, Notes=[["x"]])))
            names = (name for name in book.namelist() if not re.search("theme|docProps|meta.xml", name))
            found.append(f"t.{kind}" + "".join(f"{PART}{n}\n{book.read(n).decode()}" for n in names))
    return found
