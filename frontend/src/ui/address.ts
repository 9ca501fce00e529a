// State that is kept after the # of the address, so that it survives Back, a reload and being sent to someone.

import { useState } from "preact/hooks";
import { useWindowEvent } from "./hooks";

const read = () => new URLSearchParams(location.hash.slice(1));
let state = read();
let recent = 0;

const isBehind = () => `${read()}` !== `${state}`;
const write = () => history.replaceState(null, "", `#${state}`);

/** Browsers refuse a page that changes its address without pause, as a dragged slider would. */
function writeSoon() {
  if (recent >= 9 || !isBehind()) return;
  write();
  recent++;
  setTimeout(() => {
    recent--;
    writeSoon();
  }, 1000);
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
