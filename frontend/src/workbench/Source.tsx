// A place in the rules, as a link that opens the lines round it.

import { useEffect, useRef } from "preact/hooks";
import { useAddress } from "../ui/address";
import { useAnswer } from "./answers";
import type { Place } from "./data";

export function PlaceLink({
  place,
  latest,
}: {
  place: Place | null | undefined;
  latest?: boolean | undefined;
}) {
  const [, setOpen] = useAddress("source");
  if (!place?.parts.join("")) return place ? <span class="place">{place.label}</span> : null;
  return (
    <button
      type="button"
      class="place"
      onClick={() => setOpen(`${latest ? "!" : ""}${place.line}:${place.file}`)}
    >
      {place.label}
    </button>
  );
}

export function Excerpt({ place: { parts } }: { place: Place }) {
  return parts.join("") ? (
    <pre class="excerpt">
      {parts[0]}
      <mark>{parts[1] || " "}</mark>
      {parts[2]}
    </pre>
  ) : null;
}

/** An error is in the `latest` text of its file, and all else in the last that had no error. */
function Lines({
  file,
  line,
  latest,
  onClose,
}: {
  file: string;
  line: number;
  latest: boolean;
  onClose(): void;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  const { result } = useAnswer("source", { file, line, latest });
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={`${file}, line ${line}`} closedby="any" onClose={onClose}>
      <form method="dialog" class="strip">
        <h2>
          {file}:{line}
        </h2>
        <button type="submit">Close</button>
      </form>
      <ol class="source" start={result?.first}>
        {result?.lines.map((text, at) => (
          <li key={at} aria-current={result.first + at === line}>
            {text || " "}
          </li>
        ))}
      </ol>
    </dialog>
  );
}

export function Source() {
  const [open, setOpen] = useAddress("source");
  const [, latest, line, file] = open.match(/^(!?)(\d{1,9}):(.+)/) ?? [];
  return file ? (
    <Lines file={file} line={Number(line)} latest={!!latest} onClose={() => setOpen("")} />
  ) : null;
}
