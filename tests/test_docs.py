"""Runs the examples in the README and the docs. The words after a fence's language say how.

hoyle, or yaml codex   is a program: it has no error, and its scenarios pass
continued              adds to the program of the blocks before it
fragment               is not run
error=CODE             gives that diagnostic, and is not added to what continues it
file=NAME              is that file from here on, for `use` and for console blocks
console                its `$ hoyle` and `$ cd` lines are run, and print just what is shown;
                       `...` stands for anything, and where nothing is shown a command must succeed
pycon                  is run as a doctest, by test_docs_in_python.py
text serve=PATH        is a session with `hoyle serve`, which tests/serve/test_clients.py sends
text repl=PATH         is a session at the prompt, which tests/repl/test_terminal.py types in
"""

import os
import re
import shlex
from pathlib import Path
from typing import NamedTuple

import pytest
from markdown_it import MarkdownIt

from hoyle import limits
from hoyle.program import Files, ParseCache, load
from hoyle.testing.scenarios import run_scenario
from tests.conftest import require_clean, require_passed

ROOT = Path(__file__).parent.parent
PAGES = [
    ROOT / "README.md",
    ROOT / "CONTRIBUTING.md",
    ROOT / "examples/README.md",
    *sorted(ROOT.glob("docs/**/*.md")),
]
PARSED = ParseCache()


class Block(NamedTuple):
    """`program` holds the files of a block that is run, and `files` all that are named so far."""

    line: int
    words: dict[str, str]
    text: str
    program: dict[str, str]
    files: dict[str, str]


def read_blocks(markdown):
    program, files = {}, {}
    for fence in MarkdownIt().parse(markdown):
        if fence.type != "fence":
            continue
        words = dict(word.partition("=")[::2] for word in fence.info.split())
        suffix = ".hoyle" if "hoyle" in words else ".yaml" if "codex" in words else None
        before = program if "continued" in words else {}
        last = next((name for name in reversed(before) if suffix and name.endswith(suffix)), None)
        name = words.get("file") or last or f"example{suffix}"
        own = before | {name: before.get(name, "") + fence.content}
        if "file" in words or name in files:
            files = files | {name: own[name]}
        is_run = suffix and "fragment" not in words
        if is_run and "error" not in words:
            program = own
        yield Block(fence.map[0] + 1, words, fence.content, own if is_run else {}, files)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


BLOCKS = {name_of(page): list(read_blocks(page.read_text("utf-8"))) for page in PAGES}


@pytest.mark.parametrize(
    "block", [pytest.param(b, id=f"{page}:{b.line}") for page in BLOCKS for b in BLOCKS[page] if b.program]
)
def test_rules(block):
    loaded = load(block.program, files=Files(block.files | block.program, confine=()), cache=PARSED)
    if "error" in block.words:
        assert block.words["error"] in [d.code for d in loaded.diagnostics]
        return
    require_clean(loaded)
    model = loaded.model()
    for scenario in loaded.scenarios:
        require_passed(run_scenario(model, scenario), loaded.texts)


def is_shown_by(shown, printed):
    shown, printed = (re.sub(r" +$", "", text.strip("\n"), flags=re.MULTILINE) for text in (shown, printed))
    pieces = re.split(r"(?m)^ *\.\.\.$\n?|\.\.\.", shown)
    pattern = ".*?".join(map(re.escape, pieces))
    return any(re.fullmatch(pattern, printed + end, re.DOTALL) for end in ("", "\n"))


@pytest.mark.parametrize("page", [page for page in BLOCKS if any("console" in b.words for b in BLOCKS[page])])
def test_console(page, write, cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    for block in BLOCKS[page]:
        if "console" not in block.words:
            continue
        write({name: text.encode() for name, text in block.files.items()})
        for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block.text):
            program, *arguments = shlex.split(command, comments=True)
            if program == "cd":
                os.chdir(*arguments)
            elif program == "hoyle":
                # The checkout's folders are there only for a command that names them.
                links = [Path(top) for top in ("examples", "tests") if re.search(rf" {top}\b", command)]
                links = [link for link in links if not link.exists()]
                for link in links:
                    link.symlink_to(ROOT / link)
                status, out, err = cli(*arguments)
                for link in links:
                    link.unlink()
                agrees = is_shown_by(shown, out + err) if shown.strip() else status == 0
                assert agrees, f"{page}:{block.line}: `{command}` printed:\n{out}{err}"


def leads_somewhere(page, target):
    name, _, anchor = target.partition("#")
    path = page.parent / name if name else page
    if not (anchor and path.exists()):
        return path.exists()
    headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
    return anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    tokens = [
        child for token in MarkdownIt().parse(page.read_text("utf-8")) for child in token.children or ()
    ]
    targets = [token.attrs.get("href") or token.attrs.get("src") or "" for token in tokens]
    assert [target for target in targets if ":" not in target and not leads_somewhere(page, target)] == []


def test_every_example_is_listed():
    listing = (ROOT / "examples/README.md").read_text("utf-8")
    names = [path.parent.name for path in ROOT.glob("examples/*/hoyle.toml")]
    assert names and [name for name in names if f"]({name})" not in listing] == []


def test_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [name for name in map(name_of, ROOT.glob("docs/*.md")) if f"({name})" not in readme] == []


@pytest.mark.parametrize(
    ("shown", "printed", "agrees"),
    [
        ("a\nb\n", "a\nb\n", True),
        ("a\n", "a\nb\n", False),
        ("a\n...\n", "a\nb\nc\n", True),
        ("a\n...\n", "a\n", True),
        ("...\nc is ...\n", "a\nb\nc is 4\n", True),
        ("...\nd\n", "a\nb\n", False),
    ],
)
def test_how_output_is_compared(shown, printed, agrees):
    assert is_shown_by(shown, printed) == agrees


def test_how_blocks_add_up():
    fences = ["hoyle file=a.hoyle\n1", "hoyle continued error=x\n2", "hoyle continued\n3", "hoyle\n4"]
    blocks = list(read_blocks("".join(f"```{fence}\n```\n" for fence in fences)))
    assert [block.program for block in blocks] == [
        {"a.hoyle": "1\n"},
        {"a.hoyle": "1\n2\n"},
        {"a.hoyle": "1\n3\n"},
        {"example.hoyle": "4\n"},
    ]
    assert blocks[-1].files == {"a.hoyle": "1\n3\n"}


def test_every_limit_is_stated():
    stated = "".join(page.read_text("utf-8") for page in PAGES)
    known = {name: value for name, value in vars(limits).items() if name.isupper()}
    stated = stated.replace("10³⁰⁰", f"{10**300:,}")
    assert [
        name for name, value in known.items() if not re.search(rf"(?<![\d,]){value:,}(?!,?\d)", stated)
    ] == []
