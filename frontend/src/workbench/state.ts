// The parts of the address that several views share.

import { inAddress, useAddress } from "../ui/address";
import type { Project, Settings } from "./data";

/** A mapping of texts, kept as `a=1&b=2` under one key. */
function useMapping(key: string): [Settings, (next: Settings) => void] {
  const [text, setText] = useAddress(key);
  return [Object.fromEntries(new URLSearchParams(text)), (next) => setText(`${new URLSearchParams(next)}`)];
}

/** `was` has what the files gave for each setting when it was made, so that a newer edit can be noticed. */
export function useTuning() {
  const [settings, setSettings] = useMapping("set");
  const [was, setWas] = useMapping("was");
  // It reads the address anew, since a write may end after more has been tuned.
  const without = (key: string, names: string[]) =>
    Object.fromEntries([...new URLSearchParams(inAddress(key))].filter(([name]) => !names.includes(name)));
  function reset(...names: string[]) {
    setSettings(without("set", names));
    setWas(without("was", names));
  }
  function set(name: string, value: string, original: string) {
    if (value === original || !value) return reset(name);
    setSettings({ ...settings, [name]: value });
    setWas({ ...was, [name]: original });
  }
  return { settings, was, set, reset };
}

/** Balance has a key of its own, since the seed of a run that it leads to is not the one that it starts from. */
export function useSeed(key = "seed"): [string, (seed: string) => void] {
  const [seed, setSeed] = useAddress(key);
  return [/^-?\d{1,18}$/.test(seed) ? seed : "0", setSeed];
}

/** Which run is meant. With none chosen, it is of the first scenario that measures something. */
export function useRun({ scenarios }: Project) {
  const [title] = useAddress("scenario");
  const [seed] = useSeed();
  const { settings } = useTuning();
  const chosen =
    scenarios.find((each) => each.title === title) ??
    scenarios.find((each) => each.measures.length) ??
    scenarios[0];
  return { scenario: chosen?.title ?? "", seed, settings };
}

/** What is picked out in a world. Look and Play each have their own `prefix`. */
export function useFocus(prefix: string) {
  const [thing, setThing] = useAddress(`${prefix}object`);
  const [prop, setProp] = useAddress(`${prefix}prop`);
  const [find, setFind] = useAddress(`${prefix}find`);
  return { params: { thing: wholeNumber(thing), prop, find }, setThing, setProp, setFind };
}

export type Focus = ReturnType<typeof useFocus>;

export const wholeNumber = (text: string) => (/^\d{1,15}$/.test(text) ? Number(text) : null);

export const spelled = (settings: Settings) =>
  Object.entries(settings)
    .map(([name, value]) => `${name} = ${value}`)
    .join(", ");
