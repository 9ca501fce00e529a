"""The stated limits, each well above real use, past which input is refused."""

FILE_BYTES = 2_000_000
USE_DEPTH = 500  # Files that each use the next.
NESTING = 100  # Levels of brackets, blocks or YAML collections.
CHAIN = 400  # Operators, dots, calls or `else if`s, each applied to the result of the last.
SYNTAX_ERRORS = 200  # In one file, after which it is read no further.
YAML_NODES = 500_000  # In one file, with aliases expanded.
NUMBER = 10**18
ITEMS = 1_000_000  # In one list, map or text.
OBJECTS = 200_000  # Alive at once; timers likewise.
TREE_DEPTH = 100  # Objects inside objects.
CALL_DEPTH = 32  # Handlers, actions and range ends inside one another.
SETTLE_ROUNDS = 1_000
WORK = 2_000_000  # Loop turns and calls, in one tick or one call from outside.
BUSY_TICKS = 5_000_000  # Ticks on which something happens, in one wait.
GRID_TILES = 65_536  # In one map, range, line or drawing.
MOMENTS = 200_000  # In one recorded timeline.
CHARTED_OBJECTS = 1_000  # Followed at once for charts, oldest first.
CHARTED_PROPS = 20_000  # Kept for charts, in one run.
SAVE_CHARACTERS = 200_000_000
