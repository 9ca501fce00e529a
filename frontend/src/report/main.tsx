// A report: draws the blocks that its own page holds.

import { render } from "preact";
import { Blocks } from "./Blocks";

const blocks = JSON.parse(document.getElementById("blocks")?.textContent ?? "[]");

render(
  <main>
    <Blocks blocks={blocks} />
  </main>,
  document.body,
);
