// How many runs gave each value of a measure, with the mean as a dashed line, and the runs of note.

import { max, min, minIndex, pairs } from "d3-array";
import { useState } from "preact/hooks";
import { useWidth } from "../ui/hooks";
import { around } from "./axes";
import type { Distribution, Run } from "./data";
import { layOut, Plot } from "./Plot";

interface Props {
  data: Distribution;
  ghost?: Distribution | undefined;
  onRun(run: Run): void;
}

/** A bar for a single value stands over it, and is as wide as its neighbours allow. */
function barsOf({ bins }: Distribution) {
  const half = 0.4 * (min(pairs(bins), ([a, b]) => b.start - a.start) ?? 1);
  return bins.map((bin) =>
    bin.start < bin.end ? bin : { ...bin, start: bin.start - half, end: bin.end + half },
  );
}

export function Histogram({ data, ghost, onRun }: Props) {
  const [holder, width] = useWidth();
  const [pointed, setPointed] = useState<number | null>(null);
  const [bars, earlier] = [barsOf(data), ghost ? barsOf(ghost) : []];
  const every = [...bars, ...earlier];
  const range = around(
    every.flatMap((bar) => [bar.start, bar.end]),
    bars.length > 2 ? 0.02 : 0.4,
  );
  const layout = layOut(
    width,
    130,
    {
      range,
      unit: data.unit,
      names: data.names,
      whole: data.unit === "number" && data.bins.every((bin) => Number.isInteger(bin.start)),
    },
    { range: [0, 1.05 * (max(every, (bar) => bar.runs) || 1)], unit: "number", whole: true },
  );
  const { x, y, top, bottom } = layout;
  const draw = ({ start, end, runs }: (typeof bars)[number], style: string) => (
    <rect
      key={start}
      class={style}
      x={x(start) + 0.5}
      width={Math.max(1, x(end) - x(start) - 1)}
      y={y(runs)}
      height={bottom - y(runs)}
    />
  );

  const legend = (
    <ul class="key runs">
      {data.runs.map((run) => (
        <li key={run.rank}>
          <button type="button" onClick={() => onRun(run)}>
            {run.rank} <b>{run.text}</b> seed {run.seed}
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
      label={`the distribution of ${data.title}`}
      reading={bars[pointed ?? -1]?.text ?? null}
      note={data.note}
      position={(pointed ?? 0) / bars.length}
      legend={legend}
      onPoint={(pixel) => setPointed(minIndex(bars, (bar) => Math.abs(x((bar.start + bar.end) / 2) - pixel)))}
      onLeave={() => setPointed(null)}
      onStep={(by) => setPointed(Math.max(0, Math.min(bars.length - 1, (pointed ?? -1) + by)))}
    >
      <g>{bars.map((bar, index) => draw(bar, index === pointed ? "bar pointed" : "bar"))}</g>
      <g>{earlier.map((bar) => draw(bar, "bar ghost"))}</g>
      {data.mean !== null && <line class="rule" x1={x(data.mean)} x2={x(data.mean)} y1={top} y2={bottom} />}
    </Plot>
  );
}
