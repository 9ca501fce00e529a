// Starts Hoyle in Pyodide, and exchanges the messages of `hoyle serve` with it.

import { loadPyodide } from "pyodide";
import { archive } from "./data.js";
import { guardStack } from "./stack";

export type Options = Parameters<typeof loadPyodide>[0];

/** One that the engine begins: a happening to be told, or with an `id`, a call of a bound function. */
export interface Incoming {
  id?: string;
  params: { callback?: number; function?: number; arguments: unknown[] };
}

export interface Reply {
  result?: unknown;
  error?: { message: string; data?: unknown };
}

const boot = `
import gc, sys
sys.dont_write_bytecode = True
sys.path.insert(0, "/hoyle")
gc.set_threshold(50_000)
from hoyle.serve.embedded import start
start
`;

export async function startEngine(options: Options, hear: (message: Incoming) => Reply | undefined) {
  const pyodide = await loadPyodide(options);
  const zip = Uint8Array.from(atob(archive), (character) => character.charCodeAt(0));
  pyodide.unpackArchive(zip, "zip", { extractDir: "/hoyle" });
  const replies: string[] = [];
  const send = (text: string) => {
    const message: Incoming = JSON.parse(text);
    const reply = hear(message);
    if (reply) replies.push(JSON.stringify({ id: message.id, ...reply }));
  };
  const start = pyodide.runPython(boot);
  const answer: (text: string) => string = start(
    "/hoyle/program.json",
    send,
    () => replies.pop(),
    guardStack(pyodide),
  );
  return (method: string, params: object): Reply =>
    JSON.parse(answer(JSON.stringify({ jsonrpc: "2.0", id: 0, method, params })));
}
