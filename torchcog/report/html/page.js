// What every report shares. The report's own script follows this one, and ends by calling `start`.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");

// Gives a node its attributes, listeners (on...) and children, and returns it. Text is never parsed as markup.
function fillNode(node, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else node.setAttribute(key, value);
  }
  for (const child of children.flat(3)) if (child || child === 0) node.append(child);
  return node;
}
const html = (tag, attributes = {}, ...children) => fillNode(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fillNode(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// The CSS for a pale background of this hue.
const tint = (hue) => `background: hsl(${hue} 75% 84%)`;
const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
// Searching ignores letter case and accents, which are hard to type.
const searchable = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

// A Map from each key to the list of its items.
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

// Appends `draw(item)` to the container until the items' weights reach `budget`. Returns a button to put after
// the container, which draws as much again when it is clicked or scrolled into view.
function drawLazily(container, items, draw, { weigh = () => 1, budget = 100 } = {}) {
  let next = 0;
  const more = html("button", { class: "more", onclick: extend }, "Show more");
  const watcher = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && extend());
  function extend() {
    for (let weight = 0; next < items.length && weight < budget; next++) {
      container.append(draw(items[next]));
      weight += weigh(items[next]);
    }
    more.hidden = next === items.length;
  }
  extend();
  watcher.observe(more);
  return more;
}

// A card for each item, drawn lazily with these options.
function cards(items, draw, options) {
  const container = html("div", { class: "cards" });
  return [container, drawLazily(container, items, draw, options)];
}

const tableHead = (titles) => html("thead", {}, html("tr", {}, titles.map((title) => html("th", {}, title))));

// A table with a row of `cellsOf(item)` for each item, drawn lazily.
function table(titles, items, cellsOf) {
  const body = html("tbody");
  const more = drawLazily(body, items, (item) => html("tr", {}, cellsOf(item)));
  return html("div", { class: "card" }, html("table", {}, tableHead(titles), body), more);
}

// The controls, and below them the nodes that `draw` returns for their values, redrawn at every change.
function withControls(controls, draw) {
  const result = html("div", { id: "result" });
  const update = () => result.replaceChildren(...draw(...controls.map((control) => control.value)).flat(3).filter(Boolean));
  for (const control of controls) control.addEventListener("input", update);
  update();
  return [html("div", { class: "controls" }, controls), result];
}

const searchBox = (hint, value = "") =>
  html("input", { type: "search", placeholder: hint, "aria-label": hint, value });

// A menu whose value is the index of the chosen option, as a string.
function dropDown(label, options, chosen = 0) {
  const select = html("select", { "aria-label": label }, options.map((text, value) => html("option", { value }, text)));
  select.selectedIndex = chosen;
  return select;
}

let views = {};

// Switches to the view of this name, whose function is called with `state`.
function show(name, ...state) {
  for (const tab of document.querySelectorAll("nav button")) tab.ariaCurrent = tab.textContent === name;
  main.replaceChildren(...views[name](...state).flat(3));
  scrollTo(0, 0);
}

// Takes each view's title and the function that draws it, or a falsy value to leave it out. Shows the first.
function start(viewsByTitle) {
  views = Object.fromEntries(Object.entries(viewsByTitle).filter(([, view]) => view));
  const tabs = Object.keys(views).map((name) => html("button", { onclick: () => show(name) }, name));
  document.querySelector("nav").append(...tabs);
  show(Object.keys(views)[0]);
}
