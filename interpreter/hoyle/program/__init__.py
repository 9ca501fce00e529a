"""Files to ready rules: paths, `use` and hoyle.toml."""

from hoyle.program.files import Files
from hoyle.program.loader import Loaded, UnknownSetting, build, load, load_all, load_plan, load_texts
from hoyle.program.plans import ModFolder, Plan, WrongCall, find_plan, find_plans, plan_around
from hoyle.program.sources import ParseCache, Snapshot, SourceFile

__all__ = [
    "Files",
    "Loaded",
    "ModFolder",
    "ParseCache",
    "Plan",
    "Snapshot",
    "SourceFile",
    "UnknownSetting",
    "WrongCall",
    "build",
    "find_plan",
    "find_plans",
    "load",
    "load_all",
    "load_plan",
    "load_texts",
    "plan_around",
]
