"""A session at the prompt, with no terminal in it. Each input takes effect whole or not at all."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from hoyle import ir, limits
from hoyle.api import driver
from hoyle.diagnostics import Diagnostic
from hoyle.explain import Why
from hoyle.model.analysis import is_pure
from hoyle.runtime.builtins.display import show
from hoyle.runtime.saves.format import part, unwrap
from hoyle.runtime.state.asking import Asked, Suspended
from hoyle.runtime.state.history import History
from hoyle.session.asking import Person, Progress, Replies, how_to_answer, position_in
from hoyle.session.live import LiveWorld, PromptRecorder, Step, Typed
from hoyle.session.locals import Locals, locals_in_save
from hoyle.session.mistakes import Mistake, with_note, wrong
from hoyle.session.rulebook import Rulebook
from hoyle.session.typed import PROMPT, Text, with_numbers_as_names
from hoyle.syntax import nodes
from hoyle.timeline.recording import Moment, Series

UNDONE = "the world is as it was before this input"


class Input(NamedTuple):
    """The statements of one input, and the values or the refusal that they gave, and the replies to it."""

    text: str
    answers: tuple[str, ...]
    replies: Replies = ()


class Stretch(NamedTuple):
    """What one input adds to the plots: the props that moved, and when each new object was made."""

    series: list[Series]
    births: dict[int, int]


class Past(NamedTuple):
    """How a world came to be, since the time `start`. One that came from a save has no `script`."""

    history: History
    start: int = 0
    stretches: tuple[Stretch, ...] = ()
    script: tuple[Input, ...] | None = ()


class State(NamedTuple):
    """All that a live world can be made again from."""

    rules: Rulebook
    saved: str
    locals: Locals
    timers: tuple[Typed, ...]
    past: Past
    written: driver.Written = ()


class Question(NamedTuple):
    """An input that waits for a reply. `live` is the world as it stands there, which can only be read."""

    asked: Asked
    text: Text
    progress: Progress
    live: LiveWorld


class Outcome:
    """What came of an input. `changes` say what gave way to new rules, and `moments` what those set off."""

    def __init__(self, began: int) -> None:
        self.began = began
        self.clock: int | None = None  # The new length of a tick, if that has changed.
        self.can_undo = self.asks = False
        self.declarations: list[nodes.Node] = []
        self.replaced: list[nodes.Node] = []
        self.changes: list[str] = []
        self.moments: list[Moment] = []
        self.steps: list[Step] = []
        self.warnings: list[Diagnostic] = []
        self.errors: list[Diagnostic] = []

    @property
    def all_moments(self) -> list[Moment]:
        return [*self.moments, *(moment for step in self.steps for moment in step.moments)]


class Session:
    """Its methods raise `Mistake`, and after any exception the world is as it was."""

    def __init__(self, rules: Rulebook, seed: int = 0) -> None:
        self.seed = seed
        self.check_stop: Callable[[], None] = lambda: None  # As a `Recorder` takes it.
        self.lines: list[str] = []
        self.refusal: Why | None = None
        self.question: Question | None = None
        self.unrestored: list[str] = []  # What the world's own save failed to bring back, to be reported.
        self._last_input = ""
        self._live: LiveWorld | None = LiveWorld.empty(rules, seed)
        self._undo: deque[tuple[State, str]] = deque(maxlen=limits.UNDO)
        self._pasts: dict[str, Past] = {}
        self.state = State(rules, self._live.save(), {}, (), Past(History()))

    @property
    def rules(self) -> Rulebook:
        return self.state.rules

    @property
    def live(self) -> LiveWorld:
        if self.question:
            return self.question.live
        if self._live is None:
            self._live = self.twin()
        return self._live

    @property
    def texts(self) -> Mapping[str, str]:
        return self.rules.loaded.texts | {PROMPT: "\n".join(self.lines)}

    def twin(self) -> LiveWorld:
        """A copy of the live world, to look ahead in."""
        live = LiveWorld.restored(*self.state[:4], report=self.unrestored)
        live.world.history = self.state.past.history
        driver.keep_written(self.state.written, live.world)
        live.errors()
        return live

    def go_back_to(self, state: State) -> None:
        """For when an input, or the reply to it, was cut short."""
        self.state, self._live = state, None
        if self._undo and self._undo[-1][0] is state:
            self._undo.pop()

    def note(self, text: str) -> Text:
        """Gives an input its lines in the prompt."""
        typed = Text(with_numbers_as_names(text), len(self.lines) + 1)
        self.lines += text.split("\n")
        if not self.question:
            self._last_input = text
        return typed

    def run(self, text: Text) -> Outcome:
        """Declarations, statements and expressions; at a question, a reply or what only reads."""
        if self.question is None:
            return self._run(text, Progress())
        asked, live = self.question.asked, self.question.live
        if (position := position_in(text.code, asked)) is not None:
            return self.reply(position)
        entries = text.entries()
        outcome, program = Outcome(live.world.now), live.rules.program
        statements = [entry for entry in entries if isinstance(entry, nodes.Statement)]
        typed = live.check(statements, text) if statements else None
        match typed and typed.block.statements:
            case [ir.Answer(name, value)] if typed and name == asked.node.name and is_pure(value, program):
                live.run(typed, PromptRecorder(program))
                if (given := live.world.answers[name].pop().value) not in asked.options:
                    raise wrong("that is not one of the options", how_to_answer(asked))
                return self.reply(asked.options.index(given))
        if len(statements) < len(entries) or (typed and not _only_reads(typed.block, program)):
            self.require_no_question()
        outcome.steps = live.run(typed, PromptRecorder(program)) if typed else []
        return outcome

    def reply(self, position: int | None) -> Outcome:
        """Goes on from the open question. With None, the bots answer for the rest of that input."""
        question = self.question
        if question is None:
            raise wrong("no question is open")
        self.question = self._live = None
        progress = question.progress._replace(replies=(*question.progress.replies, position))
        outcome = self._run(question.text, progress)
        outcome.began = question.live.world.now
        outcome.warnings, outcome.replaced, outcome.changes, outcome.clock = [], [], [], None
        return outcome

    def require_no_question(self) -> None:
        if self.question:
            raise wrong(
                "a question is open, so the world can only be read", how_to_answer(self.question.asked)
            )

    def _run(self, text: Text, progress: Progress) -> Outcome:
        """The declarations take hold first."""
        entries = text.entries()
        live, past = self.live, self.state.past
        outcome = Outcome(live.world.now)
        statements = [entry for entry in entries if isinstance(entry, nodes.Statement)]
        outcome.declarations = [entry for entry in entries if not isinstance(entry, nodes.Statement)]
        if outcome.declarations:
            rules, outcome.replaced = self.rules.declaring(text, entries)
            outcome.warnings = [
                d for d in rules.loaded.diagnostics if d.file == PROMPT and d.line >= text.line
            ]
            live, past = self._carried(rules, outcome)
        changes = bool(outcome.declarations)
        try:
            if statements:
                typed = live.check(statements, text)
                changes = changes or not _only_reads(typed.block, live.rules.program)
                past = self._perform(live, past, typed, outcome, changes, progress)
                if outcome.asks:
                    return outcome
            if any(error.code == "broken-invariant" for error in outcome.errors):
                raise Mistake(outcome.errors)
        except Mistake as mistake:
            raise (with_note(mistake, UNDONE) if changes else mistake) from None
        if changes:
            outcome.can_undo = self._commit(live, past)
        else:
            self.state, self._live = self.state._replace(past=past), live
        return outcome

    def _perform(
        self, live: LiveWorld, past: Past, typed: Typed, outcome: Outcome, changes: bool, progress: Progress
    ) -> Past:
        recorder = PromptRecorder(live.rules.program, self.check_stop)
        routes = [f"let {name} = {live.route_to(thing)}\n" for name, thing in typed.numbered.items()]
        self._live = None  # It comes back only if all goes well.
        live.world.history = history = past.history.copy() if changes else past.history
        if progress.replies:
            outcome.moments = []
        try:
            steps = live.run(typed, recorder, Person(progress.replies))
        except Suspended as stop:
            outcome.moments += recorder.named_moments(live)[progress.told :]
            outcome.warnings += typed.warnings
            self.question = Question(
                stop.asked, typed.text, progress._replace(told=len(recorder.moments)), live
            )
            outcome.asks, live.world.chooser = True, None
            return past
        finally:
            self.refusal = recorder.refusal or self.refusal
        moments = enumerate(recorder.named_moments(live))
        for step in steps:
            untold = [moment for at, moment in islice(moments, len(step.moments)) if at >= progress.told]
            outcome.steps.append(step._replace(moments=untold))
        outcome.warnings += typed.warnings
        outcome.errors += live.errors()
        births = {m.subject: m.time for m in recorder.moments if m.kind == "spawn" and m.subject}
        stretches = (Stretch(recorder.tracks.changes(), births),) if changes else ()
        source = "\n".join(typed.text.at(node.place) for node in typed.source.statements)
        entered = Input("".join(routes) + source, answers(steps, live.rules.program), progress.replies)
        script = None if past.script is None else (*past.script, entered)
        return Past(history, past.start, past.stretches + stretches, script)

    def _carried(self, rules: Rulebook, outcome: Outcome) -> tuple[LiveWorld, Past]:
        """The world under other rules, and its past with the values that those change."""
        old, past, recorder = self.live, self.state.past, PromptRecorder(rules.program)
        recorder.look(old.world)
        timers = old.timers_under(rules)
        saved = old.save(retune=True)
        live = LiveWorld.restored(rules, saved, old.locals, timers, True, outcome.changes, recorder)
        driver.keep_written(self.state.written, live.world)
        lost = [name for name, value in live.values.items() if value is None and old.values[name] is not None]
        if rules.program.clock != old.world.clock:
            outcome.clock = rules.program.clock
        outcome.changes += [f"`{name}` is now none" for name in lost]
        outcome.moments = recorder.named_moments(live)
        outcome.errors += live.errors()
        recorder.look(live.world)
        return live, past._replace(stretches=(*past.stretches, Stretch(recorder.tracks.changes(), {})))

    def _commit(self, live: LiveWorld, past: Past) -> bool:
        """Says whether anything has changed."""
        state = State(live.rules, live.save(), live.locals, live.timers, past, driver.written(live.world))
        live.world.history = past.history
        if changed := state[:2] != self.state[:2]:
            self._undo.append((self.state, self._last_input))
        self.state, self._live = state, live
        return changed

    def adopt(self, rules: Rulebook) -> Outcome:
        """Lets other rules take over the world."""
        self.require_no_question()
        outcome = Outcome(self.live.world.now)
        outcome.can_undo = self._commit(*self._carried(rules, outcome))
        return outcome

    def undo(self) -> str:
        """Takes back the last input that changed anything, and gives its text."""
        if self.question:
            self.question = self._live = None
            return self._last_input
        if not self._undo:
            raise wrong("there is nothing to undo")
        self._live = None
        self.state, text = self._undo.pop()
        return text

    def save(self) -> str:
        self.require_no_question()
        self._pasts[self.state.saved] = self.state.past
        return self.state.saved

    def load(self, saved: str, drop: bool = False) -> Outcome:
        """Raises `SaveError`. A save made in this session brings its history back too."""
        self.require_no_question()
        outcome = Outcome(0)
        locals = locals_in_save(part(unwrap(saved), "held", dict, optional=True))
        live = LiveWorld.restored(self.rules, saved, locals, self.state.timers, drop, outcome.changes)
        outcome.began, outcome.errors = live.world.now, live.errors()
        self._commit(live, self._pasts.get(saved) or Past(History(), live.world.now, script=None))
        return outcome


def answers(steps: Sequence[Step], program: ir.Program) -> tuple[str, ...]:
    return tuple(
        str(step.refusal.reason)
        if step.refusal
        else show(step.value, step.kind, program)
        if step.kind
        else ""
        for step in steps
    )


def _only_reads(block: ir.Block, program: ir.Program) -> bool:
    return all(
        isinstance(s, ir.Evaluate | ir.Show | ir.Expect) and is_pure(s, program) for s in block.statements
    )
