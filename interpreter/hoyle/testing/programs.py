"""The programs that a command was given, taken together."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from time import perf_counter

from hoyle import ir
from hoyle.diagnostics import NOWHERE, Diagnostic, has_errors, in_order, nearest
from hoyle.output.terminal import echo, paint
from hoyle.program import Loaded, ParseCache, load_all, plan_around
from hoyle.program.files import from_here, real
from hoyle.testing.coverage import Coverage, Part, part_of
from hoyle.testing.results import Result, matches

Chosen = tuple[Loaded, ir.Scenario]


class Programs:
    """With `strict`, or where hoyle.toml says so, warnings fail too."""

    def __init__(
        self,
        paths: Sequence[str],
        settings: Mapping[str, str] | None = None,
        strict: bool = False,
        cache: ParseCache | None = None,
    ) -> None:
        self.all = load_all(paths, settings, cache=cache)
        self.diagnostics = in_order(d for loaded in self.all for d in loaded.diagnostics)
        self.texts = {file: text for loaded in self.all for file, text in loaded.texts.items()}
        self.ok = not has_errors(self.diagnostics)
        self.failing = in_order(
            d for p in self.all for d in p.diagnostics if d.severity == "error" or strict or p.snapshot.strict
        )
        self.failed = bool(self.failing)

    def scenarios(self, words: str | None) -> list[Chosen]:
        """Those that can be run and have the words in their titles, or stand at that `FILE:LINE`."""
        runnable = ((p, s) for p in self.all if p.ok for s in p.scenarios)
        return [(p, s) for p, s in runnable if matches(s.name, words) or words == str(s.place)]

    def no_scenario(self, words: str | None) -> Diagnostic:
        titles = [scenario.name.casefold() for _, scenario in self.scenarios(None)]
        if not (words and titles):
            advice = 'write one as `scenario "a title" { … }`; those of files that are only used do not run'
            return Diagnostic("no-scenario", "there is no scenario to run", NOWHERE, advice)
        known = {word for title in titles for word in title.split()}
        mended = [
            w if any(w in t for t in titles) else nearest(w, known) or w for w in words.casefold().split()
        ]
        near = " ".join(mended)
        hint = f"did you mean `{near}`?" if self.scenarios(near) else None
        return Diagnostic("no-scenario", f"no scenario has `{words}` in its title", NOWHERE, hint)

    def hint_at_project(self) -> None:
        """Names go missing when one file of a program is given without the rest."""
        for loaded in self.all:
            unknown = (d for d in loaded.diagnostics if d.code.startswith("unknown") and not d.fix)
            first = next(unknown, None)
            if first and loaded.snapshot.excerpt and (folder := _folder_with_more(first.file, loaded)):
                advice = f"Only the paths given were loaded. For the whole project, give its folder: {folder}"
                echo(paint(advice, "faint"))


def closest(found: Sequence[Chosen], words: str | None) -> Chosen:
    """The first whose title is just those words; or else has them as a phrase; or else the first."""
    phrase = (words or "").casefold()
    titles = [scenario.name.casefold() for _, scenario in found]
    return found[min(range(len(found)), key=lambda n: (titles[n] != phrase, phrase not in titles[n]))]


def words_for(loaded: Loaded, scenario: ir.Scenario) -> str:
    """What `-k` takes for just this one: its title, or its place if titles repeat."""
    namesakes = [s for s in loaded.scenarios if s.name.casefold() == scenario.name.casefold()]
    return scenario.name if scenario.name and len(namesakes) == 1 else str(scenario.place)


def run_all(found: Iterable[Chosen], seed: int, step: bool, coverage: Coverage | None) -> Iterator[Result]:
    from hoyle.testing.scenarios import run_scenario

    for loaded, chosen in groupby(found, key=lambda pair: pair[0]):
        model = loaded.model(coverage=coverage is not None)
        reached: set[Part] = set()
        for _, scenario in chosen:
            began = perf_counter()
            outcome = run_scenario(model, scenario, seed=seed, step=step)
            if coverage:
                reached.update(map(part_of, outcome.world.reached))
            yield Result.of(outcome, perf_counter() - began)
        if coverage:
            coverage.add(loaded, reached)


def _folder_with_more(file: str, loaded: Loaded) -> Path | None:
    """That of a file's project; or else its own, if rule files that were not loaded lie beside it."""
    if (plan := plan_around(file)).project:
        return from_here(plan.paths[0])
    folder, had = Path(file).parent, set(map(real, loaded.texts))
    return folder if any(real(path) not in had for path in folder.glob("[!.]*.hoyle")) else None
