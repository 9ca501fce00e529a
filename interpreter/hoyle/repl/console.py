"""Answers each input with lines of text, by handing it to the session, a question or a command."""

import re
from collections.abc import Callable, Iterable

from hoyle import limits
from hoyle.diagnostics import NOWHERE, Diagnostic, place_at
from hoyle.output.rounding import brief_duration
from hoyle.output.terminal import paint
from hoyle.program import WrongCall
from hoyle.repl import commands, plots, replies
from hoyle.repl.files import FileCommands, about_save
from hoyle.repl.views import Views
from hoyle.runtime.errors import FAULTS, LimitPassed
from hoyle.runtime.saves import SaveError
from hoyle.runtime.state.objects import Object
from hoyle.session import questions
from hoyle.session.mistakes import Mistake, with_note, wrong
from hoyle.session.session import UNDONE, Outcome, Session
from hoyle.session.typed import PROMPT, Text
from hoyle.timeline.recording import Moment
from hoyle.timeline.text import render_timeline

Lines = Iterable[str]

# As in a file, the word is a name before an assignment, a dot or an operator. A colon before it is let pass.
_QUESTION = re.compile(r"\s*:?(why|history)\b(?!\s*(?:[-+*]?=|[.,<>!+*/?])|\[)")
# What is typed from habit at other prompts. These need no colon, unless the rules use the name.
_HABITS = {"help": "help", "?": "help", "quit": "quit", "exit": "quit", "q": "quit"}


class Console:
    """`failed` says that some input was a mistake, or met an error in a rule."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.failed = self.done = False
        self._files = FileCommands(session)
        self._moments: list[Moment] = []

    def answer(self, text: str) -> list[str]:
        """Painted lines. Only Ctrl-C and Hoyle's own failures get out, and the world is then as it was."""
        session, before = self.session, self.session.state
        try:
            if len(text) > limits.FILE_BYTES:
                raise wrong(
                    f"this input passes the limit on file size, {limits.FILE_BYTES:,} bytes", code="limit"
                )
            typed = session.note(text)
            if byte := re.search("[\udc80-\udcff]", text):  # What a byte that could not be read became.
                place = place_at(PROMPT, text, *byte.span(), typed.line)
                raise Mistake([Diagnostic("not-utf8", "this is not UTF-8", place, "save the input as UTF-8")])
            lines = list(self._dispatch(typed))
            lines[:0], session.unrestored = replies.change_lines(session.unrestored), []
            return lines
        except Mistake as caught:
            mistake = caught
        except SaveError as error:
            mistake = with_note(about_save(error), UNDONE)
        except WrongCall as error:
            mistake = wrong(error.message, error.help)
        except OSError as error:
            mistake = wrong(f"{error.filename or 'the system says'}: {error.strerror}")
        except BaseException as error:
            session.go_back_to(before)
            if not isinstance(error, (LimitPassed, *FAULTS)) or isinstance(error, TypeError):
                raise
            mistake = Mistake([session.live.world.diagnose(error, NOWHERE)])
        self.failed = True
        return replies.diagnostic_lines(mistake.diagnostics, {**session.texts, **mistake.texts})

    def _dispatch(self, text: Text) -> Lines:
        session, word = self.session, text.text.strip()
        is_known = word in session.state.locals or word in session.rules.program.names
        if word in _HABITS and not is_known:
            return self._command(_HABITS[word], Text(""))
        if (found := _QUESTION.match(text.text)) and not is_known:
            session.live.world.refuel()
            ask = questions.why if found[1] == "why" else questions.history
            return replies.why_lines(ask(session, text.after(found)))
        if found := commands.COMMAND.match(text.text):
            return self._command(_HABITS.get(found[1], found[1]), text.after(found))
        try:
            outcome = session.run(text)
        except Mistake as mistake:
            raise commands.with_hint_at_colon(mistake, word) from None
        results = replies.scenario_results(session, outcome)
        self.failed |= not all(result.passed for result in results)
        return [*self._tell(outcome), *replies.result_lines(session, results)]

    def _tell(self, outcome: Outcome) -> Lines:
        self.failed |= bool(outcome.errors)
        self._moments = outcome.all_moments or self._moments
        return replies.outcome_lines(self.session, outcome)

    def _command(self, name: str, text: Text) -> Lines:
        commands.require_well_formed(name, text)
        self.session.live.world.refuel()
        run: dict[str, Callable[[], Lines]] = {
            "tree": lambda: Views(self.session.live).tree(self._object(text)),
            "show": lambda: self._show(text),
            "can": lambda: self._can(text),
            "plot": lambda: plots.plot(self.session, text),
            "log": lambda: render_timeline(self._moments, everything=True) or ["nothing has happened"],
            "bot": lambda: self._tell(self.session.reply(None)),
            "undo": self._undo,
            "set": lambda: self._set(text),
            "reload": self._reload,
            "save": self._files.save,
            "load": self._load,
            "scenario": self._files.scenario,
            "help": commands.help_lines,
            "quit": self._quit,
        }
        return run[name]()

    def _object(self, text: Text) -> Object | None:
        if not text.code:
            return None
        return questions.object_of(self.session.live, questions.expression_in(text), text)

    def _show(self, text: Text) -> Lines:
        thing = self._object(text)
        assert thing is not None
        return Views(self.session.live).sheet(thing)

    def _can(self, text: Text) -> Lines:
        subject, agent = text.split(r"(?<![\w.])(?<!order )by\b")
        return Views(self.session.live).options(self._object(subject), self._object(agent) if agent else None)

    def _undo(self) -> Lines:
        first, more, _ = self.session.undo().strip().partition("\n")
        now = brief_duration(self.session.live.world.now)
        return [paint(f"took back `{first}{' …' * bool(more)}`; now {now}", "faint")]

    def _set(self, text: Text) -> Lines:
        found = re.fullmatch(r"\s*([\w.]+)\s*=\s*(\S.*)", text.text.rstrip())
        if not found:
            raise commands.misused("set")
        return self._tell(self.session.adopt(self.session.rules.setting(found[1], found[2])))

    def _reload(self) -> Lines:
        session, old = self.session, self.session.rules.files()
        try:
            rules, moved = session.rules.reread()
        except Mistake as mistake:
            raise with_note(mistake, "the old rules are still running") from None
        new = rules.files()
        changed = sorted(file for file in {*old, *new} if old.get(file) != new.get(file))
        if not changed:
            return [paint("no file has changed", "faint")]
        outcome = session.adopt(rules)
        outcome.warnings = [d for d in rules.loaded.diagnostics if d.file in changed]
        notes = [f"reloaded {', '.join(changed)}"]
        notes += [
            f"a file now declares what was typed at {node.place}, and takes its place" for node in moved
        ]
        return [*(paint(note, "faint") for note in notes), *self._tell(outcome)]

    def _load(self) -> Lines:
        line, outcome = self._files.load()
        return [line, *self._tell(outcome)]

    def _quit(self) -> Lines:
        self.done = True
        return []
