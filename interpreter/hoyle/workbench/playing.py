"""Play: a session whose statements come from buttons, and whose rules follow the files and the tuning."""

import os
from collections import deque
from collections.abc import Iterator
from itertools import count, islice
from threading import Lock
from typing import NamedTuple

from hoyle import ir, limits
from hoyle.api.arguments import duration
from hoyle.api.values import visible_name
from hoyle.output.files import write_file
from hoyle.output.terminal import counted
from hoyle.runtime.builtins.decisions import spelled
from hoyle.runtime.builtins.display import show
from hoyle.runtime.state.asking import Asked
from hoyle.runtime.state.objects import Object
from hoyle.session.mistakes import wrong
from hoyle.session.rulebook import Rulebook
from hoyle.session.session import Outcome, Session, State
from hoyle.session.survey import Survey
from hoyle.session.transcript import write_scenario
from hoyle.session.typed import PROMPT
from hoyle.syntax import nodes
from hoyle.syntax.parser import parse_input
from hoyle.tables.sheets import type_name
from hoyle.timeline.recording import Moment
from hoyle.values import short_name
from hoyle.web.run_page import moment_data
from hoyle.workbench import scenes
from hoyle.workbench.knobs import choices
from hoyle.workbench.places import Data, problem, why_data
from hoyle.workbench.project import Project, Settings
from hoyle.workbench.runs import CheckStop

_MOST = 200  # Of any list of things to choose from.
_TOLD = 12  # The last moments of one turn.
_WAITS = ("1s", "10s", "1min", "10min", "1h", "6h", "1d", "7d")


class _Turn(NamedTuple):
    """`told` is what came of it, apart from its `moments`."""

    before: State
    told: Data
    moments: list[Moment]

    def with_outcome(self, session: Session, outcome: Outcome) -> "_Turn":
        steps, program = outcome.steps, session.rules.program
        refusal = session.refusal if any(step.refusal for step in steps) else None
        moments = [*self.moments, *outcome.all_moments]
        told = {
            "values": [show(step.value, step.kind, program, 200) for step in steps if step.kind],
            "refusal": refusal and why_data(refusal, session.texts),
            "problems": [problem(each, session.texts) for each in outcome.errors],
            "moments": [moment_data(moment) for moment in moments[-_TOLD:]],
            "earlier": len(moments[:-_TOLD]),
        }
        return _Turn(self.before, self.told | told, moments if outcome.asks else [])


