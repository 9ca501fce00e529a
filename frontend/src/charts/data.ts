// What charts are given: plain JSON, as hoyle/web/charts.py writes it. Times and durations are in seconds.

/** A number written out in full, since a float would not hold it exactly. */
export type Decimal = string;
export type Unit = "number" | "duration" | "percent";

export interface Stage {
  name: string;
  start: Decimal | null;
  alert: string;
}

/** The line through `points` has the value at each `tick`. A null is a gap, which one of `spans` may fill. */
export interface Series {
  title: string;
  unit: Unit;
  /** What each time is a count of, such as steps, if it is not seconds. */
  by?: string | null;
  end: Decimal;
  tick: Decimal;
  points: [time: Decimal, value: Decimal | null][];
  spans: [start: Decimal, end: Decimal, low: Decimal, high: Decimal][];
  stages: Stage[];
}

export interface CurvePoint {
  x: number;
  y: number;
  low: number | null;
  high: number | null;
  /** What pointing at it says. */
  text: string;
}

/** With `names`, each `x` is the index of one, and no line joins the points. */
export interface Curves {
  title: string;
  note: string;
  along: string;
  xUnit: Unit;
  names: string[] | null;
  unit: Unit;
  target: number | null;
  curves: { name: string; points: CurvePoint[] }[];
}

export interface Run {
  rank: string;
  text: string;
  seed: string;
  /** Those of its point in a sweep. */
  values: [name: string, value: string][];
  command: string;
}

/** A bin whose ends are equal holds just that value. With `names`, its ends are the index of one. */
export interface Distribution {
  title: string;
  note: string;
  unit: Unit;
  names: string[] | null;
  mean: number | null;
  bins: { start: number; end: number; runs: number; text: string }[];
  runs: Run[];
}
