"""The grammar has no conflict, and its cache can neither mislead nor stop a run."""

import pytest

from hoyle.syntax import tables


@pytest.fixture(scope="module")
def generated():
    return tables._generated()  # Lark raises on a conflict.


@pytest.fixture
def load(generated, monkeypatch, tmp_path):
    """Loads the tables as a new process would, and counts how often they are made."""

    def generate():
        load.made += 1
        return generated

    def load():
        return tables.tables.__wrapped__()

    load.made = 0
    monkeypatch.setattr(tables, "_generated", generate)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return load


def test_the_tables_are_made_once(load, tmp_path):
    assert load() == load()
    assert load.made == 1
    assert [path.suffix for path in (tmp_path / "hoyle").iterdir()] == [".json"]


@pytest.mark.parametrize("damage", [b"", b'{"rows": [', b"[]", b"{}", b"\xff"])
def test_a_damaged_cache_is_replaced(load, tmp_path, damage):
    first = load()
    next((tmp_path / "hoyle").iterdir()).write_bytes(damage)
    assert load() == load() == first
    assert load.made == 2


def test_a_cache_that_cannot_be_written_is_done_without(load, tmp_path):
    (tmp_path / "hoyle").write_text("in the way")
    assert "prop" in load().keywords


def test_another_grammar_has_another_cache(load, tmp_path, monkeypatch):
    load()
    (tmp_path / "grammar.lark").write_text("// changed")
    monkeypatch.setattr(tables, "GRAMMAR", tmp_path / "grammar.lark")
    load()
    assert load.made == 2
