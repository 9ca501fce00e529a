"""Answers each input with lines of text: statements, questions, and the commands that begin with a colon."""

import os
import re
import shlex
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

import click

from hoyle import limits
from hoyle.diagnostics import NOWHERE, did_you_mean
from hoyle.lab.recording import Moment
from hoyle.lab.results import brief_duration
from hoyle.lab.terminal import counted, paint, plain
from hoyle.lab.timeline import render_timeline
from hoyle.program import WrongCall
from hoyle.repl import plots, questions, telling
from hoyle.repl.mistakes import Mistake, insist, with_note, wrong
from hoyle.repl.session import UNDONE, Outcome, Session, Stretch
from hoyle.repl.table import Watcher
from hoyle.repl.typed import PROMPT, Text
from hoyle.repl.views import Views, columns
from hoyle.runtime.errors import FAULTS, LimitPassed
from hoyle.runtime.objects import Object
from hoyle.runtime.saves import SaveError
from hoyle.runtime.saves.format import unwrap
from hoyle.syntax import nodes
from hoyle.syntax.parser import parse_input

Lines = Iterable[str]

_WIDEST = 110
_COMMAND = re.compile(r"\s*:\s*(\w*)")
# As in a file, the word is a name before an assignment, a dot or an operator.
_QUESTION = re.compile(r"\s*(why|history)\b(?!\s*(?:[-+*]?=|[.,<>!+*/?])|\[)")
_BARE = {"help": "help", "quit": "quit", "exit": "quit"}

# How each is written, and what it does.
COMMANDS = {
    "tree": ("[x]", "the objects, or those inside one"),
    "show": ("x", "one object, with gauges and stages"),
    "can": ("[x] [by y]", "what can be done now, and why the rest cannot"),
    "plot": ("x.p, … [for 2d]", "props so far, or as they will go if nothing is done"),
    "log": ("", "all that happened during the last input"),
    "undo": ("", "take back the last input that changed anything"),
    "set": ("NAME = VALUE", "give a const another value"),
    "reload": ("", "read the files again, and keep the world"),
    "save": ("FILE", "write the world, with its locals"),
    "load": ("FILE [drop]", "open a save; `drop` leaves out what the rules no longer have"),
    "scenario": ("[FILE [TITLE]]", "write what was typed as a scenario that passes"),
    "help": ("", "this list"),
    "quit": ("", "leave; so does Ctrl-D"),
}
_FORMS = [
    ("let x = spawn T", "any statement; `wait 1h` lets time pass"),
    ("x.p > 3", "any expression; `#3` is the object of that number"),
    ("type T { … }", "any declaration, or `use PACK`; typed again, it replaces"),
    ("why x.p", "a value, condition, skill, mutation, `do …` or `put …`"),
    ("why", "the last refusal"),
    ("history x.p", "the writes to a prop, and what made each"),
]


