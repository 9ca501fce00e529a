"""Charts, as the data and layout that Plotly draws."""

from collections.abc import Sequence
from html import escape
from itertools import cycle, pairwise
from typing import Any, NamedTuple

from hoyle import numbers
from hoyle.output.terminal import plain
from hoyle.sim.jobs import Unit, where
from hoyle.sim.quantities import Quantity, time_unit
from hoyle.sim.reports import wording
from hoyle.sim.studies import Study
from hoyle.sim.summaries import Summary
from hoyle.timeline.recording import Series
from hoyle.web.page import Figure

# Told apart by most who are colour-blind.
_COLOURS = ("#2f7ed8", "#e06c00", "#009e73", "#cc79a7", "#8a63d2", "#b39700", "#56b4e9", "#888888")
_ALERTS = {
    "safe": "#3aa76d",
    "watch": "#d9c22b",
    "caution": "#ee9422",
    "danger": "#e0483c",
    "fatal": "#9c1458",
}
_DASHED = {"color": "#888888", "width": 1.5, "dash": "dash"}


def _text(words: str) -> str:
    """Plotly would read tags and entities."""
    return escape(plain(words), quote=False)


class _Scale(NamedTuple):
    """The steps in one unit of an axis, and what follows its numbers."""

    size: int = numbers.ONE
    suffix: str = ""

    @classmethod
    def fitting(cls, unit: Unit, largest: int) -> "_Scale":
        if unit == "duration":
            return cls(*time_unit(largest))
        return cls(numbers.ONE // 100, "%") if unit == "bool" else cls()

    def of(self, steps: int | None) -> float | None:
        return None if steps is None else steps / self.size

    def axis(self, title: str = "", **more: Any) -> dict[str, Any]:
        return {"ticksuffix": self.suffix, **more} | ({"title": {"text": _text(title)}} if title else {})


def _rule(axis: str, at: float | None) -> dict[str, Any]:
    """A dashed line across the chart."""
    other = "y" if axis == "x" else "x"
    ends = {f"{axis}0": at, f"{axis}1": at, f"{other}0": 0, f"{other}1": 1}
    return {"type": "line", f"{other}ref": "paper", "line": _DASHED, **ends}


def over_time(series: Series, end: int) -> Figure:
    """A prop, over the bands of its stages."""
    least, most = min(series.values), max(series.values)
    margin = (most - least) // 12 + 1
    floor, ceiling = least - margin, most + margin
    time = _Scale.fitting("duration", end)
    scale = _Scale.fitting("duration" if series.is_duration else "number", max(-least, most))
    shapes, names = [], []
    edges = [floor if band.start is None else min(ceiling, max(floor, band.start)) for band in series.bands]
    for at, (low, high) in enumerate(pairwise([*edges, ceiling])):
        band = series.bands[at]
        if low < high:
            across = {"xref": "paper", "x0": 0, "x1": 1, "y0": scale.of(low), "y1": scale.of(high)}
            fill = {"fillcolor": _ALERTS[band.alert], "opacity": 0.13 + at % 2 * 0.09, "line": {"width": 0}}
            shapes.append({"type": "rect", "layer": "below", **across, **fill})
            beside = {"xref": "paper", "x": 1, "xanchor": "left", "y": scale.of((low + high) // 2)}
            names.append({"text": _text(band.name), "showarrow": False, **beside})
    points = list(series.outline())
    line = {
        "x": [time.of(moment) for moment, _ in points],
        "y": [scale.of(value) for _, value in points],
        "mode": "lines" if end else "lines+markers",
        "line": {"color": _COLOURS[0], "width": 2},
        "hovertemplate": "%{y} at %{x}<extra></extra>",
    }
    layout = {
        "height": 180,
        "showlegend": False,
        "margin": {"l": 55, "r": 90, "t": 6, "b": 28},
        "xaxis": time.axis(range=[0, time.of(end) or 1]),
        "yaxis": scale.axis(range=[scale.of(floor), scale.of(ceiling)]),
        "shapes": shapes,
        "annotations": names,
    }
    return {"data": [line, *_spans(series, time, scale)], "layout": layout}


def _spans(series: Series, time: _Scale, scale: _Scale) -> list[dict[str, Any]]:
    """A box for each, from its lowest to its highest."""
    corners = [
        corner
        for start, end, low, high in series.spans
        for corner in ((start, low), (start, high), (end, high), (end, low), (start, low), (None, None))
    ]
    boxes = {
        "x": [time.of(moment) for moment, _ in corners],
        "y": [scale.of(value) for _, value in corners],
        "mode": "lines",
        "fill": "toself",
        "fillcolor": f"{_COLOURS[0]}55",
        "line": {"color": f"{_COLOURS[0]}55", "width": 1},
        "hoveron": "points",
        "hovertemplate": "the band's edge is %{y}<extra></extra>",
    }
    return [boxes] if corners else []


def distribution(summary: Summary) -> Figure:
    """A histogram, with the mean as a dashed line."""
    bins, unit = summary.histogram, summary.unit
    labels = [wording.bin_label(part, unit) for part in bins]
    scale = _Scale.fitting(unit, max(-summary.lowest.value, summary.highest.value))
    is_named = unit == "bool" or len(bins) == 1
    bars = {
        "type": "bar",
        "x": labels if is_named else [scale.of((part.start + part.end) // 2) for part in bins],
        "y": [part.runs for part in bins],
        "hovertext": [f"{label}: {part.runs:,}" for label, part in zip(labels, bins, strict=True)],
        "hoverinfo": "text",
        "marker": {"color": _COLOURS[0]},
    }
    layout = {
        "height": 220,
        "bargap": 0.4 if is_named else 0.06,
        "xaxis": {"type": "category"} if is_named else scale.axis(),
        "yaxis": _Scale().axis("runs"),
        "shapes": [] if is_named else [_rule("x", scale.of(summary.estimate.mean))],
    }
    return {"data": [bars], "layout": layout}


def sweep(study: Study, name: str, target: int | None = None) -> Figure:
    """A measure along the first const, with its intervals: one curve for each mix of the other consts."""
    axis, unit = study.axes[0], study.units[name]
    largest = max(abs(f.measures[name].estimate.mean) for f in study.findings if name in f.measures)
    scale, along = _Scale.fitting(unit, largest), _along(list(axis.quantities.values()))
    traces: list[dict[str, Any]] = []
    for curve, colour in zip(study.curves(), cycle(_COLOURS)):
        points = [(f.job.values[0][1], f.measures[name].estimate) for f in curve if name in f.measures]
        if axis.quantities:
            points.sort(key=lambda point: axis.quantities[point[0]].value)
        x = [along.of(axis.quantities[at].value) if axis.quantities else _text(at) for at, _ in points]
        label = _text(where(curve[0].job.values[1:]))
        error = {
            "array": [scale.of(None if e.high is None else e.high - e.mean) for _, e in points],
            "arrayminus": [scale.of(None if e.low is None else e.mean - e.low) for _, e in points],
        }
        traces.append(
            {
                "name": label,
                "x": x,
                "y": [scale.of(found.mean) for _, found in points],
                "error_y": {**error, "thickness": 1.5, "width": 4, "color": colour},
                "mode": "lines+markers" if axis.quantities else "markers",
                "line": {"color": colour, "width": 2},
                "marker": {"color": colour, "size": 7},
                "hovertext": [_text(f"{at}: {wording.mean(found, unit)}") for at, found in points],
                "hoverinfo": "text+name" if label else "text",
            }
        )
    layout = {
        "height": 330,
        "showlegend": len(traces) > 1,
        "legend": {"orientation": "h", "y": 1, "yanchor": "bottom"},
        "scattermode": "overlay" if axis.quantities else "group",
        "xaxis": along.axis(axis.const, type="linear" if axis.quantities else "category"),
        "yaxis": scale.axis(name),
        "shapes": [] if target is None else [_rule("y", scale.of(target))],
    }
    return {"data": traces, "layout": layout}


def _along(quantities: Sequence[Quantity]) -> _Scale:
    if any(quantity.is_duration for quantity in quantities):
        return _Scale.fitting("duration", max(abs(quantity.value) for quantity in quantities))
    return _Scale.fitting("bool" if any(quantity.is_percentage for quantity in quantities) else "number", 0)
