// What every chart has: a title, axes, a line that says what is pointed at, a key, and a way to save it.

import { type ScaleLinear, scaleLinear } from "d3-scale";
import type { ComponentChildren, RefObject } from "preact";
import { useRef, useState } from "preact/hooks";
import { type Axis, type Mark, marks, marksAcross, type Range, widest } from "./axes";
import { savePicture } from "./picture";

type Scale = ScaleLinear<number, number>;

export interface Layout {
  x: Scale;
  y: Scale;
  across: Mark[];
  up: Mark[];
  /** Names with no room side by side stand on end. */
  onEnd: boolean;
  title: string | undefined;
  width: number;
  height: number;
  left: number;
  right: number;
  top: number;
  bottom: number;
}

/** `beside` is room kept clear on the right. */
export function layOut(width: number, tall: number, xAxis: Axis, yAxis: Axis, beside = 0): Layout {
  const up = marks(yAxis, Math.round(tall / 38));
  const [left, right, top, bottom] = [Math.max(30, widest(up) + 8), width - 2 - beside, 8, 8 + tall];
  const across = marksAcross(xAxis, right - left);
  const onEnd = !!xAxis.names && (widest(across) + 6) * across.length > right - left;
  const height = bottom + (onEnd ? widest(across) + 10 : 22) + (xAxis.title ? 18 : 0);
  const [x, y] = [scaleLinear(xAxis.range, [left, right]), scaleLinear(yAxis.range, [bottom, top])];
  return { x, y, across, up, onEnd, title: xAxis.title, width, height, left, right, top, bottom };
}

function Axes({ layout }: { layout: Layout }) {
  const { x, y, across, up, onEnd, title, width, height, left, right, bottom } = layout;
  const every = onEnd ? Math.ceil((12 * across.length) / (right - left)) : 1;
  return (
    <>
      <g class="y axis">
        {up.map(({ at, label }) => (
          <g key={at} transform={`translate(0,${y(at)})`}>
            <line x1={left} x2={right} />
            <text x={left - 6} dy="0.32em" text-anchor="end">
              {label}
            </text>
          </g>
        ))}
      </g>
      <g class="x axis">
        <line x1={left} x2={right} y1={bottom} y2={bottom} />
        {across.map((mark, index) => {
          const half = widest([mark]) / 2;
          const nudge = Math.min(0, width - half - x(mark.at)) + Math.max(0, half - x(mark.at));
          const place = onEnd ? "translate(4,8) rotate(-90)" : `translate(${nudge},17)`;
          return (
            <g key={mark.at} transform={`translate(${x(mark.at)},${bottom})`}>
              <line y2={4} />
              <text transform={place} text-anchor={onEnd ? "end" : "middle"}>
                {index % every ? "" : mark.label}
              </text>
            </g>
          );
        })}
        <text x={(left + right) / 2} y={height - 4} text-anchor="middle">
          {title}
        </text>
      </g>
    </>
  );
}

interface Props {
  holder: RefObject<HTMLElement | null>;
  layout: Layout;
  title: string;
  label: string;
  /** What is pointed at; or else `note` is shown. */
  reading: string | null;
  note: string;
  /** How far along the pointer is, from 0 to 1. */
  position: number;
  tools?: ComponentChildren;
  legend?: ComponentChildren;
  children: ComponentChildren;
  /** In pixels. */
  onPoint(x: number, y: number): void;
  onLeave(): void;
  /** The arrows move by one, Page Up and Page Down by ten, and Home and End without limit. */
  onStep(by: number): void;
  onPick?: ((x?: number, y?: number) => void) | undefined;
  onDrag?(pixels: Range): void;
  shortcuts?: Record<string, () => void>;
}

const STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -10,
  PageUp: 10,
  Home: -1e9,
  End: 1e9,
};

export function Plot(props: Props) {
  const { holder, layout, title, reading, note, onPick, onDrag } = props;
  const { width, height, left, right, top, bottom } = layout;
  const pressed = useRef<number | null>(null);
  const [dragged, setDragged] = useState<Range | null>(null);

  function placeOf(event: PointerEvent): Range {
    const box = (event.currentTarget as Element).getBoundingClientRect();
    return [Math.min(right, Math.max(left, event.clientX - box.left)), event.clientY - box.top];
  }

  function dragTo(x: number, { pointerType }: PointerEvent): Range | null {
    const from = pressed.current;
    if (!onDrag || from === null || pointerType === "touch" || Math.abs(x - from) < 6) return null;
    return [Math.min(from, x), Math.max(from, x)];
  }

  function move(event: PointerEvent) {
    const [x, y] = placeOf(event);
    props.onPoint(x, y);
    setDragged(dragTo(x, event));
  }

  function press(event: PointerEvent) {
    if (event.button) return;
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    pressed.current = placeOf(event)[0];
    move(event);
  }

  function release(event: PointerEvent) {
    const [x, y] = placeOf(event);
    const range = dragTo(x, event);
    if (event.type === "pointerup" && pressed.current !== null) {
      if (range) onDrag?.(range);
      else onPick?.(x, y);
    }
    pressed.current = null;
    setDragged(null);
  }

  function key(event: KeyboardEvent) {
    const by = STEPS[event.key];
    const act = by ? () => props.onStep(by) : { Enter: onPick, ...props.shortcuts }[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  }

  return (
    <figure class="chart" ref={holder}>
      <figcaption>
        <h3>{title}</h3>
        <span class="tools">
          {props.tools}
          <button
            type="button"
            aria-label={`Save a picture of ${props.label}`}
            onClick={() => holder.current && savePicture(holder.current, title)}
          >
            Save
          </button>
        </span>
      </figcaption>
      <p class={reading ? "reading" : "reading faint"}>{reading ?? note}</p>
      <div
        class="plot"
        role="slider"
        tabIndex={0}
        aria-label={props.label}
        aria-valuenow={Math.round(100 * props.position)}
        aria-valuetext={reading ?? note}
        onPointerDown={press}
        onPointerMove={move}
        onPointerUp={release}
        onPointerCancel={release}
        onPointerLeave={(event) => event.pointerType === "touch" || props.onLeave()}
        onBlur={props.onLeave}
        onKeyDown={key}
      >
        <svg viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
          <Axes layout={layout} />
          {props.children}
          {dragged && (
            <rect
              class="dragged"
              x={dragged[0]}
              width={dragged[1] - dragged[0]}
              y={top}
              height={bottom - top}
            />
          )}
        </svg>
      </div>
      {props.legend}
    </figure>
  );
}
