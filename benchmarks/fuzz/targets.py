"""What is done with each input. Whatever one of these raises is a finding."""

import io
import zipfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from hashlib import sha256

import seeds

from hoyle import limits
from hoyle.diagnostics import Diagnostic
from hoyle.model.model import Model
from hoyle.numbers import NumberError
from hoyle.output.diagnostics import render_diagnostic
from hoyle.program import load_texts
from hoyle.runtime import saves
from hoyle.runtime.errors import LimitPassed, RuleError
from hoyle.runtime.features import skills
from hoyle.runtime.objects import lifecycle
from hoyle.runtime.state.refusals import Refusal
from hoyle.runtime.state.world import World
from hoyle.runtime.time import clock
from hoyle.syntax.formatter import format_text
from hoyle.tables.sheets import SUFFIXES, WORKBOOKS
from hoyle.testing.scenarios import run_scenario


def shrink_limits() -> None:
    """So that runaway rules take milliseconds, and a slow input is one that no limit holds."""
    limits.WORK, limits.BUSY_TICKS, limits.OBJECTS, limits.ITEMS = 3_000, 100, 200, 2_000
    limits.SETTLE_ROUNDS, limits.SCENARIO_WORK, limits.WAIT_WORK = 30, 12_000, 30_000


def _none_mixed(errors: Iterable[Diagnostic]) -> None:
    """This is how the engine reports a `TypeError`, which checked text should never come to."""
    assert all(error.code != "mixed-values" for error in errors), errors


def _check_and_run(texts: Mapping[str, str | bytes]) -> bool:
    loaded = load_texts(texts, cache=seeds.CACHE)
    for diagnostic in loaded.diagnostics:
        render_diagnostic(diagnostic, loaded.texts)
    if loaded.ok:
        model = loaded.model()
        for scenario in loaded.scenarios[:3]:
            outcome = run_scenario(model, scenario)
            _none_mixed(outcome.errors)
            saves.restore(model, saves.save(outcome.world), drop=True)
    return loaded.ok


def rules(text: str) -> bool:
    once, _ = format_text(text, "fuzz.hoyle")
    assert once == text or format_text(once, "fuzz.hoyle")[0] == once, (
        "formatting twice differs from formatting once"
    )
    return _check_and_run({"fuzz.hoyle": text})


def codex(text: str) -> bool:
    return _check_and_run({"fuzz.yaml": text})


def table(text: str) -> bool:
    name, _, body = text.partition("\n")
    if not name.startswith("t.") or name[1:] not in SUFFIXES:
        return False
    content = body.encode()
    if name.endswith(WORKBOOKS):
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as book:
            for path, part in dict(each.partition("\n")[::2] for each in text.split(seeds.PART)[1:]).items():
                book.writestr(path or "_", part)
        content = packed.getvalue()
    return _check_and_run({"fuzz.hoyle": seeds.TABLE_RULES.replace("FILE", name), name: content})


@cache
def _worlds() -> dict[str, tuple[Model, list[str]]]:
    """Rules by a digest of their text, with the worlds that their scenarios leave."""
    found = {}
    for text in seeds.rules():
        loaded = load_texts({"seed.hoyle": text}, cache=seeds.CACHE)
        model = loaded.model()
        worlds = [run_scenario(model, scenario).world for scenario in loaded.scenarios]
        found[sha256(text.encode()).hexdigest()[:8]] = model, [saves.save(w) for w in worlds if w.objects]
    kept = seeds.ROOT / "tests/runtime/saves"
    model = load_texts({"seed.hoyle": (kept / "farm.hoyle").read_text("utf-8")}).model()
    # This one holds a little of everything, so it is drawn often.
    found["farm"] = model, [path.read_text("utf-8") for path in kept.glob("*.json")] * 40
    return found


def saved_worlds() -> list[str]:
    return [
        f"{name}\n{text}" for name, (_, texts) in _worlds().items() for text in texts if len(text) < 6_000
    ]


def save(text: str) -> bool:
    name, _, body = text.partition("\n")
    if name not in _worlds():
        return False
    try:
        world = saves.restore(_worlds()[name][0], body, drop=True)
    except saves.SaveError as refusal:
        if isinstance(refusal.__cause__, TypeError):
            raise refusal.__cause__ from None
        return False
    with suppress(LimitPassed, RuleError):
        clock.advance(world, 20 * world.clock)
    try:
        saves.restore(world.model, saves.save(world), drop=True)
    except saves.SaveError as refusal:
        if "out of range" not in str(refusal):  # A count that was edited up to its bound may since pass it.
            raise
    with suppress(LimitPassed, RuleError, NumberError):
        _use_up(world)
    _none_mixed(world.errors.values())
    return True


def _use_up(world: World) -> None:
    """What a game may do to a restored world, and time alone would not."""
    things = list(world.objects.values())
    for thing in things:
        for name in thing.kind.props:
            world.peek(thing, name)
        if thing.kind.node.skill:
            with suppress(Refusal):
                skills.activate(thing)
            skills.deactivate(thing)
    for thing in things:
        lifecycle.destroy(thing)
