// The one simulation of a page, which goes on while another view is in front.

import { useState } from "preact/hooks";
import { useWindowEvent } from "../../ui/hooks";
import type { Problem, Settings, Simulated } from "../data";
import { request } from "../server";

export interface Asked {
  scenario: string;
  seed: string;
  settings: Settings;
  runs: number;
  sweep: Settings;
}

/** `stop` is there while it runs. `version` is that of the rules that it ran on. */
interface Simulation {
  asked: Asked;
  version: number;
  result?: Simulated | undefined;
  problems?: Problem[] | undefined;
  stop?: (() => void) | undefined;
}

let latest: Simulation | null = null;

function update(next: Simulation) {
  latest = next;
  dispatchEvent(new Event("simulation"));
}

export async function simulate(asked: Asked, version: number) {
  const { reply, stop } = request("simulate", asked, (result) => update({ asked, version, result, stop }));
  update({ asked, version, stop });
  const { result, problems } = await reply;
  update({ asked, version, result: result ?? latest?.result, problems });
}

export function useSimulation() {
  const [, setSeen] = useState(latest);
  useWindowEvent("simulation", () => setSeen(latest));
  return latest;
}
