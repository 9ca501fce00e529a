// The frames that a run showed, beside its tables and its events.

import { groups, max } from "d3-array";
import { useEffect, useMemo, useState } from "preact/hooks";
import { Table } from "../ui/Table";
import { Frame, isKey } from "./Frame";
import { Lately } from "./Lately";
import { type Moment, timeOf } from "./moments";

interface Props {
  moments: Moment[];
  /** The indexes of the moments that have a frame, and which of those is shown. */
  frames: number[];
  frame: number;
  onFrame(frame: number): void;
}

const SPEEDS = [0.5, 1, 2, 4, 8, 16]; // In frames a second.

export function Replay({ moments, frames, frame, onFrame }: Props) {
  const [playing, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(4);
  const last = frames.length - 1;
  const { columns, tables } = useMemo(() => {
    const lines = moments.flatMap(({ frame, text = "" }) => (frame ? [text, ...frame.split("\n")] : []));
    const shown = moments.flatMap((moment, at) => moment.tables?.map((rows) => ({ moment, at, rows })) ?? []);
    return {
      columns: max(lines, (line) => line.length) ?? 1,
      tables: groups(shown, ({ rows }) => `${rows[0]}`),
    };
  }, [moments]);

  useEffect(() => {
    if (frame >= last) setPlaying(false);
    if (!playing || frame >= last) return;
    const timer = setTimeout(() => onFrame(frame + 1), 1000 / speed);
    return () => clearTimeout(timer);
  }, [playing, speed, frame, last, onFrame]);

  const at = frames[frame] ?? 0;
  const moment = moments[at];
  if (!moment) return null;
  // Of the tables with one heading, those last shown by this frame's time, or else the first to come.
  const beside = tables.flatMap(([, same]) => {
    const latest = same.findLast(
      (table) => +table.moment.time <= +moment.time && table.at < (frames[frame + 1] ?? Infinity),
    );
    return same.filter((table) => table.at === (latest ?? same[0])?.at);
  });

  function play() {
    if (!playing && frame === last) onFrame(0);
    setPlaying(!playing);
  }

  return (
    <section id="replay">
      <h2>Replay</h2>
      <div class="card replay">
        <div class="controls">
          <button type="button" class="primary" onClick={play}>
            {playing ? "Pause" : "Play"}
          </button>
          <input
            type="range"
            aria-label="Time of the replay"
            aria-valuetext={timeOf(moment)}
            autocomplete="off"
            max={last}
            value={frame}
            onInput={(event) => onFrame(event.currentTarget.valueAsNumber)}
          />
          <span class="clock">{timeOf(moment)}</span>
          <select
            aria-label="Speed"
            autocomplete="off"
            value={speed}
            onChange={(event) => setSpeed(+event.currentTarget.value)}
          >
            {SPEEDS.map((each) => (
              <option key={each} value={each}>
                {each} {each === 1 ? "frame" : "frames"} a second
              </option>
            ))}
          </select>
        </div>
        <Frame
          text={[moment.text, moment.frame].filter(Boolean).join("\n")}
          columns={columns}
          keys={beside.map(({ rows }) => rows).filter(isKey)}
        />
        <div class="beside">
          {beside.map(
            ({ moment, rows }, index) =>
              !isKey(rows) && (
                <div key={index}>
                  <h3>
                    {moment.text || "Shown"} at {timeOf(moment)}
                  </h3>
                  <Table rows={rows} label="Beside the replay" />
                </div>
              ),
          )}
        </div>
        <Lately
          moments={moments}
          from={(frames[frame - 1] ?? -1) + 1}
          to={frame === last ? moments.length : at}
        />
      </div>
    </section>
  );
}
