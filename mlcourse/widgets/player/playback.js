// The frames of one run: the buttons and the slider, the caption, and the panels that they move.

import { box, button, element } from "./dom.js";
import { blend, frameOf, lookUp } from "./frames.js";
import { panelView } from "./panel.js";
import { guardSlider } from "./touch.js";

const MOVE_MS = 450;

function fillTable(table, [header, ...columns]) {
  const rows = columns[0].map((_, i) => columns.flatMap((column) => column[i].split("\t")));
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  table.replaceChildren(line("th", header), ...rows.map((row) => line("td", row)));
}

// `onStep()` hears of every frame shown. `hand` is for the panels' handles.
export function playback(root, { hand, onReset, onStep }) {
  const [back, next] = [button("Back", () => turn(-1)), button("Next", () => turn(1))];
  const play = button("Play", () => (timer ? pause() : start()));
  const slider = element("input", { type: "range", min: 0, value: 0, autocomplete: "off", "aria-label": "Step" });
  const count = element("span", { class: "mls-count", "aria-hidden": true });
  const caption = element("div", { "aria-live": "polite", "aria-atomic": true });
  const [captionBox, plots] = [box("caption", caption), box("panels")];
  const [summary, table] = [element("summary"), element("table")];
  const readout = element("details", { class: "mls-table" }, summary, element("div", { tabindex: 0 }, table));
  const views = [];
  let [step, run, pool, timer, animation] = [0];
  let [predicting, revealed] = [false, false];

  const last = () => (run ? run.captions.length - 1 : 0);
  const asking = () => predicting && run?.questions.length > 0;
  const veiled = () => asking() && !revealed;

  function draw(smooth) {
    if (!run) return;
    root.dataset.step = slider.value = step;
    root.classList.toggle("mls-veiled", veiled());
    root.classList.toggle("mls-predicting", asking() && (veiled() || step < last()));
    count.textContent = `${step} / ${asking() ? "?" : last()}`;
    caption.textContent = (veiled() ? run.questions : run.captions)[step];
    back.setAttribute("aria-disabled", step === 0);
    next.setAttribute("aria-disabled", step === last() && !veiled());
    const columns = run.table?.columns?.map((at) => lookUp(pool, at, step));
    if (columns) fillTable(table, columns);
    const from = views.map((view) => view.frame());
    const target = ((veiled() && run.asked) || run.panels).map((at) => frameOf(pool[at], pool, step, veiled()));
    const duration = smooth && !matchMedia("(prefers-reduced-motion: reduce)").matches ? MOVE_MS : 0;
    const began = performance.now() - 16; // so that the first drawing already moves
    const move = () => {
      const t = duration ? Math.min((performance.now() - began) / duration, 1) : 1;
      views.forEach((view, i) => view.draw(blend(from[i], target[i], 1 - (1 - t) ** 3)));
      if (t < 1) animation = requestAnimationFrame(move);
    };
    cancelAnimationFrame(animation);
    move();
  }

  function go(to, smooth = true) {
    [step, revealed] = [Math.max(0, Math.min(to, last())), false];
    draw(smooth);
    onStep();
  }

  function reveal() {
    revealed = true;
    draw(true);
    onStep();
  }

  // Take one step, or first reveal what was held back. Tell whether there was anything to do.
  function advance(by) {
    if (by > 0 && veiled()) reveal();
    else if (step + by < 0 || step + by > last()) return false;
    else go(step + by);
    return true;
  }

  function pause() {
    timer = clearInterval(timer);
    play.textContent = "Play";
  }

  function turn(by) {
    pause();
    return advance(by);
  }

  function start() {
    const tick = () => {
      advance(1);
      if (step === last() && !veiled()) pause();
    };
    play.textContent = "Pause";
    timer = setInterval(tick, Math.max(150, Math.min(1300, 18000 / last())));
    step === last() && last() ? go(0) : tick();
  }

  function jump(to, smooth) {
    pause();
    go(to, smooth);
  }

  function load(newRun, newPool, to, smooth) {
    [run, pool] = [newRun, newPool];
    slider.max = last();
    // The longest caption holds the box open, so that the panels stay put.
    captionBox.dataset.longest = run.captions.reduce((a, b) => (b.length > a.length ? b : a));
    readout.hidden = !run.table;
    summary.textContent = run.table?.title ?? "";
    while (views.length > run.panels.length) views.pop().root.remove();
    run.panels.forEach((at, panel) => {
      views[panel] ??= panelView(hand);
      if (!views[panel].root.parentNode) plots.append(views[panel].root);
      views[panel].show(pool[at], pool);
    });
    jump(to, smooth);
  }

  function predict(on) {
    predicting = on;
    jump(step, false);
  }

  guardSlider(slider).oninput = () => jump(slider.valueAsNumber);
  next.className = "mls-next";
  const bar = box("bar", back, next, play, button("Reset", onReset), box("scrub", slider, count));
  return {
    nodes: { bar, caption: captionBox, plots, readout },
    views,
    load,
    jump,
    turn,
    pause,
    predict,
    last,
    redraw: () => draw(false),
    loaded: () => run && [run, pool],
    step: () => step,
    predicting: asking,
    veiled,
  };
}
