"""Measures `hoyle check` of a sheet of types, beside the same content as YAML on release d4d4026.

Run `python benchmarks/tables.py` in a clone. The two take turns, and each figure is the least CPU time and
peak memory of its rounds. It exits with 1 if 5,000 rows take longer than the YAML, or if 50,000 rows take
over 12 times the YAML's time or memory.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from release import RELEASE, unpacked

from hoyle import bundle

ROWS = 5_000
COLUMNS = [f"stat_{number}" for number in range(19)]  # And one for the name.
TRAIT = "trait beast {\n" + "".join(f"  prop {column} = 0\n" for column in COLUMNS) + "}\n"


def write_program(folder: Path, count: int, in_yaml: bool) -> Path:
    chance = random.Random(0)
    rows = [(f"beast_{n}", [str(chance.randrange(1, 4_000) / 4) for _ in COLUMNS]) for n in range(count)]
    folder.mkdir()
    if in_yaml:
        (folder / "rules.hoyle").write_text(TRAIT)
        for start in range(0, count, 1_000):  # One file would pass the release's limits.
            lines = ["object_defs:"]
            for name, cells in rows[start : start + 1_000]:
                lines += [f"  {name}:", "    traits: [beast]", "    props:"]
                lines += (
                    f"      {column}: {{value: {cell}}}" for column, cell in zip(COLUMNS, cells, strict=True)
                )
            (folder / f"beasts_{start}.yaml").write_text("\n".join(lines) + "\n")
    else:
        (folder / "rules.hoyle").write_text(TRAIT + 'table beasts: [type beast] from "beasts.csv" key name\n')
        lines = [",".join([name, *cells]) for name, cells in [("name", COLUMNS), *rows]]
        (folder / "beasts.csv").write_text("\n".join(lines) + "\n")
    return folder


def cost(root: Path, program: Path) -> tuple[float, float]:
    """The seconds and megabytes of one check, by the Hoyle under `root`."""
    command = [sys.executable, "-m", "hoyle", "check", str(program)]
    environment = os.environ | {"PYTHONPATH": str(root / "interpreter")}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{program.name} does not check")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as name, unpacked() as release:
        top = Path(name)
        cases = {
            f"{ROWS:,} types in YAML, on {RELEASE}": (release, write_program(top / "yaml", ROWS, True)),
            f"{ROWS:,} rows": (bundle.ROOT, write_program(top / "small", ROWS, False)),
            f"{10 * ROWS:,} rows": (bundle.ROOT, write_program(top / "large", 10 * ROWS, False)),
        }
        for in_yaml, root in (True, release), (False, bundle.ROOT):  # For the bytecode and the grammar.
            cost(root, write_program(top / f"first {in_yaml}", 1, in_yaml))
        taken = [[cost(*case) for case in cases.values()] for _ in range(rounds)]
    base, small, large = least = [[*map(min, zip(*each, strict=True))] for each in zip(*taken, strict=True)]
    for title, (seconds, megabytes) in zip(cases, least, strict=True):
        time, memory = seconds / base[0], megabytes / base[1]
        print(f"{title:34}{seconds:6.1f} s {time:5.2f}×{megabytes:8.0f} MB {memory:5.2f}×")
    return int(small[0] > base[0] or large[0] > 12 * base[0] or large[1] > 12 * base[1])


if __name__ == "__main__":
    sys.exit(main())
