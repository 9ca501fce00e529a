// Draws the blocks that a page is made of, as hoyle/web/blocks.py and charts.py write them.

import { createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import { CurveChart } from "../charts/CurveChart";
import type { Curves, Distribution, Run, Series } from "../charts/data";
import { Histogram } from "../charts/Histogram";
import { TimeChart } from "../charts/TimeChart";
import type { Moment } from "../run/moments";
import { useAddress } from "../ui/address";
import { Fold } from "../ui/Fold";
import { type Rows, Table } from "../ui/Table";
import { RunView, useZoom } from "./RunView";

interface Choice {
  title: string;
  key: string;
  first: number;
  options: [name: string, blocks: Block[]][];
}

export type Block =
  | { is: "title"; text: string; under: string; passed: boolean | null }
  | { is: "heading"; text: string }
  | { is: "text" | "code"; text: string; style: string }
  | { is: "figures"; figures: [name: string, value: string][] }
  | { is: "table"; rows: Rows; label: string }
  | { is: "group"; style: string; blocks: Block[] }
  | { is: "fold"; title: string; blocks: Block[] }
  | ({ is: "choice" } & Choice)
  | ({ is: "series"; ghost?: Series } & Series)
  | ({ is: "curves"; ghost?: Curves } & Curves)
  | ({ is: "distribution"; ghost?: Distribution } & Distribution)
  | { is: "run"; moments: Moment[]; series: Series[]; note: string };

function Chosen({ choice: { title, key, first, options } }: { choice: Choice }) {
  const [name, setName] = useAddress(key);
  const [chosen, blocks = []] = options.find((option) => option[0] === name) ?? options[first] ?? [];
  return (
    <section>
      <div class="heading">
        <h2>{title}</h2>
        <select
          aria-label={title}
          autocomplete="off"
          value={chosen}
          onChange={(event) => setName(event.currentTarget.value)}
        >
          {options.map(([each]) => (
            <option key={each} value={each}>
              {each}
            </option>
          ))}
        </select>
      </div>
      <Blocks key={chosen} blocks={blocks} />
    </section>
  );
}

function OverTime({ series, ghost }: { series: Series; ghost?: Series }) {
  const [zoom, onZoom] = useZoom();
  return <TimeChart series={series} ghost={ghost} zoom={zoom} onZoom={onZoom} />;
}

/** What a click on a run does. With none, it shows the command that plays that run. */
export const PickRun = createContext<((run: Run) => void) | null>(null);

function Runs({ data, ghost }: { data: Distribution; ghost?: Distribution }) {
  const [command, setCommand] = useState("");
  const pick = useContext(PickRun);
  return (
    <>
      <Histogram data={data} ghost={ghost} onRun={pick ?? ((run) => setCommand(run.command))} />
      <div aria-live="polite">{command && <pre class="command">{command}</pre>}</div>
    </>
  );
}

function One({ block }: { block: Block }) {
  switch (block.is) {
    case "title":
      return (
        <header>
          <h1>{block.text}</h1>
          {block.passed !== null && (
            <span class={block.passed ? "badge good" : "badge bad"}>
              {block.passed ? "passed" : "failed"}
            </span>
          )}
          <p class="faint">{block.under}</p>
        </header>
      );
    case "heading":
      return <h2>{block.text}</h2>;
    case "text":
      return <p class={block.style}>{block.text}</p>;
    case "code":
      return <pre class={block.style}>{block.text}</pre>;
    case "figures":
      return (
        <dl class="figures">
          {block.figures.map(([name, value]) => (
            <div key={name} class="card">
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      );
    case "table":
      return <Table rows={block.rows} label={block.label} />;
    case "group":
      return (
        <div class={block.style}>
          <Blocks blocks={block.blocks} />
        </div>
      );
    case "fold":
      return (
        <Fold title={block.title}>
          <Blocks blocks={block.blocks} />
        </Fold>
      );
    case "choice":
      return <Chosen choice={block} />;
    case "series":
      return <OverTime series={block} ghost={block.ghost} />;
    case "curves":
      return <CurveChart data={block} ghost={block.ghost} />;
    case "distribution":
      return <Runs data={block} ghost={block.ghost} />;
    case "run":
      return <RunView moments={block.moments} series={block.series} note={block.note} />;
  }
}

export function Blocks({ blocks }: { blocks: Block[] }) {
  return blocks.map((block, at) => <One key={at} block={block} />);
}
