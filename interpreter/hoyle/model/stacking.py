"""What a second application of a status can do."""

from typing import Literal, NamedTuple


class Stacking(NamedTuple):
    """One mode. The first status lives on if the mode has a `time`, which says what becomes of its end."""

    argument: Literal["count", "prop"] | None = None  # What follows the mode's name.
    time: Literal["kept", "latest", "summed", "restarted"] | None = None
    takes_props: bool = False  # The first gets the newcomer's props.
    adds_stacks: bool = False


STACKING = {
    "replace": Stacking(),
    "extend": Stacking(time="latest", takes_props=True),
    "prolong": Stacking(time="summed", takes_props=True),
    "stack": Stacking("count", time="restarted", adds_stacks=True),
    "independent": Stacking("count"),
    "keep": Stacking(time="kept"),
    "strongest": Stacking("prop"),
}
