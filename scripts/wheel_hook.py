"""A build hook that adds the parse tables to a wheel and, if asked, the runtime as C, by mypyc.

Compiled code checks each annotation as it runs, and no class outside it can inherit from one inside.
"""

import os
import runpy
import shutil
import subprocess
import sys
import tempfile
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

COMPILES = os.environ.get("HATCH_BUILD_HOOK_ENABLE_CUSTOM") in ("1", "true")
COMPILED = ["model/specs.py", "runtime/chance.py"] + [
    f"runtime/{layer}/[a-z]*.py" for layer in ("reactive", "state", "props", "time", "objects", "features")
]
# Python sees Ctrl-C only in its own code, so the clock stays that. The rest are inherited from, or cold.
KEPT = {"clock", "host", "journal", "asking", "history", "refusals", "memory", "scripting", "interactions"}

SETUP = """
import sys, setuptools, mypyc.build
modules = mypyc.build.mypycify(sys.argv[1:], opt_level="1", debug_level="0", group_name="hoyle.compiled")
setuptools.setup(ext_modules=modules, packages=[], script_args=["-q", "build_ext", "--build-lib", "built"])
"""


class WheelHook(BuildHookInterface[Any]):
    def dependencies(self) -> list[str]:
        return ["mypy>=2.5,<2.6", "setuptools"] if COMPILES else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable" and COMPILES:
            raise SystemExit("An editable install runs the source files, so it cannot be compiled.")
        self.folder = tempfile.TemporaryDirectory()
        if version != "editable":
            tables = runpy.run_path(str(Path(self.root, "interpreter/hoyle/syntax/tables.py")))
            build_data["force_include"][tables["ship"](self.folder.name)] = "hoyle/syntax/tables.json"
        if COMPILES:
            self.compile(build_data)

    def compile(self, build_data: dict[str, Any]) -> None:
        """It works on a copy of the source."""
        top = Path(self.folder.name)
        package = shutil.copytree(Path(self.root, "interpreter", "hoyle"), top / "hoyle")
        (package / "__init__.py").write_text("")  # Else mypy would read all the tools and their libraries.
        files = sorted(
            file for pattern in COMPILED for file in package.glob(pattern) if file.stem not in KEPT
        )
        names = [str(file.relative_to(top)) for file in files]
        subprocess.run([sys.executable, "-c", SETUP, "--follow-imports=silent", *names], cwd=top, check=True)
        for file in (top / "built").rglob(f"*{EXTENSION_SUFFIXES[0]}"):
            build_data["force_include"][str(file)] = file.relative_to(top / "built").as_posix()
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
