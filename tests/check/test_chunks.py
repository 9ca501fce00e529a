"""Chunks of rules, between `---` lines, with each diagnostic written on the line that must get it.

A mark is `# error[code]: words` or `# warning[code]: words`. The words must be in the message, the help or a
note, and no other line may get anything. Only a chunk that marks `unused-name` is held to that warning.
"""

import re
from pathlib import Path

import pytest

from hoyle.check.checker import check
from tests.check.checking import checked, modules_of

MARK = re.compile(r"  # (error|warning)\[([a-z-]+)\]:? ?(.*?)(?=  # |$)")


def chunks():
    for path in sorted(Path(__file__).with_name("chunks").glob("*.errors")):
        line = 1
        for chunk in path.read_text("utf-8").split("\n---\n"):
            yield pytest.param(chunk, id=f"{path.stem}:{line}")
            line += chunk.count("\n") + 2


@pytest.mark.parametrize("chunk", list(chunks()))
def test_chunk(chunk):
    marks = [(n, *mark) for n, line in enumerate(chunk.splitlines(), 1) for mark in MARK.findall(line)]
    found = [d for d in checked(chunk).diagnostics if d.code != "unused-name" or "[unused-name]" in chunk]
    report = "\n".join(map(str, found))
    assert sorted((d.line, d.severity, d.code) for d in found) == sorted(mark[:3] for mark in marks), report
    for line, _, code, words in marks:
        said = [[d.message, d.help, *d.notes] for d in found if (d.line, d.code) == (line, code)]
        assert words in str(said), report


@pytest.mark.parametrize("chunk", [chunk for chunk in chunks() if "# file" in chunk.values[0]])
def test_the_order_of_files_changes_nothing(chunk):
    modules, _ = modules_of(chunk)
    assert check(modules).diagnostics == check(modules[::-1]).diagnostics
