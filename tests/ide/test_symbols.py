from hoyle import bundle
from hoyle.ide.symbols import outline, search
from hoyle.ide.workspace import Workspace
from tests.ide.helpers import CAMP, brief, opened


def tree(symbols):
    return " ".join(s.name + (f"({tree(s.children)})" if s.children else "") for s in symbols)


def test_the_outline_of_a_text():
    found = tree(outline(Workspace(), CAMP / "camp.hoyle"))
    assert found.startswith("chill weather(clear rain) spot(row col) splash(target amount) doubled living(")
    assert "camper(warmth(freezing cosy) sky bed comfort worn nights(cold) hardy shivers rested" in found
    assert tree(outline(Workspace(), CAMP / "scenarios.hoyle")) == "a wet night a stove"


def test_the_outline_of_a_codex_has_only_what_is_written_in_it():
    found = outline(Workspace(), CAMP / "things.yaml")
    assert tree(found) == "burning(fuel) watery stove(fuel(embers) flue grate light) log tent water jar"
    assert found[2].extent[1::2] == (8, 30)


def test_a_syntax_error_costs_only_its_own_line():
    workspace, _ = opened(more_hoyle="type a {\n  prop = =\n  prop b = 1\n}\nextend a { on spawn {} }")
    assert tree(outline(workspace, CAMP / "more.hoyle")) == "a(b) a(on spawn)"


def test_every_symbol_lies_within_its_parent():
    def check(symbols, start, end):
        for symbol in symbols:
            assert (
                start
                <= symbol.extent[1:3]
                <= symbol.place[1:3]
                < symbol.place[3:]
                <= symbol.extent[3:]
                <= end
            )
            check(symbol.children, symbol.extent[1:3], symbol.extent[3:])
        return len(symbols)

    workspace = Workspace()
    for path in [*(bundle.RULES / "injuries").iterdir(), *(bundle.CODEX / "injuries").iterdir()]:
        assert check(outline(workspace, path), (1, 1), (10_000, 1))


def test_a_search_needs_no_open_file_and_puts_the_closest_first():
    found = search(Workspace([CAMP]), "STOV")
    assert [(s.name, s.kind) for s in found] == [("stove", "type"), ("a stove", "scenario")]
    (warmth,) = search(Workspace([CAMP]), "wmth")
    assert (warmth.owner, brief([warmth.place])) == ("camper", ["camp.hoyle:15"])
