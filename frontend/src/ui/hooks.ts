// What a component may need to know of the window that it is in.

import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const ON_PAPER = 700;

export function useWindowEvent(name: string, listener: () => void): void {
  useLayoutEffect(() => {
    addEventListener(name, listener);
    return () => removeEventListener(name, listener);
  }, [name, listener]);
}

export function usePrinting(): boolean {
  const [printing, setPrinting] = useState(false);
  useWindowEvent("beforeprint", () => setPrinting(true));
  useWindowEvent("afterprint", () => setPrinting(false));
  return printing;
}

/** The width of whatever is given the ref. */
export function useWidth(): [RefObject<HTMLElement | null>, number] {
  const holder = useRef<HTMLElement>(null);
  const [width, setWidth] = useState(ON_PAPER);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      requestAnimationFrame(() => setWidth(entry?.contentRect.width || ON_PAPER));
    });
    if (holder.current) observer.observe(holder.current);
    setWidth(holder.current?.getBoundingClientRect().width || ON_PAPER);
    return () => observer.disconnect();
  }, []);
  return [holder, usePrinting() ? ON_PAPER : width];
}
