// A stepper's controls and frame as text, and that text in the page's address.

const QUIET_MS = 400; // browsers refuse to rewrite the address many times a second

const ARRAY_PREFIX = "hand.";

// A list is written "1,2", and a table ";1,2;3,4": short, and whole after a chat program has linked it.
const writeArray = (values) => (Array.isArray(values[0]) ? ["", ...values].join(";") : `${values}`);

function readArray(text) {
  const [list, ...rows] = text.split(";").map((row) => (row ? row.split(",").map(Number) : []));
  return rows.length ? rows : list;
}

// Only what differs from the stepper as the page shows it is written.
export function describeView(data, { state: { chosen, byHand }, step, predict }) {
  const text = new URLSearchParams(Object.entries(chosen).filter(([name, option]) => option !== data.state.chosen[name]));
  for (const name in byHand) text.set(ARRAY_PREFIX + name, writeArray(byHand[name]));
  if (step !== data.step) text.set("step", step);
  if (predict) text.set("predict", 1);
  return `${text}`.replace(/%2C|%3B/g, decodeURIComponent);
}

// Anyone can write a link, so whatever the stepper does not offer is ignored.
export function parseView(data, written) {
  const text = new URLSearchParams(written);
  const chosen = { ...data.state.chosen };
  for (const { name, kind, options } of data.controls) {
    if (kind === "text" ? text.has(name) : options.includes(text.get(name))) chosen[name] = text.get(name);
  }
  const arrays = [...text].filter(([name]) => name.startsWith(ARRAY_PREFIX));
  const byHand = Object.fromEntries(arrays.map(([name, values]) => [name.slice(ARRAY_PREFIX.length), readArray(values)]));
  const step = text.has("step") ? Math.floor(text.get("step")) || 0 : data.step;
  return { state: { chosen, byHand }, step, predict: text.has("predict") };
}

// Keep the address on the stepper last used, without adding to the history, and follow links.
export function linkToAddress(roots) {
  let [timer, latest, following] = [];

  const visit = (address) => history.replaceState({ ...history.state, visited: true }, "", address);

  function write() {
    timer = latest === undefined ? undefined : setTimeout(write, QUIET_MS);
    if (timer) visit(latest || location.pathname + location.search);
    latest = undefined;
  }

  function follow(scroll = true) {
    const root = roots[new URLSearchParams(location.hash.slice(1)).get("stepper") - 1];
    if (!root) return;
    following = true;
    root.stepper.open(location.hash.slice(1));
    following = false;
    if (scroll) {
      root.scrollIntoView({ behavior: "instant" });
      root.focus({ preventScroll: true, focusVisible: false });
    }
    visit(location.href);
  }

  roots.forEach((root, i) =>
    root.addEventListener("mlcourse-changed", () => {
      if (following) return;
      const view = root.stepper.describe();
      latest = view && `#stepper=${i + 1}&${view}`;
      if (!timer) write();
    }),
  );
  // After Back, the browser returns to where the reader was, which may be far from the stepper.
  addEventListener("hashchange", () => follow(!history.state?.visited));
  follow();
  // Formulas and figures above may since have moved the stepper.
  addEventListener("load", () => location.hash.startsWith("#stepper=") && follow());
}
