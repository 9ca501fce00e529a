// Balance: many runs of a scenario, at one point or along a sweep.

import type { Run } from "../../charts/data";
import { Blocks, PickRun } from "../../report/Blocks";
import { setAddress, useAddress } from "../../ui/address";
import { useAnswer } from "../answers";
import type { Knob, Project } from "../data";
import { Choice, RunChoice } from "../Fields";
import { Problems } from "../Notices";
import { useRun, useSeed } from "../state";
import { submitting } from "./Moves";
import { type Asked, simulate, useSimulation } from "./simulation";

const RUNS = [100, 1_000, 10_000, 100_000];
const counted = (count: number) => count.toLocaleString("en");

/** Some values round the files' own, as a start. */
function around({ value, options, slider }: Knob): string {
  if (!slider) return options?.join(", ") ?? value;
  const [now, step] = [Number.parseFloat(value), +slider.step];
  const stride = Math.max(1, Math.round(Math.abs(now) / 5 / step)) * step;
  return [-2, -1, 0, 1, 2]
    .map((by) => Number((now + by * stride).toPrecision(12)))
    .filter((each) => each >= +slider.low && each <= +slider.high)
    .map((each) => `${each}${slider.unit}`)
    .join(", ");
}

function lookAt({ scenario, settings }: Asked, { seed, values }: Pick<Run, "seed" | "values">) {
  const point = `?${new URLSearchParams([...Object.entries(settings), ...values])}`;
  setAddress({ view: "look", scenario, seed, case: point, time: "", moment: "", object: "" });
}

export function Balance({ project }: { project: Project }) {
  const run = useRun(project);
  const [[runsText, setRuns], [name, setName], [values, setValues]] = [
    useAddress("runs"),
    useAddress("sweep"),
    useAddress("over"),
  ];
  const [seed] = useSeed("seeds");
  const runs = RUNS.includes(+runsText) ? +runsText : 1_000;
  const knobs = useAnswer("knobs", { search: name, names: [name], scenario: run.scenario, most: 100 }).result;
  const suggested = knobs?.named[0]?.name === name ? around(knobs.named[0]) : "";
  const asking = { ...run, seed, runs, sweep: name ? { [name]: values || suggested } : {} };
  const last = useSimulation();
  const result = last?.result;
  const isOld =
    last &&
    (last.version !== project.version ||
      JSON.stringify(last.asked.settings) !== JSON.stringify(run.settings));
  const measures = project.scenarios.find(({ title }) => title === run.scenario)?.measures ?? [];

  return (
    <>
      <form
        class="strip asking"
        onSubmit={submitting(() => (last?.stop ? last.stop() : simulate(asking, project.version)))}
      >
        <RunChoice project={project} seedUnder="seeds" />
        <span class="labelled">
          Runs{" "}
          <Choice
            label="Runs"
            value={`${runs}`}
            options={RUNS.map((each) => [each, counted(each)])}
            onPick={setRuns}
          />
        </span>
        <label class="labelled">
          Sweep
          <input
            type="text"
            list="sweepable"
            placeholder="nothing"
            autocomplete="off"
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
          />
        </label>
        <datalist id="sweepable">
          {knobs?.found.map((knob) => (
            <option key={knob.name} value={knob.name} />
          ))}
        </datalist>
        {name && (
          <label class="labelled">
            over
            <input
              type="text"
              placeholder={suggested || "0..8, or 1, 2, 5"}
              autocomplete="off"
              value={values}
              onInput={(event) => setValues(event.currentTarget.value)}
            />
          </label>
        )}
        <button type="submit" class="primary start">
          {last?.stop ? "Stop" : "Start"}
        </button>
      </form>
      {!last && (
        <div class="card empty">
          <h2>
            {measures.length ? `How does chance move ${measures.join(", ")}?` : "How often does it fail?"}
          </h2>
          <p>
            Start plays this scenario many times, each with another seed. Name a value to sweep, and each of
            its values gets the same seeds.
          </p>
        </div>
      )}
      <Problems problems={last?.problems ?? []} />
      {last && !last.problems && (
        <div class="strip progress">
          <progress aria-label="Runs done" {...(result && { value: result.done, max: result.total })} />
          <span class="faint">
            {!result
              ? last.stop
                ? "Starting the workers…"
                : "Stopped."
              : `${last.stop || result.done === result.total ? "" : "Stopped at "}${counted(result.done)} of ${counted(result.total)} runs of “${last.asked.scenario}”`}
          </span>
        </div>
      )}
      {isOld && result && (
        <p class="notice">This is old: the rules or the tuning have changed since it was started.</p>
      )}
      {last && result && (
        <div class={isOld ? "findings old" : "findings"}>
          <PickRun.Provider value={(picked) => lookAt(last.asked, picked)}>
            <Blocks blocks={result.blocks} />
          </PickRun.Provider>
          {result.failures.map(({ problem, runs, at, values, seeds }, index) => (
            <section key={index} class="card" aria-label="Failed runs">
              <h2>{counted(runs)} failed</h2>
              <Problems problems={[problem]} />
              <div class="inline">
                <span class="faint">Look at one{at && `, at ${at}`}:</span>
                {seeds.map((seed) => (
                  <button key={seed} type="button" onClick={() => lookAt(last.asked, { seed, values })}>
                    seed {seed}
                  </button>
                ))}
              </div>
            </section>
          ))}
          <p class="faint">Click a run under a distribution to look into it. This makes the same runs:</p>
          <pre class="command">{result.command}</pre>
        </div>
      )}
    </>
  );
}
