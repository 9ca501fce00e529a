"""Pyodide, TypeScript and esbuild, as `npm ci` puts them in frontend/."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
MODULES = ROOT / "frontend/node_modules"

needs_pyodide = pytest.mark.skipif(
    not ((shutil.which("node") and (MODULES / "pyodide").is_dir()) or os.environ.get("CI")),
    reason="this needs Node, and `npm ci` in frontend/",
)


def run(program, *arguments, cwd=None):
    done = subprocess.run(
        [shutil.which(program, path=MODULES / ".bin") or program, *map(str, arguments)],
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert done.returncode == 0, (done.stdout + done.stderr)[-3000:]
    return done.stdout
