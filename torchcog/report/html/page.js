"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");

// Children are appended as nodes or as text, never parsed as markup.
function filled(node, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else node.setAttribute(key, value);
  }
  for (const child of children.flat(3)) if (child || child === 0) node.append(child);
  return node;
}
const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const tint = (hue) => `background: hsl(${hue} 75% 84%)`;
const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
// Searching ignores letter case and accents, which are hard to type.
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

// Draws items until they weigh `budget`, and more when the reader gets to the end.
function lazily(container, items, draw, { weigh = () => 1, budget = 100 } = {}) {
  let next = 0;
  const more = html("button", { class: "more", onclick: extend }, "Show more");
  const watcher = new IntersectionObserver((seen) => seen.some((x) => x.isIntersecting) && extend());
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

function cards(items, draw, options) {
  const container = html("div", { class: "cards" });
  return [container, lazily(container, items, draw, options)];
}

const heading = (titles) => html("thead", {}, html("tr", {}, titles.map((title) => html("th", {}, title))));

function table(titles, items, cellsOf) {
  const body = html("tbody");
  const more = lazily(body, items, (item) => html("tr", {}, cellsOf(item)));
  return html("div", { class: "card" }, html("table", {}, heading(titles), body), more);
}

// Controls, and below them what `draw` makes of their values.
function controlled(controls, draw) {
  const result = html("div", { id: "result" });
  const update = () => result.replaceChildren(...draw(...controls.map((x) => x.value)).flat(3).filter(Boolean));
  for (const control of controls) control.addEventListener("input", update);
  update();
  return [html("div", { class: "controls" }, controls), result];
}

const searchBox = (hint, value = "") =>
  html("input", { type: "search", placeholder: hint, "aria-label": hint, value });

function choice(label, options, chosen = 0) {
  const select = html("select", { "aria-label": label }, options.map((x, value) => html("option", { value }, x)));
  select.selectedIndex = chosen;
  return select;
}

let views = {};

function show(name, ...state) {
  for (const tab of document.querySelectorAll("nav button")) tab.ariaCurrent = tab.textContent === name;
  main.replaceChildren(...views[name](...state).flat(3));
  scrollTo(0, 0);
}

function start(named) {
  views = Object.fromEntries(Object.entries(named).filter(([, view]) => view));
  const tabs = Object.keys(views).map((name) => html("button", { onclick: () => show(name) }, name));
  document.querySelector("nav").append(...tabs);
  show(Object.keys(views)[0]);
}
