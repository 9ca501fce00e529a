// Play: a live world, with undo, that can be saved as a scenario.

import { useRef, useState } from "preact/hooks";
import { useAddress } from "../../ui/address";
import { Table } from "../../ui/Table";
import { useAnswer } from "../answers";
import type { Turn } from "../data";
import { Explanation } from "../Explanation";
import { Seed } from "../Fields";
import { Problems, Unanswered, Words, Working } from "../Notices";
import { type Reply, request } from "../server";
import { useFocus, useSeed, useTuning, wholeNumber } from "../state";
import { Happening, Reasons, Sheet, Tree } from "../World";
import { type Act, Moves, Question, submitting } from "./Moves";

/** The latest is first. */
function Log({ turns }: { turns: Turn[] }) {
  return (
    <section class="card" aria-label="Played">
      <h2>Played</h2>
      {!turns.length && <p class="faint">Spawn something to begin.</p>}
      <ol class="log">
        {turns.toReversed().map(({ words, moments, earlier, values, refusal, problems }, at) => (
          <li key={turns.length - at}>
            <code>{words}</code> {values.length > 0 && <b>→ {values.join(", ")}</b>}
            {earlier > 0 && <p class="faint">{earlier.toLocaleString("en")} earlier events, and then:</p>}
            {moments.map((moment, index) => (
              <div key={index} class="happening">
                <Happening moment={moment} />
                {moment.frame && <pre>{moment.frame}</pre>}
                {moment.tables?.map((rows, table) => (
                  <Table key={table} rows={rows} label="Shown" />
                ))}
              </div>
            ))}
            {refusal && (
              <div class="problem warning" role={at ? undefined : "alert"}>
                <Explanation why={refusal} />
              </div>
            )}
            <Problems problems={problems} />
          </li>
        ))}
      </ol>
    </section>
  );
}

export function Play() {
  const [{ settings }, [seed], [agent]] = [useTuning(), useSeed(), useAddress("agent")];
  const focus = useFocus("live-");
  const answer = useAnswer("play", { settings, seed, agent: wholeNumber(agent), ...focus.params });
  const [reply, setReply] = useState<Reply<string>>({});
  const [title, setTitle] = useState("");
  const [acting, setActing] = useState(0);
  const stops = useRef<(() => void)[]>([]);
  const played = answer.result;

  const act: Act = async (verb, text = "", name = "") => {
    const sent = request("act", { settings, seed, verb, text, name });
    stops.current.push(sent.stop);
    setActing(stops.current.length);
    const got = await sent.reply;
    stops.current.shift();
    setActing(stops.current.length);
    setReply(got.problems || got.result !== undefined ? got : { result: "Stopped. The world is as it was." });
    answer.again();
    return got.result !== undefined;
  };

  function restart() {
    if (!confirm("Throw away what has been played?")) return;
    focus.setThing("");
    act("restart");
  }

  const isNew = !played?.turns.length;
  return (
    <div aria-busy={answer.busy || acting > 0}>
      <div class="strip">
        <b class="clock" role="timer" aria-label="Game time">
          {played?.now}
        </b>
        <button type="button" disabled={isNew} onClick={() => act("undo")}>
          Undo
        </button>
        <button type="button" disabled={isNew && !answer.stale} onClick={restart}>
          Start again
        </button>
        {isNew && <Seed />}
        <form
          class="inline save"
          onSubmit={submitting(async () => (await act("save", title)) && setTitle(""))}
        >
          <input
            type="text"
            required
            aria-label="Title of the scenario"
            placeholder="A title"
            autocomplete="off"
            value={title}
            onInput={(event) => setTitle(event.currentTarget.value)}
          />
          <button type="submit" disabled={isNew}>
            Save as a scenario
          </button>
        </form>
      </div>
      <Unanswered answer={answer} />
      {played && (
        <div class={played.now === "0s" ? "panes timeless" : "panes"}>
          <div>
            {played.question ? (
              <Question question={played.question} act={act} />
            ) : (
              <Moves played={played} act={act} />
            )}
          </div>
          <div>
            <Tree scene={played} focus={focus} />
            {played.sheet && <Sheet scene={played} focus={focus} />}
          </div>
          <div>
            <Problems problems={reply.problems ?? []} />
            {[reply.result, ...played.notes].filter(Boolean).map((note) => (
              <p key={note} class="notice" role="status">
                <Words text={note ?? ""} />
              </p>
            ))}
            {played.why && (
              <Reasons scene={played}>
                <div class="inline more">
                  <button
                    type="button"
                    title="The saved scenario will expect this value at this point"
                    disabled={!!played.question}
                    onClick={() => act("run", `${played.sheet?.handle}.${focus.params.prop}`)}
                  >
                    Expect this value
                  </button>
                  <button type="button" onClick={() => focus.setProp("")}>
                    Close
                  </button>
                </div>
              </Reasons>
            )}
            <Log turns={played.turns} />
          </div>
        </div>
      )}
      <Working busy={acting > 0} stop={() => stops.current.map((stop) => stop())} />
    </div>
  );
}
