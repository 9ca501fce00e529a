// Something that is put away until it is asked for, or printed.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { usePrinting } from "./hooks";

export function Fold({ title, children }: { title: string; children: ComponentChildren }) {
  const [asked, setAsked] = useState(false);
  const printing = usePrinting();
  return (
    <details open={asked || printing} onToggle={(event) => printing || setAsked(event.currentTarget.open)}>
      <summary>{title}</summary>
      {(asked || printing) && children}
    </details>
  );
}
