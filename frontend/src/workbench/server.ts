// The socket to `hoyle open`: JSON-RPC, in which a request's answer comes later, with its ticket.

import { useState } from "preact/hooks";
import { useWindowEvent } from "../ui/hooks";
import type { Problem, Project, Results } from "./data";

/** With neither, the work was stopped. */
export interface Reply<Result> {
  result?: Result;
  problems?: Problem[];
}

export interface Request<Result> {
  reply: Promise<Reply<Result>>;
  stop(): void;
}

interface Waiting {
  done(reply: Reply<never>): void;
  progress?: ((result: never) => void) | undefined;
}

const waiting = new Map<number, Waiting>();
let status: { project: Project | null; lost: boolean } = { project: null, lost: false };
let socket: WebSocket;
let tickets = 0;

function announce(change: Partial<typeof status>) {
  status = { ...status, ...change };
  dispatchEvent(new Event("server"));
}

export function connect() {
  socket = new WebSocket(`ws://${location.host}${location.pathname}`);
  socket.onmessage = ({ data }) => {
    const { method, params } = JSON.parse(data);
    if (method === "project") announce({ project: params, lost: false });
    if (method === "progress") waiting.get(params.ticket)?.progress?.(params.result as never);
    if (method === "done") {
      waiting.get(params.ticket)?.done(params);
      waiting.delete(params.ticket);
    }
  };
  socket.onclose = () => {
    for (const { done } of waiting.values()) done({});
    waiting.clear();
    announce({ lost: true });
  };
}

function send(method: string, params: object): boolean {
  const isOpen = socket.readyState === WebSocket.OPEN;
  if (isOpen) socket.send(JSON.stringify({ jsonrpc: "2.0", method, params }));
  return isOpen;
}

export function request<Method extends keyof Results>(
  method: Method,
  params: object,
  progress?: (result: Results[Method]) => void,
): Request<Results[Method]> {
  const ticket = ++tickets;
  const reply = new Promise<Reply<Results[Method]>>((done) => {
    if (send(method, { ...params, ticket })) waiting.set(ticket, { done, progress });
    else done({});
  });
  return { reply, stop: () => waiting.has(ticket) && send("stop", { ticket }) };
}

export function useServer() {
  const [, setSeen] = useState(status);
  useWindowEvent("server", () => setSeen(status));
  return status;
}
