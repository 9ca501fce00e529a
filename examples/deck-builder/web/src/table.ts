// Draws the table from the world as it stands.

import type { Asked, Kinds, Prop, Rules, Thing, TypeName } from "../rules/index.js";
import type { Voyage } from "./voyage.js";

type Option = Asked["options"][number];

const endings = { sailing: "", home: "You sight the harbour lights. You win.", sunk: "You sink. You lose." };

const words = (name: string) => name.replaceAll("_", " ");

export function tag<K extends keyof HTMLElementTagNameMap>(
  name: K,
  props: Partial<HTMLElementTagNameMap[K]>,
  ...children: (Node | string)[]
) {
  const element = Object.assign(document.createElement(name), props);
  element.append(...children);
  return element;
}

export async function drawTable(rules: Rules, { world, hero }: Voyage, choose: (option: Option) => void) {
  /** A button for each of those props that it has, which opens its `why`. */
  async function numbers(thing: Thing, ...props: Prop[]) {
    const line = tag("p", {});
    for (const prop of props) {
      const value = await thing.get(prop, null);
      const onclick = async () => {
        const dialog = document.querySelector("dialog");
        dialog?.querySelector("pre")?.replaceChildren((await world.why(thing, prop)).text);
        dialog?.showModal();
      };
      if (value === null) continue;
      line.append(tag("button", { className: "number", onclick }, `${prop} `, tag("b", {}, `${value}`)));
    }
    return line;
  }

  async function described(thing: Thing, prefix = "") {
    const [type, stacks] = [await thing.type, await thing.get("stacks", 1)];
    const count = stacks > 1 ? stacks : await thing.get("turns_left", null);
    return tag(
      "p",
      { className: "faint" },
      `${prefix}${words(type)}${count ? ` ${count}` : ""}: ${await rules.doc(type)}`,
    );
  }

  async function fighter(thing: Thing<Kinds["fighter"]>, name: string, more: Node[]) {
    const health = { max: await thing.get("vigour"), value: await thing.get("health"), ariaLabel: "Health" };
    return tag(
      "section",
      { ariaLabel: name },
      tag("h2", {}, name),
      tag("meter", health),
      await numbers(thing, "health", "guard", "might", "energy", "threat"),
      ...more,
      ...(await Promise.all((await thing.statuses).map((status) => described(status)))),
    );
  }

  async function card(option: Option, disabled: boolean) {
    const button = tag("button", { disabled, onclick: () => choose(option) });
    const box = tag("div", { className: "option" }, button);
    if (option === null) {
      button.append(tag("strong", {}, foe ? "End the turn" : "Pass"));
      return box;
    }
    const type: TypeName = typeof option === "string" ? option : await option.type;
    button.append(tag("strong", {}, words(type)), (await rules.doc(type)) ?? "");
    const kind = (await rules.types("card")).find((name) => name === option);
    if (kind) box.append(tag("p", {}, `cost ${await world.call("cost_of", kind)}`));
    if (typeof option !== "string") box.append(await numbers(option, "cost", "damage", "block"));
    return box;
  }

  const [foe, question, piles] = [await hero.get("foe"), await world.question, await hero.slots];
  const counts = `Deck ${piles.deck.length}, discards ${piles.discards.length}. Foes beaten: ${await hero.get("wins")}.`;
  const relics = await Promise.all(piles.relics.map((relic) => described(relic)));
  const fighters = [await fighter(hero, "you", [tag("p", { className: "faint" }, counts), ...relics])];
  if (foe) {
    const [intent] = await foe.slot("intents");
    fighters.push(await fighter(foe, `the ${await foe.type}`, [await described(intent, "Next, ")]));
  }
  const options: Option[] = question?.options ?? [];
  const shown = question?.name === "next_card" ? [...(await hero.slot("hand")), null] : options;
  const cards = await Promise.all(shown.map((option) => card(option, !options.includes(option))));
  return [
    tag("div", { className: "fighters" }, ...fighters),
    tag("h2", { id: "question", tabIndex: -1 }, question?.doc ?? endings[await hero.get("fate")]),
    tag("div", { className: "options" }, ...cards),
  ];
}