class Console:
    """`failed` says that some input was a mistake, or met an error in a rule."""

    def __init__(self, session: Session, write_file: Callable[[Path, str], None]) -> None:
        self.session = session
        self.failed = self.done = False
        self._write_file = write_file
        self._written: set[Path] = set()
        self._moments: list[Moment] = []

    def answer(self, text: str) -> list[str]:
        """Painted lines. Only Ctrl-C and Hoyle's own failures get out, and the world is then as it was."""
        session, before = self.session, self.session.state
        try:
            if len(text) > limits.FILE_BYTES:
                raise wrong(
                    f"this input passes the limit on file size, {limits.FILE_BYTES:,} bytes", code="limit"
                )
            lines = list(self._dispatch(session.note(text)))
            lines[:0], session.unrestored = telling.change_lines(session.unrestored), []
            return lines
        except Mistake as caught:
            mistake = caught
        except SaveError as error:
            mistake = with_note(_about_save(error), UNDONE)
        except WrongCall as error:
            mistake = wrong(error.message, error.help)
        except OSError as error:
            mistake = wrong(f"{error.filename or 'the system says'}: {error.strerror}")
        except click.ClickException as error:
            mistake = wrong(error.format_message())
        except BaseException as error:
            session.go_back_to(before)
            if not isinstance(error, (LimitPassed, *FAULTS)) or isinstance(error, TypeError):
                raise
            mistake = Mistake([session.table.world.diagnose(error, NOWHERE)])
        self.failed = True
        return telling.diagnostic_lines(mistake.diagnostics, {**session.texts, **mistake.texts})

    def _dispatch(self, text: Text) -> Lines:
        session, word = self.session, text.text.strip()
        is_known = word in session.state.locals or word in session.rules.program.names
        if word in _BARE and not is_known:
            return self._command(_BARE[word], Text(""))
        if found := _COMMAND.match(text.text):
            return self._command(_BARE.get(found[1], found[1]), _after(found, text))
        if (found := _QUESTION.match(text.text)) and not is_known:
            session.table.world.refuel()
            ask = questions.explain if found[1] == "why" else questions.history
            return telling.why_lines(ask(session, _after(found, text)))
        outcome = session.run(text)
        results = telling.scenario_results(session, outcome)
        self.failed |= not all(result.passed for result in results)
        return [*self._tell(outcome), *telling.result_lines(session, results)]

    def _tell(self, outcome: Outcome) -> Lines:
        self.failed |= bool(outcome.errors)
        self._moments = [*outcome.moments, *(m for s in outcome.steps for m in s.moments)] or self._moments
        return telling.outcome_lines(self.session, outcome)

    def _command(self, name: str, text: Text) -> Lines:
        if name not in COMMANDS:
            raise wrong(
                f"there is no command `:{name}`", did_you_mean(name, COMMANDS) or "`:help` lists them"
            )
        usage, given = COMMANDS[name][0], text.text.partition("#")[0].strip()
        if (given and not usage) or (usage and not given and not usage.startswith("[")):
            raise _usage(name)
        self.session.table.world.refuel()
        command: Callable[[Text], Lines] = getattr(self, f"_{name}")
        return command(text)

    def _object(self, text: Text) -> Object | None:
        if not text.text.partition("#")[0].strip():
            return None
        return questions.object_of(self.session.table, questions.expression_in(text), text)

    def _words(self, name: str, counts: range) -> list[str]:
        """Those after a command, where quotes hold one together and a backslash is as any letter."""
        reader = shlex.shlex(_COMMAND.sub("", self.session.lines[-1], 1), posix=True)
        reader.whitespace_split, reader.escape, reader.commenters, reader.quotes = True, "", "", '"'
        try:
            words = list(reader)
        except ValueError:
            raise _usage(name) from None
        if len(words) not in counts or any(not word or "\0" in word for word in words):
            raise _usage(name)
        return words

    def _tree(self, text: Text) -> Lines:
        return Views(self.session.table).tree(self._object(text))

    def _show(self, text: Text) -> Lines:
        thing = self._object(text)
        assert thing is not None
        return Views(self.session.table).sheet(thing)

    def _can(self, text: Text) -> Lines:
        subject, agent = _split(text, r"(?<![\w.])(?<!order )by\b")
        return Views(self.session.table).options(
            self._object(subject), self._object(agent) if agent else None
        )

    def _plot(self, text: Text) -> Lines:
        from hoyle.lab.charts import render_charts

        session, (props, span) = self.session, _split(text, r"\bfor\b(?!\s+\w+\s+in\b)")
        table = session.twin() if span else session.table
        chosen = [questions.prop_of(table, node, props) for node in _to_plot(props)]
        start, stretches = session.state.past.start, session.state.past.stretches
        if span:
            node, start, watcher = (
                questions.expression_in(span),
                table.world.now,
                Watcher(table.rules.program),
            )
            table.world.history = None
            table.run(table.check([nodes.Wait(node, place=node.place)], span), watcher)
            stretches = (Stretch(watcher.tracks.series({}), {}),)
        if table.world.now == start:
            raise wrong("no time has passed, so there is nothing to plot", "`:plot x.p for 1d` looks ahead")
        names = table.names()
        series = [plots.series_of(x, name, names.get(x.id, str(x)), stretches, start) for x, name in chosen]
        room = min(shutil.get_terminal_size().columns, _WIDEST)
        moving = [each for each in series if len(set(each.values)) > 1]
        lines = [plots.level_line(each) for each in series if each not in moving]
        lines += render_charts(moving, table.world.now - start, room, everything=True)[0 if lines else 1 :]
        origin = f"0 is {'now' if span else 'when it was loaded'}, {brief_duration(start)}"
        origin += "; this is a look ahead, and no time has passed" * bool(span)
        errors = telling.diagnostic_lines(table.errors() if span else (), session.texts)
        return [*lines, *errors, *[paint(origin, "faint")] * bool(span or start)]

    def _log(self, text: Text) -> Lines:
        return render_timeline(self._moments, everything=True) or ["nothing has happened"]

    def _undo(self, text: Text) -> Lines:
        first, more, _ = self.session.undo().strip().partition("\n")
        now = brief_duration(self.session.table.world.now)
        return [paint(f"took back `{first}{' …' * bool(more)}`; now {now}", "faint")]

    def _set(self, text: Text) -> Lines:
        found = re.fullmatch(r"\s*([\w.]+)\s*=\s*(\S.*)", text.text.rstrip())
        if not found:
            raise _usage("set")
        return self._tell(self.session.adopt(self.session.rules.setting(found[1], found[2])))

    def _reload(self, text: Text) -> Lines:
        session, old = self.session, self.session.rules.loaded.texts
        try:
            rules, moved = session.rules.reread()
        except Mistake as mistake:
            raise with_note(mistake, "the old rules are still running") from None
        new = rules.loaded.texts
        changed = sorted(file for file in {*old, *new} - {PROMPT} if old.get(file) != new.get(file))
        if not changed:
            return [paint("no file has changed", "faint")]
        outcome = session.adopt(rules)
        outcome.warnings = [d for d in rules.loaded.diagnostics if d.file in changed]
        notes = [f"reloaded {', '.join(changed)}"]
        notes += [
            f"a file now declares what was typed at {node.place}, and takes its place" for node in moved
        ]
        return [*(paint(note, "faint") for note in notes), *self._tell(outcome)]

    def _save(self, text: Text) -> Lines:
        path = _path(self._words("save", range(1, 2))[0])
        if path.is_file() and path.stat().st_size:
            try:
                unwrap(_read(path))
            except SaveError:
                raise wrong(f"`{path}` is there already, and is no save", "choose another name") from None
        self._write_file(path, self.session.save())
        return [paint(f"saved {self._extent()} to {path}", "faint")]

    def _load(self, text: Text) -> Lines:
        name, *flags = self._words("load", range(1, 3))
        if flags not in ([], ["drop"]):
            raise _usage("load")
        try:
            outcome = self.session.load(_read(_path(name)), drop=bool(flags))
        except SaveError as error:
            if not error.missing:
                raise
            raise with_note(_about_save(error), f"`:load {name} drop` opens it without them") from None
        names = ", ".join(self.session.state.locals)
        return [
            paint(f"loaded {self._extent()}{f', with {names}' * bool(names)}", "faint"),
            *self._tell(outcome),
        ]

    def _extent(self) -> str:
        world = self.session.table.world
        return f"{counted(len(world.objects), 'object')} at {brief_duration(world.now)}"

    def _scenario(self, text: Text) -> Lines:
        from hoyle.repl.scenarios import write_scenario

        name, *title = self._words("scenario", range(1_000)) or [""]
        path = _path(name or "typed at the prompt")
        path = path if path.suffix == ".hoyle" else Path(f"{path}.hoyle")
        if name and path.exists() and path.resolve() not in self._written:
            raise wrong(f"`{path}` is there already", "choose another name")
        written = write_scenario(self.session, path, " ".join(title) or path.stem.replace("_", " "))
        remarks = [paint(remark, "warn") for remark in written.remarks]
        if not name:
            return [*map(plain, written.text.splitlines()), *remarks]
        self._write_file(path, written.text)
        self._written.add(path.resolve())
        done = f"wrote {counted(written.expectations, 'expectation')}; `{written.command}` passes"
        return [*remarks, paint(done, "faint")]

    def _help(self, text: Text) -> Lines:
        rows = [*_FORMS, ("", ""), *((f":{name} {usage}", does) for name, (usage, does) in COMMANDS.items())]
        return columns([[paint(form.rstrip(), "name"), does] for form, does in rows])

    def _quit(self, text: Text) -> Lines:
        self.done = True
        return []


