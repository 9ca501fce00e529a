// A world at one moment: its tree, the props of the object that is picked, and the `why` of one.

import type { ComponentChildren } from "preact";
import { type Moment, timeOf } from "../run/moments";
import type { Scene } from "./data";
import { Explanation } from "./Explanation";
import { Search } from "./Fields";
import { Words } from "./Notices";
import type { Focus } from "./state";

interface Props {
  scene: Scene;
  focus: Focus;
  children?: ComponentChildren;
}

/** The arrows go up and down a list of buttons. */
function arrows(event: KeyboardEvent) {
  const row = (event.target as Element).closest("li");
  const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[event.key];
  const button = next?.querySelector("button");
  if (!button) return;
  event.preventDefault();
  button.focus();
  button.click();
}

export function Tree({ scene: { tree, more, sheet }, focus }: Props) {
  const { find } = focus.params;
  const stop = tree.find(({ id }) => id === sheet?.id) ?? tree[0];
  return (
    <section class="card" aria-label="Objects">
      <h2>Objects</h2>
      {(tree.length > 20 || find) && <Search label="Find an object" value={find} onEnter={focus.setFind} />}
      <ul class="rows tree" onKeyDown={arrows}>
        {tree.map(({ id, title, depth, slot, remarks }) => (
          <li key={id} style={{ "--depth": Math.min(depth, 8) }}>
            <button
              type="button"
              tabIndex={id === stop?.id ? 0 : -1}
              aria-pressed={id === sheet?.id}
              onClick={() => focus.setThing(`${id}`)}
            >
              <b>{title}</b> <small>{slot}</small>
              {remarks.map(([text, tone]) => (
                <small key={text} class={`remark ${tone ?? ""}`}>
                  {text}
                </small>
              ))}
            </button>
          </li>
        ))}
      </ul>
      {!tree.length && <p class="faint">{find ? "No object has those words." : "The world is empty."}</p>}
      {more && <p class="faint">There are more. Find one by its name or its number.</p>}
    </section>
  );
}

export function Sheet({ scene: { sheet, why, tree }, focus }: Props) {
  if (!sheet) {
    return (
      <section class="card" aria-label="Props">
        <h2>Props</h2>
        <p class="faint">
          {tree.length ? "That object is not in the world now." : "There is nothing here yet."}
        </p>
      </section>
    );
  }
  const stop = why ? focus.params.prop : sheet.props[0]?.name;
  function pick(name: string) {
    focus.setThing(`${sheet?.id}`);
    focus.setProp(name);
  }
  return (
    <section class="card" aria-label="Props">
      <h2>
        {sheet.title} {sheet.kind !== sheet.title && <small>{sheet.kind}</small>}
      </h2>
      {sheet.doc && (
        <p class="faint">
          <Words text={sheet.doc} />
        </p>
      )}
      <ul class="rows sheet" onKeyDown={arrows}>
        {sheet.props.map(({ name, figure, share, stage, alert }) => (
          <li key={name}>
            <button
              type="button"
              tabIndex={name === stop ? 0 : -1}
              aria-pressed={name === focus.params.prop}
              onClick={() => pick(name)}
            >
              <span>
                {name} <small class={alert ?? undefined}>{stage}</small>
              </span>{" "}
              <b title={figure}>{figure}</b>
              <span
                class={share === null ? undefined : `gauge ${alert ?? ""}`}
                style={{ "--share": share }}
              />
            </button>
          </li>
        ))}
      </ul>
      {!sheet.props.length && <p class="faint">It has no props.</p>}
    </section>
  );
}

export function Reasons({ scene: { why }, children }: Omit<Props, "focus">) {
  return (
    <section class="card" aria-label="Why">
      <h2>Why</h2>
      {why ? <Explanation why={why} /> : <p class="faint">Click any value to see where it comes from.</p>}
      {why && children}
    </section>
  );
}

export function Happening({ moment }: { moment: Moment }) {
  return (
    <>
      <span class="time">{timeOf(moment)}</span> <span class="kind">{moment.kind}</span>{" "}
      <span class={moment.alert}>
        <Words text={moment.text ?? ""} />
      </span>
    </>
  );
}
