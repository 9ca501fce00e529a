// All that happened, in order, with a search of its times, words, frames and tables.

import { useMemo } from "preact/hooks";
import { Paged } from "../ui/Paged";
import { Table } from "../ui/Table";
import { type Moment, timeOf } from "./moments";

interface Props {
  moments: Moment[];
  search: string;
  onSearch(search: string): void;
  onFrame?(moment: Moment): void;
}

function wordsOf(moment: Moment): string {
  const { kind, text, frame, tables = [] } = moment;
  return ` ${[timeOf(moment), kind, text, frame, ...tables.flat(2)].join(" ")}`.toLowerCase();
}

export function Timeline({ moments, search, onSearch, onFrame }: Props) {
  const wanted = search.trim().toLowerCase();
  const isSearching = wanted !== "";
  const texts = useMemo(() => (isSearching ? moments.map(wordsOf) : []), [moments, isSearching]);
  const found = useMemo(() => {
    // A time is matched from its start, so that 5s finds neither 45s nor 1.5s.
    const words = wanted.split(/\s+/).map((word) => (/^[\d.]+(d|h|min|s)$/.test(word) ? ` ${word}` : word));
    const counted = moments.filter((moment) => moment.by && timeOf(moment).toLowerCase() === wanted);
    if (counted.length) return counted;
    return wanted ? moments.filter((_, at) => words.every((word) => texts[at]?.includes(word))) : moments;
  }, [moments, texts, wanted]);
  const all = `${moments.length.toLocaleString("en")} ${moments.length === 1 ? "line" : "lines"}`;
  const some = found.length
    ? `${found.length.toLocaleString("en")} of ${all}`
    : `No line has “${search.trim()}”`;

  function row(moment: Moment, at: number) {
    const isLater = moment.time !== found[at - 1]?.time;
    return (
      <li key={at} class={isLater ? "later" : undefined}>
        <span class={isLater ? "time" : "time unseen"}>{timeOf(moment)}</span>
        <span class="faint">{moment.kind}</span>
        <div class={moment.alert}>
          {moment.text}{" "}
          {moment.frame && onFrame && (
            <button
              type="button"
              class="link"
              aria-label={`Go to the frame at ${timeOf(moment)}`}
              onClick={() => onFrame(moment)}
            >
              frame
            </button>
          )}
          {moment.tables?.map((rows, index) => (
            <Table key={index} rows={rows} label={`Shown at ${timeOf(moment)}`} />
          ))}
        </div>
      </li>
    );
  }

  return (
    <section>
      <div class="heading">
        <h2>Timeline</h2>
        <input
          type="search"
          aria-label="Search the timeline"
          placeholder="Search for words or a time"
          autocomplete="off"
          value={search}
          onInput={(event) => onSearch(event.currentTarget.value)}
        />
        <span class="faint" role="status">
          {wanted ? some : all}
        </span>
      </div>
      {found.length > 0 && (
        <div class="card">
          <Paged key={wanted} items={found}>
            {(shown) => (
              <ol class="timeline" aria-label="Timeline">
                {shown.map(row)}
              </ol>
            )}
          </Paged>
        </div>
      )}
    </section>
  );
}
