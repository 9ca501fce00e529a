"""Writes what was typed as a scenario. It is played again first, so that it passes under today's rules."""

import json
import os
import shlex
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from hoyle import ir, numbers, program
from hoyle.diagnostics import Diagnostic, Place
from hoyle.program.files import pack_of, real
from hoyle.runtime.builtins.display import show
from hoyle.runtime.state.objects import Object
from hoyle.session.asking import Person
from hoyle.session.live import LiveWorld, PromptRecorder, Step, Typed
from hoyle.session.mistakes import Mistake, with_note, wrong
from hoyle.session.rulebook import Rulebook
from hoyle.session.session import Input, Session, answers
from hoyle.session.typed import PROMPT, Text, declarations_in
from hoyle.syntax import nodes
from hoyle.syntax.formatter import format_text
from hoyle.syntax.parser import parse_input
from hoyle.testing.scenarios import run_scenario
from hoyle.testing.spelling import is_sayable, type_literal
from hoyle.trees import walk
from hoyle.values import MUTATION, REASON, STAGE, TYPE, Map, Record, Symbol, short_name

_LONGEST_LITERAL = 60  # Items of a list or a map; of a longer one, only the count is expected.
_BINDS_TIGHTLY = nodes.Name | nodes.Member | nodes.Call | nodes.Subscript | nodes.Binary | nodes.Number


class Written(NamedTuple):
    """`remarks` say where the replay differed from the session, and `command` runs the file."""

    text: str
    expectations: int
    remarks: list[str]
    command: str


class _Statement(NamedTuple):
    """A statement, and one to stand in for it if it cannot be written in a file."""

    text: str
    instead: str | None = None


def write_scenario(session: Session, path: Path, title: str) -> Written:
    script, rules = session.state.past.script, session.rules
    if script is None:
        raise wrong("this world came from a save, so what was typed since would not make it again")
    if not script:
        raise wrong("no statement has been typed, so there is no scenario to write")
    replay = _Replay(rules, session.seed)
    lines = [line for entered in script for line in replay.play(entered)]
    settings = {setting.name: setting.value for setting in rules.loaded.snapshot.settings}
    options = [f"--seed={session.seed}"] * bool(session.seed) + [
        f"--set={k}={v}" for k, v in settings.items()
    ]
    command = shlex.join(["hoyle", "test", path.as_posix(), *options])
    needs = [f"# It passes with {shlex.join(options)}"] * bool(options)
    head = "\n\n".join(
        [*needs, *_preamble(rules, path), f"scenario {show(title, ir.TEXT, rules.program)} {{\n"]
    )
    while True:
        text = head + "".join(f"{line.text}\n" for line in lines) + "}\n"
        errors = _errors(path, text, settings, session.seed, rules)
        if not errors:
            text = format_text(text, path.name)[0]
            return Written(text, sum(x.text.startswith("expect ") for x in lines), replay.remarks, command)
        if not _fall_back(
            lines, head.count("\n") + 1, [e.line for e in errors if real(e.file) == real(path)]
        ):
            mistake = Mistake(
                errors, {error.file: text for error in errors if real(error.file) == real(path)}
            )
            raise with_note(mistake, "the scenario would not pass, so it is not written")


def _fall_back(lines: list[_Statement], number: int, wrong_lines: list[int]) -> bool:
    """Puts their stand-ins for the statements on those lines, and says whether there was any."""
    before = list(lines)
    for index, line in enumerate(before):
        end = number + line.text.count("\n") + 1
        if line.instead and any(number <= each < end for each in wrong_lines):
            lines[index] = _Statement(line.instead)
        number = end
    return lines != before


def _errors(path: Path, text: str, settings: dict[str, str], seed: int, rules: Rulebook) -> list[Diagnostic]:
    files = program.Files(rules.files() | {str(path): text})
    loaded = program.load([path], settings, files=files, cache=rules.loaded.cache)
    return loaded.errors or list(run_scenario(loaded.model(), loaded.scenarios[-1], seed).errors)


