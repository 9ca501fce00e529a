// A `why`: each row with the line of source that gives it, and the values that it rests on below.

import { Fragment } from "preact";
import type { Why } from "./data";
import { Words } from "./Notices";
import { PlaceLink } from "./Source";

const HEADINGS: Record<string, string> = {
  "not applied": "Not applied",
  rate: "Rates",
  "stopped rate": "Rates not acting",
  write: "Writes",
};
const IDLE = ["not applied", "stopped rate"];

function Grounds({ why: { rows, below } }: { why: Why }) {
  return (
    <>
      <ul class="reasons">
        {rows.map(({ role, figure, text, place, remark }, at) => (
          <Fragment key={at}>
            {role !== rows[at - 1]?.role && HEADINGS[role] && <li class="caption">{HEADINGS[role]}</li>}
            <li class={IDLE.includes(role) ? "faint" : undefined}>
              <b>{figure}</b>
              <div>
                <Words text={text} /> <PlaceLink place={place} />
                {remark && (
                  <div class="faint">
                    <Words text={remark} />
                  </div>
                )}
              </div>
            </li>
          </Fragment>
        ))}
      </ul>
      {below.map((each, at) => (
        <details key={at}>
          <summary>
            <Words text={each.headline} />
          </summary>
          <Grounds why={each} />
        </details>
      ))}
    </>
  );
}

export function Explanation({ why }: { why: Why }) {
  return (
    <div class="why">
      <h3>
        <Words text={why.headline} />
      </h3>
      {(why.doc || why.declared) && (
        <p class="faint">
          <Words text={why.doc ?? ""} /> <PlaceLink place={why.declared} />
        </p>
      )}
      <Grounds why={why} />
    </div>
  );
}
