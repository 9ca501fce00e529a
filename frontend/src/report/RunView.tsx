// One run: its replay, its charts and its timeline, which share a time and keep their state in the address.

import { useMemo } from "preact/hooks";
import type { Range } from "../charts/axes";
import type { Decimal, Series } from "../charts/data";
import { TimeChart } from "../charts/TimeChart";
import type { Moment } from "../run/moments";
import { Replay } from "../run/Replay";
import { Timeline } from "../run/Timeline";
import { useAddress } from "../ui/address";
import { Paged } from "../ui/Paged";

export function useZoom(): [Range | null, (zoom: Range | null) => void] {
  const [text, setText] = useAddress("times");
  const [from = 0, to = 0] = text.split("_").map(Number);
  return [from >= 0 && from < to ? [from, to] : null, (zoom) => setText(zoom?.join("_") ?? "")];
}

function useFrames(moments: Moment[]) {
  const [text, setText] = useAddress("frame");
  const frames = useMemo(() => moments.flatMap((moment, at) => (moment.frame ? [at] : [])), [moments]);
  const frame = frames[+text] === undefined ? 0 : +text;
  return { frames, frame, onFrame: (next: number) => setText(`${next}`) };
}

function Search({ moments, onFrame }: { moments: Moment[]; onFrame(moment: Moment): void }) {
  const [search, setSearch] = useAddress("search");
  return <Timeline moments={moments} search={search} onSearch={setSearch} onFrame={onFrame} />;
}

export function RunView({ moments, series, note }: { moments: Moment[]; series: Series[]; note: string }) {
  const [zoom, onZoom] = useZoom();
  const { frames, frame, onFrame } = useFrames(moments);
  const onTime = (time: Decimal) =>
    onFrame(
      Math.max(
        0,
        frames.findLastIndex((at) => Number(moments[at]?.time) <= +time),
      ),
    );
  // A new frame is no reason to draw the timeline again.
  const timeline = useMemo(() => {
    function goTo(moment: Moment) {
      onFrame(frames.indexOf(moments.indexOf(moment)));
      document.querySelector<HTMLElement>("#replay input")?.focus();
      document.getElementById("replay")?.scrollIntoView();
    }
    return <Search moments={moments} onFrame={goTo} />;
  }, [moments, frames]);

  return (
    <>
      {frames.length > 0 && <Replay moments={moments} frames={frames} frame={frame} onFrame={onFrame} />}
      {series.length > 0 && (
        <section>
          <div class="heading">
            <h2>Props {series[0]?.by ? `by ${series[0].by}` : "over time"}</h2>
            <span class="faint hint">
              Point to read a value, and drag to zoom. The arrows, + and − work too.
            </span>
          </div>
          <Paged items={series} first={48}>
            {(shown) => (
              <div class="cards">
                {shown.map((one, at) => (
                  <div key={at} class="card">
                    <TimeChart
                      series={one}
                      zoom={zoom}
                      onZoom={onZoom}
                      now={moments[frames[frame] ?? -1]?.time}
                      onTime={frames.length ? onTime : undefined}
                    />
                  </div>
                ))}
              </div>
            )}
          </Paged>
          {note && <p class="faint">{note}</p>}
        </section>
      )}
      {timeline}
    </>
  );
}
