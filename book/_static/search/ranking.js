/* global MiniSearch, Stemmer, stopwords, searchEntries */
// Rank the entries for a query. The section that teaches a term comes first, then its definition.

const stemmer = new Stemmer();
const stems = new Map();
const SHORTEST_BEGINNING = 4; // letters
const IGNORED = new Set([...stopwords, "do", "does", "how", "what", "when", "which", "why"]);

// British and American forms meet in one spelling, which need not be either.
const SPELLINGS = [
  [/(..[iy])z(?=[aei])/, "$1s"], // standardize, analyze
  [/(...)our/, "$1or"], // neighbour, colour
  [/(..)tr(?:e(s?)|(ed|ing))$/, "$1ter$2$3"], // centre, centred, metres
  [/(...)ll(?=ed$|ing$|er$)/, "$1l"], // labelled, modelling
  [/ae/, "e"], // leukaemia
  [/^gray/, "grey"],
];

function stem(word) {
  if (!stems.has(word)) {
    const plain = word.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "");
    const spelt = SPELLINGS.reduce((text, [from, to]) => text.replace(from, to), plain);
    // The stemmer knows only -ize, so give it that form.
    stems.set(word, stemmer.stemWord(spelt.replace(/(..i)s(?=e[drs]?$|ing$|ations?$)/, "$1z")));
  }
  return stems.get(word);
}

const WORD = /[\p{L}\p{M}\p{N}]+(?:\+\+)?/gu;
const words = (text) => text.replace(/['’]s\b/g, "").match(WORD) ?? [];

// "k-means" is also found as "kmeans".
function wordsAndCompounds(text) {
  const compounds = text.match(/\p{L}+(?:-\p{L}+)+/gu) ?? [];
  return [...words(text), ...compounds.map((compound) => compound.replaceAll("-", ""))];
}

const spelling = (name) => words(name).join("").toLowerCase();
const meaning = (name) => words(name).map(stem).join("");

const index = new MiniSearch({
  fields: ["title", "terms", "page", "text", "code"],
  tokenize: wordsAndCompounds,
  processTerm: (word) => (IGNORED.has(word.toLowerCase()) ? null : stem(word)),
  searchOptions: {
    tokenize: words,
    combineWith: "AND",
    boost: { title: 4, terms: 3, code: 0.3 },
    boostDocument: (id) => (searchEntries[id].identifier ? 0.4 : 1),
  },
});
index.addAll(searchEntries.map((entry, id) => ({ ...entry, id })));

const inProse = ({ id, match }) =>
  !searchEntries[id].identifier && Object.values(match).flat().some((field) => field !== "code");

// The entries that the query names outright: a glossary term, or a function.
function named(query) {
  const matching = (key) =>
    searchEntries.filter(({ names = [] }) => names.some((name) => key(name) === key(query)));
  const terms = [...matching(spelling), ...matching(meaning)];
  const lesson = ({ taught }) => searchEntries.filter(({ url }) => url === taught);
  return [
    ...terms.flatMap((term) => [...lesson(term), term]),
    ...searchEntries.filter(({ identifier }) => identifier === query.trim().split(".").pop()),
  ];
}

// The chapters whose titles the query begins to spell, as "eigen" does "Eigenvalues".
function chaptersBegun(query) {
  const sought = words(query.toLowerCase()).filter((word) => !IGNORED.has(word));
  if (sought.join("").length < SHORTEST_BEGINNING) return [];
  const begun = (title) => sought.every((word) => words(title.toLowerCase()).some((own) => own.startsWith(word)));
  return searchEntries.filter(({ url, title }) => !url.includes("#") && begun(title));
}

window.searchBook = (query) => {
  // "p-value" is better found whole than as "p" and "value".
  let hits = [...index.search(query.replaceAll("-", "")), ...index.search(query)];
  const outright = [...named(query), ...chaptersBegun(query)];
  // A word that is found best in code or the API is more likely unfinished, and prose comes first.
  if (!hits.length || !inProse(hits[0])) {
    const begun = index.search(query, { prefix: true });
    hits = [...begun.filter(inProse), ...hits, ...begun];
  }
  const exact = hits.length + outright.length > 0;
  if (!hits.length) hits = index.search(query, { prefix: true, fuzzy: 0.2 }); // mistyped
  const wanted = new Set([...words(query).map(stem), ...hits.flatMap((hit) => hit.terms)]);
  return {
    exact,
    entries: [...new Set([...outright, ...hits.map(({ id }) => searchEntries[id])])],
    matches: (text) =>
      [...text.matchAll(WORD)].filter(([word]) => wanted.has(stem(word)) && !IGNORED.has(word)),
  };
};
