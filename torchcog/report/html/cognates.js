const DOUBTFUL = 0.7;
const GAP = "-";
// By sound class, so that like sounds have like colours.
const HUES = { P: 205, B: 190, T: 130, D: 150, C: 95, S: 75, K: 280, G: 300, H: 320, "!": 340 };
Object.assign(HUES, { M: 230, N: 250, L: 0, R: 350, W: 170, J: 170, A: 30, E: 40, I: 52, O: 22, U: 16, Y: 12 });

const classOf = new Map(data.classes);
const words = data.words.row.map((_, index) => {
  const word = Object.fromEntries(Object.entries(data.words).map(([key, cells]) => [key, cells[index]]));
  word.name = data.doculects[word.doculect] ?? "";
  word.gloss = data.concepts[word.concept] ?? "";
  word.expertSet = data.expert?.set[index];
  word.expertLabel = data.expert?.label[index];
  word.isDoubtful = word.confidence >= 0 && word.confidence < DOUBTFUL;
  return word;
});
const coded = words.filter((word) => word.set);
const sets = groupBy(coded, (word) => word.set);
const hasConfidences = coded.some((word) => word.confidence >= 0);
const concepts = [...groupBy(coded, (word) => word.concept).values()].map((own) => ({
  gloss: own[0].gloss,
  words: own,
  doubt: own.reduce((sum, word) => sum + (word.confidence < 0 ? 0 : 1 - word.confidence), 0) / own.length,
}));

const soundsOf = (word) => (word.sounds ??= word.alignment.split(/\s+/).filter((x) => x && x !== "(" && x !== ")"));
const textOf = (word) =>
  (word.text ??= plain([word.name, word.gloss, word.form, soundsOf(word).join("").replaceAll(GAP, "")].join("\n")));

function sound(segment, letters = 1) {
  const kind = classOf.get(segment);
  const colour = !kind ? "" : kind in HUES ? tint(HUES[kind]) : "background: #dfe3e8";
  return html("span", { class: kind ? "sound" : "sound gap", style: `--letters: ${letters}; ${colour}` }, segment);
}

// The rows of one alignment, whose columns are as wide as their longest segments.
function aligner(members) {
  const widths = [];
  for (const word of members) {
    soundsOf(word).forEach((x, i) => (widths[i] = Math.max(widths[i] ?? 1, x.replace(/\p{M}/gu, "").length)));
  }
  return (word) => html("td", { dir: "ltr" }, soundsOf(word).map((segment, i) => sound(segment, widths[i])));
}

const cell = (text) => html("td", {}, text);
const place = (word) => `row ${word.row}` + (word.id ? `, ID ${word.id}` : "");
const confidence = (word) =>
  html("td", { class: word.isDoubtful ? "number doubtful" : "number" }, word.confidence < 0 ? "" : word.confidence.toFixed(2));
const conceptLink = (word) =>
  html("td", {}, html("button", { class: "link", onclick: () => show("Concepts", `"${word.gloss}"`) }, word.gloss));

function conceptCard(concept, isHit) {
  const own = [...groupBy(concept.words, (word) => word.set).values()].sort((a, b) => b.length - a.length);
  const titles = ["Set", "Doculect", "Form", "Alignment", hasConfidences && "Confidence", data.expert?.title];
  const body = html("table", {}, heading(titles.filter(Boolean)));
  const drawSet = (members) => {
    const aligned = aligner(members);
    const rows = members.map((word, index) =>
      html("tr", { title: place(word), class: isHit(word) ? "word hit" : "word" }, [
        cell(index ? "" : word.label),
        cell(word.name),
        cell([word.form, word.loan ? html("small", {}, " loan") : ""]),
        aligned(word),
        hasConfidences && confidence(word),
        data.expert && cell(word.expertSet ? word.expertLabel : ""),
      ]),
    );
    return html("tbody", {}, rows);
  };
  const more = lazily(body, own, drawSet, { weigh: (members) => members.length, budget: 300 });
  const sizes = ` ${counted(concept.words.length, "word")} in ${counted(own.length, "set")}`;
  return html("section", { class: "card" }, html("h2", {}, concept.gloss, html("small", {}, sizes)), body, more);
}

