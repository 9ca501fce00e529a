// State that is kept after the # of the address, so that it survives Back, a reload and being sent to someone.

import { useState } from "preact/hooks";
import { useWindowEvent } from "./hooks";

const BURST = 40;
const PACE = 200; // Milliseconds.

const read = () => new URLSearchParams(location.hash.slice(1));
let state = read();
let paidUntil = 0;
let timer: ReturnType<typeof setTimeout> | undefined;

const isBehind = () => `${read()}` !== `${state}`;
const write = () => history.replaceState(null, "", `#${state}`);

/**
 * Browsers refuse a page that changes its address 100 times in ten seconds, as a dragged slider would. So a
 * burst is written at once, and what follows it at a steady pace.
 */
function writeSoon() {
  clearTimeout(timer);
  if (!isBehind()) return;
  const now = performance.now();
  const wait = paidUntil - now - BURST * PACE;
  if (wait > 0) {
    timer = setTimeout(writeSoon, wait);
  } else {
    write();
    paidUntil = Math.max(paidUntil, now) + PACE;
  }
}

addEventListener("beforeunload", () => isBehind() && write());
addEventListener("hashchange", () => {
  state = read();
  dispatchEvent(new Event("address"));
});

/** The empty text stands for the default. */
export function setAddress(changes: Record<string, string>) {
  for (const [key, value] of Object.entries(changes)) {
    if (value) state.set(key, value);
    else state.delete(key);
  }
  writeSoon();
  dispatchEvent(new Event("address"));
}

export const inAddress = (key: string) => state.get(key) ?? "";

/** All who use one key see one value. */
export function useAddress(key: string): [string, (value: string) => void] {
  const [value, setValue] = useState(inAddress(key));
  useWindowEvent("address", () => setValue(inAddress(key)));
  return [value, (next) => setAddress({ [key]: next })];
}
