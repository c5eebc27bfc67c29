// The report on tagged text. text.py gathers `data`, and page.js has the helpers.
const WORDS_SHOWN = 30;
const HUES = { NOUN: 210, PROPN: 232, PRON: 188, VERB: 0, AUX: 335, ADJ: 120, ADV: 75, DET: 160, NUM: 258 };
Object.assign(HUES, { ADP: 40, CCONJ: 285, SCONJ: 308, PART: 55, INTJ: 20 });

const styleOf = (name) => (name in HUES ? tint(HUES[name]) : "background: #e6e9ed");

// A card for each tag with its commonest words.
function tagsView() {
  return withControls([searchBox("Search the commonest words")], (typed) => {
    const used = data.tags.filter((tag) => tag.nTokens).sort((a, b) => b.nTokens - a.nTokens);
    const matching = used.map((tag) => ({ ...tag, words: tag.words.filter(([word]) => searchable(word).includes(searchable(typed))) }));
    return cards(matching.filter((tag) => tag.words.length), (tag) => {
      const share = ((100 * tag.nTokens) / data.nTokens).toFixed(1);
      const name = html("span", { class: "tag", style: styleOf(tag.name) }, tag.name);
      const sizes = html("small", {}, ` ${share}% of the text: ${counted(tag.nTokens, "token")} of ${counted(tag.nWords, "word")}`);
      const words = tag.words.slice(0, WORDS_SHOWN).map(([word, n]) => html("span", {}, html("bdi", {}, word), html("small", {}, ` ${n}`)));
      return html("section", { class: "card wide" }, html("h2", {}, name, sizes), html("p", { class: "words" }, words));
    });
  });
}

// The sample's sentences, with each word's tag below it.
function sampleView() {
  return withControls([searchBox("Search the sample")], (typed) => {
    const sentences = data.sample.filter((sentence) => searchable(sentence.words.join(" ")).includes(searchable(typed)));
    const draw = ({ number, words, tags }) => {
      const names = tags.map((tag) => data.tags[tag]?.name ?? "_");
      const tokens = words.map((word, i) => html("span", { class: "tag", style: styleOf(names[i]) }, word, html("small", {}, names[i])));
      return html("div", { class: "card sentence", dir: "auto", title: `sentence ${number}` }, tokens);
    };
    return [html("p", {}, `${counted(sentences.length, "sentence")}, from all over the text.`), cards(sentences, draw, { budget: 40 })];
  });
}

start({ Tags: tagsView, Sample: sampleView });
