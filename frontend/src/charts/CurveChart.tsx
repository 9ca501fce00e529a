// Means with their intervals, along a const: one curve or several, each with its own colour and shape.

import { minIndex } from "d3-array";
import { useState } from "preact/hooks";
import { useWidth } from "../ui/hooks";
import { around, type Range } from "./axes";
import type { CurvePoint, Curves } from "./data";
import { layOut, Plot } from "./Plot";

// Their counts have no common factor, so that no pair comes again in seventy curves.
const COLOURS = 10;
const SHAPES = [
  "m-4,0a4,4 0 1 0 8,0a4,4 0 1 0 -8,0",
  "m-3.5,-3.5h7v7h-7z",
  "m0,-5l5,8.5h-10z",
  "m0,-5l5,5l-5,5l-5,-5z",
  "m0,5l5,-8.5h-10z",
  "m-1.5,-5h3v3.5h3.5v3h-3.5v3.5h-3v-3.5h-3.5v-3h3.5z",
  "m5,0l-8.5,5v-10z",
];
const shapeOf = (curve: number) => SHAPES[curve % SHAPES.length];
const colourOf = (curve: number) => ({ color: `var(--series-${curve % COLOURS})` });

interface Props {
  data: Curves;
  ghost?: Curves | undefined;
  onPick?(curve: number, point: number): void;
}

export function CurveChart({ data, ghost, onPick }: Props) {
  const [holder, width] = useWidth();
  const [pointed, setPointed] = useState<number | null>(null);
  const [alone, setAlone] = useState<number | null>(null);
  const { curves, names, target } = data;
  const every = [...curves, ...(ghost?.curves ?? [])].flatMap((curve) => curve.points);
  const range: Range = names
    ? [-0.5, names.length - 0.5]
    : around(
        every.map((point) => point.x),
        0.04,
      );
  const layout = layOut(
    width,
    220,
    {
      range,
      unit: data.xUnit,
      title: data.along,
      names,
      whole: data.xUnit === "number" && every.every((point) => Number.isInteger(point.x)),
    },
    {
      range: around([target, ...every.flatMap((point) => [point.y, point.low, point.high])]),
      unit: data.unit,
    },
  );
  const { y, left, right } = layout;
  const x = (point: CurvePoint, curve: number) =>
    layout.x(point.x + (names ? ((curve + 0.5) / curves.length - 0.5) * 0.6 : 0));

  const stops = curves.flatMap(({ name, points }, curve) =>
    alone === null || alone === curve ? points.map((point, index) => ({ name, curve, index, point })) : [],
  );
  const nearest = (across: number, down: number) =>
    minIndex(stops, ({ point, curve }) => Math.hypot(x(point, curve) - across, (y(point.y) - down) / 2));
  const stop = stops[pointed ?? -1];

  function draw(points: CurvePoint[], curve: number) {
    const path = (piece: (point: CurvePoint, at: number) => string) =>
      points.map((point) => piece(point, x(point, curve))).join("");
    const isDense = !names && points.length * 12 > right - left;
    const cap = isDense ? "" : "m-3,0h6m-3,0";
    return (
      <>
        <path
          class={isDense ? "intervals dense" : "intervals"}
          d={path(({ low, high }, at) =>
            low === null || high === null ? "" : `M${at},${y(low)}${cap}V${y(high)}${cap}`,
          )}
        />
        {!names && <path class="line" d={path((point, at) => `L${at},${y(point.y)}`).replace("L", "M")} />}
        {!isDense && <path class="shapes" d={path((point, at) => `M${at},${y(point.y)}${shapeOf(curve)}`)} />}
      </>
    );
  }

  const legend = curves.length > 1 && (
    <ul class="key">
      {curves.map(({ name }, curve) => (
        <li key={name}>
          <button
            type="button"
            title="Show this curve alone"
            aria-pressed={alone === curve}
            onClick={() => setAlone(alone === curve ? null : curve)}
          >
            <svg viewBox="-6 -6 12 12" style={colourOf(curve)} aria-hidden="true">
              <path class="shapes" d={`M0,0${shapeOf(curve)}`} />
            </svg>
            {name}
          </button>
        </li>
      ))}
    </ul>
  );

  return (
    <Plot
      holder={holder}
      layout={layout}
      title={data.title}
      label={`${data.title} against ${data.along}`}
      reading={stop ? [stop.name, stop.point.text].filter(Boolean).join(", ") : null}
      note={data.note}
      position={(pointed ?? 0) / stops.length}
      legend={legend}
      onPoint={(across, down) => setPointed(nearest(across, down))}
      onLeave={() => setPointed(null)}
      onStep={(by) => setPointed(Math.max(0, Math.min(stops.length - 1, (pointed ?? -1) + by)))}
      onPick={(across, down = 0) => {
        const picked = across === undefined ? stop : stops[nearest(across, down)];
        if (picked) onPick?.(picked.curve, picked.index);
      }}
    >
      {target !== null && <line class="rule" x1={left} x2={right} y1={y(target)} y2={y(target)} />}
      {ghost?.curves.map(({ name, points }, curve) => (
        <g key={name} class="series ghost">
          {draw(points, curve)}
        </g>
      ))}
      {curves.map(({ name, points }, curve) => (
        <g
          key={name}
          class={alone === null || alone === curve ? "series" : "series dim"}
          style={colourOf(curve)}
        >
          {draw(points, curve)}
        </g>
      ))}
      {stop && <circle class="ring" cx={x(stop.point, stop.curve)} cy={y(stop.point.y)} r={8} />}
    </Plot>
  );
}
