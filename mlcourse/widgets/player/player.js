// A whole stepper: it draws any scene from encoding.py, and knows no algorithm.

import { controlRow, toolRow } from "./controls.js";
import { box, button } from "./dom.js";
import { findBox, namesIn } from "./names.js";
import { playback } from "./playback.js";
import { runSource } from "./runs.js";
import { fullScreenButton } from "./screen.js";
import { describeView, parseView } from "./view.js";

const BAD_LINK = "This link cannot be read: it may have been cut short. The book’s own run is shown instead.";
const TOUCH_HINT = " Rest your finger on a ring to pick it up.";

const brushHint = (tool) => `${tool}: press or draw on the plot. Choose Move to put the tool down.`;

// Fill `root`, and give it a `stepper` by which it can be driven. Return its runs.
// `python` has ask(request, status) and warm(status), or else `missing`, a line that says why not.
export function player(root, data, python = {}) {
  const live = Boolean(python.ask);
  const [remark, error, status, hint, note] = ["remark", "error", "status", "hint", "note"].map((name) => box(name));
  const tools = toolRow(() => {
    frames.redraw();
    advise();
  });
  const stage = root.closest(".mlcourse-stage");
  let waitShownIn = status; // or beside the hand, if that is what waits
  const controls = controlRow(data.controls, live, (name, option) => {
    waitShownIn = status;
    top.style.minHeight = "";
    runs.choose(name, option);
  });
  const hand = {
    tool: tools.current,
    busy: () => runs.busy(),
    wake(display) {
      waitShownIn = display;
      python.warm?.(display);
    },
    move(move, gesture, gathers) {
      // A longer caption must not shift the plot in mid-drag, nor a shorter one after it.
      top.style.minHeight = top.style.height ||= `${top.offsetHeight}px`;
      runs.move(move, gesture, gathers, (run) => (frames.predicting() ? 0 : (run.opening ?? Infinity)));
      root.setAttribute("aria-busy", true);
    },
  };
  const frames = playback(root, { hand: live ? hand : undefined, onReset: reset, onStep: announce });
  const runs = runSource(data, live && ((request) => python.ask(request, waitShownIn)), { show, fail, describe, step: frames.step });
  const predictButton = button("Predict", () => predict(!frames.predicting()));
  const names = () => frames.views.flatMap((view) => namesIn(view.frame()));
  const find = findBox(names, (name) => frames.views.forEach((view) => view.pin(name)));
  let [previewing, advice, beforePrint] = [false, ""];

  function advise() {
    hint.textContent = tools.inUse() ? brushHint(tools.current()) : advice;
  }

  function show(run, pool, to) {
    if (run.preview && frames.predicting()) return; // it shows where the run ends
    const panels = run.panels.map((at) => pool[at]);
    const byHand = panels.some((panel) => panel.window) || data.controls.some((control) => control.free);
    const glide = !previewing && !run.preview && !runs.busy();
    previewing = Boolean(run.preview);
    if (!previewing) top.style.height = "";
    error.textContent = "";
    root.classList.remove("mls-failed");
    remark.textContent = run.remark;
    const byTouch = run.hint && matchMedia("(pointer: coarse)").matches ? TOUCH_HINT : "";
    advice = live ? run.hint + byTouch : (byHand && python.missing) || "";
    note.textContent = run.note;
    predictButton.hidden = !run.questions.length;
    tools.offer(live ? panels.flatMap((panel) => panel.tools ?? []) : []);
    advise();
    frames.load(run, pool, to(run), glide);
    bar.hidden = !frames.last() && !byHand && !data.controls.length; // nothing to step or reset
    if (!previewing) find.hidden = !names().length;
  }

  // With `instead`, the controls describe a run that does not exist, so no picture is shown.
  function fail(message, instead) {
    error.textContent = message;
    top.style.height = "";
    root.classList.toggle("mls-failed", instead);
    frames.redraw();
  }

  function describe(state) {
    controls.show(state);
    root.setAttribute("aria-busy", runs.busy());
  }

  function announce() {
    if (previewing || beforePrint) return;
    root.dispatchEvent(new Event("mlcourse-changed", { bubbles: true }));
  }

  function reset() {
    tools.putDown();
    top.style.minHeight = "";
    runs.reset();
  }

  function predict(on) {
    predictButton.setAttribute("aria-pressed", on);
    frames.predict(on);
  }

  function open(text) {
    const refuse = () => {
      runs.turnTo(data.state, () => data.step);
      error.textContent = BAD_LINK;
    };
    const view = parseView(data, text);
    if (!view) return refuse();
    waitShownIn = status;
    predict(view.predict);
    runs.turnTo(view.state, () => view.step, { otherwise: refuse });
  }

  // A page prints the reader's run, at the frame that tells most unless they have stepped to one.
  // A slide prints the deck's own run at the deck's frame, whatever was done in the lecture.
  function print(on) {
    const put = ({ loaded: [run, pool], step, state, predicting, failed }) => {
      frames.load(run, pool, step, false);
      frames.predict(predicting);
      controls.show(state);
      remark.textContent = run.remark;
      root.classList.toggle("mls-failed", failed);
    };
    if (on && !beforePrint && frames.loaded()) {
      const [loaded, step, failed] = [frames.loaded(), frames.step(), root.matches(".mls-failed")];
      beforePrint = { loaded, step, failed, state: runs.state(), predicting: frames.predicting() };
      put({ ...beforePrint, step: step || loaded[0].still, predicting: false, ...(stage && handout()) });
    } else if (!on && beforePrint) {
      put(beforePrint);
      beforePrint = undefined;
    }
  }

  function handout() {
    const { state } = parseView(data, stage.dataset.open ?? "");
    const loaded = runs.stored(state);
    const frame = Number(stage.dataset.print ?? loaded[0].still);
    return { loaded, step: frame < 0 ? Infinity : frame, state, failed: false };
  }

  root.onkeydown = (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (stage) return; // the deck's keys go through the frames, and then on to the next slide
    if (!by || event.altKey || event.ctrlKey || event.metaKey) return;
    event.stopPropagation(); // or the site would turn the page
    if (event.target.matches("input, select, .mls-table *")) return;
    event.preventDefault();
    frames.turn(by);
  };

  const { bar, caption, plots, readout } = frames.nodes;
  const top = box("top", bar, remark, caption);
  const choices = box("choices", ...controls.nodes, tools.root, predictButton, find, controls.boxes);
  const heading = box("heading", box("title", data.title), fullScreenButton(root));
  root.replaceChildren(heading, top, choices, box("alerts", status, error), plots, hint, note, readout);
  if (stage) {
    root.classList.add("mls-fill");
    bar.append(controls.boxes, choices); // a slide has no height to spare
  }
  const attributes = { tabindex: 0, role: "group", "aria-label": data.title, "data-lm-suppress-shortcuts": true };
  for (const name in attributes) root.setAttribute(name, attributes[name]); // the last is for JupyterLab
  error.setAttribute("role", "alert");
  predictButton.setAttribute("aria-pressed", false);

  root.stepper = {
    get step() {
      return frames.step();
    },
    get last() {
      return frames.last();
    },
    get veiled() {
      return frames.veiled();
    },
    get predicting() {
      return frames.predicting();
    },
    next: () => frames.turn(1),
    back: () => frames.turn(-1),
    go: (to) => frames.jump(to),
    describe: () => describeView(data, { state: runs.state(), step: frames.step(), predict: frames.predicting() }),
    pause: frames.pause,
    reset,
    predict,
    open,
    print,
  };
  return runs;
}
