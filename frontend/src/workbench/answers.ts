// Keeps a component supplied with the server's answer to a question that may change many times a second.

import { useEffect, useRef, useState } from "preact/hooks";
import type { Problem, Results } from "./data";
import { request, useServer } from "./server";

/** Work that is no longer wanted may go on for this long, so that a drag sees results on its way. */
const GRACE = 700;

/** `result` is the last that came. It is `stale` if it answers an earlier question, and no other will come. */
export interface Answer<Result> {
  result: Result | undefined;
  problems: Problem[];
  busy: boolean;
  stale: boolean;
  stop(): void;
  again(): void;
}

/** It asks again when the files change. One request is out at a time, and the next is always the latest. */
export function useAnswer<Method extends keyof Results>(
  method: Method,
  params: object,
): Answer<Results[Method]> {
  const { project, lost } = useServer();
  const [tries, setTries] = useState(0);
  const key = JSON.stringify([params, project?.version, tries, lost]);
  const [last, setLast] = useState({
    key: "",
    result: undefined as Results[Method] | undefined,
    problems: [] as Problem[],
    stale: false,
  });
  const out = useRef<{ began: number; stop(): void } | null>(null);

  useEffect(() => {
    if (out.current) {
      const timer = setTimeout(out.current.stop, out.current.began + GRACE - performance.now());
      return () => clearTimeout(timer);
    }
    if (last.key === key) return;
    const { reply, stop } = request(method, params);
    out.current = { began: performance.now(), stop };
    reply.then(({ result, problems = [] }) => {
      out.current = null;
      setLast((before) => ({ key, result: result ?? before.result, problems, stale: result === undefined }));
    });
  }, [key, last]);
  useEffect(() => () => out.current?.stop(), []);

  const busy = last.key !== key;
  return {
    ...last,
    busy,
    stale: last.stale && !busy,
    stop: () => out.current?.stop(),
    again: () => setTries((count) => count + 1),
  };
}

/** Whether something has been so for long enough to be worth saying. */
export function useLasting(isSo: boolean, span = 600): boolean {
  const [lasted, setLasted] = useState(false);
  useEffect(() => {
    setLasted(false);
    const timer = isSo ? setTimeout(() => setLasted(true), span) : undefined;
    return () => clearTimeout(timer);
  }, [isSo]);
  return isSo && lasted;
}
