// Reference: the page of `hoyle doc`, in a frame whose place is kept in this page's address.

import { useMemo } from "preact/hooks";
import { useAddress } from "../../ui/address";
import type { Project } from "../data";

export function Reference({ project: { version } }: { project: Project }) {
  const [entry, setEntry] = useAddress("entry");
  // Only new rules load it again; it moves within itself.
  const address = useMemo(() => `reference.html#${entry}`, [version]);
  function follow({ contentWindow: inner }: HTMLIFrameElement) {
    for (const name of ["hashchange", "input"]) {
      inner?.addEventListener(name, () => setEntry(inner.location.hash.slice(1)));
    }
  }
  return (
    <iframe key={version} title="Reference" src={address} onLoad={(event) => follow(event.currentTarget)} />
  );
}
