// A series made ready to be read at any time, and to be drawn at any zoom.

import { bisectLeft, bisectRight, range } from "d3-array";
import type { Range } from "./axes";
import type { Series } from "./data";
import { fromFloat, ONE, rounded, show, toFloat, toSteps } from "./exact";

export type Corner = [time: number, value: number | null];

const NINTH_DECIMAL = ONE / 1_000_000_000n;

export class Track {
  readonly times: number[];
  readonly values: (number | null)[];
  readonly tick: bigint;

  constructor(readonly series: Series) {
    this.times = series.points.map(([time]) => +time);
    this.values = series.points.map(([, value]) => (value === null ? null : +value));
    this.tick = toSteps(series.tick) || 1n;
  }

  corner(index: number): [time: bigint, value: bigint | null] | undefined {
    const point = this.series.points[index];
    return point && [toSteps(point[0]), point[1] === null ? null : toSteps(point[1])];
  }

  /** It holds from one tick to the next. Between corners, a recording is true to nine decimals. */
  valueAt(time: bigint): bigint | null {
    const index = bisectRight(this.times, toFloat(time)) - 1;
    const [start, first] = this.corner(index) ?? [time, null];
    if (start === time || first === null) return first;
    const next = this.corner(index + 1);
    if (!next) return null;
    const [end, last] = next;
    const gone = time - (time % this.tick) - start;
    if (last === null || last === first || gone <= 0n || end - start <= this.tick) return first;
    return (
      rounded(first * (end - start) + (last - first) * gone, (end - start) * NINTH_DECIMAL) * NINTH_DECIMAL
    );
  }

  /** The value in words, with each that it had within that instant. */
  wordsAt(time: bigint): string {
    const { spans, unit } = this.series;
    const at = toFloat(time);
    const value = this.valueAt(time);
    if (value === null) {
      const span = spans.find(([start, end]) => +start <= at && at <= +end);
      return span
        ? `between ${show(toSteps(span[2]), unit)} and ${show(toSteps(span[3]), unit)}`
        : "no value";
    }
    const earlier = range(bisectLeft(this.times, at), bisectRight(this.times, at) - 1).slice(-3);
    const values = [...earlier.flatMap((index) => this.corner(index)?.[1] ?? []), value];
    return values.map((steps) => show(steps, unit)).join(" → ");
  }

  /** The line within a range. It is a stair where a change took one tick, or where ticks are `wide`. */
  outline([from, to]: Range, wide: boolean): Corner[] {
    const { times, values } = this;
    const tick = +this.series.tick;
    const at = (time: number): Corner => {
      const value = this.valueAt(fromFloat(time));
      return [time, value === null ? null : toFloat(value)];
    };
    const corners = range(bisectLeft(times, from), bisectRight(times, to)).map(
      (index): Corner => [times[index] ?? 0, values[index] ?? null],
    );
    const known = new Set(corners.map(([time]) => time));
    const ticks = wide
      ? range(Math.ceil(from / tick), to / tick).map((n) => toFloat(BigInt(n) * this.tick))
      : [];
    const between = [from, ...ticks, to].filter((time) => !known.has(time)).map(at);
    const line: Corner[] = [];
    for (const corner of [...corners, ...between].sort((a, b) => a[0] - b[0])) {
      const [before, old] = line.at(-1) ?? corner;
      const isStep = corner[1] === null ? known.has(corner[0]) : corner[0] - before <= tick * 1.000001;
      if (isStep && corner[0] > before && corner[1] !== old) line.push([corner[0], old]);
      line.push(corner);
    }
    return line;
  }
}

/** An SVG path. Of the corners in one column of pixels, only the first, the last and the extremes show. */
export function pathOf(line: Corner[], x: (time: number) => number, y: (value: number) => number): string {
  let path = "";
  let column: [number, number][] = [];
  let isBroken = true;
  const draw = () => {
    const heights = column.map((point) => point[1]);
    const pick = (wins: (a: number, b: number) => number) =>
      heights.indexOf(heights.reduce((a, b) => wins(a, b)));
    const kept = column.length > 4 ? [0, pick(Math.min), pick(Math.max), column.length - 1] : null;
    for (const point of column.filter((_, index) => kept?.includes(index) ?? true)) {
      const place = point.map((pixel) => pixel.toFixed(1)).join();
      path += isBroken ? `M${place}h0` : `L${place}`;
      isBroken = false;
    }
    column = [];
  };
  for (const [time, value] of line) {
    if (value === null || Math.floor(x(time)) !== Math.floor(column[0]?.[0] ?? 0)) draw();
    if (value === null) isBroken = true;
    else column.push([x(time), y(value)]);
  }
  draw();
  return path;
}
