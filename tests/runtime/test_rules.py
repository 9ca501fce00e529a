"""The scenarios in the folder beside this file, which state what the language means."""

from pathlib import Path

import pytest


@pytest.mark.parametrize(
    "file", sorted(Path(__file__).parent.glob("rules/*.hoyle")), ids=lambda file: file.stem
)
def test_scenarios_pass(file, passes):
    passes(file.read_text("utf-8"))
