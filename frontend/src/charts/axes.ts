// Where an axis is marked, and with what words.

import { extent, range, tickStep, ticks } from "d3-array";
import type { Unit } from "./data";
import { fromFloat, showDuration } from "./exact";

export type Range = [number, number];

/** `names` are those of the places 0, 1, 2 and so on. A `whole` axis has no mark at a fraction. */
export interface Axis {
  range: Range;
  unit: Unit;
  title?: string;
  names?: string[] | null;
  whole?: boolean;
}

export interface Mark {
  at: number;
  label: string;
}

/** The width of a letter on an axis, at most, in pixels. */
export const LETTER = 6.8;
const DAY = 86_400;
const ROUND_TIMES = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200];

/** A round time that is at least so long. */
export function roundTime(least: number): number {
  const round = (size: number) =>
    [1, 2, 5, 10].map((lead) => lead * 10 ** Math.floor(Math.log10(size))).find((n) => n >= size) ?? size;
  if (least < 1) return round(least);
  return ROUND_TIMES.find((time) => time >= least) ?? DAY * round(Math.max(1, least / DAY));
}

/** A range that holds the values, with some room at each end. */
export function around(values: Iterable<number | null>, room = 0.08): Range {
  const [low = 0, high = 0] = extent(values, (value) => value);
  const margin =
    Math.max((high - low) * room, Math.abs(high) * 1e-13) * +(high > low) || Math.abs(high) / 10 || 1;
  return [low - margin, high + margin];
}

function label(value: number, unit: Unit): string {
  if (unit === "duration" && Math.abs(value) < 1e9 * DAY)
    return showDuration(fromFloat(+value.toPrecision(15)));
  const [size, suffix] = unit === "duration" ? [DAY, "d"] : unit === "percent" ? [0.01, "%"] : [1, ""];
  const figure = +(value / size).toPrecision(15);
  const isVast = Math.abs(figure) >= 1e10;
  const digits = figure.toLocaleString("en", { maximumFractionDigits: 12 });
  return (isVast ? figure.toExponential().replace("+", "") : digits) + suffix;
}

export function marks({ range: [low, high], unit, names, whole }: Axis, count: number): Mark[] {
  if (names) return names.map((name, at) => ({ at, label: name }));
  let places = ticks(low, high, count);
  if (unit === "duration") {
    const step = roundTime(Math.min(tickStep(low, high, count), (high - low) / count));
    places = range(Math.ceil(low / step), Math.floor(high / step) + 1).map((n) => n * step);
  }
  return places
    .filter((at) => !whole || Number.isInteger(at))
    .map((at) => ({ at: at + 0, label: label(at + 0, unit) }));
}

export const widest = (all: Mark[]) => LETTER * Math.max(0, ...all.map((mark) => mark.label.length));

/** As many marks as have room side by side. */
export function marksAcross(axis: Axis, width: number): Mark[] {
  for (let count = Math.ceil(width / 60); ; count--) {
    const found = marks(axis, Math.max(1, count));
    if (axis.names || count <= 1 || (widest(found) + 14) * found.length <= width) return found;
  }
}