const conceptCards = (shown, isHit) =>
  cards(shown, (concept) => conceptCard(concept, isHit), { weigh: (x) => x.words.length + 5, budget: 400 });

function conceptsView(query = "") {
  const orders = [
    ["Most doubtful first", (a, b) => b.doubt - a.doubt],
    ["As in the list", () => 0],
    ["Alphabetical", (a, b) => a.gloss.localeCompare(b.gloss)],
  ].slice(hasConfidences ? 0 : 1);
  const controls = [searchBox("Search concepts, doculects and forms", query), choice("Order", orders.map((x) => x[0]))];
  return controlled(controls, (typed, order) => {
    const exact = typed.match(/^"(.*)"$/)?.[1]; // one concept, by its whole name
    const terms = exact === undefined ? plain(typed).split(/\s+/).filter(Boolean) : [];
    const matches = (word) => terms.every((term) => textOf(word).includes(term));
    const isNamed = (gloss) => terms.every((term) => plain(gloss).includes(term));
    const shown = concepts.filter((x) => (exact === undefined ? x.words.some(matches) : x.gloss === exact));
    shown.sort((a, b) => isNamed(b.gloss) - isNamed(a.gloss) || orders[order][1](a, b));
    const note = `${counted(shown.length, "concept")}. Sets are look-alikes: a loan that is not marked counts as a cognate.`;
    return [html("p", {}, note), conceptCards(shown, (word) => !isNamed(word.gloss) && matches(word))];
  });
}

function doubtfulView() {
  const doubtful = coded.filter((word) => word.isDoubtful).sort((a, b) => a.confidence - b.confidence);
  const company = (word) => {
    const others = [...new Set(sets.get(word.set).filter((x) => x !== word).map((x) => x.form))];
    return others.slice(0, 5).join(", ") + (others.length > 5 ? ", …" : "") || html("small", {}, "no other word");
  };
  return [
    html("p", {}, `${counted(doubtful.length, "word")} with a confidence below ${DOUBTFUL}, the least sure first.`),
    table(["Confidence", "Concept", "Doculect", "Form", "In a set with", "Where"], doubtful, (word) => [
      ...[confidence(word), conceptLink(word)],
      ...[word.name, word.form, company(word), place(word)].map(cell),
    ]),
  ];
}

function correspondences(first, second) {
  const found = new Map();
  for (const members of sets.values()) {
    for (const a of members.filter((word) => word.doculect === first)) {
      for (const b of members.filter((word) => word.doculect === second && word !== a)) {
        soundsOf(a).forEach((x, column) => {
          const y = soundsOf(b)[column] ?? GAP;
          if (!classOf.get(x) && !classOf.get(y)) return;
          const key = `${x} ${y}`;
          if (!found.has(key)) found.set(key, { x, y, pairs: [] });
          found.get(key).pairs.push([a, b]);
        });
      }
    }
  }
  return [...found.values()].sort((a, b) => b.pairs.length - a.pairs.length);
}

function correspondencesView() {
  const controls = [choice("First doculect", data.doculects), choice("Second doculect", data.doculects, 1)];
  controls.push(choice("Which sounds", ["All sounds", "Only different sounds"]));
  return controlled(controls, (first, second, onlyChanges) => {
    const found = correspondences(+first, +second).filter(({ x, y }) => !+onlyChanges || x !== y);
    const example = ([a, b]) => html("span", {}, html("bdi", {}, a.form), " : ", html("bdi", {}, b.form), html("small", {}, ` ${a.gloss}`));
    return [
      html("p", {}, `${counted(found.length, "correspondence")} in the alignments, the commonest first.`),
      table([data.doculects[first], data.doculects[second], "Count", "Examples"], found, ({ x, y, pairs }) => [
        ...[cell(sound(x, 3)), cell(sound(y, 3)), html("td", { class: "number" }, pairs.length)],
        html("td", { class: "words" }, [...new Map(pairs.map((pair) => [pair[0], pair])).values()].slice(0, 4).map(example)),
      ]),
    ];
  });
}

