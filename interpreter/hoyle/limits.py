"""The stated limits, each well above real use, past which input is refused."""

import sys

FILE_BYTES = 2_000_000
CONFIG_CHARACTERS = 100_000  # In hoyle.toml.
USE_DEPTH = 500  # Files that each use the next.
TOKENS = 300_000  # Words, numbers and signs in one file.
NESTING = 100  # Levels of brackets, blocks, YAML collections or values.
CHAIN = 400  # Operators, dots, calls or `else if`s, each applied to the result of the last.
SYNTAX_ERRORS = 200  # In one file, after which it is read no further.
YAML_NODES = 500_000  # In one file, with aliases expanded.
TABLE_BYTES = 50_000_000  # In one table's file.
UNPACKED_BYTES = 300_000_000  # In one workbook.
TABLE_ROWS = 200_000
TABLE_CELLS = 3_000_000  # Up to the last row and the last column that are filled.
NUMBER = 10**300
SECONDS = 10**18  # In the life of a world.
ITEMS = 1_000_000  # In one list, map or text, with those of the values inside it.
HELD_ITEMS = 10_000_000  # In all the lists, maps and texts that a world's props and timers hold.
OBJECTS = 200_000  # Alive at once; timers likewise.
STREAMS = 100_000  # Of chance, in one world.
STREAM_NAME = 200  # Characters.
TREE_DEPTH = 100  # Objects inside objects.
CALL_DEPTH = 400  # Handlers, actions and range ends inside one another.
PYTHON_FRAMES = 10_000  # What Python's own limit is raised to, for rules that nest as deep as these allow.
FORMULA_DEPTH = 1_000  # Formulas that each call the next.
SETTLE_ROUNDS = 1_000
WORK = 2_000_000  # Loop turns and calls, in one tick or one call from outside.
ABANDONED_WORK = 20_000_000  # In all the blocks that pass a world's own limit in one tick.
SCENARIO_WORK = 8_000_000  # In all the statements of a scenario, apart from its waits.
WAIT_WORK = 1_000_000_000  # In all the ticks of one wait.
BUSY_TICKS = 5_000_000  # Ticks on which something happens, in one wait.
GRID_TILES = 65_536  # In one map, range, line or drawing.
MOMENTS = 200_000  # In one recorded timeline.
CHARTED_OBJECTS = 1_000  # Followed at once for charts, oldest first.
CHARTED_PROPS = 20_000  # Of objects that are gone, kept for charts in one run.
CHART_CORNERS = 100_000  # In one chart's line, past which its busy times become a band.
CHARTED_CORNERS = 1_000_000  # In all of a run's charts, beyond a few thousand for each.
RUNS = 10_000_000  # Of a simulation, at one point.
SWEEP_POINTS = 1_000
WORKERS = 256  # Processes on one machine.
SAVE_CHARACTERS = 200_000_000
BLOCK_MATCHING = 20_000_000  # Words compared to find a save's edited blocks; any left count as gone.
UNDO = 100  # Inputs that the prompt can take back.
EDITOR_FOLDERS = 2_000  # Searched for rules under a folder that an editor has open.
MESSAGE_BYTES = 32_000_000  # In one message to `hoyle serve`.
GONE_OBJECTS = 10_000  # The newest that a client of it can still read.
FRAME_ERRORS = 1_000  # The latest, kept for its next frame.


def make_room() -> None:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), PYTHON_FRAMES))
