"""Inputs to start from: the repository's own rules, codices and the worlds of their scenarios."""

import ast
import re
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
