// The API's calls, each as a promise, with the game's own names from names.d.ts.

import type {
  Consts,
  Decision,
  EventName,
  Functions,
  GivenRecords,
  Kinds,
  Reason,
  Records,
  Signal,
  Status,
  Types,
} from "./names.js";

export type * from "./names.js";

/** Starts the engine. The options go to `loadPyodide`; `indexURL` is the folder that Pyodide is served from. */
export function load(options?: { indexURL?: string; [option: string]: unknown }): Promise<Rules>;

export type TypeName = keyof Types;
/** Seconds, or a text such as "1h 30min" or "3 ticks". */
export type Duration = number | string;
/** A map whose keys are texts is a plain object, and so is an empty one. */
export type MapOf<K, V> = [K] extends [string] ? Partial<Record<K, V>> : Map<K, V> | Record<string, never>;

type Table = "props" | "given" | "stages" | "slots" | "functions";
/** The names that any of those types has. */
type Name<T extends TypeName, In extends Table> = T extends unknown ? keyof Types[T][In] & string : never;
type Entry<T extends TypeName, In extends Table, N> = T extends unknown
  ? Types[T][In][N & keyof Types[T][In]]
  : never;
export type Prop<T extends TypeName = TypeName> = Name<T, "props">;
export type Value<T extends TypeName, P> = Entry<T, "props", P>;

interface Callable {
  listed: unknown[];
  named: object;
  result: unknown;
}
type Arguments<F> = F extends Callable ? F["listed"] | Named<Required<F["listed"]>, F["named"]> : never;
type Named<L, N> = L extends [...infer Front, unknown] ? [...Front, N] | Named<Front, N> : never;
type Result<F> = F extends Callable ? F["result"] : never;
type Roles = { instrument?: Thing | null; agent?: Thing | null };
type Unsubscribe = () => Promise<void>;
type WorldOptions = { history?: boolean; invariants?: boolean; work_limit?: number };

export interface Rules {
  readonly clock: Promise<number>;
  readonly consts: Promise<Consts>;
  world(options?: WorldOptions & { seed?: number }): Promise<World>;
  restore(text: string, options?: WorldOptions & { drop?: boolean }): Promise<World>;
  /** Compiles now all that would be compiled when first used. */
  prepare(): Promise<void>;
  types<K extends keyof Kinds = keyof Kinds>(kind?: K): Promise<Kinds[K][]>;
  doc(name: string, member?: string): Promise<string | null>;
  metadata(name?: string, member?: string): Promise<Record<string, unknown>>;
}

export interface World {
  readonly rules: Promise<Rules>;
  readonly now: Promise<number>;
  readonly errors: Promise<Diagnostic[]>;
  /** What the restore dropped, or changed to fit. */
  readonly changes: Promise<string[]>;
  readonly tasks: Promise<Task[]>;
  readonly question: Promise<Asked | null>;

  spawn<T extends TypeName>(
    type: T,
    named?: Partial<Types[T]["given"]> & { into?: Thing; slot?: Name<TypeName, "slots"> },
  ): Promise<Thing<T>>;
  move<T extends TypeName>(
    thing: Thing,
    into: Thing<T>,
    slot?: Name<T, "slots">,
    named?: { at?: number },
  ): Promise<boolean>;
  put<T extends TypeName>(thing: Thing, into: Thing<T>, slot?: Name<T, "slots">): Promise<void>;
  destroy(thing: Thing): Promise<void>;
  become(thing: Thing, type: TypeName): Promise<void>;
  do<T extends TypeName>(thing: Thing<T>, name: Types[T]["interactions"], roles?: Roles): Promise<void>;
  start<T extends TypeName>(thing: Thing<T>, name: Types[T]["interactions"], roles?: Roles): Promise<Task>;
  advance<N extends Signal | EventName>(span: Duration, named?: { until?: N | N[] }): Promise<N | null>;
  call<N extends keyof Functions>(name: N, ...given: Arguments<Functions[N]>): Promise<Result<Functions[N]>>;
  emit<N extends EventName>(event: N, fields?: GivenRecords[N]): Promise<Records[N]>;
  apply<S extends Status>(
    status: S,
    to: Thing,
    named?: Partial<Types[S]["given"]> & { duration?: Duration; turns?: number; source?: Thing },
  ): Promise<void>;
  remove(name: keyof Kinds | Types[TypeName]["mutations"], thing: Thing): Promise<void>;
  activate(skill: Thing): Promise<void>;
  deactivate(skill: Thing): Promise<void>;
  remember<T extends TypeName>(thing: Thing<T>, memory: Prop<T>, fields?: object): Promise<void>;
  grant<T extends TypeName>(mutation: Types[T]["mutations"], thing: Thing<T>): Promise<void>;

