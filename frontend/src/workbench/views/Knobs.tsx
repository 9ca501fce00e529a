// The consts and first values, each with its slider.

import { useState } from "preact/hooks";
import { useAddress } from "../../ui/address";
import type { Knobs as Found, Knob } from "../data";
import { Choice, Entry, Search } from "../Fields";
import { Words } from "../Notices";
import { PlaceLink } from "../Source";
import { useTuning } from "../state";

interface SliderProps {
  knob: Knob;
  slider: NonNullable<Knob["slider"]>;
  value: string;
  onValue(value: string): void;
}

/** It stretches to take in a value that was typed, and has a notch at the files' own. */
function Slider({ knob, slider: { low, high, step, unit }, value, onValue }: SliderProps) {
  const figure = (text: string) =>
    text.endsWith(unit) ? Number(text.slice(0, text.length - unit.length)) : NaN;
  const original = figure(knob.value);
  const now = Number.isFinite(figure(value)) ? figure(value) : original;
  const [[least, most], setEnds] = useState([Math.min(+low, original), Math.max(+high, original)]);
  if (now < least || now > most) setEnds([Math.min(least, now), Math.max(most, now)]);
  return (
    <span class="slider" style={{ "--notch": (original - least) / (most - least) }}>
      <input
        type="range"
        aria-label={knob.name}
        aria-valuetext={value}
        min={least}
        max={most}
        step={step}
        value={now}
        onInput={(event) => onValue(`${event.currentTarget.value}${unit}`)}
      />
    </span>
  );
}

function Row({ knob }: { knob: Knob }) {
  const { settings, set } = useTuning();
  const isTuned = Object.hasOwn(settings, knob.name);
  const value = (isTuned && settings[knob.name]) || knob.value;
  const onValue = (next: string) => set(knob.name, next, knob.value);
  return (
    <li class={isTuned ? "knob changed" : "knob"}>
      <b>{knob.name}</b>
      {knob.options ? (
        <Choice
          label={knob.name}
          value={value}
          options={[...new Set([knob.value, ...knob.options])]}
          onPick={onValue}
        />
      ) : (
        <Entry label={`Value of ${knob.name}`} value={value} onEnter={onValue} />
      )}
      {knob.slider && (
        <Slider key={knob.value} knob={knob} slider={knob.slider} value={value} onValue={onValue} />
      )}
      <p class="faint">
        <Words text={`${knob.doc ?? ""}${knob.formula ? ` \`= ${knob.formula}\`` : ""}`} />{" "}
        <PlaceLink place={knob.place} />
      </p>
    </li>
  );
}

export function Knobs({ knobs, onMore }: { knobs: Found | undefined; onMore(): void }) {
  const [search, setSearch] = useAddress("values");
  return (
    <section class="card knobs" aria-label="Values">
      <Search label="Find a const or a first value" value={search} onEnter={setSearch} />
      <div class="list">
        <ul>
          {knobs?.found.map((knob) => (
            <Row key={knob.name} knob={knob} />
          ))}
        </ul>
        {knobs?.found.length === 0 && (
          <p class="faint">{search ? "No value has those words." : "These rules have no value to tune."}</p>
        )}
        {knobs?.more && (
          <button type="button" class="more" onClick={onMore}>
            Show more
          </button>
        )}
      </div>
    </section>
  );
}
