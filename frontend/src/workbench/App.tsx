// The frame round the views: the tabs, the state of the files, and the state of the server.

import { useEffect, useLayoutEffect } from "preact/hooks";
import { setAddress, useAddress } from "../ui/address";
import type { Project } from "./data";
import { Problems } from "./Notices";
import { Source } from "./Source";
import { connect, useServer } from "./server";
import { spelled, useTuning } from "./state";
import { Balance } from "./views/Balance";
import { Look } from "./views/Look";
import { Play } from "./views/Play";
import { Reference } from "./views/Reference";
import { Tune } from "./views/Tune";

const VIEWS = { Tune, Look, Play, Balance, Reference };
const show = (view: string) => setAddress({ view: view.toLowerCase(), case: "" });
const NAMES = Object.keys(VIEWS) as (keyof typeof VIEWS)[];

function Lost() {
  return (
    <div class="problem error" role="alert">
      <p>
        <b>The page has lost its server.</b> What is below is old.
      </p>
      <p>
        If <code>hoyle open</code> has ended, start it again: it gives a new address. What you had tuned is in
        this one, after the #.{" "}
        <button type="button" onClick={connect}>
          Try again
        </button>
      </p>
    </div>
  );
}

function Files({ project: { old, version, problems, more } }: { project: Project }) {
  const [asked] = useAddress("warnings");
  const shown = old ? problems.filter((each) => each.severity === "error") : asked ? problems : [];
  return (
    <>
      {shown.length > 0 && (
        <section class="files" aria-label="Problems in the files">
          <Problems problems={shown} latest />
          {more > 0 && <p class="faint">There are {more} more, which hoyle check lists.</p>}
        </section>
      )}
      {old && (
        <p class="notice" role="status">
          {version
            ? "What is below is old: it is from the last rules that had no error."
            : "Mend that and save, and the workbench will open."}
        </p>
      )}
    </>
  );
}

function Status({ project, lost }: { project: Project; lost: boolean }) {
  const [asked, setAsked] = useAddress("warnings");
  const count = project.problems.length + project.more;
  if (lost || project.old) return <span class="badge bad">{lost ? "no server" : "errors"}</span>;
  if (!count) return <span class="following">Following the files</span>;
  return (
    <button
      type="button"
      class="badge caution"
      aria-expanded={!!asked}
      onClick={() => setAsked(asked ? "" : "1")}
    >
      {count} {count === 1 ? "warning" : "warnings"}
    </button>
  );
}

function NoScenario() {
  return (
    <div class="card empty">
      <h2>There is no scenario yet</h2>
      <p>
        Write one in a file, as <code>scenario "a title" {"{ … }"}</code>, or make one in Play and save it.
      </p>
    </div>
  );
}

export function App() {
  const { project, lost } = useServer();
  const [chosen] = useAddress("view");
  const { settings } = useTuning();
  const name = NAMES.find((each) => each.toLowerCase() === chosen) ?? "Tune";
  const [View, tuned] = [VIEWS[name], Object.keys(settings).length];

  useEffect(() => {
    document.title = [name, project?.title, "Hoyle"].filter(Boolean).join(" · ");
  }, [name, project?.title]);
  useLayoutEffect(() => {
    function press({ key, target, ctrlKey, metaKey, altKey }: KeyboardEvent) {
      const isTyping = (target as Element).matches("input:not([type=range]), select, dialog *");
      const view = NAMES[Number(key) - 1];
      if (view && !(isTyping || ctrlKey || metaKey || altKey)) show(view);
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);

  if (!project) return <main>{lost && <Lost />}</main>;
  const lacksScenario = !project.scenarios.length && name !== "Play" && name !== "Reference";
  return (
    <>
      <header class="top">
        <h1>{project.title}</h1>
        <nav aria-label="Views">
          {NAMES.map((each, at) => (
            <button
              key={each}
              type="button"
              title={`Key ${at + 1}`}
              aria-keyshortcuts={`${at + 1}`}
              aria-current={each === name ? "page" : undefined}
              onClick={() => show(each)}
            >
              {each}
            </button>
          ))}
        </nav>
        {tuned > 0 && (
          <button type="button" class="badge tuned" title={spelled(settings)} onClick={() => show("Tune")}>
            {tuned} tuned
          </button>
        )}
        <Status project={project} lost={lost} />
      </header>
      <main>
        {lost ? <Lost /> : <Files project={project} />}
        {project.version > 0 && (
          <div class={project.old || lost ? "view old" : "view"} inert={lost}>
            {lacksScenario ? <NoScenario /> : <View project={project} />}
          </div>
        )}
      </main>
      <Source />
    </>
  );
}
