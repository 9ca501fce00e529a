// Draws a report's charts, and works its replay and its timeline. Words are only ever set as text.
"use strict";

const { figures, moments } = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

function make(name, style, ...content) {
  const element = document.createElement(name);
  element.className = style;
  element.append(...content);
  return element;
}

function draw(chart) {
  const { data, layout } = figures[chart.dataset.figure];
  const { color, fontFamily } = getComputedStyle(chart);
  const axis = { gridcolor: "#88888830", zeroline: false, automargin: true };
  const template = {
    layout: {
      font: { color, family: fontFamily },
      margin: { l: 55, r: 12, t: 10, b: 30 },
      paper_bgcolor: "#00000000",
      plot_bgcolor: "#00000000",
      modebar: { bgcolor: "#00000000", color: "#888888", activecolor: color },
      xaxis: axis,
      yaxis: axis,
    },
  };
  // The buttons are named, since some of the library's own would send the chart away.
  const config = { responsive: true, displaylogo: false, modeBarButtons: [["toImage", "resetScale2d"]] };
  Plotly.newPlot(chart, data, { ...layout, template }, config);
}

// The first few are drawn at once, and the rest as they come near, so that a long page opens quickly.
function setUpCharts() {
  const watcher = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        if (isIntersecting) {
          watcher.unobserve(target);
          draw(target);
        }
      }
    },
    { rootMargin: "600px" },
  );
  const charts = [...document.querySelectorAll(".chart")];
  for (const chart of charts) chart.style.height = `${figures[chart.dataset.figure].layout.height}px`;
  charts.forEach((chart, at) => (at < 8 && chart.offsetParent ? draw(chart) : watcher.observe(chart)));
}

function setUpPoints(points) {
  const choice = points.querySelector("select");
  choice.onchange = () => {
    points.querySelectorAll(".chosen").forEach((point, at) => (point.hidden = at !== choice.selectedIndex));
  };
}

// Letters and digits that stand alone are most likely pieces, and the rest the ground that they stand on.
function coloured(frame) {
  return frame.split(/(\s+)/).flatMap((word) => {
    if (word.length > 2 || !word.trim()) return [word];
    const style = (mark) => (/\p{L}/u.test(mark) ? "letter" : /\d/.test(mark) ? "digit" : mark === "." ? "faint" : "");
    return [...word].map((mark) => make("span", style(mark), mark));
  });
}

// The moments that are kept, and in place of each run of the others, how many they are.
function withGaps(all, kept) {
  const rows = [];
  for (const moment of all) {
    if (kept.has(moment)) rows.push(moment);
    else if (typeof rows.at(-1) === "number") rows[rows.length - 1] += 1;
    else rows.push(1);
  }
  return rows;
}

function setUpReplay() {
  const frames = moments.flatMap((moment, at) => (moment.frame ? [at] : []));
  const slider = byId("slider");
  const counts = new Map();
  const often = (moment) => counts.get(`${moment.kind} ${moment.topic}`) ?? 0;
  for (const moment of moments) counts.set(`${moment.kind} ${moment.topic}`, often(moment) + 1);
  let timer = null;

  function show(number) {
    const moment = moments[frames[number]];
    const lately = moments.slice(number ? frames[number - 1] + 1 : 0, frames[number]).filter((m) => m.text);
    const line = (m) => make("li", m.alert ?? "", make("span", "faint", m.kind), m.text);
    const mark = (count) => make("li", "faint", make("span", "", "…"), `${count} more`);
    const kept = new Set();
    let rows = withGaps(lately, kept);
    for (const rare of lately.toSorted((a, b) => often(a) - often(b)).slice(0, 12)) {
      const longer = withGaps(lately, kept.add(rare));
      if (longer.length > 12) break;
      rows = longer;
    }
    const lines = rows.map((row) => (typeof row === "number" ? mark(row) : line(row)));
    slider.value = number;
    slider.setAttribute("aria-valuetext", moment.time);
    byId("clock").textContent = moment.time;
    byId("frame").replaceChildren(moment.text && `${moment.text}\n`);
    for (const line of moment.frame.split("\n")) {
      byId("frame").append(...(/\p{L}{4}/u.test(line) ? [line] : coloured(line)), "\n");
    }
    byId("lately").replaceChildren(...lines);
  }

  function play(on) {
    clearInterval(timer);
    const next = () => (slider.valueAsNumber < slider.max ? show(slider.valueAsNumber + 1) : play(false));
    timer = on ? setInterval(next, 250) : null;
    byId("play").textContent = on ? "Pause" : "Play";
  }

  slider.max = frames.length - 1;
  slider.oninput = () => show(slider.valueAsNumber);
  byId("play").onclick = () => {
    if (timer === null && slider.value === slider.max) show(0);
    play(timer === null);
  };
  frames.forEach((at, number) => (moments[at].show = () => show(number)));
  show(0);
}

function timelineRow(moment, before) {
  const what = make("td", moment.alert ?? "", moment.text);
  if (moment.show) {
    what.append(" ", Object.assign(make("a", "", "frame"), { href: "#replay", onclick: moment.show }));
  }
  for (const rows of moment.tables) {
    const line = (row, at) => make("tr", "", ...row.map((cell) => make(at ? "td" : "th", "", cell)));
    what.append(make("table", "", ...rows.map(line)));
  }
  const time = moment.time === before?.time ? "" : moment.time;
  return make("tr", time && "later", make("th", "", time), make("td", "faint", moment.kind), what);
}

function setUpTimeline() {
  const [lines, more, search] = ["timeline", "more", "search"].map(byId);
  let chosen = moments;

  function extend() {
    const from = lines.children.length;
    const next = chosen.slice(from, Math.max(200, 2 * from));
    for (const [at, moment] of next.entries()) lines.append(timelineRow(moment, chosen[from + at - 1]));
    const left = chosen.length - lines.children.length;
    more.hidden = !left;
    more.textContent = `Show more of the other ${left.toLocaleString("en")}`;
  }

  more.onclick = extend;
  search.oninput = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    chosen = moments.filter((m) => words.every((word) => `${m.kind} ${m.text}`.toLowerCase().includes(word)));
    lines.replaceChildren();
    extend();
  };
  extend();
}

setUpCharts();
document.querySelectorAll(".choice").forEach(setUpPoints);
if (byId("replay")) setUpReplay();
if (moments) setUpTimeline();
