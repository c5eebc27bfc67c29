const WORDS_SHOWN = 30;
const HUES = { NOUN: 210, PROPN: 232, PRON: 188, VERB: 0, AUX: 335, ADJ: 120, ADV: 75, DET: 160, NUM: 258 };
Object.assign(HUES, { ADP: 40, CCONJ: 285, SCONJ: 308, PART: 55, INTJ: 20 });

const styleOf = (name) => (name in HUES ? tint(HUES[name]) : "background: #e6e9ed");

function tagsView() {
  return controlled([searchBox("Search the commonest words")], (typed) => {
    const used = data.tags.filter((tag) => tag.nTokens).sort((a, b) => b.nTokens - a.nTokens);
    const found = used.map((tag) => ({ ...tag, words: tag.words.filter(([x]) => plain(x).includes(plain(typed))) }));
    return cards(found.filter((tag) => tag.words.length), (tag) => {
      const share = ((100 * tag.nTokens) / data.nTokens).toFixed(1);
      const name = html("span", { class: "tag", style: styleOf(tag.name) }, tag.name);
      const sizes = html("small", {}, ` ${share}% of the text: ${counted(tag.nTokens, "token")} of ${counted(tag.nWords, "word")}`);
      const words = tag.words.slice(0, WORDS_SHOWN).map(([word, n]) => html("span", {}, html("bdi", {}, word), html("small", {}, ` ${n}`)));
      return html("section", { class: "card wide" }, html("h2", {}, name, sizes), html("p", { class: "words" }, words));
    });
  });
}

function sampleView() {
  return controlled([searchBox("Search the sample")], (typed) => {
    const found = data.sample.filter((sentence) => plain(sentence.words.join(" ")).includes(plain(typed)));
    const draw = ({ number, words, tags }) => {
      const names = tags.map((tag) => data.tags[tag]?.name ?? "_");
      const tokens = words.map((word, i) => html("span", { class: "tag", style: styleOf(names[i]) }, word, html("small", {}, names[i])));
      return html("div", { class: "card sentence", dir: "auto", title: `sentence ${number}` }, tokens);
    };
    return [html("p", {}, `${counted(found.length, "sentence")}, from all over the text.`), cards(found, draw, { budget: 40 })];
  });
}

start({ Tags: tagsView, Sample: sampleView });