def _usage(name: str) -> Mistake:
    return wrong(f"write it as `{f':{name} {COMMANDS[name][0]}'.rstrip()}`")


def _about_save(error: SaveError) -> Mistake:
    return wrong(str(error), code="bad-save")


def _after(found: re.Match[str], text: Text) -> Text:
    """With blanks up to the end of a match, so that what follows keeps its place."""
    return Text(re.sub(".", " ", text.text[: found.end()]) + text.text[found.end() :], text.line)


def _split(text: Text, word: str) -> tuple[Text, Text | None]:
    found = re.search(word, text.text)
    return (Text(text.text[: found.start()], text.line), _after(found, text)) if found else (text, None)


def _to_plot(text: Text) -> tuple[nodes.Expr, ...]:
    """They are read as those of a `show`, a word that fits where the command was."""
    entries, diagnostics = parse_input("show" + text.text[4:], PROMPT, text.line)
    insist(diagnostics)
    if len(entries) != 1 or not isinstance(entries[0], nodes.Show):
        raise _usage("plot")
    return entries[0].values


def _path(name: str) -> Path:
    return Path(os.path.expanduser(name))  # noqa: PTH111  (That of Path raises for an unknown user.)


def _read(path: Path) -> str:
    if not os.path.isfile(path):  # noqa: PTH113
        raise wrong(f"there is no file `{path}`")
    try:
        with path.open(encoding="utf-8-sig") as file:
            return file.read(limits.SAVE_CHARACTERS + 1)
    except UnicodeDecodeError:
        raise SaveError("this is not a Hoyle save: it is not UTF-8 text") from None
