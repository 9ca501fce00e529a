// What has been tuned, to be reset or written back.

import { useEffect, useState } from "preact/hooks";
import type { Knob, Problem } from "../data";
import { Problems } from "../Notices";
import { request } from "../server";
import { useTuning } from "../state";

export function Changes({ knobs }: { knobs: Knob[] | undefined }) {
  const { settings, was, reset } = useTuning();
  const [told, setTold] = useState<{ said: string[]; problems: Problem[] } | null>(null);
  const [writing, setWriting] = useState(false);
  const names = Object.keys(settings);
  const inFiles = (name: string) => knobs?.find((knob) => knob.name === name)?.value;
  // A value that the files have since been given, as in a workbook, is no longer a change.
  useEffect(
    () => reset(...names.filter((name) => inFiles(name) === settings[name] && was[name] !== settings[name])),
    [knobs],
  );

  async function write(some: string[]) {
    const [written, said, problems]: [string[], string[], Problem[]] = [[], [], []];
    setWriting(true);
    for (const name of some) {
      const params = { name, was: was[name] ?? inFiles(name) ?? "", value: settings[name] };
      const reply = await request("write", params).reply;
      problems.push(...(reply.problems ?? []));
      if (reply.result) written.push(name) && said.push(reply.result);
    }
    reset(...written);
    setTold({ said, problems });
    setWriting(false);
  }

  function buttons(some: string[], what: string) {
    const label = (verb: string) => `${verb} ${what}`;
    return (
      <span class="buttons">
        <button
          type="button"
          aria-label={label("Reset")}
          onClick={() => {
            reset(...some);
            setTold(null);
          }}
        >
          Reset
        </button>
        <button type="button" aria-label={label("Write back")} disabled={writing} onClick={() => write(some)}>
          Write back
        </button>
      </span>
    );
  }

  if (!names.length && !told) return null;
  return (
    <section class="card changes" aria-label="Changes">
      <div class="strip">
        <h2>Changes</h2>
        {names.length > 1 && buttons(names, "all")}
      </div>
      <ul>
        {names.map((name) => (
          <li key={name}>
            <span>
              <b>{name}</b> <span class="faint">{was[name] ?? inFiles(name)} →</span> {settings[name]}
              {was[name] && inFiles(name) && inFiles(name) !== was[name] && (
                <small class="caution"> The file now has {inFiles(name)}.</small>
              )}
            </span>
            {buttons([name], name)}
          </li>
        ))}
      </ul>
      <p class="good" role="status">
        {told?.said.join(" ")}
      </p>
      <Problems problems={told?.problems ?? []} />
    </section>
  );
}
