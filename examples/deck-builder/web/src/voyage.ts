// All that changes the world. The page knows no card: it shows each question, and passes on the answer.

import { type Decision, Question, type Rules, type Thing, type World } from "../rules/index.js";

const decisions: Decision[] = ["next_card", "discard", "recover", "new_card", "new_relic"];

export interface Voyage {
  world: World;
  hero: Thing<"hero">;
}

export async function begin(rules: Rules, seed: number): Promise<Voyage> {
  const world = await rules.world({ seed, history: true });
  for (const name of decisions) await world.take_over(name);
  const voyage = { world, hero: (await world.call("set_sail")) as Thing<"hero"> };
  await playOn(voyage);
  return voyage;
}

/** A save opens at the question that it was made at. */
export async function resume(rules: Rules, save: string): Promise<Voyage> {
  const world = await rules.restore(save, { history: true });
  const [hero] = await world.objects("hero");
  const voyage = { world, hero };
  await playOn(voyage);
  return voyage;
}

export async function answer(voyage: Voyage, option: unknown) {
  await voyage.world.answer(option).catch(unlessQuestion);
  await playOn(voyage);
}

/** Up to the next question, or the end. */
async function playOn({ world, hero }: Voyage) {
  while (!(await world.question) && (await hero.get("fate")) === "sailing") {
    await world.call("go_on", hero).catch(unlessQuestion);
  }
}

/** A question stays in `world.question`, where the page finds it. */
function unlessQuestion(error: unknown) {
  if (!(error instanceof Question)) throw error;
}
