// A table whose first row is its heading. A click on a heading sorts by it, highest first.

import { useState } from "preact/hooks";
import { Paged } from "./Paged";

export type Rows = string[][];

const SECONDS: Record<string, number> = { d: 86_400, h: 3_600, min: 60, s: 1, ms: 0.001 };
const FIGURE = /^[-+]?\d/;

/** Of the figure or the duration that a cell starts with. */
function sizeOf(cell: string): number {
  const text = cell.replaceAll(",", "");
  const parts = text.match(/^[-+]?([\d.]+(d|h|min|ms|s)\b ?)+/)?.[0].matchAll(/([\d.]+)([a-z]+)/g);
  if (!parts) return FIGURE.test(text) ? Number.parseFloat(text) : -Number.MAX_VALUE;
  const sum = [...parts].reduce(
    (all, [, count, unit]) => all + Number(count) * (SECONDS[unit ?? ""] ?? 1),
    0,
  );
  return text.startsWith("-") ? -sum : sum;
}

export function Table({ rows: [heading = [], ...rows], label }: { rows: Rows; label: string }) {
  const [order, setOrder] = useState<{ column: number; sign: number } | null>(null);
  const isFigure = heading.map((_, at) =>
    rows.every((row) => /^([-+]?\d|none$|unknown$|$)/.test(row[at] ?? "")),
  );
  const styleOf = (column: number) => (isFigure[column] ? "figure" : undefined);
  if (order) {
    const { column, sign } = order;
    const compare = (a = "", b = "") =>
      isFigure[column] ? sizeOf(a) - sizeOf(b) : a.localeCompare(b, "en", { numeric: true });
    rows.sort((a, b) => sign * compare(a[column], b[column]));
  }
  const sortBy = (column: number) =>
    setOrder({ column, sign: order?.column === column ? -order.sign : isFigure[column] ? -1 : 1 });

  return (
    <Paged items={rows}>
      {(shown) => (
        <div class="scrolls">
          <table aria-label={label}>
            <thead>
              <tr>
                {heading.map((name, at) => (
                  <th
                    key={at}
                    scope="col"
                    class={styleOf(at)}
                    aria-sort={order?.column !== at ? undefined : order.sign < 0 ? "descending" : "ascending"}
                  >
                    <button type="button" title="Sort by this column" onClick={() => sortBy(at)}>
                      {name}
                    </button>
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {shown.map((row, line) => (
                <tr key={line}>
                  {row.map((cell, at) => (
                    <td key={at} class={styleOf(at)}>
                      {cell}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </Paged>
  );
}
