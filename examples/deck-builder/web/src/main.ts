// Starts the page, and keeps the voyage in the browser after each answer. `?seed=7` plays one voyage again.

import { load } from "../rules/index.js";
import { drawTable, tag } from "./table.js";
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

/** The line takes its place at once, so that lines keep the order in which things happened. */
async function tell(text: string | Promise<string>) {
  const line = tag("li", {});
  log.prepend(line);
  log.children[8]?.remove();
  line.append(await text);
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
  await voyage.world.on("blow", ({ fields: { by, at, amount } }) => {
    const landed = Math.floor(amount);
    if (by === voyage.hero) tell(at.type.then((foe) => `You hit the ${foe} for ${landed}.`));
    else tell(by.type.then((foe) => `The ${foe} hits you for ${landed}.`));
  });
  await voyage.world.on("victory", () => tell("The foe is beaten."));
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
