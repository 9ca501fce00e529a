// Draws the reference from its data. Only what is in view is made, and an author's words are only ever text.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const entries = new Map(data.entries.map((entry) => [entry.id, entry]));
const tables = new Map(data.tables.map((table) => [`${table.kind} ${table.name}`, table]));
const PLURALS = {
  type: "Types", status: "Statuses", skill: "Skills",
  const: "Consts", action: "Actions", formula: "Formulas", decision: "Decisions", reaction: "Reactions",
};
const DICE = /^(?:-?[\d.]+(?:d\d+)?(?:[-+][\d.]+(?:d\d+)?)*)?$/;
const BATCH = 100;
const collator = new Intl.Collator(undefined, { numeric: true });
const views = new Map(); // How each table was last sorted and filtered.

function make(name, content = [], properties = {}) {
  const [tag, ...classes] = name.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes.filter(Boolean));
  for (const part of [content].flat(3)) if (part) element.append(part);
  return element;
}

const own = (object, key) => (object && Object.hasOwn(object, key) ? object[key] : undefined);
const address = (id) => `#${encodeURIComponent(id)}`;
const link = (id, content = entries.get(id)?.name ?? id) => make("a", content, { href: address(id) });
const traitsOf = (entry) => (entry.traits ?? []).map((name) => entries.get(`trait ${name}`)).filter(Boolean);
const sizeOf = (trait) => tables.get(trait.id)?.rows.length ?? 0;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("_", " ");
const wordsOf = (text) => folded(text).split(/\s+/).filter(Boolean);
const meanOf = (dice) => [...dice.matchAll(/(-?[\d.]+)(?:d(\d+))?/g)].reduce((sum, [, count, sides = 1]) => sum + (count * (+sides + 1)) / 2, 0);
const withCode = (text) => text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? make("code", part) : part));
const doc = (text) => text && make("p.doc", withCode(text.replace(/(?<!\n)\n(?![\n\-*\d])/g, " ")));

// Adds a batch of items, and the next whenever the end of the list comes into view.
function inBatches(holder, items, draw, after = holder, size = BATCH, byItself = true) {
  const more = make("button.more", "", { onclick: () => add() });
  const watcher = new IntersectionObserver(([seen]) => seen.isIntersecting && add());
  let shown = 0;
  function add() {
    holder.append(...items.slice(shown, (shown += size)).map(draw));
    more.textContent = `${(items.length - shown).toLocaleString("en")} more`;
    watcher.disconnect();
    if (shown >= items.length) return more.remove();
    after.append(more);
    if (byItself) watcher.observe(more);
  }
  add();
  return holder;
}

