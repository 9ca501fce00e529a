// JavaScript's values as the protocol's data, and back.

const tags = ["world", "rules", "feed", "task", "subscription", "object", "map"];

export function isPlain(value: unknown): value is Record<string, unknown> {
  return value instanceof Object && Object.getPrototypeOf(value) === Object.prototype;
}

function tagOf(data: object): [string, unknown] | undefined {
  const [first, second] = Object.entries(data);
  return first && !second && tags.includes(first[0]) ? first : undefined;
}

function mapped(data: object, change: (value: unknown) => unknown) {
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, change(value)]));
}

/** What JSON would quietly make into something else, such as NaN into null, is refused. */
export function encode(value: unknown, refer: (handle: unknown) => unknown): unknown {
  const each = (item: unknown) => encode(item, refer);
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (Number.isFinite(value)) return value;
  if (Array.isArray(value) || value instanceof Set) return Array.from(value, each);
  if (value instanceof Map) return { map: each([...value]) };
  if (!isPlain(value)) return refer(value);
  return tagOf(value) ? { map: each(Object.entries(value)) } : mapped(value, each);
}

export function decode(data: unknown, resolve: (sort: string, id: number) => unknown): unknown {
  const each = (item: unknown) => decode(item, resolve);
  if (Array.isArray(data)) return data.map(each);
  if (!isPlain(data)) return data;
  const tagged = tagOf(data);
  if (!tagged) return mapped(data, each);
  if (tagged[0] !== "map") return resolve(tagged[0], tagged[1] as number);
  const pairs = each(tagged[1]) as [unknown, unknown][];
  return pairs.every(([key]) => typeof key === "string") ? Object.fromEntries(pairs) : new Map(pairs);
}