  signals(name: Signal | EventName): Promise<number>;
  objects<K extends keyof Kinds = keyof Kinds>(kind?: K): Promise<Thing<Kinds[K]>[]>;
  object<T extends TypeName = TypeName>(which: number | Thing<T>): Promise<Thing<T>>;
  interactions<T extends TypeName>(thing: Thing<T>, roles?: Roles): Promise<Option<T>[]>;
  refusal_to_put<T extends TypeName>(
    thing: Thing,
    into: Thing<T>,
    slot?: Name<T, "slots">,
  ): Promise<Refusal | null>;
  why<T extends TypeName>(
    thing: Thing<T>,
    name?: Prop<T> | Types[T]["interactions" | "mutations"],
    roles?: Roles,
  ): Promise<Why>;
  history<T extends TypeName>(thing: Thing<T>, prop: Prop<T>): Promise<Why>;
  save(): Promise<string>;
  fork(): Promise<World>;
  /** Frees the world now, with its subscriptions. */
  release(): Promise<void>;

  take_over<N extends Decision>(name: N, where?: Functions[N]["named"]): Promise<void>;
  hand_back(name: Decision): Promise<void>;
  /** Gives what the call that met the question would have. */
  answer(option: unknown): Promise<unknown>;

  on<N extends EventName>(name: N, callback: (told: Happening<Records[N]>) => void): Promise<Unsubscribe>;
  on(name: Signal | "spawn" | "destroy", callback: (told: Happening) => void): Promise<Unsubscribe>;
  on_stage(callback: (told: Happening) => void, prop?: Name<TypeName, "stages">): Promise<Unsubscribe>;
  on_error(callback: (error: Diagnostic) => void): Promise<Unsubscribe>;
  /** The rules wait for the function, so it gives its result itself, and not a promise. */
  bind<N extends keyof Functions>(
    name: N,
    standIn: ((...given: Functions[N]["taken"]) => Functions[N]["result"] | undefined) | null,
  ): Promise<void>;
  /** The world settles once, when `work` is over. */
  batch<R>(work: () => R | Promise<R>): Promise<R>;
  watch<P extends Prop>(...props: P[]): Promise<Feed<P>>;
  /** Writes as a batch, lets time pass, and drains the feeds, all in one call of the engine. */
  frame(named?: {
    writes?: [number, Name<TypeName, "given">, unknown][];
    advance?: Duration;
  }): Promise<Frame>;
}

/** An object of the rules. There is one handle for each, so `===` compares them. */
export interface Thing<out Type extends TypeName = TypeName> {
  readonly id: number;
  readonly type: Promise<Type>;
  readonly gone: Promise<boolean>;
  readonly dormant: Promise<boolean>;
  readonly props: Promise<Types[Type]["props"]>;
  readonly world: Promise<World>;
  readonly parent: Promise<Thing | null>;
  readonly slot_name: Promise<Name<TypeName, "slots"> | null>;
  readonly slots: Promise<Record<string, Thing[]>>;
  readonly contents: Promise<Thing[]>;
  readonly statuses: Promise<Thing<Status>[]>;
  readonly mutations: Promise<Types[Type]["mutations"][]>;
  readonly metadata: Promise<Record<string, unknown>>;

