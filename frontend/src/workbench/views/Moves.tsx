// What a player can do now: answer a question, or spawn, interact, call an action and wait.

import { useEffect, useRef, useState } from "preact/hooks";
import { setAddress } from "../../ui/address";
import type { Action, Played } from "../data";
import { Choice } from "../Fields";
import { Words } from "../Notices";

/** It says whether that went well. */
export type Act = (verb: string, text?: string, name?: string) => Promise<boolean>;

export const submitting = (work: () => unknown) => (event: Event) => {
  event.preventDefault();
  work();
};

export function Question({ question, act }: { question: NonNullable<Played["question"]>; act: Act }) {
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => list.current?.querySelector("button")?.focus(), [question.call]);
  return (
    <section class="card question" aria-label="Decision">
      <h2>Decision</h2>
      <h3>{question.call}</h3>
      <p>
        <Words text={question.doc ?? ""} />
      </p>
      <ul class="rows offers" ref={list}>
        {question.options.map(([title, about], at) => (
          <li key={at}>
            <button type="button" onClick={() => act("answer", `${at}`)}>
              <b>{title}</b> <small>{about}</small>
            </button>
          </li>
        ))}
      </ul>
      <button type="button" class="more" onClick={() => act("answer")}>
        Leave the rest to the bot
      </button>
    </section>
  );
}

function Spawn({ played: { types, sheet }, act }: { played: Played; act: Act }) {
  const [picked, setPicked] = useState("");
  const type = types.includes(picked) ? picked : (types[0] ?? "");
  return (
    <div class="inline">
      <Choice label="Type to spawn" value={type} options={types} onPick={setPicked} />
      <button type="button" disabled={!type} onClick={() => act("run", `spawn ${type}`, type)}>
        Spawn
      </button>
      {sheet && (
        <button type="button" onClick={() => act("run", `spawn ${type} into ${sheet.handle}`, type)}>
          Spawn into {sheet.title}
        </button>
      )}
    </div>
  );
}

function Call({ actions, act }: { actions: Action[]; act: Act }) {
  const [picked, setPicked] = useState("");
  const [given, setGiven] = useState(new Map<string, string>());
  const action = actions.find(({ name }) => name === picked) ?? actions[0];
  if (!action) return null;
  const give = (name: string, value: string) => setGiven(new Map(given).set(name, value));
  const values = action.parameters.map(({ name, choices }) =>
    choices
      ? ((choices.find(([words]) => words === given.get(name)) ?? choices[0])?.[0] ?? "none")
      : (given.get(name) ?? ""),
  );
  return (
    <form onSubmit={submitting(() => act("run", `${action.name}(${values.join(", ")})`, action.gives))}>
      <h3 class="caption">Actions</h3>
      <div class="inline">
        <Choice
          label="Action"
          value={action.name}
          options={actions.map(({ name }) => name)}
          onPick={setPicked}
        />
        {action.parameters.map(({ name, choices }, at) =>
          choices ? (
            <Choice
              key={name}
              label={name}
              value={values[at] ?? ""}
              options={choices.length ? choices : ["none"]}
              onPick={(value) => give(name, value)}
            />
          ) : (
            <input
              key={name}
              type="text"
              size={6}
              required
              aria-label={name}
              placeholder={name}
              value={values[at]}
              onInput={(event) => give(name, event.currentTarget.value)}
            />
          ),
        )}
        <button type="submit">Call</button>
      </div>
      <p class="faint">
        <Words text={action.doc ?? ""} />
      </p>
    </form>
  );
}

export function Moves({ played, act }: { played: Played; act: Act }) {
  const { offers, agents, agent, waits, actions } = played;
  const [typed, setTyped] = useState("");
  return (
    <section class="card moves" aria-label="Moves">
      <h2>Moves</h2>
      <Spawn played={played} act={act} />
      <h3 class="caption">Let time pass</h3>
      <div class="inline">
        {waits.map((span) => (
          <button
            key={span}
            type="button"
            aria-label={`Wait ${span}`}
            onClick={() => act("run", `wait ${span}`)}
          >
            {span}
          </button>
        ))}
      </div>
      {offers.length > 0 && (
        <>
          <div class="strip">
            <h3 class="caption">Interactions</h3>
            <span class="labelled">
              by
              <Choice
                label="Who does it"
                value={`${agent ?? 0}`}
                options={[...agents, [0, "nobody"]]}
                onPick={(id) => setAddress({ agent: id })}
              />
            </span>
          </div>
          <ul class="rows offers">
            {offers.map(({ words, objection, remark }) => (
              <li key={words} class={objection ? "refused" : undefined}>
                <button type="button" disabled={words.includes("…")} onClick={() => act("run", words)}>
                  <code>{words}</code>{" "}
                  <small>
                    <Words text={objection ?? remark} />
                  </small>
                </button>
              </li>
            ))}
          </ul>
        </>
      )}
      <Call actions={actions} act={act} />
      <h3 class="caption">Or any statement</h3>
      <form class="inline" onSubmit={submitting(async () => (await act("run", typed)) && setTyped(""))}>
        <input
          type="text"
          class="statement"
          required
          aria-label="Statement"
          placeholder="wait 90min"
          autocomplete="off"
          spellcheck={false}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <button type="submit">Run</button>
      </form>
    </section>
  );
}
