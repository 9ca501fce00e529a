// Tune: drag a value, and watch a scenario change.

import { useState } from "preact/hooks";
import { useAddress } from "../../ui/address";
import { useAnswer } from "../answers";
import type { Project } from "../data";
import { RunChoice } from "../Fields";
import { Unanswered, Working } from "../Notices";
import { useRun } from "../state";
import { Changes } from "./Changes";
import { Knobs } from "./Knobs";
import { Outcome } from "./Outcome";

export function Tune({ project }: { project: Project }) {
  const run = useRun(project);
  const [[search], [words]] = [useAddress("values"), useAddress("charts")];
  const [most, setMost] = useState(40);
  const knobs = useAnswer("knobs", {
    search,
    names: Object.keys(run.settings),
    scenario: run.scenario,
    most,
  });
  const answer = useAnswer("tune", { ...run, words });
  const { result } = answer;

  return (
    <div class="tune">
      <aside>
        <Knobs knobs={knobs.result} onMore={() => setMost(3 * most)} />
        <Changes knobs={knobs.result?.named} />
      </aside>
      <div aria-busy={answer.busy}>
        <div class="strip">
          <RunChoice project={project} />
          {result && !answer.stale && (
            <span class={result.passed ? "badge good" : "badge bad"} role="status">
              {result.passed ? "passed" : "failed"}
            </span>
          )}
        </div>
        <Unanswered answer={answer} />
        <div class={answer.stale ? "old" : undefined}>{result && <Outcome run={result} />}</div>
      </div>
      <Working {...answer} />
    </div>
  );
}
