// The names of points: shown when one is pointed at, and searched by the Find box.

import { box, element } from "./dom.js";
import { pixels } from "./marks.js";

const REACH = 24; // pixels within which pointing at a point counts

const namedMarks = (frame) => frame.marks.filter((mark) => mark.kind === "points" && mark.labels);

export const namesIn = (frame) => namedMarks(frame).flatMap((mark) => mark.labels);

export function tipLayer(surface) {
  const [tip, ring] = [box("tip"), box("found")];
  surface.append(ring, tip);
  let frame, area, pinned;

  const points = () =>
    namedMarks(frame).flatMap((mark) =>
      pixels(mark.xy, area.width, area.height).slice(0, mark.first).map((xy, i) => ({ xy, name: mark.labels[i] })),
    );

  function show(point = pinned && points().find(({ name }) => name === pinned)) {
    tip.hidden = ring.hidden = !point;
    if (!point) return;
    const [x, y] = point.xy;
    tip.textContent = point.name;
    const start = Math.max(-area.margin, Math.min(x - tip.offsetWidth / 2, area.width - tip.offsetWidth));
    tip.style.cssText = `left: ${start}px; top: ${y - tip.offsetHeight - 12 * area.unit}px`;
    ring.style.cssText = `left: ${x}px; top: ${y}px`;
  }

  function pointAt(event) {
    if (event.target !== surface || surface.matches(".mls-held, .mls-brushing")) return show();
    const away = ({ xy }) => Math.hypot(xy[0] - event.offsetX, xy[1] - event.offsetY);
    show(points().filter((point) => away(point) < REACH).sort((a, b) => away(a) - away(b))[0]);
  }

  surface.addEventListener("pointermove", pointAt);
  surface.addEventListener("pointerdown", pointAt);
  surface.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && show());
  return {
    draw(...drawn) {
      [frame, area] = drawn;
      show();
    },
    pin(name) {
      pinned = name;
      if (frame) show();
    },
  };
}

const wordsOf = (text) => text.normalize("NFD").toLowerCase().replace(/\p{M}/gu, "").match(/[\p{L}\p{N}]+/gu) ?? [];

// The name that holds every word sought. A number must be whole, but a word may be unfinished.
// Of several, take the one with most whole words, and then the shortest.
function bestMatch(sought, names) {
  if (names.includes(sought)) return sought;
  const words = wordsOf(sought);
  let best = { score: 0 };
  for (const name of names) {
    const own = wordsOf(name);
    const begun = (word) => !/\d$/.test(word) && own.some((other) => other.startsWith(word));
    const worths = words.map((word) => (own.includes(word) ? 2 : Number(begun(word))));
    const score = worths.includes(0) ? 0 : worths.reduce((a, b) => a + b, 0) / (1 + own.length / 1000);
    if (score > best.score) best = { score, name };
  }
  return best.name;
}

export function findBox(names, onFind) {
  const list = element("datalist", { id: `mls-names-${Math.random().toString(36).slice(2)}` });
  const input = element("input", { type: "search", list: list.id, placeholder: "a name", autocomplete: "off" });
  const result = element("span", { class: "mls-result", role: "status" });
  input.onfocus = () => list.replaceChildren(...[...new Set(names())].map((name) => new Option("", name)));
  input.oninput = () => {
    const name = bestMatch(input.value, names());
    result.textContent = name ?? (input.value.trim() ? "No point drawn has that name." : "");
    onFind(name);
  };
  return box("find", element("label", {}, "Find", input), result, list);
}
