// A prop over time, on the bands of its stages.

import { bisectCenter } from "d3-array";
import { useMemo, useState } from "preact/hooks";
import { useWidth } from "../ui/hooks";
import { around, type Range, roundTime } from "./axes";
import type { Decimal, Series } from "./data";
import { fromFloat, rounded, showNumber, showTime, toFloat, toSteps } from "./exact";
import { layOut, Plot } from "./Plot";
import { Bands, roomForNames, StageKey, stageOf } from "./Stages";
import { pathOf, Track } from "./track";

interface Props {
  series: Series;
  /** An earlier result, drawn faintly behind. */
  ghost?: Series | undefined;
  /** The times in view, which several charts may share; null is all. */
  zoom: Range | null;
  onZoom(zoom: Range | null): void;
  /** A time to mark, such as that of a replay. */
  now?: Decimal | undefined;
  onTime?: ((time: Decimal) => void) | undefined;
}

export function TimeChart({ series, ghost, zoom, onZoom, now, onTime }: Props) {
  const { by } = series;
  const [holder, width] = useWidth();
  const [pointed, setPointed] = useState<bigint | null>(null);
  const track = useMemo(() => new Track(series), [series]);
  const before = useMemo(() => ghost && new Track(ghost), [ghost]);
  const end = Math.max(+series.end, +(ghost?.end ?? 0)) || 1;
  const [from, to] = zoom && zoom[0] < end ? [zoom[0], Math.min(end, zoom[1])] : [0, end];

  const { layout, drawing } = useMemo(() => {
    const tracks = before ? [before, track] : [track];
    const lines = tracks.map((each) =>
      each.outline([from, to], (+each.series.tick * width) / (to - from) > 8),
    );
    const spans = tracks.map((each) =>
      each.series.spans.filter(([start, stop]) => +start <= to && +stop >= from),
    );
    const values = [
      ...lines.flat().map((corner) => corner[1]),
      ...spans.flat().flatMap((s) => [+s[2], +s[3]]),
    ];
    const layout = layOut(
      width,
      150,
      { range: [from, to], unit: by ? "number" : "duration", whole: !!by, ...(by && { title: by }) },
      { range: around(values), unit: track.series.unit },
      roomForNames(track.series, width),
    );
    const { x, y } = layout;
    const box = ([start, stop, low, high]: Series["spans"][number]) =>
      `M${x(Math.max(from, +start))},${y(+low)}V${y(+high)}H${x(Math.min(to, +stop))}V${y(+low)}Z`;
    const drawing = tracks.map((each, index) => (
      <g key={each === track} class={each === track ? "series" : "series ghost"}>
        <path class="span" d={spans[index]?.map(box).join("")} />
        <path class="line" d={pathOf(lines[index] ?? [], x, y)} />
      </g>
    ));
    return { layout, drawing };
  }, [track, before, from, to, width, by]);
  const { x, y, top, bottom } = layout;

  // The pointer moves by a round time that is a whole number of ticks, and is drawn to a corner close by.
  const stride = (rounded(fromFloat(roundTime(((to - from) * 3) / width)), track.tick) || 1n) * track.tick;
  const inView = (time: bigint) =>
    toFloat(time) < from ? fromFloat(from) : toFloat(time) > to ? fromFloat(to) : time;
  const roundAt = (pixel: number) => inView(rounded(fromFloat(x.invert(pixel)), stride) * stride);
  function timeAt(pixel: number): bigint {
    const [corner] = track.corner(bisectCenter(track.times, x.invert(pixel))) ?? [0n];
    const miss = (time: bigint) => Math.abs(x(toFloat(time)) - pixel);
    return miss(corner) < Math.max(3, miss(roundAt(pixel))) ? inView(corner) : roundAt(pixel);
  }

  function zoomTo(start: number, length: number) {
    const kept = Math.max(length, +series.tick, end * 1e-12);
    const first = Math.max(0, Math.min(start, end - kept));
    onZoom(kept < end ? [first, first + kept] : null);
  }
  const time = pointed === null ? null : inView(pointed);
  function zoomBy(factor: number) {
    const centre = time === null ? (from + to) / 2 : toFloat(time);
    zoomTo(centre - (centre - from) * factor, (to - from) * factor);
  }
  function step(count: number) {
    const next =
      (rounded(time ?? fromFloat(from), stride) + BigInt(time === null && count === 1 ? 0 : count)) * stride;
    const beyond = toFloat(next) - toFloat(inView(next));
    const pans = zoom && beyond && Math.abs(count) <= 10;
    if (pans) zoomTo(from + beyond, to - from);
    setPointed(pans ? next : inView(next));
  }

  const value = time === null ? null : track.valueAt(time);
  const reading =
    time === null
      ? null
      : [
          `${track.wordsAt(time)} at ${showTime(time, by)}`,
          stageOf(series, value)?.name,
          before && `was ${before.wordsAt(time)}`,
        ]
          .filter(Boolean)
          .join(" · ");
  const label = `${series.title} ${by ? `by ${by}` : "over time"}`;
  const rule = (at: number, style: string) => (
    <line class={style} x1={x(at)} x2={x(at)} y1={top} y2={bottom} />
  );

  return (
    <Plot
      holder={holder}
      layout={layout}
      title={series.title}
      label={label}
      reading={reading}
      note={`${showTime(fromFloat(from), by)} to ${showTime(zoom || ghost ? fromFloat(to) : toSteps(series.end), by)}`}
      position={time === null ? 0 : (toFloat(time) - from) / (to - from)}
      onPoint={(pixel) => setPointed(timeAt(pixel))}
      onLeave={() => setPointed(null)}
      onStep={step}
      onPick={(pixel) =>
        onTime?.(showNumber(pixel === undefined ? (time ?? fromFloat(from)) : timeAt(pixel)))
      }
      onDrag={([start, stop]) => zoomTo(toFloat(roundAt(start)), toFloat(roundAt(stop) - roundAt(start)))}
      shortcuts={{
        "+": () => zoomBy(0.5),
        "=": () => zoomBy(0.5),
        "-": () => zoomBy(2),
        Escape: () => onZoom(null),
      }}
      legend={<StageKey series={series} />}
      tools={
        <>
          <button
            type="button"
            aria-label={`Zoom in on ${label}`}
            onPointerDown={(event) => event.preventDefault()}
            onClick={() => zoomBy(0.5)}
          >
            +
          </button>
          <button
            type="button"
            aria-label={`Show all of ${label}`}
            disabled={!zoom}
            onClick={() => onZoom(null)}
          >
            All
          </button>
        </>
      }
    >
      <Bands series={series} layout={layout} />
      {drawing}
      {now !== undefined && +now >= from && +now <= to && rule(+now, "now")}
      {time !== null && rule(toFloat(time), "pointer")}
      {time !== null && value !== null && (
        <circle class="dot" cx={x(toFloat(time))} cy={y(toFloat(value))} r={4} />
      )}
    </Plot>
  );
}
