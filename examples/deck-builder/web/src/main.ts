// Starts the page, and keeps the voyage in the browser after each answer. `?seed=7` plays one voyage again.

import { load } from "../rules/index.js";
import { drawTable, tag, words } from "./table.js";
import { answer, begin, resume, type Voyage } from "./voyage.js";

const key = "deck-builder";
const [table, log] = ["table", "log"].map((id) => document.getElementById(id) as HTMLElement);
const restart = document.getElementById("restart") as HTMLButtonElement;

addEventListener("unhandledrejection", ({ reason }) => fail(reason));
const rules = await load().catch((error) => {
  fail(error);
  throw error;
});
let current: Voyage | undefined;

function fail(error: unknown) {
  table.replaceChildren(tag("p", { role: "alert" }, `${error}`));
}

function tell(text: string) {
  log.prepend(tag("li", {}, text));
  log.children[8]?.remove();
}

async function show(voyage: Voyage) {
  localStorage.setItem(key, await voyage.world.save());
  const drawn = await drawTable(rules, voyage, async (option) => {
    await answer(voyage, option);
    await show(voyage);
    document.getElementById("question")?.focus({ preventScroll: true });
  });
  table.replaceChildren(...drawn);
}

async function open(voyage: Voyage) {
  await current?.world.release();
  current = voyage;
  log.replaceChildren();
  await voyage.world.on("blow", async ({ fields: { by, at, amount } }) => {
    const foe = words(await (by === voyage.hero ? at : by).type);
    tell(`${by === voyage.hero ? `you hit the ${foe}` : `the ${foe} hits you`} for ${Math.floor(amount)}.`);
  });
  await voyage.world.on("victory", async () => tell(`That makes ${await voyage.hero.get("wins")} beaten.`));
  await show(voyage);
}

async function setSail() {
  const seed = Number.parseInt(new URLSearchParams(location.search).get("seed") ?? "", 10);
  await open(await begin(rules, Number.isNaN(seed) ? Math.floor(Math.random() * 2 ** 32) : seed));
}

restart.onclick = setSail;
restart.disabled = false;
const saved = localStorage.getItem(key);
if (saved) resume(rules, saved).then(open);
else setSail();