// A text in which the name of each of these entries is a link.
function linked(text, ids) {
  const named = new Map(ids.map((id) => [entries.get(id).name, id]));
  const parts = text.split(/("(?:[^"\\]|\\.)*"|[\p{L}\p{M}\p{N}_]+(?:\.[\p{L}\p{M}\p{N}_]+)?)/u);
  const isMember = (at) => /(\bits|'s) $/i.test(parts.slice(Math.max(0, at - 2), at).join(""));
  return parts.map((part, at) => (named.has(part) && !isMember(at) ? link(named.get(part)) : part));
}

function valueOf(entry, name) {
  const shown = own(entry.shown, name) ?? "";
  const types = [own(entry.props, name) ?? own(entry.derived, name) ?? shown.split(", ")].flat();
  const ids = types.filter((id) => entries.get(id)?.used_by && holds(entry, id));
  return ids.length ? linked(shown, ids) : shown;
}

const users = new Map();
function holds(entry, id) {
  if (!users.has(id)) users.set(id, new Set(Object.keys(data.relations).flatMap((key) => entries.get(id)[key])));
  return users.get(id).has(entry.id);
}

function ruleView(rule) {
  const holders = [make("div", [rule.name && make("h3", rule.name), doc(rule.doc)])];
  for (const line of rule.lines) {
    const depth = line.search(/\S|$/) / 2;
    if (depth >= holders.length) holders.push(holders.at(-1).appendChild(make("div.nested")));
    holders.length = Math.min(holders.length, depth + 1);
    holders.at(-1).append(make("p.line", linked(line.trimStart(), rule.mentions)));
  }
  return holders[0];
}

function sections(rules) {
  return data.sections.map((section) => {
    const found = rules.filter((rule) => rule.section === section);
    return found.length ? [make("h2", section), make("div.card", found.map(ruleView))] : [];
  });
}

function chips(ids) {
  return inBatches(make("div.chips"), ids, (id) => link(id), undefined, 60, false);
}

// Of many values, those that are just as its most general trait has them are folded away.
function valuesView(entry) {
  const grid = (some) => some.length > 0 && make("dl.card", some.map((name) => {
    const term = make(own(entry.derived, name) === undefined ? "dt" : "dt.derived", name);
    return make(entry.shown[name].length > 24 ? "div.long" : "div", [term, make("dd", valueOf(entry, name))]);
  }));
  const names = Object.keys(entry.shown).filter((name) => entry.shown[name]);
  const traits = traitsOf(entry).sort((a, b) => a.traits.length - b.traits.length);
  const isUsual = (name) => traits.find((trait) => Object.hasOwn(trait.shown, name))?.shown[name] === entry.shown[name];
  const usual = names.length > 24 ? names.filter(isUsual) : [];
  const rest = usual.length > 0 && make("details", [make("summary", `${counted(usual.length, "value")} as usual`), grid(usual)]);
  return [grid(names.filter((name) => !usual.includes(name))), rest];
}

function entryView(entry) {
  const rules = entry.rules.map((position) => data.rules[position]);
  const inherited = Map.groupBy(rules.filter((rule) => rule.from), (rule) => rule.from);
  const isShort = rules.reduce((sum, rule) => sum + rule.lines.length, 0) <= 40;
  const groups = [
    traitsOf(entry).map((trait) => link(trait.id)),
    (entry.tags ?? []).filter((name) => tables.has(`tag ${name}`)).map((name) => link(`tag ${name}`, `#${name}`)),
  ];
  return [
    make("h1", entry.name),
    make("div.chips", [make("span.faint", entry.kind), groups]),
    doc(entry.doc),
    tables.has(entry.id) ? tableView(entry.id) : valuesView(entry),
    sections(rules.filter((rule) => !rule.from)),
    Object.entries(data.relations).map(([key, words]) => (entry[key].length ? [make("h2", words), chips(entry[key])] : [])),
    [...inherited].reverse().map(([trait, some]) =>
      make("details", [make("summary", [`From ${trait} `, make("small", counted(some.length, "rule"))]), sections(some)], { open: isShort })),
    entry.file && make("p.faint", `${entry.file}:${entry.line}`),
  ];
}

function tableView(id) {
  const table = tables.get(id), rows = table.rows.map((row) => entries.get(row));
  if (!views.has(id)) views.set(id, { column: null, sign: 1, words: "" });
  const view = views.get(id), scrolls = make("div.scrolls.card"), count = make("small");
  const raw = (row, name) => own(row.props, name) ?? own(row.derived, name);
  const isNumber = new Set(table.columns.filter((name) => rows.some((row) => typeof raw(row, name) === "number")));
  const areDice = new Set(table.columns.filter((name) => rows.every((row) => DICE.test(own(row.shown, name) ?? ""))));
  const isDerived = new Set(table.columns.filter((name) => rows.some((row) => own(row.derived, name) !== undefined)));

  function keyOf(row) {
    if (view.column === null) return row.name;
    const value = raw(row, view.column);
    if (isNumber.has(view.column)) return typeof value === "number" ? value : null;
    const shown = own(row.shown, view.column);
    return shown ? (areDice.has(view.column) ? meanOf(shown) : shown) : null;
  }

  function compare([a], [b]) { // What has no value comes last, either way.
    if (a === null || b === null) return (a === null) - (b === null);
    return view.sign * (typeof a === "number" ? a - b : collator.compare(a, b));
  }

  function heading(name) {
    const button = make("button", name ?? "Name", {
      onclick() {
        view.sign = view.column === name ? -view.sign : isNumber.has(name) ? -1 : 1;
        view.column = name;
        draw();
        scrolls.querySelector("[aria-sort] button").focus({ preventScroll: true });
      },
    });
    const cell = make(`th.${isNumber.has(name) ? "number" : ""}.${isDerived.has(name) ? "derived" : ""}`, button);
    if (isDerived.has(name)) cell.title = "Derived from the first values";
    if (view.column === name) cell.setAttribute("aria-sort", view.sign > 0 ? "ascending" : "descending");
    return cell;
  }

  function line(row) {
    const cells = table.columns.map((name) =>
      make(isNumber.has(name) ? "td.number" : "td", valueOf(row, name), { title: own(row.shown, name) ?? "" }));
    return make("tr", [make("th", link(row.id), { scope: "row" }), cells]);
  }

  function draw() {
    const words = wordsOf(view.words), body = make("tbody"), left = scrolls.scrollLeft;
    const kept = rows.filter((row) => words.every((word) => index(row).values.includes(word)));
    const sorted = kept.map((row) => [keyOf(row), row]).sort(compare).map(([, row]) => row);
    scrolls.replaceChildren(make("table", [make("thead", make("tr", [null, ...table.columns].map(heading))), body]));
    inBatches(body, sorted, line, scrolls);
    scrolls.scrollTo(left, 0);
    count.textContent = ` ${kept.length < rows.length ? `${kept.length} of ` : ""}${counted(rows.length, "type")}`;
  }

  const filter = make("input", [], { type: "search", placeholder: "Filter these", ariaLabel: "Filter these", value: view.words });
  filter.oninput = () => { view.words = filter.value; draw(); };
  draw();
  return [rows.length > 10 && filter, make("p", count), scrolls];
}

const indexes = new Map();
function index(item) {
  if (!indexes.has(item)) {
    const parts = item.lines ? [item.name, item.doc, item.lines] : [item.name, item.doc, item.kind, item.traits, item.tags, Object.values(item.shown)];
    indexes.set(item, { name: folded(item.name), values: folded(parts.flat().join(" ")) });
  }
  return indexes.get(item);
}

// By the whole name, its start or a part of it; then by the text and the values; then by the rules.
function rank(entry, words) {
  const { name, values } = index(entry), phrase = words.join(" ");
  if (name.startsWith(phrase)) return name === phrase ? 0 : 1;
  if (words.every((word) => name.includes(word))) return 2;
  const lacking = words.filter((word) => !values.includes(word));
  if (!lacking.length) return 3;
  const rules = entry.rules.map((position) => data.rules[position]);
  const has = (some) => lacking.every((word) => some.some((rule) => index(rule).values.includes(word)));
  return has(rules.filter((rule) => !rule.from)) ? 4 : has(rules) ? 5 : null;
}

function listView(found) {
  const row = (entry) => {
    const said = entry.kind === "const" ? [entry.shown[entry.name], entry.doc] : [entry.doc];
    const traits = traitsOf(entry), nearest = traits.filter(({ name }) => !traits.some((other) => other.traits.includes(name)));
    const size = tables.has(entry.id) ? [counted(sizeOf(entry), "type")] : nearest.map(({ name }) => name);
    const about = [entry.kind, ...size].join(" · ");
    return link(entry.id, [make("b", entry.name), make("small", about), said.map((text) => text && make("p", withCode(text)))]);
  };
  return found.length > 0 && inBatches(make("div.card"), found, row);
}

function searchView(text) {
  const words = wordsOf(text);
  const found = data.entries.map((entry) => [rank(entry, words), entry]).filter(([place]) => place !== null);
  found.sort(([a], [b]) => a - b);
  const heading = found.length ? counted(found.length, "result") : "Nothing has those words";
  return [make("h2", heading, { role: "status" }), listView(found.map(([, entry]) => entry))];
}

const ofKind = (kind) => data.entries.filter((entry) => entry.kind === kind);
const contents = [
  ["All", Object.keys(PLURALS).map((kind) => [`kind ${kind}`, PLURALS[kind], ofKind(kind).length]).filter(([, , count]) => count)],
  ["Traits", ofKind("trait").map((trait) => [trait.id, trait.name, sizeOf(trait)])],
  ["Tags", data.tables.filter((t) => t.kind === "tag").map((t) => [`tag ${t.name}`, t.name, t.rows.length])],
].filter(([, items]) => items.length);
const item = ([id, name, count]) => link(id, [name, " ", make("small", count.toLocaleString("en"))]);

function viewOf(id) {
  const [kind, name] = id.split(" ");
  if (entries.has(id)) return entryView(entries.get(id));
  if (kind === "search") return searchView(id.slice(7));
  if (tables.has(id)) return [make("h1", kind === "kind" ? PLURALS[name] : `#${name}`), tableView(id)];
  if (kind === "kind" && own(PLURALS, name)) return [make("h1", PLURALS[name]), make("p"), listView(ofKind(name))];
  const traits = ofKind("trait").sort((a, b) => sizeOf(b) - sizeOf(a));
  return [
    make("h1", data.title),
    make("p.faint", id ? `There is no “${id}” in these rules.` : contents.length ? "Written from the rules themselves." : "These rules declare nothing."),
    contents.map(([heading, items]) => [make("h2", heading), heading === "Traits" ? listView(traits) : make("div.chips", items.map(item))]),
  ];
}

const search = make("input", [], { type: "search", placeholder: "Search", ariaLabel: "Search" });
const nav = make("nav", contents.map(([heading, items]) => [make("h2", heading), items.map(item)]));
const main = make("main");
document.body.append(make("header", [link("", data.title), search]), make("div.layout", [nav, main]));

function current() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return location.hash.slice(1);
  }
}

function show() {
  const id = current(), isSearch = id.startsWith("search ");
  main.replaceChildren(...make("div", viewOf(id)).childNodes);
  if (document.activeElement !== search || !isSearch) search.value = isSearch ? id.slice(7) : "";
  for (const each of nav.querySelectorAll("a")) each.ariaCurrent = each.hash === address(id) ? "page" : null;
  document.title = [entries.get(id)?.name, data.title].filter(Boolean).join(" · ");
  scrollTo(0, 0);
}

search.oninput = () => {
  const to = search.value.trim() ? address(`search ${search.value}`) : "#";
  history[current().startsWith("search ") ? "replaceState" : "pushState"](null, "", to);
  show();
};
search.onkeydown = (event) => {
  if (event.key === "Enter" && !event.isComposing && search.value.trim()) main.querySelector(".card > a")?.click();
};
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input")) return;
  event.preventDefault();
  search.focus();
});
addEventListener("hashchange", show);
show();
