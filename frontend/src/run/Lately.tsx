// What happened since the frame before. Nothing is left out: what is common in the run is folded by topic.

import { groups, rollup } from "d3-array";
import { useMemo } from "preact/hooks";
import { Fold } from "../ui/Fold";
import { Paged } from "../ui/Paged";
import { type Moment, timeOf } from "./moments";

const topicOf = ({ kind, topic = "" }: Moment) => `${kind} ${topic}`;

function Lines({ moments }: { moments: Moment[] }) {
  return (
    <Paged items={moments}>
      {(shown) => (
        <ul>
          {shown.map((moment, at) => (
            <li key={at} class={moment.alert}>
              <span class="faint">
                {timeOf(moment)} {moment.kind}
              </span>{" "}
              {moment.text}
            </li>
          ))}
        </ul>
      )}
    </Paged>
  );
}

export function Lately({ moments, from, to }: { moments: Moment[]; from: number; to: number }) {
  const counts = useMemo(() => rollup(moments, (same) => same.length, topicOf), [moments]);
  const isCommon = (moment: Moment) => (counts.get(topicOf(moment)) ?? 0) > Math.max(20, moments.length / 50);
  const lately = moments.slice(from, to).filter((moment) => moment.text);
  return (
    <section class="lately" aria-label="Since the frame before">
      <h3>Since the frame before</h3>
      {lately.length === 0 && <p class="faint">Nothing happened.</p>}
      <Lines moments={lately.filter((moment) => !isCommon(moment))} />
      {groups(lately.filter(isCommon), topicOf).map(([topic, same]) => (
        <Fold key={topic} title={`${topic} ×${same.length.toLocaleString("en")}`}>
          <Lines moments={same} />
        </Fold>
      ))}
    </section>
  );
}