def _preamble(rules: Rulebook, path: Path) -> Iterator[str]:
    """The `use` lines, as seen from the file, and the typed declarations."""

    def use(target: Path) -> str:
        route = Path(os.path.relpath(real(target), real(path).parent)).as_posix()
        return f"use {pack_of(real(target)) or json.dumps(route, ensure_ascii=False)}"

    typed, declared = Text(rules.typed), declarations_in(rules.typed)
    uses = [use(target) for target in (rules.plan.paths if rules.plan else ())]
    uses += [
        use(Path(n.target)) if n.is_path else f"use {n.target}" for n in declared if isinstance(n, nodes.Use)
    ]
    if uses:
        yield "\n".join(dict.fromkeys(uses))
    for node in declared:
        if not isinstance(node, nodes.Use | nodes.Scenario):
            doc = "".join(f"## {line}\n" for line in (getattr(node, "doc", None) or "").splitlines())
            yield doc + typed.at(node.place)


class _Replay:
    """A scenario cannot declare a local twice, as the prompt can, so each new one gets a name of its own."""

    def __init__(self, rules: Rulebook, seed: int) -> None:
        self.rules = rules
        self.live = LiveWorld.empty(rules, seed)
        self.remarks: list[str] = []
        self.aliases: dict[str, str] = {}
        self.uses: Counter[str] = Counter()

    def play(self, entered: Input) -> list[_Statement]:
        live, text = self.live, Text(entered.text)
        before = (self.rules, live.save(), live.locals, live.timers)
        names = {number: self.aliases[name] for number, name in live.names().items()}
        statements = [s for s in parse_input(entered.text, PROMPT)[0] if isinstance(s, nodes.Statement)]
        person = Person((*entered.replies, None))
        try:
            # The lines that give numbered objects their names are not part of an attempt after them.
            routes = len(statements) - len(entered.answers)
            lines, steps = [], []
            for group in filter(None, (statements[:routes], statements[routes:])):
                typed = live.check(group, text)
                steps = live.run(typed, PromptRecorder(self.rules.program), person)
                lines.append((typed, steps))
            if errors := live.errors():
                raise Mistake(errors)
        except Mistake as mistake:
            self.live = LiveWorld.restored(*before)
            first = text.at(statements[routes].place).partition("\n")[0]
            self.remarks.append(f"`{first}` is left out: {mistake.diagnostics[0].message}")
            return []
        for step, old, new in zip(steps, entered.answers, answers(steps, self.rules.program), strict=True):
            if old != new:
                old, new = old or "no refusal", new or "no refusal"
                self.remarks.append(f"`{text.at(step.node.place)}` gave {old}, and now gives {new}")
        given = list(self._answers(person, LiveWorld.restored(*before), names)) if person.chosen else []
        return given + [line for typed, steps in lines for line in self._lines(typed, steps, names)]

    def _answers(self, person: Person, before: LiveWorld, names: dict[int, str]) -> Iterator[_Statement]:
        """They come before the statement that asks, and so name objects as they stood then."""
        before.values = {name: before.world.objects.get(number) for number, name in names.items()}
        for node, value in person.chosen:
            thing = before.world.objects.get(value.id) if isinstance(value, Object) else None
            words, name = (
                before.route_to(thing) if thing else self._literal(value, node.type, names),
                short_name(node.name),
            )
            if words is None:
                raise wrong(f"no scenario can name an answer to `{name}` that the same input made")
            yield _Statement(f"answer {name} with {words}")

    def _lines(self, typed: Typed, steps: list[Step], names: dict[int, str]) -> Iterator[_Statement]:
        aliases = {b.local: self.aliases[name] for name, b in typed.before.items()}
        for step in steps:
            edits: dict[Place, str] = {}
            if isinstance(step.checked, ir.Let):
                local = step.checked.local
                edits[local.place] = aliases[local] = self.aliases[local.name] = self._fresh(local.name)
            for part in walk(step.checked):
                if isinstance(part, ir.LocalOf) and part.local in aliases:
                    edits[part.place] = typed.text.at(part.place).replace(
                        part.local.name, aliases[part.local]
                    )
            yield self._line(step, typed.text.edited(edits.items(), step.node.place), names)

    def _fresh(self, name: str) -> str:
        alias = name
        while self.uses[alias]:
            self.uses[name] += 1
            alias = f"{name}_{self.uses[name]}"
        self.uses[alias] += 1
        return alias

    def _line(self, step: Step, words: str, names: dict[int, str]) -> _Statement:
        if step.refusal:
            is_call = not isinstance(step.node, nodes.Evaluate) or isinstance(step.node.value, nodes.Call)
            return _Statement(f"expect refused {step.refusal.reason} {{ {'show ' * (not is_call)}{words} }}")
        if step.kind is None or not isinstance(step.node, nodes.Evaluate):
            return _Statement(words)
        if isinstance(step.node.value, nodes.Spawn | nodes.Emit):
            return _Statement(words)
        value, instead = step.value, f"show {words}"
        if isinstance(value, bool):
            is_simple = isinstance(step.node.value, nodes.Name | nodes.Member | nodes.Call)
            return _Statement(
                f"expect {words if value else f'not {words}' if is_simple else f'not ({words})'}", instead
            )
        side = words if isinstance(step.node.value, _BINDS_TIGHTLY) else f"({words})"
        if literal := self._literal(value, step.kind, names):
            return _Statement(f"expect {side} == {literal}", instead)
        if isinstance(value, Object) and is_sayable(short_name(value.kind.name)):
            return _Statement(f"expect {side} is {short_name(value.kind.name)}", instead)
        is_list = type(value) is tuple
        return (
            _Statement(f"expect count({words}) == {len(value)}", instead) if is_list else _Statement(instead)
        )

    def _literal(self, value: Any, kind: ir.Type, names: dict[int, str]) -> str | None:
        """An expression that is equal to the value, if there is a short one."""
        rules = self.rules.program

        def listed(entries: list[tuple[str | None, Any, ir.Type]], opening: str, closing: str) -> str | None:
            if len(entries) > _LONGEST_LITERAL:
                return None
            parts = [(label, self._literal(item, of, names)) for label, item, of in entries]
            if any(None in pair for pair in parts):
                return None
            return (
                opening
                + ", ".join(f"{label}: {text}" if label else f"{text}" for label, text in parts)
                + closing
            )

        match value:
            case Object():
                return names.get(value.id)
            case Record():
                fields = zip(rules.records[value.name].fields, value, strict=True)
                return listed(
                    [(f.name, item, f.type) for f, item in fields], f"{short_name(value.name)}(", ")"
                )
            case Map() if value and isinstance(kind, ir.MapType):
                pairs = value.items()
                return listed(
                    [(self._literal(k, kind.key, names), v, kind.value) for k, v in pairs], "[", "]"
                )
            case tuple() if isinstance(kind, ir.ListType):
                return listed([("", item, kind.item) for item in value], "[", "]")
            case Symbol() if value.domain == TYPE:
                return type_literal(rules, value)
            case Symbol() if value in self.aliases and value.domain not in (REASON, TYPE, MUTATION, STAGE):
                return f"{short_name(value.domain)}.{value}"
            case int() if kind == ir.DURATION:
                return _duration(value)
        return show(value, kind, rules)


def _duration(steps: int) -> str:
    """In the largest unit that it is a whole number of."""
    unit = next((u for u in ("d", "h", "min") if steps and steps % numbers.UNITS[u] == 0), None)
    return f"{steps // numbers.UNITS[unit]}{unit}" if unit else f"{numbers.show_number(steps)}s"
