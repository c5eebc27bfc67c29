// The report on cognate sets. cognates.py gathers `data`, and page.js has the helpers.
const DOUBTFUL = 0.7; // a word with a lower confidence is marked; a confidence of -1 means that there is none
const GAP = "-";
// The hue of each sound class. Similar sounds have similar colours.
const HUES = { P: 205, B: 190, T: 130, D: 150, C: 95, S: 75, K: 280, G: 300, H: 320, "!": 340 };
Object.assign(HUES, { M: 230, N: 250, L: 0, R: 350, W: 170, J: 170, A: 30, E: 40, I: 52, O: 22, U: 16, Y: 12 });

const classOf = new Map(data.classes);
// An object for each word, from the columns in data.words. Its `set` is 0 if it is in no cognate set.
const words = data.words.row.map((_, index) => {
  const word = Object.fromEntries(Object.entries(data.words).map(([key, cells]) => [key, cells[index]]));
  word.doculectName = data.doculects[word.doculect] ?? "";
  word.gloss = data.concepts[word.concept] ?? "";
  word.expertSet = data.expert?.set[index];
  word.expertLabel = data.expert?.label[index];
  word.isDoubtful = word.confidence >= 0 && word.confidence < DOUBTFUL;
  return word;
});
const coded = words.filter((word) => word.set);
const sets = groupBy(coded, (word) => word.set);
const hasConfidences = coded.some((word) => word.confidence >= 0);
// A concept's `doubt` is the mean of 1 - confidence over its words.
const concepts = [...groupBy(coded, (word) => word.concept).values()].map((members) => ({
  gloss: members[0].gloss,
  words: members,
  doubt: members.reduce((sum, word) => sum + (word.confidence < 0 ? 0 : 1 - word.confidence), 0) / members.length,
}));

// The segments of a word's alignment, with its gaps.
const soundsOf = (word) => (word.sounds ??= word.alignment.split(/\s+/).filter((item) => !["", "(", ")"].includes(item)));
const searchTextOf = (word) =>
  (word.text ??= searchable([word.doculectName, word.gloss, word.form, soundsOf(word).join("").replaceAll(GAP, "")].join("\n")));

// A segment in the colour of its sound class, in a box that is `letters` wide.
function soundBox(segment, letters = 1) {
  const soundClass = classOf.get(segment);
  const colour = !soundClass ? "" : soundClass in HUES ? tint(HUES[soundClass]) : "background: #dfe3e8";
  return html("span", { class: soundClass ? "sound" : "sound gap", style: `--letters: ${letters}; ${colour}` }, segment);
}

// Returns a function that draws one member's row of the set's alignment. Each column fits its longest segment.
function alignmentDrawer(members) {
  const widths = [];
  for (const word of members) {
    soundsOf(word).forEach((segment, i) => (widths[i] = Math.max(widths[i] ?? 1, segment.replace(/\p{M}/gu, "").length)));
  }
  return (word) => html("td", { dir: "ltr" }, soundsOf(word).map((segment, i) => soundBox(segment, widths[i])));
}

const cell = (text) => html("td", {}, text);
const locationOf = (word) => `row ${word.row}` + (word.id ? `, ID ${word.id}` : "");
const confidenceCell = (word) =>
  html("td", { class: word.isDoubtful ? "number doubtful" : "number" }, word.confidence < 0 ? "" : word.confidence.toFixed(2));
const conceptLink = (word) =>
  html("td", {}, html("button", { class: "link", onclick: () => show("Concepts", `"${word.gloss}"`) }, word.gloss));