function treeView() {
  const { names, children, lengths, method } = data.tree;
  const [ROW, WIDTH, MARGIN] = [19, 620, 12];
  const depths = [], heights = [], order = [], pending = children.at(-1).map((root) => [root, 0]);
  let nLeaves = 0;
  while (pending.length) {
    const [node, depth] = pending.pop();
    depths[node] = depth;
    order.push(node);
    if (node < names.length) heights[node] = MARGIN + ROW * nLeaves++;
    pending.push(...children[node].map((child) => [child, depth + lengths[child]]).reverse());
  }
  const deepest = Math.max(...depths) || 1;
  const x = (node) => MARGIN + (WIDTH * depths[node]) / deepest;
  let path = "";
  for (const node of order.reverse().filter((node) => node >= names.length)) {
    const [a, b] = children[node];
    heights[node] = (heights[a] + heights[b]) / 2;
    path += `M${x(a)} ${heights[a]}H${x(node)}V${heights[b]}H${x(b)}`;
  }
  const [bottom, unit] = [MARGIN + ROW * (nLeaves + 0.5), 10 ** Math.floor(Math.log10(deepest))];
  path += `M${MARGIN} ${bottom}h${(WIDTH * unit) / deepest}`;
  const width = WIDTH + 4 * MARGIN + 9 * Math.max(...names.map((name) => name.length));
  const picture = svg("svg", { width, height: bottom + 2 * ROW, role: "img", "aria-label": "Tree of the doculects" }, [
    svg("path", { d: path }),
    names.map((name, leaf) => svg("text", { class: "leaf", x: x(leaf) + 5, y: heights[leaf] }, name)),
    svg("text", { x: MARGIN, y: bottom + ROW * 0.7 }, unit.toPrecision(1)),
  ]);
  const how = method === "nj" ? "Neighbour joining, rooted at the midpoint," : "UPGMA";
  return [html("p", {}, `${how} on the share of concepts in which two doculects have no cognates.`), html("div", { class: "card" }, picture)];
}

// Each set is matched with the set of the other coding that it shares most words with. The rest disagree.
function disagreeing(concept) {
  const overlaps = groupBy(concept.words.filter((word) => word.expertSet), (word) => `${word.set} ${word.expertSet}`);
  const [ours, theirs] = [new Set(), new Set()];
  return [...overlaps.values()].sort((a, b) => b.length - a.length).flatMap((shared) => {
    const [{ set, expertSet }] = shared;
    if (ours.has(set) || theirs.has(expertSet)) return shared;
    ours.add(set);
    theirs.add(expertSet);
    return [];
  });
}

function disagreementsView() {
  const { title, precision, recall, f } = data.expert;
  const differing = concepts.map((concept) => ({ ...concept, odd: disagreeing(concept) })).filter((x) => x.odd.length);
  differing.sort((a, b) => b.odd.length - a.odd.length);
  const odd = new Set(differing.flatMap((concept) => concept.odd));
  const scores = `B-cubed precision ${precision.toFixed(3)}, recall ${recall.toFixed(3)}, F ${f.toFixed(3)}`;
  const note = `Against column ${title}: ${scores}. ${counted(odd.size, "word")} in ${counted(differing.length, "concept")}`;
  return [html("p", {}, `${note} would have to move, and are marked.`), conceptCards(differing, (word) => odd.has(word))];
}

function uncodedView() {
  const uncoded = words.filter((word) => !word.set);
  const reason = (word) => (!word.gloss ? "no concept" : !soundsOf(word).some((x) => classOf.get(x)) ? "no form that can be read" : "");
  return [
    html("p", {}, `${counted(uncoded.length, "row")} without a cognate set.`),
    table(["Where", "Doculect", "Concept", "Form", "Why"], uncoded, (word) =>
      [place(word), word.name, word.gloss, word.form, reason(word)].map(cell),
    ),
  ];
}

start({
  Concepts: conceptsView,
  "Doubtful words": hasConfidences && doubtfulView,
  Correspondences: data.doculects.length > 1 && correspondencesView,
  Tree: data.tree && treeView,
  Disagreements: data.expert && disagreementsView,
  "Not coded": coded.length < words.length && uncodedView,
});
