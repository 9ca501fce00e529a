// Controls that several views have.

import { useEffect, useState } from "preact/hooks";
import { useAddress } from "../ui/address";
import type { Project } from "./data";
import { useRun, useSeed } from "./state";

interface EntryProps {
  label: string;
  value: string;
  onEnter(value: string): void;
}

/** A text that counts only once Enter is pressed or the field is left. */
export function Entry({ label, value, onEnter }: EntryProps) {
  const [draft, setDraft] = useState<string | null>(null);
  useEffect(() => setDraft(null), [value]);
  return (
    <input
      type="text"
      class="entry"
      aria-label={label}
      autocomplete="off"
      spellcheck={false}
      value={draft ?? value}
      onInput={(event) => setDraft(event.currentTarget.value)}
      onChange={(event) => {
        onEnter(event.currentTarget.value.trim());
        setDraft(null);
      }}
    />
  );
}

interface ChoiceProps {
  label: string;
  value: string;
  options: (string | [value: string | number, title: string])[];
  onPick(value: string): void;
}

export function Choice({ label, value, options, onPick }: ChoiceProps) {
  return (
    <select
      aria-label={label}
      autocomplete="off"
      value={value}
      onChange={(e) => onPick(e.currentTarget.value)}
    >
      {options.map((option) => {
        const [key, title] = typeof option === "string" ? [option, option] : option;
        return (
          <option key={key} value={key}>
            {title}
          </option>
        );
      })}
    </select>
  );
}

export function Search({ label, value, onEnter }: EntryProps) {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      autocomplete="off"
      value={value}
      onInput={(event) => onEnter(event.currentTarget.value)}
    />
  );
}

export function Seed({ under }: { under?: string | undefined }) {
  const [seed, setSeed] = useSeed(under);
  return (
    <span class="labelled seed">
      Seed <Entry label="Seed" value={seed} onEnter={setSeed} />
    </span>
  );
}

export function RunChoice({ project, seedUnder }: { project: Project; seedUnder?: string }) {
  const [, setTitle] = useAddress("scenario");
  const titles = project.scenarios.map((each) => each.title);
  return (
    <>
      <span class="scenario">
        <Choice label="Scenario" value={useRun(project).scenario} options={titles} onPick={setTitle} />
      </span>
      <Seed under={seedUnder} />
    </>
  );
}
