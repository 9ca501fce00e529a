"""A comparison as JSON data, and as one outline that is written for a terminal, as Markdown and as a page."""

import re
from collections.abc import Iterator, Sequence
from difflib import unified_diff
from typing import Any, NamedTuple

from hoyle.compare.declarations import Change
from hoyle.compare.saves import Obstacle
from hoyle.compare.scenarios import Move, Pair
from hoyle.output.rounding import number_data
from hoyle.output.terminal import Style, counted, paint, plain, table
from hoyle.reference.formats import in_markdown
from hoyle.sim.reports.wording import mean_and_interval
from hoyle.web import blocks
from hoyle.web.page import page

_MARKS: dict[str, Style] = {"-": "grave", "+": "good"}


class Heading(str):
    pass


class Listing(NamedTuple):
    lines: list[str]


Part = str | Listing | list[Sequence[str]]


class Comparison(NamedTuple):
    """`doubtful` counts the measures that may have moved by chance alone. Ctrl-C leaves it not `complete`."""

    title: str
    declarations: list[Change]
    scenarios: list[Pair]
    doubtful: int
    runs: int
    obstacles: list[Obstacle]
    complete: bool

    def data(self) -> dict[str, Any]:
        keys = ("name", "change", "kind", "old", "new", "follows")
        return {
            "declarations": [{key: getattr(each, key) for key in keys} for each in self.declarations],
            "scenarios": [
                {
                    "name": pair.name,
                    **dict(
                        zip(
                            ("old", "new", "old_failed", "new_failed"),
                            (*pair.statuses, *pair.failed),
                            strict=True,
                        )
                    ),
                    "measures": {name: _move_data(move) for name, move in pair.moves.items()},
                }
                for pair in self.scenarios
            ],
            "doubtful": self.doubtful,
            "saves": [obstacle._asdict() for obstacle in self.obstacles],
        }

    def outline(self) -> Iterator[Part]:
        names: list[Sequence[str]] = [
            (each.name.removesuffix(each.new) + each.old, each.name)
            for each in self.declarations
            if each.kind == "name"
        ]
        yield from _section("Renamed", ("old", "new"), names)
        values: list[Sequence[str]] = [
            (*row, ", ".join(each.follows)) for each in self.declarations for row in each.rows
        ]
        yield from _section("Values", ("name", "old", "new", "follows from"), values)
        rules = [each for each in self.declarations if each.kind == "rule"]
        yield from [Heading("Rules")] * bool(rules)
        for rule in rules:
            yield f"{rule.name} is {rule.change}:"
            lines = unified_diff((rule.old or "").splitlines(), (rule.new or "").splitlines(), n=2)
            yield Listing(["…" if line[0] == "@" else f"{line[0]} {line[1:]}" for line in list(lines)[3:]])
        flips: list[Sequence[str]] = [
            (pair.name, *map(_status, pair.statuses, pair.failed))
            for pair in self.scenarios
            if len(set(pair.statuses)) > 1 or len(set(pair.failed)) > 1
        ]
        yield from _section("Scenarios", ("scenario", "old", "new"), flips)
        moves: list[Sequence[str]] = [
            (p.name, name, *_move_cells(m)) for p in self.scenarios for name, m in p.moves.items()
        ]
        heading = f"Measures, over {'up to ' * (not self.complete)}{counted(self.runs, 'seed')}"
        yield from _section(heading, ("scenario", "measure", "old", "new", "change", "95% interval"), moves)
        if self.doubtful:
            yield f"{counted(self.doubtful, 'measure')} differed within chance. More --runs may tell."
        if self.complete and not (self.declarations or self.scenarios or self.doubtful):
            yield "Nothing has changed in meaning."
        yield Heading("Saves")
        yield "An old save is refused if it holds any of these:" if self.obstacles else "Old saves open."
        if self.obstacles:
            yield _pruned(
                [("what", "if it was renamed, add"), *((m, line or "") for m, line in self.obstacles)]
            )

    def text(self) -> str:
        lines = [paint(self.title, "faint")]
        for part in self.outline():
            if isinstance(part, str):
                lines.append(
                    "\n" + paint(part, "strong") if isinstance(part, Heading) else "  " + plain(part)
                )
            elif isinstance(part, Listing):
                lines += ("    " + paint(line, _MARKS.get(line[0], "faint")) for line in part.lines)
            else:
                rows = [[paint(cell, None if at else "faint") for cell in row] for at, row in enumerate(part)]
                lines += table(rows, left=range(len(part[0])))
        return "\n".join(lines)

    def markdown(self) -> str:
        parts = [f"## {in_markdown(self.title)}"]
        for part in self.outline():
            if isinstance(part, str):
                parts.append("### " * isinstance(part, Heading) + in_markdown(part))
            elif isinstance(part, Listing):
                code = "\n".join(map(plain, part.lines))
                fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
                parts.append(f"{fence}diff\n{code}\n{fence}")
            else:
                heading, *rows = ([in_markdown(cell) for cell in row] for row in part)
                parts.append(
                    "\n".join(f"| {' | '.join(row)} |" for row in (heading, ["---"] * len(heading), *rows))
                )
        return "\n\n".join(parts)

    def page(self, command: str, stops: Sequence[str]) -> str:
        content = [blocks.title(self.title), *(blocks.text(stop, "notice") for stop in stops)]
        label = ""
        for part in self.outline():
            if isinstance(part, Heading):
                content.append(blocks.heading(label := part))
            elif isinstance(part, str):
                content.append(blocks.text(part))
            elif isinstance(part, Listing):
                content.append(blocks.command("\n".join(part.lines)))
            else:
                content.append(blocks.card(blocks.table(part, label)))
        return page(self.title, content, command)


def _section(title: str, heading: Sequence[str], rows: list[Sequence[str]]) -> list[Part]:
    return [Heading(title), _pruned([heading, *rows])] if rows else []


def _pruned(rows: list[Sequence[str]]) -> list[Sequence[str]]:
    """Without its last column, if that is empty."""
    return rows if any(row[-1] for row in rows[1:]) else [row[:-1] for row in rows]


def _status(status: str | None, failed: int) -> str:
    return (status or "absent") + f"; {counted(failed, 'seed')} failed" * bool(failed)


def _move_data(move: Move) -> dict[str, Any]:
    _, old, new, gap = move
    steps = {"old": old and old.mean, "new": new and new.mean, "change": gap and gap.mean}
    steps |= {"low": gap and gap.low, "high": gap and gap.high}
    return {key: None if value is None else number_data(value) for key, value in steps.items()}


def _move_cells(move: Move) -> list[str]:
    unit, old, new, gap = move
    cells = [mean_and_interval(side, unit)[0] if side else "absent" for side in (old, new)]
    if gap is None:
        return [*cells, "", ""]
    size, bounds = mean_and_interval(gap, unit)
    return [*cells, "+" * (gap.mean > 0) + size, "on every seed" if gap.low == gap.high else bounds]