// A concept's sets, the largest first. The words for which `isHit` holds are highlighted.
function conceptCard(concept, isHit) {
  const conceptSets = [...groupBy(concept.words, (word) => word.set).values()].sort((a, b) => b.length - a.length);
  const titles = ["Set", "Doculect", "Form", "Alignment", hasConfidences && "Confidence", data.expert?.title];
  const body = html("table", {}, tableHead(titles.filter(Boolean)));
  const drawSet = (members) => {
    const aligned = alignmentDrawer(members);
    const rows = members.map((word, index) =>
      html("tr", { title: locationOf(word), class: isHit(word) ? "word hit" : "word" }, [
        cell(index ? "" : word.label),
        cell(word.doculectName),
        cell([word.form, word.loan ? html("small", {}, " loan") : ""]),
        aligned(word),
        hasConfidences && confidenceCell(word),
        data.expert && cell(word.expertSet ? word.expertLabel : ""),
      ]),
    );
    return html("tbody", {}, rows);
  };
  const more = drawLazily(body, conceptSets, drawSet, { weigh: (members) => members.length, budget: 300 });
  const sizes = ` ${counted(concept.words.length, "word")} in ${counted(conceptSets.length, "set")}`;
  return html("section", { class: "card" }, html("h2", {}, concept.gloss, html("small", {}, sizes)), body, more);
}

const conceptCards = (shown, isHit) =>
  cards(shown, (concept) => conceptCard(concept, isHit), { weigh: ({ words }) => words.length + 5, budget: 400 });

function conceptsView(query = "") {
  const orders = [
    ["Most doubtful first", (a, b) => b.doubt - a.doubt],
    ["As in the list", () => 0],
    ["Alphabetical", (a, b) => a.gloss.localeCompare(b.gloss)],
  ].slice(hasConfidences ? 0 : 1);
  const controls = [searchBox("Search concepts, doculects and forms", query), dropDown("Order", orders.map(([name]) => name))];
  return withControls(controls, (typed, order) => {
    const exact = typed.match(/^"(.*)"$/)?.[1]; // one concept, by its whole name
    const terms = exact === undefined ? searchable(typed).split(/\s+/).filter(Boolean) : [];
    const matches = (word) => terms.every((term) => searchTextOf(word).includes(term));
    const isNamed = (gloss) => terms.every((term) => searchable(gloss).includes(term));
    const shown = concepts.filter(({ words, gloss }) => (exact === undefined ? words.some(matches) : gloss === exact));
    shown.sort((a, b) => isNamed(b.gloss) - isNamed(a.gloss) || orders[order][1](a, b));
    const note = `${counted(shown.length, "concept")}. Sets are look-alikes: a loan that is not marked counts as a cognate.`;
    return [html("p", {}, note), conceptCards(shown, (word) => !isNamed(word.gloss) && matches(word))];
  });
}

function doubtfulView() {
  const doubtful = coded.filter((word) => word.isDoubtful).sort((a, b) => a.confidence - b.confidence);
  const otherForms = (word) => {
    const others = [...new Set(sets.get(word.set).filter((other) => other !== word).map((other) => other.form))];
    return others.slice(0, 5).join(", ") + (others.length > 5 ? ", …" : "") || html("small", {}, "no other word");
  };
  return [
    html("p", {}, `${counted(doubtful.length, "word")} with a confidence below ${DOUBTFUL}, the least sure first.`),
    table(["Confidence", "Concept", "Doculect", "Form", "In a set with", "Where"], doubtful, (word) => [
      ...[confidenceCell(word), conceptLink(word)],
      ...[word.doculectName, word.form, otherForms(word), locationOf(word)].map(cell),
    ]),
  ];
}

// Each pair of segments x and y that are aligned between two doculects, with the pairs of words that show it.
// The commonest come first.
function correspondences(first, second) {
  const bySegments = new Map();
  for (const members of sets.values()) {
    for (const a of members.filter((word) => word.doculect === first)) {
      for (const b of members.filter((word) => word.doculect === second && word !== a)) {
        soundsOf(a).forEach((x, column) => {
          const y = soundsOf(b)[column] ?? GAP;
          if (!classOf.get(x) && !classOf.get(y)) return;
          const key = `${x} ${y}`;
          if (!bySegments.has(key)) bySegments.set(key, { x, y, pairs: [] });
          bySegments.get(key).pairs.push([a, b]);
        });
      }
    }
  }
  return [...bySegments.values()].sort((a, b) => b.pairs.length - a.pairs.length);
}

