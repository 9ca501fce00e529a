"""The grammar has no conflict, its tables are Lark's, and their cache can neither mislead nor stop a run."""

import re

import lark
import pytest

from hoyle import bundle
from hoyle.syntax import tables
from hoyle.syntax.parser import parse_source
from hoyle.syntax.tokens import EOF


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


def by_our_tables(data, kinds):
    """The tree, as each alias or rule with its children."""
    made = tables._unpacked(data)
    states, values = [made.starts["file"]], []
    for kind in kinds:
        while (action := made.rows[states[-1]].get(kind)) is not None and action < 0:
            rule = made.rules[~action]
            start = len(values) - rule.size
            kept = [values[start + position] if position >= 0 else None for position in rule.kept]
            values[start:] = [(rule.builder or re.match(r"\w+", rule.makes)[0], kept)]
            states[start + 1 :] = [made.rows[states[start]][rule.makes]]
        if kind != EOF:
            states.append(action)
            values.append(kind)
    return values


def test_the_tables_build_the_trees_that_larks_documented_parser_builds(generated):
    stock = lark.Lark(tables.GRAMMAR.read_text("utf-8"), parser="lalr", lexer="basic", start="file")
    declared = {"<end>": "_END", "<name>": "NAME", "<number>": "NUMBER", "<time>": "TIME", "<text>": "TEXT"}

    def plain(tree):
        if not isinstance(tree, lark.Tree):
            return tree and str(tree)
        return tree.data, [plain(child) for child in tree.children]

    files = sorted((bundle.ROOT / "rules" / "injuries").glob("*.hoyle"))
    assert files
    for file in files:
        _, source = parse_source("file", file.read_text("utf-8"), file.name)
        kinds = [token.value if token.is_keyword else token.kind for token in source.tokens]
        parser = stock.parse_interactive("")
        for kind in kinds:
            if kind != EOF:
                parser.feed_token(
                    lark.Token(declared[kind], kind) if kind in declared else next(stock.lex(kind))
                )
        assert by_our_tables(generated, [*kinds, EOF]) == [plain(parser.resume_parse())]
