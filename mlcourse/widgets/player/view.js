// A view is a stepper's controls, what was done by hand, and its frame, written as one line of text.

const ARRAY_PREFIX = "hand.";
const LENGTH = "length";

// A list is written "1,2", and a table ";1,2;3,4": short, and whole after a chat program has linked it.
const writeArray = (values) => (Array.isArray(values[0]) ? ["", ...values].join(";") : `${values}`);

function readArray(text) {
  const [list, ...rows] = text.split(";").map((row) => (row ? row.split(",").map(parseFloat) : []));
  return rows.length ? rows : list;
}

const isWhole = (values) => values.flat().every(Number.isFinite) && values.every((row) => row.length === values[0].length);

// Counted without the escapes, which a mail or chat program may rewrite.
const lengthOf = (entries) => [...entries].filter(([name]) => ![LENGTH, "stepper"].includes(name)).flat().join("").length;

// Only what differs from the stepper as the page shows it is written. Half of a dragged number or
// of a typed formula would still read as one, so a view that holds any begins with its length.
export function describeView(data, { state: { chosen, byHand }, step, predict }) {
  const entries = Object.entries(chosen).filter(([name, option]) => option !== data.state.chosen[name]);
  const typed = data.controls.some(({ name, kind }) => kind === "text" && chosen[name] !== data.state.chosen[name]);
  for (const name in byHand) entries.push([ARRAY_PREFIX + name, writeArray(byHand[name])]);
  if (step !== data.step) entries.push(["step", step]);
  if (predict) entries.push(["predict", 1]);
  if (typed || Object.keys(byHand).length) entries.unshift([LENGTH, lengthOf(entries)]);
  return `${new URLSearchParams(entries)}`.replace(/%2C|%3B/g, decodeURIComponent);
}

// Anyone can write a link, so whatever the stepper does not offer is ignored.
// Return nothing if the text was cut short, or its numbers cannot be read.
export function parseView(data, written) {
  const text = new URLSearchParams(written);
  const chosen = { ...data.state.chosen };
  for (const { name, kind, options } of data.controls) {
    if (kind === "text" ? text.has(name) : options.includes(text.get(name))) chosen[name] = text.get(name);
  }
  const arrays = [...text].filter(([name]) => name.startsWith(ARRAY_PREFIX));
  const byHand = Object.fromEntries(arrays.map(([name, values]) => [name.slice(ARRAY_PREFIX.length), readArray(values)]));
  if (lengthOf(text) < text.get(LENGTH) || !Object.values(byHand).every(isWhole)) return;
  const step = text.has("step") ? Math.floor(text.get("step")) || 0 : data.step;
  return { state: { chosen, byHand }, step, predict: text.has("predict") };
}
