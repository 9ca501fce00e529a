"""A world as versioned JSON text, and back, under the same rules or edited ones."""

from hoyle.runtime.saves.format import VERSION, SaveError
from hoyle.runtime.saves.restoring import rebuilt, restore
from hoyle.runtime.saves.saving import save

__all__ = ["VERSION", "SaveError", "rebuilt", "restore", "save"]
