// How a run went: its measures, its expectations and its charts, each beside what the files give.

import { useAddress } from "../../ui/address";
import type { Check, Tuned } from "../data";
import { Search } from "../Fields";
import { Problems, Words } from "../Notices";
import { PlaceLink } from "../Source";
import { RunChart } from "./RunChart";

const verdict = (held: boolean | null) => (held === null ? "not reached" : held ? "holds" : "fails");

function Expectation({ check: { place, held, seen, was, failure } }: { check: Check }) {
  const before = [
    was.seen !== seen && was.seen,
    was.held !== held && was.held !== null && (was.held ? "held" : "failed"),
  ];
  return (
    <li class={held === null ? "faint" : undefined}>
      <span class={held ? "good" : held === null ? "" : "bad"} role="img" aria-label={verdict(held)}>
        {held ? "✓" : held === null ? "·" : "✕"}
      </span>
      {failure ? (
        <details>
          <summary class="bad">
            <code>{place.parts[1]}</code>
          </summary>
          <p>
            <Words text={failure.message} />
          </p>
          <pre>{failure.notes.join("\n")}</pre>
        </details>
      ) : (
        <code>{place.parts[1]}</code>
      )}
      <span class="seen">
        <b>{held === null ? verdict(held) : seen}</b>{" "}
        {before.some(Boolean) && <small>(before: {before.filter(Boolean).join(", ")})</small>}
      </span>
      <PlaceLink place={place} />
    </li>
  );
}

export function Outcome({ run }: { run: Tuned }) {
  const [words, setWords] = useAddress("charts");
  return (
    <>
      <dl class="figures">
        {[...run.figures, run.lasts].map(({ name, value, was }, at) => (
          <div key={at} class="card">
            <dt>{name}</dt>
            <dd>
              {value} {was !== value && <small>was {was}</small>}
            </dd>
          </div>
        ))}
      </dl>
      <Problems problems={run.problems} />
      {run.checks.length > 0 && (
        <ul class="card checks" aria-label="Expectations">
          {run.checks.map((check, at) => (
            <Expectation key={at} check={check} />
          ))}
        </ul>
      )}
      <div class="strip">
        <h2>Props that move</h2>
        <small>
          {!run.moved
            ? "No prop moves in this run."
            : "A dashed line is what the files give. Click a chart to look at that moment."}
        </small>
        {(run.more > 0 || words) && (
          <Search label={`Find among ${run.moved} charts`} value={words} onEnter={setWords} />
        )}
      </div>
      <div class="cards">
        {run.charts.map((chart, at) => (
          <RunChart key={at} chart={chart} />
        ))}
      </div>
    </>
  );
}
