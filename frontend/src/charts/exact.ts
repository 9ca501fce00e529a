// Hoyle's numbers, which are whole counts of a small step, read and written as hoyle/numbers.py does.

import type { Decimal, Unit } from "./data";

export const ONE = 81_000_000_000n;
const UNITS = [
  ["d", 86_400n * ONE],
  ["h", 3_600n * ONE],
  ["min", 60n * ONE],
] as const;

const abs = (n: bigint) => (n < 0n ? -n : n);

/** The nearest whole quotient, with a half going away from zero. */
export function rounded(n: bigint, by: bigint): bigint {
  return ((2n * abs(n) + by) / (2n * by)) * (n < 0n ? -1n : 1n);
}

export function toSteps(decimal: Decimal): bigint {
  const [whole, part = ""] = decimal.split(".");
  return rounded(BigInt(whole + part) * ONE, 10n ** BigInt(part.length));
}

export function fromFloat(value: number): bigint {
  return Number.isInteger(value) ? BigInt(value) * ONE : toSteps(value.toFixed(12));
}

export function showNumber(steps: bigint): Decimal {
  const digitsTo = (places: number) => rounded(abs(steps) * 10n ** BigInt(places), ONE);
  const places = [9, 10, 11].find((n) => rounded(digitsTo(n) * ONE, 10n ** BigInt(n)) === abs(steps)) ?? 12;
  const digits = `${digitsTo(places)}`.padStart(places + 1, "0");
  const part = `.${digits.slice(-places)}`.replace(/\.?0*$/, "");
  return `${steps < 0n ? "-" : ""}${digits.slice(0, -places)}${part}`;
}

export const toFloat = (steps: bigint) => Number(showNumber(steps));

export function showDuration(steps: bigint): string {
  let rest = abs(steps);
  const parts = [];
  for (const [name, size] of UNITS) {
    if (rest >= size) parts.push(`${rest / size}${name}`);
    rest %= size;
  }
  if (rest || !parts.length) parts.push(`${showNumber(rest)}s`);
  return (steps < 0n ? "-" : "") + parts.join(" ");
}

/** To the millisecond as the timeline has it, or finer where that would show fewer than two digits. */
export function showTime(steps: bigint, by?: string | null): string {
  if (by) return `${by} ${showNumber(steps)}`;
  let last = ONE / 1000n;
  while (last > 81n && steps < 10n * last) last /= 10n;
  return showDuration(rounded(steps, last) * last);
}

export function show(steps: bigint, unit: Unit): string {
  if (unit === "percent") return `${showNumber(steps * 100n)}%`;
  if (unit === "duration") return showDuration(steps);
  return showNumber(steps).replace(/(?<=[1-9])0{18,}$/, (zeros) => `e${zeros.length}`);
}