class Playing:
    """One world for all of a workbench's pages, so that it outlasts a reload."""

    def __init__(self, project: Project) -> None:
        self.project, self._lock = project, Lock()
        self._session: Session | None = None
        self._turns: deque[_Turn] = deque(maxlen=limits.UNDO)
        self._rules: tuple[object, Rulebook] | None = None
        self._notes: list[str] = []

    def _current(self, settings: Settings, seed: str, check_stop: CheckStop) -> Session:
        """The world takes new rules as soon as no question is open, and a new seed while it is unplayed."""
        version = self.project.good
        key = version, *sorted(settings.items())
        if self._rules is None or self._rules[0] != key:
            known = version.loaded.snapshot.contents()
            self._rules = key, Rulebook(version.plan, settings, "", self.project.cache, known)
        session, rules = self._session, self._rules[1]
        if session is None or not self._turns:
            session = self._session = Session(rules, int(seed))
        elif session.rules is not rules and not session.question:
            self._notes = session.adopt(rules).changes
        session.check_stop = check_stop
        return session

    def act(
        self, check_stop: CheckStop, settings: Settings, seed: str, verb: str, text: str = "", name: str = ""
    ) -> str:
        """`verb` is `run`, `answer`, `undo`, `restart` or `save`. It may give something to say.

        With a `name`, what is run gives an object, which is called after that, so that a scenario reads well.
        """
        with self._lock:
            if verb == "restart":
                self._turns.clear()
                self._notes = []
                return ""
            session = self._current(settings, seed, check_stop)
            if verb == "save":
                return self._save(session, text)
            if verb == "undo":
                if not self._turns:
                    raise wrong("there is nothing to undo")
                session.question, self._notes = None, []
                session.go_back_to(self._turns.pop().before)
            elif verb == "answer":
                self._answer(session, int(text) if text else None)
            else:
                self._run(session, f"let {_free_name(session, name)} = {text}" if name else text)
            return ""

    def _run(self, session: Session, words: str) -> None:
        session.require_no_question()
        before, typed = session.state, session.note(words)
        entries, _ = parse_input(typed.text, PROMPT, typed.line)
        if not all(isinstance(entry, nodes.Statement) for entry in entries):
            raise wrong("only statements are played here", "put a declaration in a file, and it is taken up")
        try:
            outcome = session.run(typed)
        except BaseException:
            session.go_back_to(before)
            raise
        self._turns.append(_Turn(before, {"words": words}, []).with_outcome(session, outcome))
        self._notes = []

    def _answer(self, session: Session, position: int | None) -> None:
        question = session.question
        try:
            outcome = session.reply(position)
        except BaseException:
            session.question = question
            raise
        self._turns[-1] = self._turns[-1].with_outcome(session, outcome)

    def _save(self, session: Session, title: str) -> str:
        session.require_no_question()
        if not (stem := type_name(title)[:80]):
            raise wrong("a scenario needs a title")
        path = self.project.good.folder / f"{stem}.hoyle"
        written = None if os.path.lexists(path) else write_scenario(session, path, title.strip())
        if written is None or os.path.lexists(path):  # It may have come while this was played again.
            raise wrong(f"`{path}` is there already", "choose another title")
        write_file(path, written.text)
        done = f"Wrote {path.name}, with {counted(written.expectations, 'expectation')}."
        needs = [f"It passes as `{written.command}`."] * bool(session.seed or session.rules.settings)
        return " ".join([done, *needs, *written.remarks])

    def view(
        self,
        check_stop: CheckStop,
        settings: Settings,
        seed: str,
        thing: int | None = None,
        prop: str = "",
        find: str = "",
        agent: int | None = None,
    ) -> Data:
        with self._lock:
            session = self._current(settings, seed, check_stop)
            world, program = session.live.world, session.live.rules.program
            survey = Survey(world, session.live.names())
            subject, roots = scenes.chosen(survey, thing), [x for x in world.objects.values() if not x.parent]
            by = world.objects.get(agent) if agent is not None else next(iter(roots), None)
            data = scenes.scene(survey, session.texts, thing, prop, find)
            things = sorted(world.objects.values(), key=lambda x: subject not in [*x.lineage()])
            offers = (offer for x in things for offer in survey.offers(x, by if by is not x else None))
            types = (t for t in program.types.values() if not t.status and " " not in t.name)
            longer = (each for each in _WAITS if duration(each, program.clock, "a wait") > program.clock)
            return data | {
                "turns": [turn.told for turn in self._turns],
                "notes": self._notes,
                "question": session.question and _question(survey, session.question.asked),
                "offers": [] if session.question else [offer._asdict() for offer in islice(offers, _MOST)],
                "types": sorted(visible_name(program, each.name) for each in types),
                "actions": list(islice(_actions(survey), _MOST)),
                "agents": [(x.id, survey.title(x)) for x in roots[:_MOST]],
                "agent": by and by.id,
                "waits": ["1 tick", *islice(longer, 3)],
            }


def _free_name(session: Session, stem: str) -> str:
    names = (f"{short_name(stem)}_{number}" for number in count(1))
    return next(n for n in names if n not in session.state.locals and n not in session.rules.program.names)


def _question(survey: Survey, asked: Asked) -> Data:
    program = survey.world.program
    return {
        "call": spelled(asked, program, survey.names),
        "doc": survey.doc(program.functions[asked.node.name]),
        "options": [
            (survey.title(x) if isinstance(x, Object) else survey.option(asked, x), survey.about(asked, x))
            for x in asked.options
        ],
    }


def _stem(result: ir.Type) -> str:
    kinds = sorted(result.kinds) if isinstance(result, ir.ObjectType) else []
    return "" if not kinds else "thing" if kinds[1:] or " " in kinds[0] else kinds[0]


def _actions(survey: Survey) -> Iterator[Data]:
    """Those of the top level, with what each parameter that has no default can be."""
    program = survey.world.program

    def offered(kind: ir.Type) -> list[tuple[str, str]] | None:
        if isinstance(kind, ir.ObjectType):
            things = (x for x in survey.world.objects.values() if x.kind.name in kind.kinds)
            return [(survey.handle(x), survey.title(x)) for x in islice(things, _MOST)]
        words = choices(kind, program)
        return None if words is None else [(word, word) for word in words]

    for action in program.functions.values():
        if not action.pure and " " not in action.name:
            needed = (local for local, default in action.parameters if default is None)
            yield {
                "name": visible_name(program, action.name),
                "doc": survey.doc(action),
                "gives": _stem(action.result),
                "parameters": [{"name": local.name, "choices": offered(local.type)} for local in needed],
            }
