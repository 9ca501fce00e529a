// What the server sends, as hoyle/workbench writes it.

import type { Decimal } from "../charts/data";
import type { Block } from "../report/Blocks";
import type { Moment } from "../run/moments";

/** Expressions by the names of consts and first values, as `--set` takes them. */
export type Settings = Record<string, string>;

/** `parts` are its line: what is before it, itself, and what is after it. A workbook's cell has none. */
export interface Place {
  file: string;
  line: number;
  label: string;
  parts: [string, string, string];
}

export interface Problem {
  severity: "error" | "warning";
  message: string;
  help: string | null;
  place: Place | null;
  notes: string[];
}

/** `version` counts the rules that had no error. They are `old` if the files now have one. */
export interface Project {
  title: string;
  version: number;
  old: boolean;
  problems: Problem[];
  more: number;
  scenarios: { title: string; measures: string[] }[];
}

export interface Knob {
  name: string;
  doc: string | null;
  value: string;
  formula: string | null;
  place: Place | null;
  options: string[] | null;
  slider?: { low: Decimal; high: Decimal; step: Decimal; unit: string };
}

export interface Knobs {
  found: Knob[];
  more: boolean;
  named: Knob[];
}

export interface Figure {
  name: string;
  value: string;
  was: string;
}

/** `held` is null if the run ended before it. */
export interface Check {
  place: Place;
  held: boolean | null;
  seen: string;
  was: { held: boolean | null; seen: string };
  failure: Problem | null;
}

export type Chart = Extract<Block, { is: "series" }>;

export interface Tuned {
  passed: boolean;
  problems: Problem[];
  figures: Figure[];
  lasts: Figure;
  checks: Check[];
  charts: Chart[];
  moved: number;
  more: number;
}

export interface Why {
  headline: string;
  rows: { role: string; figure: string; text: string; place: Place | null; remark: string }[];
  below: Why[];
  doc?: string | null;
  declared?: Place | null;
}

export interface Scene {
  now: string;
  tree: { id: number; title: string; depth: number; slot: string; remarks: [string, string | null][] }[];
  more: boolean;
  sheet: {
    id: number;
    title: string;
    handle: string;
    kind: string;
    doc: string | null;
    props: {
      name: string;
      figure: string;
      share: number | null;
      stage: string | null;
      alert: string | null;
    }[];
  } | null;
  why: Why | null;
}

export interface Looked extends Scene {
  time: Decimal;
  /** Where the charts are, in a run that takes no time. */
  step: Decimal;
  end: Decimal;
  tick: Decimal;
  moment: number;
  moments: number;
  near: (Moment & { number: number })[];
  shown: Moment | null;
  /** As `shown` is at the end, by when a frame's key has been shown too. */
  lastly: Moment | null;
  chart: Chart | null;
  measures: [name: string, value: string][];
  problems: Problem[];
}

export interface Turn {
  words: string;
  moments: Moment[];
  earlier: number;
  values: string[];
  refusal: Why | null;
  problems: Problem[];
}

export interface Action {
  name: string;
  doc: string | null;
  /** A name for the object that it gives, if it gives one. */
  gives: string;
  parameters: { name: string; choices: [words: string, title: string][] | null }[];
}

export interface Played extends Scene {
  turns: Turn[];
  notes: string[];
  question: { call: string; doc: string | null; options: [title: string, about: string][] } | null;
  offers: { words: string; objection: string | null; remark: string }[];
  types: string[];
  actions: Action[];
  agents: [id: number, title: string][];
  agent: number | null;
  waits: string[];
}

export interface Simulated {
  done: number;
  total: number;
  command: string;
  blocks: Block[];
  failures: { problem: Problem; runs: number; at: string; values: [string, string][]; seeds: string[] }[];
}

/** What each method gives. */
export interface Results {
  knobs: Knobs;
  source: { first: number; lines: string[] };
  write: string;
  tune: Tuned;
  look: Looked;
  play: Played;
  act: string;
  simulate: Simulated;
}
