"""Fuzzes one reader with atheris: `python benchmarks/fuzz {rules,codex,table,save} FOLDER [--seconds N]`."""

import argparse
import gc
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from random import Random

import atheris
import mutators
import seeds
import targets

# Whose coverage steers the run. What lies behind a reader is run too, and is faster unwatched.
_WATCHED = {"rules": "hoyle.syntax", "codex": "hoyle.codex", "table": "hoyle.tables", "save": "hoyle.runtime"}
_SEEDS = {"rules": seeds.rules, "codex": seeds.codices, "table": seeds.tables, "save": targets.saved_worlds}
_PATIENCE = 5  # Seconds of processor time for one input, so that a busy machine makes no findings.


class Hang(BaseException):
    """One input has outlasted `_PATIENCE`."""


def _give_up(*_: object) -> None:
    raise Hang


class Run:
    """Goes on after a finding, and keeps the shortest input for each line that raises."""

    def __init__(self, target: Callable[[str], bool], folder: Path, seconds: int) -> None:
        self.target, self.folder, self.seconds = target, folder, seconds
        self.executions = self.accepted = 0
        self.shortest: dict[str, int] = {}
        self.began = time.monotonic(), time.process_time()

    def __call__(self, data: bytes) -> None:
        self.executions += 1
        signal.setitimer(signal.ITIMER_PROF, _PATIENCE)
        try:
            self.accepted += self.target(data.decode(errors="replace"))
        except BaseException as error:  # As a `Hang` is, and a panic in a library that is written in Rust.
            self.keep(error, data)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        # libFuzzer's own `-max_total_time` counts wall time, of which a busy machine makes little use.
        if (busy := time.process_time() - self.began[1]) >= self.seconds:
            summary = (
                f"{self.executions} executions, {self.accepted} accepted, {len(self.shortest)} findings, "
                f"{time.monotonic() - self.began[0]:.0f} s, {busy:.0f} s of processor time"
            )
            (self.folder / "summary.txt").write_text(summary + "\n")
            print(summary, flush=True)
            os._exit(bool(self.shortest))  # To libFuzzer, any orderly exit is a crash.

    def keep(self, error: BaseException, data: bytes) -> None:
        last = [f for f in traceback.extract_tb(error.__traceback__) if f.filename != __file__][-1]
        name = f"{type(error).__name__}-{Path(last.filename).stem}-{last.lineno}"
        if len(data) < self.shortest.get(name, sys.maxsize):
            self.shortest[name] = len(data)
            (self.folder / f"{name}.input").write_bytes(data)
            (self.folder / f"{name}.trace").write_text("".join(traceback.format_exception(error, limit=-12)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", choices=_WATCHED)
    parser.add_argument("folder", type=Path, help="for the corpus, the findings and summary.txt")
    parser.add_argument("--seconds", type=int, default=600, help="of processor time")
    asked = parser.parse_args()

    targets.shrink_limits()
    corpus, target = asked.folder / "corpus", getattr(targets, asked.reader)
    if not corpus.exists():
        found = _SEEDS[asked.reader]()
        corpus.mkdir(parents=True)
        for number, text in enumerate(found):
            (corpus / f"seed-{number}").write_text(text, "utf-8")
    texts = [path.read_text("utf-8") for path in sorted(corpus.glob("seed-*"))]
    for text in texts[:12]:  # Imports the rest of what is to be watched.
        target(text)
    for name, module in list(sys.modules.items()):
        if name.startswith(_WATCHED[asked.reader]):
            _instrument(module, name)

    edit = getattr(mutators, asked.reader)

    def mutate(data: bytes, room: int, seed: int) -> bytes:
        random = Random(seed)
        if random.random() < 0.05:
            return bytes(atheris.Mutate(data, room))
        # Most of what the corpus gains is broken, so half of the edits start from a seed, often a short one.
        text = (
            min(random.choices(texts, k=2), key=len)
            if random.random() < 0.5
            else data.decode(errors="replace")
        )
        for _ in range(random.choice([1, 1, 2, 3])):
            text = edit(random, text, random.choice(texts))
        return text.encode(errors="replace")[:room]

    gc.freeze()
    signal.signal(signal.SIGPROF, _give_up)
    options = ["-max_len=12000", "-len_control=0", "-mutate_depth=1", f"-artifact_prefix={asked.folder}/"]
    options.append("-entropic_scale_per_exec_time=1")  # Quick inputs are drawn more often.
    run = Run(target, asked.folder, asked.seconds)
    atheris.Setup([sys.argv[0], str(corpus), *options], run, custom_mutator=mutate)
    atheris.Fuzz()


def _instrument(holder: object, module: str) -> None:
    """The functions and methods that a module or a class defines."""
    for each in list(vars(holder).values()):
        if getattr(each, "__module__", None) == module:
            if isinstance(each, type) and each is not holder:
                _instrument(each, module)
            elif hasattr(each, "__code__"):
                # Tracing comparisons too would halve the pace, and the mutators bring the right words.
                each.__code__ = atheris.patch_code(each.__code__, trace_dataflow=False)


main()
