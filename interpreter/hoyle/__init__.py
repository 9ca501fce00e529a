"""Hoyle: a rules language and interpreter for game content.

rules = hoyle.load("camp.hoyle")
world = rules.world(seed=1)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hoyle.api.errors import Question, Refused, RuleError, UnknownName
    from hoyle.api.feeds import Change, Feed
    from hoyle.api.objects import Object, Option
    from hoyle.api.rules import Rules, load, load_stored, load_texts
    from hoyle.api.subscriptions import Happening
    from hoyle.api.tasks import Task
    from hoyle.api.values import Record
    from hoyle.api.world import World
    from hoyle.diagnostics import CheckError, Diagnostic
    from hoyle.explain import Why
    from hoyle.runtime.saves import SaveError

__all__ = [
    "Change",
    "CheckError",
    "Diagnostic",
    "Feed",
    "Happening",
    "Object",
    "Option",
    "Question",
    "Record",
    "Refused",
    "RuleError",
    "Rules",
    "SaveError",
    "Task",
    "UnknownName",
    "Why",
    "World",
    "load",
    "load_stored",
    "load_texts",
]

# Each is imported when it is first used, so that a command pays only for what it needs.
_HOMES = {
    "api.errors": ("Question", "Refused", "RuleError", "UnknownName"),
    "api.feeds": ("Change", "Feed"),
    "api.subscriptions": ("Happening",),
    "api.objects": ("Object", "Option"),
    "api.rules": ("Rules", "load", "load_stored", "load_texts"),
    "api.tasks": ("Task",),
    "api.values": ("Record",),
    "api.world": ("World",),
    "diagnostics": ("CheckError", "Diagnostic"),
    "explain": ("Why",),
    "runtime.saves": ("SaveError",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(f"hoyle.{home}"), name))
        raise AttributeError(f"module 'hoyle' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
