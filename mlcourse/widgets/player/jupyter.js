// A stepper as a Jupyter widget: the kernel answers every control and drag.

import { element } from "./dom.js";
import { player } from "./player.js";

const WIDGET_STATE = "application/vnd.jupyter.widget-state+json";
const NO_KERNEL = "This is the run as it was saved. To use the controls and drag, choose Run All Cells in the Run menu.";
const NO_ANSWER = "Waiting for the kernel. If it has been restarted, choose Run All Cells in the Run menu.";
const PATIENCE_MS = 3000;

function kernelOf(model) {
  const waiting = new Map();
  model.on("msg:custom", ({ id, reply }) => {
    waiting.get(id)?.(JSON.parse(reply));
    waiting.delete(id);
  });
  async function ask(request, status) {
    const id = `${Math.random()}`; // other views of the widget hear the answer too
    const timer = setTimeout(() => (status.textContent = NO_ANSWER), PATIENCE_MS);
    model.send({ id, request });
    const reply = await new Promise((resolve) => waiting.set(id, resolve));
    clearTimeout(timer);
    status.textContent = "";
    return reply;
  }
  return { ask };
}

// JupyterLab saves a widget's place but not its state, and then reopens on "model not found".
// So the steppers on show are written where it looks for state, marked as having no kernel.
function saveSteppers(manager) {
  const notebook = manager.context.model;
  const live = manager.get_state_sync({ drop_defaults: true });
  const states = { ...notebook.getMetadata("widgets")?.[WIDGET_STATE]?.state };
  const outputs = JSON.stringify(notebook.toJSON().cells);
  for (const [id, widget] of Object.entries({ ...states, ...live.state })) {
    if (!("kernel_answers" in widget.state)) continue;
    const state = { ...widget.state, layout: null, kernel_answers: false };
    if (outputs.includes(id)) states[id] = { ...widget, state };
    else delete states[id];
  }
  if (Object.keys(states).length) notebook.setMetadata("widgets", { [WIDGET_STATE]: { ...live, state: states } });
  else notebook.deleteMetadata("widgets");
}

function keepWhenSaved(manager) {
  if (!manager?.context?.saveState || manager.savesSteppers) return;
  manager.savesSteppers = true;
  manager.context.saveState.connect((_, stage) => stage === "started" && saveSteppers(manager));
}

export default {
  render({ model, el }) {
    const root = el.appendChild(element("div", { class: "mlcourse-stepper mathjax_ignore" }));
    const live = model.get("kernel_answers");
    const shown = () => JSON.parse(model.get("shown"));
    const { state, run, pool } = shown();
    const data = { ...model.get("outline"), state, runs: {}, pool: [] };
    const saved = { ...data, controls: [], runs: { "": run }, pool };
    const runs = live ? player(root, data, kernelOf(model)) : player(root, saved, { missing: NO_KERNEL });
    const adopt = () => runs.adopt(shown(), model.get("step"));
    adopt();
    root.addEventListener("mlcourse-changed", () => {
      model.set("step", root.stepper.step);
      if (live) model.save_changes();
    });
    model.on("change:shown", adopt);
    model.on("change:step", () => model.get("step") !== root.stepper.step && root.stepper.go(model.get("step")));
    keepWhenSaved(model.widget_manager);
    return root.stepper.pause;
  },
};
