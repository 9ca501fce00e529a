"""Measures how soon an editor has diagnostics after an edit, beside a cold `hoyle check` of the same program.

Run `python benchmarks/editing.py [FOLDER]`. It exits with 1 if an edit costs more than a third of a check.
"""

import argparse
import gc
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from hoyle import bundle
from hoyle.ide.workspace import Workspace
from hoyle.program import load

LINES = 5_000
GOAL = 1 / 3


def battle_project(folder: Path) -> None:
    """The battle pack, and as many files of its scenarios as bring it to `LINES`."""
    scenarios = bundle.ROOT / "tests" / "packs" / "battle"
    (folder / "hoyle.toml").write_text('packs = ["battle"]\n')
    for file in sorted(scenarios.glob("*.hoyle"), key=lambda file: file.stem != "practice"):
        shutil.copy(file, folder)
        loaded = load(folder)
        if not loaded.ok:  # It builds on a file that is not there yet.
            (folder / file.name).unlink()
        elif sum(text.count("\n") for text in loaded.texts.values()) >= LINES:
            break


def cold_check(folder: Path) -> float:
    before = os.times()
    subprocess.run([sys.executable, "-m", "hoyle", "check", folder], check=True, capture_output=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def edit(workspace: Workspace, file: Path, number: int) -> tuple[float, float]:
    """The time until a new mistake is known, and the time that its garbage takes afterwards."""
    wrong = f"unheard_of_{number}"
    line = f"const slip = {wrong}" if file.suffix == ".hoyle" else f"{wrong}: 1"
    text = f"\n{file.read_text('utf-8')}\n{line}\n"
    start = time.process_time()
    workspace.edit(file, text)
    found = workspace.diagnostics()
    known = time.process_time()
    assert any(wrong in diagnostic.message for diagnostic in found[file])
    gc.collect()
    return known - start, time.process_time() - known


def measure(folder: Path, rounds: int) -> float:
    loaded = load(folder)
    files = sorted((Path(name).resolve() for name in loaded.named), key=lambda file: file.stat().st_size)
    lines = sum(text.count("\n") for text in loaded.texts.values())
    del loaded
    file, workspace = files[len(files) // 2], Workspace([folder])
    gc.collect()
    gc.freeze()
    gc.disable()  # As the server does.
    edit(workspace, file, 0)
    times = [(cold_check(folder), *edit(workspace, file, number)) for number in range(1, rounds + 1)]
    cold, warm, garbage = (median(column) for column in zip(*times, strict=True))
    print(f"{lines:,} lines; the edit is to {file.name}; medians of {rounds} rounds, in CPU time")
    print(f"cold check              {cold * 1000:5.0f} ms")
    print(f"edit to diagnostics     {warm * 1000:5.0f} ms  {warm / cold:.2f} of a check")
    print(f"collection, when idle   {garbage * 1000:5.0f} ms")
    return warm / cold


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", nargs="?", type=Path, help="a program to measure in place of the battle pack"
    )
    parser.add_argument("--rounds", type=int, default=7)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        if not given.folder:
            battle_project(Path(temporary))
        return int(measure((given.folder or Path(temporary)).resolve(), given.rounds) > GOAL)


if __name__ == "__main__":
    sys.exit(main())