function correspondencesView() {
  const controls = [dropDown("First doculect", data.doculects), dropDown("Second doculect", data.doculects, 1)];
  controls.push(dropDown("Which sounds", ["All sounds", "Only different sounds"]));
  return withControls(controls, (first, second, onlyChanges) => {
    const shown = correspondences(+first, +second).filter(({ x, y }) => !+onlyChanges || x !== y);
    const example = ([a, b]) => html("span", {}, html("bdi", {}, a.form), " : ", html("bdi", {}, b.form), html("small", {}, ` ${a.gloss}`));
    return [
      html("p", {}, `${counted(shown.length, "correspondence")} in the alignments, the commonest first.`),
      table([data.doculects[first], data.doculects[second], "Count", "Examples"], shown, ({ x, y, pairs }) => [
        ...[cell(soundBox(x, 3)), cell(soundBox(y, 3)), html("td", { class: "number" }, pairs.length)],
        html("td", { class: "words" }, [...new Map(pairs.map((pair) => [pair[0], pair])).values()].slice(0, 4).map(example)),
      ]),
    ];
  });
}

// Nodes are numbered with the leaves first, and the last entry of `children` holds the root.
function treeView() {
  const { names, children, lengths, method } = data.tree;
  const ROW = 19; // these three are in pixels
  const WIDTH = 620;
  const MARGIN = 12;
  const depths = []; // each node's distance from the root
  const heights = []; // each node's y in the picture
  const order = []; // the nodes, parents first
  const pending = children.at(-1).map((root) => [root, 0]);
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
  const bottom = MARGIN + ROW * (nLeaves + 0.5);
  const unit = 10 ** Math.floor(Math.log10(deepest)); // the length of the scale bar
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

// Matches each set with the experts' set that it shares most words with. Returns the words outside those matches.
function disagreeingWords(concept) {
  const overlaps = groupBy(concept.words.filter((word) => word.expertSet), (word) => `${word.set} ${word.expertSet}`);
  const matchedSets = new Set();
  const matchedExpertSets = new Set();
  return [...overlaps.values()].sort((a, b) => b.length - a.length).flatMap((shared) => {
    const [{ set, expertSet }] = shared;
    if (matchedSets.has(set) || matchedExpertSets.has(expertSet)) return shared;
    matchedSets.add(set);
    matchedExpertSets.add(expertSet);
    return [];
  });
}

function disagreementsView() {
  const { title, precision, recall, f } = data.expert;
  const differing = concepts.map((concept) => ({ ...concept, toMove: disagreeingWords(concept) })).filter(({ toMove }) => toMove.length);
  differing.sort((a, b) => b.toMove.length - a.toMove.length);
  const toMove = new Set(differing.flatMap((concept) => concept.toMove));
  const scores = `B-cubed precision ${precision.toFixed(3)}, recall ${recall.toFixed(3)}, F ${f.toFixed(3)}`;
  const note = `Against column ${title}: ${scores}. ${counted(toMove.size, "word")} in ${counted(differing.length, "concept")}`;
  return [html("p", {}, `${note} would have to move, and are marked.`), conceptCards(differing, (word) => toMove.has(word))];
}

function uncodedView() {
  const uncoded = words.filter((word) => !word.set);
  const reason = (word) => (!word.gloss ? "no concept" : !soundsOf(word).some((segment) => classOf.get(segment)) ? "no form that can be read" : "");
  return [
    html("p", {}, `${counted(uncoded.length, "row")} without a cognate set.`),
    table(["Where", "Doculect", "Concept", "Form", "Why"], uncoded, (word) =>
      [locationOf(word), word.doculectName, word.gloss, word.form, reason(word)].map(cell),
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
