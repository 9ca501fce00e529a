"""What a game lends to its world. It outlives a reload, and no save holds it."""

from collections.abc import Callable

from hoyle import ir
from hoyle.diagnostics import Diagnostic


class Token:
    """Stands for one world in a weak reference, which a compiled class cannot have."""


class Host:
    """Lends nothing; subclass it."""

    work_limit = 0  # For each block, if not 0.

    def actions(self, program: ir.Program) -> dict[str, Callable[..., object]]:
        """What stands in for top-level actions of the program, by their full names."""
        return {}

    def hears_errors(self) -> bool:
        """Whether it wants an error again that it has already heard of."""
        return False

    def erred(self, diagnostic: Diagnostic) -> None:
        """An error in rules has been recorded."""

    def ended(self, task: object) -> None:
        """A task is over."""
