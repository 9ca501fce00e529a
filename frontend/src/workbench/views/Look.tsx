// Look: drag through a run, and ask why of anything in it.

import { fromFloat, rounded, showNumber, showTime, toSteps } from "../../charts/exact";
import { Frame, isKey } from "../../run/Frame";
import type { Moment } from "../../run/moments";
import { useAddress } from "../../ui/address";
import { Table } from "../../ui/Table";
import { useAnswer } from "../answers";
import type { Looked, Project } from "../data";
import { RunChoice } from "../Fields";
import { Problems, Unanswered, Working } from "../Notices";
import { spelled, useFocus, useRun, wholeNumber } from "../state";
import { Happening, Reasons, Sheet, Tree } from "../World";
import { RunChart, toMoment, toTime } from "./RunChart";

const NOTCHES = 2_000;

/** A run in which no time passes, as in a game of turns, is dragged through by its events. */
function Scrubber({ seen, time, moment }: { seen: Looked; time: string; moment: number | null }) {
  const [end, tick, byEvents] = [toSteps(seen.end), toSteps(seen.tick), +seen.end === 0];
  const stride = (end / tick / BigInt(NOTCHES) + 1n) * tick;
  const [now, count] = [
    moment ? toSteps(seen.time) : fromFloat(Math.min(+time, +seen.end)),
    moment ?? seen.moment,
  ];
  const words = byEvents ? `event ${count} of ${seen.moments}` : showTime(now);
  function drag(notch: string) {
    const wanted = BigInt(notch) * stride;
    byEvents ? toMoment(+notch) : toTime(showNumber(wanted < end ? wanted : end));
  }
  const last = (end + stride - 1n) / stride;
  return (
    <div class="card scrubber">
      <b class="clock">{words}</b>
      <input
        type="range"
        aria-label="Time"
        aria-valuetext={words}
        min={byEvents ? 1 : 0}
        max={byEvents ? seen.moments : Number(last)}
        value={byEvents ? count : Number(now === end ? last : rounded(now, stride))}
        onInput={(event) => drag(event.currentTarget.value)}
      />
      {!byEvents && <span class="faint">{showTime(end)}</span>}
      <span class="buttons">
        <button
          type="button"
          disabled={count <= 1}
          onClick={() => toMoment(moment || byEvents ? count - 1 : count)}
        >
          Previous event
        </button>
        <button type="button" disabled={count >= seen.moments} onClick={() => toMoment(count + 1)}>
          Next event
        </button>
      </span>
    </div>
  );
}

function Shown({ moment: { frame, tables = [] }, all }: { moment: Moment; all: Moment | null }) {
  const columns = Math.max(0, ...(frame?.split("\n") ?? []).map((line) => line.length));
  return (
    <section class="card" aria-label="Last shown">
      <h2>Last shown</h2>
      {frame && <Frame text={frame} columns={columns} keys={all?.tables?.filter(isKey) ?? []} />}
      {tables.map((rows, at) => (frame && isKey(rows) ? null : <Table key={at} rows={rows} label="Shown" />))}
    </section>
  );
}

export function Look({ project }: { project: Project }) {
  const run = useRun(project);
  // A run that Balance led to has all its own settings, whatever is tuned now.
  const [point, setPoint] = useAddress("case");
  const [[timeText], [momentText]] = [useAddress("time"), useAddress("moment")];
  const time = /^\d{1,20}(\.\d{1,20})?$/.test(timeText) ? timeText : "";
  const moment = wholeNumber(momentText) || null;
  const focus = useFocus("");
  const settings = point ? Object.fromEntries(new URLSearchParams(point)) : run.settings;
  const answer = useAnswer("look", { ...run, settings, time, moment, ...focus.params });
  const seen = answer.result;

  return (
    <div aria-busy={answer.busy}>
      <div class="strip">
        <RunChoice project={project} />
        {point && spelled(settings) !== spelled(run.settings) && (
          <button
            type="button"
            class="badge tuned"
            title="Go back to what is tuned"
            onClick={() => setPoint("")}
          >
            {spelled(settings) || "as in the files"} ✕
          </button>
        )}
        <span class="measures faint">{seen && spelled(Object.fromEntries(seen.measures))}</span>
      </div>
      <Unanswered answer={answer} />
      {seen && (
        <div class={answer.stale ? "old" : undefined}>
          <Scrubber seen={seen} time={time} moment={moment} />
          <div class={+seen.end ? "panes" : "panes timeless"}>
            <div>
              <Tree scene={seen} focus={focus} />
              <section class="card" aria-label="Events">
                <h2>Events</h2>
                <ol class="rows events">
                  {seen.near.map((each) => (
                    <li key={each.number} class={each.number > seen.moment ? "later" : undefined}>
                      <button
                        type="button"
                        title={each.text}
                        aria-pressed={each.number === seen.moment}
                        onClick={() => toMoment(each.number)}
                      >
                        <Happening moment={each} />
                      </button>
                    </li>
                  ))}
                </ol>
              </section>
            </div>
            <Sheet scene={seen} focus={focus} />
            <div>
              <Reasons scene={seen} />
              {seen.chart && <RunChart chart={seen.chart} now={+seen.end ? seen.time : seen.step} />}
              {seen.shown && <Shown moment={seen.shown} all={seen.lastly} />}
              <Problems problems={seen.problems} />
            </div>
          </div>
        </div>
      )}
      <Working {...answer} />
    </div>
  );
}