  get<T extends TypeName, P extends Prop<T>>(this: Thing<T>, name: P): Promise<Value<T, P>>;
  get<P extends Prop, D>(name: P, otherwise: D): Promise<Value<TypeName, P> | D>;
  set<T extends TypeName, P extends Name<T, "given">>(
    this: Thing<T>,
    name: P,
    value: Entry<T, "given", P>,
  ): Promise<void>;
  add<T extends TypeName>(this: Thing<T>, name: Name<T, "given">, amount: Duration): Promise<void>;
  base<T extends TypeName, P extends Prop<T>>(this: Thing<T>, name: P): Promise<Value<T, P>>;
  range<T extends TypeName>(this: Thing<T>, name: Prop<T>): Promise<[number | null, number | null]>;
  stage<T extends TypeName, P extends Name<T, "stages">>(
    this: Thing<T>,
    name: P,
  ): Promise<Entry<T, "stages", P> | null>;
  stages<T extends TypeName>(this: Thing<T>, name: Prop<T>): Promise<Record<string, number | null>>;
  alert<T extends TypeName>(this: Thing<T>, name: Prop<T>): Promise<string>;
  slot<T extends TypeName, S extends Name<T, "slots">>(
    this: Thing<T>,
    name: S,
  ): Promise<Thing<Entry<T, "slots", S> & TypeName>[]>;
  is_a(name: keyof Kinds): Promise<boolean>;
  has(name: keyof Kinds | Types[TypeName]["mutations"]): Promise<boolean>;
  call<T extends TypeName, N extends Name<T, "functions">>(
    this: Thing<T>,
    name: N,
    ...given: Arguments<Entry<T, "functions", N>>
  ): Promise<Result<Entry<T, "functions", N>>>;
}

export interface Feed<P extends Prop = Prop> {
  changes(): Promise<Change<P>[]>;
}

export interface Task {
  readonly id: Promise<number>;
  readonly name: Promise<Types[TypeName]["interactions"]>;
  readonly thing: Promise<Thing>;
  readonly instrument: Promise<Thing | null>;
  readonly agent: Promise<Thing | null>;
  readonly progress: Promise<number>;
  readonly done: Promise<boolean>;
  readonly reason: Promise<Reason | null>;
  cancel(): Promise<void>;
}

export type Change<P extends Prop = Prop> = P extends unknown
  ? { object: Thing; prop: P; old: Value<TypeName, P> | null; new: Value<TypeName, P> }
  : never;

export interface Frame {
  now: number;
  changes: { [P in Prop]: [number, P, Value<TypeName, P>] }[Prop][];
  errors: Diagnostic[];
}

export interface Happening<Fields = null> {
  kind: "event" | "signal" | "stage" | "spawn" | "destroy";
  name: string;
  time: number;
  subject: Thing | null;
  fields: Fields;
  old: string | null;
  new: string | null;
}

export interface Option<T extends TypeName = TypeName> {
  name: Types[T]["interactions"];
  reason: Reason | null;
  refusal: Refusal | null;
  needs_instrument: boolean;
  instruments: TypeName[] | null;
  takes: number;
  doc: string | null;
}

export interface Why {
  /** The whole, laid out in columns. */
  text: string;
  headline: string;
  rows: Row[];
  below: Omit<Why, "text">[];
}

export interface Row {
  role: string;
  figure: string;
  text: string;
  place: { file: string; line: number } | null;
  remark: string;
  source: number | null;
}

export interface Diagnostic {
  code: string;
  severity: "error" | "warning";
  message: string;
  file: string | null;
  line: number | null;
  column: number | null;
  help: string | null;
}

export interface Refusal {
  reason: Reason;
  why: Why;
}

/** A question, for any one of the game's decisions. */
export type Asked = {
  [N in Decision]: {
    name: N;
    fields: Required<Functions[N]["named"]>;
    options: Functions[N]["result"][];
    doc: string | null;
  };
}[Decision];

export class HoyleError extends Error {}
export class UnknownName extends HoyleError {}
export class Refused extends HoyleError implements Refusal {
  reason: Reason;
  why: Why;
}
export class Question extends HoyleError {
  name: Decision;
  fields: Asked["fields"];
  options: Asked["options"];
  doc: string | null;
}
export class RuleError extends HoyleError {
  diagnostic: Diagnostic;
}
export class SaveError extends HoyleError {
  missing: string[];
}
