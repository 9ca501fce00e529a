"""Runs the example or the tests in .venv, which it makes and fills when it has to.

Usage: python3 scripts/dev.py example|test|install [ARGUMENT]...
"""

import compileall
import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# What each job needs installed, and the module that it runs.
JOBS = {
    "example": (".", ["hoyle", "run", "examples/injuries"]),
    "test": (".[dev]", ["pytest", "-q", "-n", "auto"]),
    "install": (".[dev]", ["hoyle", "--version"]),
}


def install(requirement: str) -> None:
    stamp = VENV / f"installed {requirement}.txt"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing Hoyle into {VENV}", file=sys.stderr)
    if not (PYTHON.exists() and any(PYTHON.parent.glob("pip*"))):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "--editable", requirement], cwd=ROOT, check=True)
    stamp.write_text(wanted)


def main(arguments: list[str]) -> int | str:
    if sys.version_info < (3, 11):  # noqa: UP036
        return f"Hoyle needs Python 3.11 or later, and this is {sys.version.split()[0]}."
    if not arguments or arguments[0] not in JOBS:
        return __doc__
    requirement, module = JOBS[arguments[0]]
    try:
        install(requirement)
        # pip leaves an editable install without bytecode, and Python may be told not to write any.
        compileall.compile_dir(ROOT / "interpreter", quiet=2)
        return subprocess.call([str(PYTHON), "-m", *module, *arguments[1:]], cwd=ROOT)
    except subprocess.CalledProcessError:
        return "The install failed. It needs Python's venv module and a way to reach PyPI."
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
