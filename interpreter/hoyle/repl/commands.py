"""The commands that begin with a colon: how each is written, and reading what follows it."""

import re
import shlex

from hoyle.diagnostics import did_you_mean
from hoyle.output.terminal import paint
from hoyle.repl.views import columns
from hoyle.session.mistakes import Mistake, with_note, wrong
from hoyle.session.typed import Text

COMMAND = re.compile(r"\s*:\s*(\w*)")

# How each is written, and what it does.
COMMANDS = {
    "tree": ("[x]", "the objects, or those inside one"),
    "show": ("x", "one object, with gauges and stages"),
    "can": ("[x] [by y]", "what can be done now, and why the rest cannot"),
    "plot": ("x.p, … [for 2d]", "props so far, or as they will go if nothing is done"),
    "log": ("", "all that happened during the last input"),
    "bot": ("", "at a question, let the bots answer for the rest of that input"),
    "undo": ("", "take back the last input that changed anything"),
    "set": ("NAME = VALUE", "give a const another value"),
    "reload": ("", "read the files again, and keep the world"),
    "save": ("FILE", "write the world, with its locals"),
    "load": ("FILE [drop]", "open a save; `drop` leaves out what the rules no longer have"),
    "scenario": ("[FILE [TITLE]]", "write what was typed as a scenario that passes"),
    "help": ("", "this list"),
    "quit": ("", "leave; so does Ctrl-D"),
}
SUMMARIES = {name: does for name, (_, does) in COMMANDS.items()}
_FORMS = [
    ("let x = spawn T", "any statement; `wait 1h` lets time pass"),
    ("x.p > 3", "any expression; `#3` is the object of that number"),
    ("type T { … }", "any declaration, or `use PACK`; typed again, it replaces"),
    ("why x.p", "a value, condition, skill, mutation, `do …` or `put …`"),
    ("why", "the last refusal"),
    ("history x.p", "the writes to a prop, and what made each"),
]


def help_lines() -> list[str]:
    rows = [*_FORMS, ("", ""), *((f":{name} {usage}", does) for name, (usage, does) in COMMANDS.items())]
    return columns([[paint(form.rstrip(), "name"), does] for form, does in rows])


def require_well_formed(name: str, rest: Text) -> None:
    """That the command exists, and is followed by something just if it takes something."""
    if name not in COMMANDS:
        raise wrong(f"there is no command `:{name}`", did_you_mean(name, COMMANDS) or "`:help` lists them")
    usage = COMMANDS[name][0]
    if (rest.code and not usage) or (usage and not rest.code and not usage.startswith("[")):
        raise misused(name)


def with_hint_at_colon(mistake: Mistake, typed: str) -> Mistake:
    """For an input that opens with a command's bare name. `show` and `scenario` are keywords too."""
    first = re.match(r"\w+(?=\s+\w|$)", typed)
    if first and first[0] in COMMANDS.keys() - {"show", "scenario"}:
        return with_note(mistake, f"the command begins with a colon: `:{first[0]}`")
    return mistake


def misused(name: str) -> Mistake:
    return wrong(f"write it as `{f':{name} {COMMANDS[name][0]}'.rstrip()}`")


def words_after(name: str, line: str, counts: range) -> list[str]:
    """Quotes hold a word together, and a backslash is as any letter, so that Windows paths can be typed."""
    reader = shlex.shlex(COMMAND.sub("", line, 1), posix=True)
    reader.whitespace_split, reader.escape, reader.commenters, reader.quotes = True, "", "", '"'
    try:
        words = list(reader)
    except ValueError:
        raise misused(name) from None
    if len(words) not in counts or any(not word or "\0" in word for word in words):
        raise misused(name)
    return words
