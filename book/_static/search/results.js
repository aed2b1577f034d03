/* global searchBook */
// The search page: show the results as the reader types, and keep the query in the address.

const SHOWN = 40;
const SNIPPET = { before: 70, length: 230 };
const form = document.querySelector(".bd-search-container form");
const summary = make("p", { role: "status" });
const list = make("ul", { className: "search" });

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// The stretch of the text that holds most of the words sought, cut at spaces.
function excerpt(text, matches) {
  const found = matches(text);
  const near = ({ index }) => found.filter((m) => m.index >= index && m.index < index + 40).length;
  const best = found.reduce((a, b) => (near(b) > near(a) ? b : a), found[0])?.index ?? 0;
  const whole = text.length <= SNIPPET.length || best <= SNIPPET.before;
  const start = whole ? 0 : text.indexOf(" ", best - SNIPPET.before) + 1;
  const end = text.indexOf(" ", start + SNIPPET.length);
  return (start ? "… " : "") + (end < 0 ? text.slice(start) : `${text.slice(start, end)} …`);
}

function marked(text, matches) {
  const parts = [];
  let done = 0;
  for (const { 0: word, index } of matches(text)) {
    parts.push(text.slice(done, index), make("mark", {}, word));
    done = index + word.length;
  }
  return [...parts, text.slice(done)];
}

function show() {
  const query = form.q.value.trim();
  const { exact, entries, matches } = searchBook(query);
  const item = ({ url, title, page, text }) =>
    make(
      "li",
      {},
      make("a", { href: url }, title),
      make("span", { className: "place" }, page === title ? "" : page),
      make("p", { className: "context" }, ...marked(excerpt(text, matches), matches)),
    );
  list.replaceChildren(...entries.slice(0, SHOWN).map(item));
  const count = entries.length > SHOWN ? `the best ${SHOWN} of ${entries.length}` : entries.length;
  const kind = exact || !count ? "Places found" : "No exact match. Places with similar words";
  summary.textContent = query && `Search finished. ${kind}: ${count || "none"}.`;
}

function search(event) {
  event.preventDefault();
  history.replaceState(null, "", `?${new URLSearchParams({ q: form.q.value })}`);
  show();
}

document.querySelector("#search-results").append(summary, list);
form.q.value = new URLSearchParams(location.search).get("q") ?? "";
form.addEventListener("input", search);
form.addEventListener("submit", search);
show();
