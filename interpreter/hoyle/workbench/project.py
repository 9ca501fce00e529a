"""The rules as their files now stand, and as they last stood with no error."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from threading import RLock

from hoyle import ir, program
from hoyle.diagnostics import NOWHERE, Diagnostic
from hoyle.program import Loaded, ParseCache, Plan, WrongCall
from hoyle.program.files import pack_of, real
from hoyle.reference.entries import title_of
from hoyle.sim.jobs import measures_of
from hoyle.web.page import legible
from hoyle.workbench.knobs import Knobs
from hoyle.workbench.places import Data, problem

Settings = Mapping[str, str]

_MOST_PROBLEMS = 50


class Version:
    """Rules with no error."""

    def __init__(self, plan: Plan, loaded: Loaded) -> None:
        self.plan, self.loaded, self.texts = plan, loaded, loaded.texts
        self.scenarios: dict[str, ir.Scenario] = {}
        seen = Counter[str]()
        for scenario in loaded.scenarios:
            seen[title := str(legible(scenario.name))] += 1
            self.scenarios[title if title and seen[title] == 1 else f"{title} ({seen[title]})"] = scenario

    @cached_property
    def knobs(self) -> Knobs:
        return Knobs(self.loaded)

    def tuned(self, settings: Settings) -> Loaded:
        return self.loaded.with_settings(settings) if settings else self.loaded

    def scenario(self, title: str, under: Loaded) -> ir.Scenario:
        """As it is under some settings."""
        if title not in self.scenarios:
            raise WrongCall(f"there is no scenario `{title}`")
        return next(each for each in under.scenarios if each.place == self.scenarios[title].place)

    @property
    def folder(self) -> Path:
        """Where a new file belongs, which is never in a bundled pack."""
        first = self.plan.paths[0]
        return Path() if pack_of(real(first)) else first if first.is_dir() else first.parent


class Project:
    """`listeners` are given each new `state`. `lock` is held while files are read or written."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.paths, self.cache, self.lock = paths, ParseCache(), RLock()
        self.listeners: set[Callable[[Data], None]] = set()
        self.state: Data = {}
        self._good: Version | None = None
        self._latest: Loaded | None = None
        self._count = 0

    @property
    def good(self) -> Version:
        if self._good is None:
            raise WrongCall("the rules have errors")
        return self._good

    @property
    def is_old(self) -> bool:
        return self._good is None or self._good.loaded is not self._latest

    def texts(self, latest: bool) -> Mapping[str, str]:
        """An error is in the `latest` texts, and a result is of the good ones."""
        return self._latest.texts if latest and self._latest else self.good.texts

    def reread(self) -> None:
        """Raises `WrongCall` only the first time; later that is one more problem to show."""
        with self.lock:
            try:
                plan = program.find_plan(self.paths)
                loaded = program.load_plan(plan, cache=self.cache)
            except WrongCall as wrong:
                if not self.state:
                    raise
                self._latest = None
                self._tell([Diagnostic("wrong-call", wrong.message, NOWHERE, wrong.help)], {})
                return
            if self._latest and loaded.snapshot == self._latest.snapshot:
                return
            self._latest = loaded
            if loaded.ok:
                self._good, self._count = Version(plan, loaded), self._count + 1
            self._tell(loaded.diagnostics, loaded.texts)

    def _tell(self, diagnostics: list[Diagnostic], texts: Mapping[str, str]) -> None:
        good, shown = self._good, sorted(diagnostics, key=lambda each: each.severity)[:_MOST_PROBLEMS]
        self.state = {
            "title": title_of(self._latest) if self._latest else self.state["title"],
            "version": self._count,
            "old": self.is_old,
            "problems": [problem(each, texts) for each in shown],
            "more": len(diagnostics) - len(shown),
            "scenarios": [
                {"title": title, "measures": measures_of(scenario, good.loaded.program)}
                for title, scenario in good.scenarios.items()
            ]
            if good
            else [],
        }
        for listener in list(self.listeners):
            listener(self.state)
