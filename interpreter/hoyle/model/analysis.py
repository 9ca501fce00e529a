"""Facts about checked code."""

from collections.abc import Callable, Iterator

from hoyle import ir
from hoyle.model.functions import DRAWS
from hoyle.trees import Placed, children, walk

_EFFECTS = (
    *(ir.Spawn, ir.Move, ir.Destroy, ir.Become, ir.Transfer, ir.Do, ir.Emit, ir.Signal, ir.Timer),
    *(ir.Apply, ir.Remove, ir.Grant, ir.Activate, ir.Remember, ir.Settle, ir.Shuffle),
)
_FIXED = (
    ir.Value,
    ir.ConstOf,
    ir.FirstOf,
    ir.Unary,
    ir.Binary,
    ir.Conditional,
    ir.ListOf,
    ir.MapOf,
    ir.RecordOf,
    ir.Field,
    ir.Subscript,
)


def is_fixed(expr: ir.Expr) -> bool:
    """Whether it plainly has one value, in every world and at every time."""
    return all(isinstance(part, _FIXED) for part in walk(expr))


def is_numeric(kind: ir.Type) -> bool:
    return kind in (ir.NUMBER, ir.DURATION)


def may_move(kind: ir.Type) -> bool:
    """Whether a watched value of this type could be a line rather than a plain number."""
    return kind in (ir.NUMBER, ir.DURATION, ir.UNKNOWN)


def is_structural(expr: ir.Expr) -> bool:
    """Whether it names an object by the tree alone, which cannot fail and reads no prop."""
    while isinstance(expr, ir.Parent | ir.Ancestor):
        expr = expr.target
    return isinstance(expr, ir.Self | ir.Singleton | ir.LocalOf)


def free_locals(*roots: Placed | None) -> list[ir.Local]:
    """The locals that the code uses and does not itself introduce, in order of first use."""
    used: dict[ir.Local, None] = {}
    bound: set[ir.Local] = set()
    for part in (part for root in roots if root is not None for part in walk(root)):
        if isinstance(part, ir.LocalOf):
            used[part.local] = None
        elif isinstance(part, ir.Halt | ir.SkillStep):
            used[part.event] = None
        elif isinstance(part, ir.Let | ir.For | ir.Query | ir.Loop | ir.Decide):
            bound.add(part.local)
    return [local for local in used if local not in bound]


def kept_by(timer: ir.Timer) -> list[ir.Local]:
    """The locals that a timer must keep."""
    return free_locals(timer if timer.repeats else timer.body)


def contains(root: Placed, *kinds: type) -> bool:
    return any(isinstance(part, kinds) for part in walk(root))


def reached(root: Placed, program: ir.Program, enters: Callable[[ir.Function], bool]) -> Iterator[Placed]:
    """Its parts, the functions that it may call, and the same of those that `enters` accepts."""
    pending, seen = [root], set[ir.Function]()
    for body in pending:
        for part in walk(body):
            yield part
            called: list[ir.Function] = []
            if isinstance(part, ir.Call):
                called = [part.function]
            elif isinstance(part, ir.MethodCall):
                called = [t.functions[part.name] for t in program.types.values() if part.name in t.functions]
            for function in called:
                yield function
                if function not in seen and enters(function):
                    seen.add(function)
                    pending += [function.body, *(d for _, d in function.parameters if d is not None)]


def is_pure(root: Placed, program: ir.Program, chance: bool = False) -> bool:
    """Whether evaluating it surely changes and asks nothing, nor draws chance unless `chance` allows that."""
    return not any(
        isinstance(part, ir.Spawn | ir.Emit | ir.Try | ir.Decide)
        or (isinstance(part, ir.Builtin) and part.name in DRAWS and not chance)
        or (isinstance(part, ir.Function) and not part.pure)
        for part in reached(root, program, lambda function: True)
    )


def acts(statement: ir.Statement, program: ir.Program) -> bool:
    """Whether a scenario's statement may change the world. Its blocks and waiting actions do not count."""
    roots: list[Placed] = [statement]
    if isinstance(statement, ir.If | ir.For | ir.Repeat | ir.Pick | ir.ExpectRefused):
        roots = [part for part in children(statement) if not isinstance(part, ir.Block)]
    return any(
        isinstance(part, _EFFECTS) or (isinstance(part, ir.Assign) and isinstance(part.target, ir.Read))
        for root in roots
        for part in reached(root, program, lambda function: not (function.pure or function.waits))
    )


def loop_locals(line: ir.PassiveLine) -> list[ir.Local]:
    return [part.local for part in line.scope if isinstance(part, ir.Loop)]
