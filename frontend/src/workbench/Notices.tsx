// What has gone wrong, and what is taking long.

import { type Answer, useLasting } from "./answers";
import type { Problem } from "./data";
import { Excerpt, PlaceLink } from "./Source";
import { useServer } from "./server";

/** What stands between backticks is code. */
export function Words({ text }: { text: string }) {
  return text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part));
}

export function Problems({ problems, latest }: { problems: Problem[]; latest?: boolean }) {
  return problems.map(({ severity, message, help, place, notes }, at) => (
    <div key={at} class={`problem ${severity}`} role={severity === "error" ? "alert" : undefined}>
      <p>
        <b>
          <Words text={message} />
        </b>{" "}
        <PlaceLink place={place} latest={latest} />
      </p>
      {place && <Excerpt place={place} />}
      {help && (
        <p>
          <Words text={help} />
        </p>
      )}
      {notes.length > 0 && <pre class="faint">{notes.join("\n")}</pre>}
    </div>
  ));
}

/** It floats, so that nothing moves under a pointer that is dragging. */
export function Working({ busy, stop }: { busy: boolean; stop(): void }) {
  return (
    useLasting(busy) && (
      <div class="working" role="status">
        <progress aria-label="Running" /> Running…
        <button type="button" onClick={stop}>
          Stop
        </button>
      </div>
    )
  );
}

/** Why there is no fresh answer, if there is none. */
export function Unanswered({ answer }: { answer: Answer<unknown> }) {
  const { lost } = useServer();
  if (!answer.stale || lost) return null;
  if (answer.problems.length) return <Problems problems={answer.problems} />;
  return (
    <p class="notice" role="status">
      The run was stopped.{answer.result ? " What is below is from before." : ""}{" "}
      <button type="button" onClick={answer.again}>
        Run it again
      </button>
    </p>
  );
}
