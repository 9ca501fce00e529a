"""Short ways to parse, for the tests of syntax."""

from pathlib import Path

from hoyle.syntax import nodes
from hoyle.syntax.parser import parse, parse_expression, parse_members, parse_statements
from hoyle.trees import walk

EVERYTHING = Path(__file__).with_name("everything.txt").read_text("utf-8")


def clean(parsed):
    tree, diagnostics = parsed
    assert [str(diagnostic) for diagnostic in diagnostics] == []
    return tree


def module(text):
    return clean(parse(text, "t.hoyle"))


def declaration(text):
    [only] = module(text).declarations
    return only


def member(text):
    [only] = clean(parse_members(text, "t.hoyle"))
    return only


def statement(text):
    [only] = clean(parse_statements(text, "t.hoyle")).statements
    return only


def expression(text):
    return clean(parse_expression(text, "t.hoyle"))


def covered(text, place):
    """The text that a place spans."""
    lines = text.split("\n")[place.line - 1 : place.end_line]
    lines[-1] = lines[-1][: place.end_column - 1]
    return "\n".join(lines)[place.column - 1 :]


def broken_names(tree):
    return [node.name and node.name.text for node in walk(tree) if isinstance(node, nodes.Broken)]
