// The first of a long list, and more on request or on paper, so that no length freezes the page.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { usePrinting } from "./hooks";

const ON_PAPER = 5_000;

interface Props<Item> {
  items: Item[];
  first?: number;
  children(shown: Item[]): ComponentChildren;
}

export function Paged<Item>({ items, first = 200, children }: Props<Item>) {
  const [asked, setAsked] = useState(first);
  const count = usePrinting() ? Math.max(asked, ON_PAPER) : asked;
  return (
    <>
      {children(items.slice(0, count))}
      {items.length > count && (
        <button type="button" class="more" onClick={() => setAsked(3 * count)}>
          Show more of the other {(items.length - count).toLocaleString("en")}
        </button>
      )}
    </>
  );
}
