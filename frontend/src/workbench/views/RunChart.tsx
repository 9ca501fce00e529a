// One prop in a run. A click on it goes to that moment, in Look.

import { TimeChart } from "../../charts/TimeChart";
import { useZoom } from "../../report/RunView";
import { setAddress } from "../../ui/address";
import type { Chart } from "../data";

export const toTime = (time: string) => setAddress({ view: "look", time, moment: "" });
export const toMoment = (moment: number) =>
  setAddress({ view: "look", time: "", moment: `${Math.max(1, moment)}` });

export function RunChart({ chart, now }: { chart: Chart; now?: string }) {
  const [zoom, onZoom] = useZoom();
  return (
    <div class="card">
      <TimeChart series={chart} ghost={chart.ghost} zoom={zoom} onZoom={onZoom} now={now} onTime={toTime} />
    </div>
  );
}
