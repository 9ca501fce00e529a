// The bands of a prop's stages, and their key. A name is written beside its band only where it fits.

import { LETTER } from "./axes";
import type { Series } from "./data";
import { show, toSteps } from "./exact";
import type { Layout } from "./Plot";

export function stageOf({ stages }: Series, value: bigint | null) {
  return stages.findLast(({ start }) => value !== null && (start === null || toSteps(start) <= value));
}

/** The room to keep for names. A narrow chart has none to spare, and leaves them to its key. */
export function roomForNames({ stages }: Series, width: number): number {
  const sizes = stages.map(({ name }) => name.length * LETTER + 6);
  return width < 420 ? 0 : Math.max(0, ...sizes.filter((size) => size < width / 5));
}

const styleOf = (alert: string, index: number) => `band ${alert} ${index % 2 ? "deep" : ""}`;

export function Bands({ series: { stages }, layout }: { series: Series; layout: Layout }) {
  const { y, width, left, right, top, bottom } = layout;
  const edges = [...stages.map(({ start }) => (start === null ? bottom : y(+start))), top];
  const within = (edge = top) => Math.min(bottom, Math.max(top, edge));
  return stages.map(({ name, alert }, index) => {
    const [low, high] = [within(edges[index]), within(edges[index + 1])];
    const fits = low - high >= 12 && name.length * LETTER < width - right - 6;
    return (
      low > high && (
        <g key={name} class={styleOf(alert, index)}>
          <rect x={left} width={right - left} y={high} height={low - high} />
          {fits && (
            <text x={right + 6} y={(low + high) / 2} dy="0.32em">
              {name}
            </text>
          )}
        </g>
      )
    );
  });
}

export function StageKey({ series: { stages, spans, unit } }: { series: Series }) {
  return (
    <ul class="key">
      {stages.map(({ name, start, alert }, index) => (
        <li key={name}>
          <i class={styleOf(alert, index)} />
          {start === null ? name : `${name} ≥ ${show(toSteps(start), unit)}`}
        </li>
      ))}
      {spans.length > 0 && (
        <li>
          <i class="span" />
          its lowest to its highest, where it turns too often to keep
        </li>
      )}
    </ul>
  );
}
