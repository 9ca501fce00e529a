// A picture made of characters, sized to fit whole, with its key.

import type { Rows } from "../ui/Table";

/** A table of two columns whose first holds only short marks says what they mean. */
export const isKey = ([heading, ...rows]: Rows) =>
  heading?.length === 2 &&
  rows.every(([mark = ""]) => [...mark].length <= 3) &&
  rows.some(([, meaning = ""]) => /^\p{L}/u.test(meaning));

/** Letters and digits that stand alone are most likely pieces, and the rest the ground that they stand on. */
function coloured(line: string) {
  if (/\p{L}{4}/u.test(line)) return line;
  return line.split(/(\p{L}+|\d+)/u).map((part, at) => (
    <span key={at} class={at % 2 === 0 ? "faint" : /\d/.test(part) ? "digit" : "letter"}>
      {part}
    </span>
  ));
}

export function Frame({ text, columns, keys }: { text: string; columns: number; keys: Rows[] }) {
  return (
    <div class="field">
      <pre class="frame" style={{ "--columns": columns }}>
        {text.split("\n").map((line) => [coloured(line), "\n"])}
      </pre>
      {keys.map(([, ...rows], at) => (
        <ul key={at} class="key" aria-label="Key">
          {rows.map(([mark = "", meaning], index) => (
            <li key={index}>
              <code>{coloured(mark)}</code> {meaning}
            </li>
          ))}
        </ul>
      ))}
    </div>
  );
}
