"""The prompt on a terminal: editing, colour, completion and a history that lasts."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.filters import is_searching
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import PygmentsLexer
from prompt_toolkit.styles import Style
from pygments.token import Keyword, _TokenType

from hoyle.output.rounding import brief_duration
from hoyle.output.terminal import counted, echo, paint, plain
from hoyle.repl.commands import SUMMARIES
from hoyle.repl.console import Console
from hoyle.session.completion import complete
from hoyle.session.session import UNDONE, Session
from hoyle.session.typed import inputs, with_numbers_as_names
from hoyle.syntax.formatter import INDENT
from hoyle.syntax.highlight import HoyleLexer
from hoyle.syntax.parser import left_open

# Only the terminal's own colours, so that it reads well on a light ground and on a dark one.
_STYLE = Style.from_dict(
    {
        "prompt": "ansiblue bold",
        "bottom-toolbar": "noreverse ansibrightblack",
        "pygments.keyword": "ansimagenta",
        "pygments.literal.number": "ansicyan",
        "pygments.literal.string": "ansigreen",
        "pygments.comment": "ansibrightblack",
        "pygments.name.class": "bold",
        "pygments.name.function": "ansiblue",
        "pygments.name.builtin": "ansiyellow",
        "pygments.error": "ansired",
    }
)
_NAMES_A_FILE = re.compile(r'\s*(?::(?:save|load|scenario)\s+"?|use\s+")([^"]*)')


class _Lexer(HoyleLexer):
    """Knows the prompt's own words, and that `#3` is no comment."""

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, _TokenType, str]]:
        opening = re.match(r"\s*(?::\w*|why\b|history\b)|", text)
        start = opening.end() if opening else 0
        yield 0, Keyword, text[:start]
        for at, kind, word in super().get_tokens_unprocessed(with_numbers_as_names(text[start:])):
            yield start + at, kind, text[start + at : start + at + len(word)]


class _Completer(Completer):
    def __init__(self, session: Session) -> None:
        self.session = session

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        before = document.text_before_cursor
        if found := _NAMES_A_FILE.fullmatch(before):
            yield from PathCompleter(expanduser=True).get_completions(Document(found[1]), complete_event)
        elif complete_event.completion_requested or re.search(
            r"(?:[^\W\d]\w*|[\])]|#\d+)\.\w*$|^:\w*$", before
        ):
            for each in complete(self.session.live, before, SUMMARIES):
                yield Completion(each.text, -each.typed, display_meta=plain(each.about))


def _depth(text: str) -> int:
    return 0 if text.lstrip().startswith(":") else left_open(with_numbers_as_names(text))


def _keys() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter", filter=~is_searching)
    def _(event: KeyPressEvent) -> None:
        """Goes on to a new line while a bracket is open, unless two lines have been left empty."""
        buffer = event.current_buffer
        if _depth(buffer.text) and not re.search(r"\n *\n *\Z", buffer.text):
            buffer.insert_text("\n" + INDENT * _depth(buffer.document.text_before_cursor))
        else:
            buffer.validate_and_handle()

    @keys.add("escape", "enter", filter=~is_searching)
    def _(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        buffer.insert_text("\n" + INDENT * _depth(buffer.document.text_before_cursor))

    @keys.add("}")
    def _(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        line = buffer.document.current_line_before_cursor
        if line.isspace() and not event.key_processor.input_queue:
            buffer.delete_before_cursor(min(len(line), len(INDENT)))
        buffer.insert_text("}")

    return keys


def _history() -> History:
    path = Path(os.environ.get("HOYLE_HISTORY") or Path(click.get_app_dir("hoyle")) / "history")
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("a").close()
        return FileHistory(path)
    return InMemoryHistory()


def _status(session: Session) -> str:
    world = session.live.world
    return (
        f"now {brief_duration(world.now)} · {counted(len(world.objects), 'object')} · Tab completes · :help"
    )


def converse(console: Console) -> None:
    session = console.session
    files = session.rules.files()
    empty = 'No rules yet: declare some, `use` a pack, or load this folder with `use "."`.'
    rules = f"Loaded {counted(len(files), 'file')}." if files else empty
    echo(paint(f"{rules} `:help` lists the commands, and Ctrl-D leaves.", "faint"))
    prompt: PromptSession[str] = PromptSession(
        lambda: "? " if session.question else "> ",
        multiline=True,
        prompt_continuation=[("class:prompt", ". ")],
        lexer=PygmentsLexer(_Lexer),
        style=_STYLE,
        include_default_pygments_style=False,
        completer=_Completer(session),
        auto_suggest=AutoSuggestFromHistory(),
        history=_history(),
        key_bindings=_keys(),
        bottom_toolbar=lambda: _status(session),
        reserve_space_for_menu=6,
    )
    while not console.done:
        try:
            text = prompt.prompt()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
        with suppress(KeyboardInterrupt):  # Here it only cuts the printing short.
            _answer(console, text)


def _answer(console: Console, text: str) -> None:
    """What is pasted is taken as it would be from a pipe, as far as its first mistake."""
    console.failed = False
    for each in inputs(text.split("\n")):
        try:
            lines = console.answer(each)
        except KeyboardInterrupt:
            echo("\n" + paint(f"interrupted; {UNDONE}", "warn"))
            return
        except Exception as error:  # An hour's world is not to be lost over a fault of Hoyle's.
            sys.excepthook(type(error), error, error.__traceback__)
            echo(paint(f"Hoyle itself has failed, which is worth a report; {UNDONE}", "bad"))
            return
        for line in lines:
            echo(line)
        if console.failed or console.done:
            return
