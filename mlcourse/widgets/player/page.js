// Steppers on a static page: stored runs, and the site's Python, if it has one, for the rest.

import { linkToAddress } from "./address.js";
import { element } from "./dom.js";
import { player } from "./player.js";

const NO_PYTHON = "To drag things in this picture, serve the book with “make serve”, or run its notebook.";
const NO_RECIPE = "To drag things in this picture, run it in Jupyter.";

function pythonFor({ recipe }) {
  const site = window.mlcoursePython;
  if (!recipe) return { missing: NO_RECIPE };
  if (!site?.available) return { missing: site?.missing ?? NO_PYTHON };
  return { ask: (request, status) => site.ask({ recipe, ...request }, status), warm: (status) => site.warm(status) };
}

function mountStored(root, data) {
  player(root, data, pythonFor(data)).turnTo(data.state, () => data.step);
  root.parentNode.style.overflow = "visible"; // inside a scrolling box, the buttons could not stay in view
  const stage = root.closest(".mlcourse-stage[data-open]");
  if (stage) root.stepper.open(stage.dataset.open);
  if (matchMedia("print").matches) root.stepper.print(true);
  root.dispatchEvent(new Event("mlcourse-mounted", { bubbles: true }));
}

function mount(parent, data) {
  const root = element("div", { class: "mlcourse-stepper mathjax_ignore" });
  parent.replaceChildren(root);
  mountStored(root, data);
}

// A saved page has no theme of its own, and follows the system's.
function followSystemTheme() {
  const [dark, { dataset }] = [matchMedia("(prefers-color-scheme: dark)"), document.documentElement];
  dark.onchange = () => (dataset.theme = dark.matches ? "dark" : "light");
  dark.onchange();
}

function mountAll() {
  if (document.documentElement.dataset.theme === "auto") followSystemTheme();
  const roots = [...document.querySelectorAll(".mlcourse-stepper > script")].map((script) => script.parentNode);
  for (const root of roots) mountStored(root, JSON.parse(root.firstElementChild.textContent));
  linkToAddress(roots.filter((root) => !root.closest(".mlcourse-stage")));
  const print = (on) => document.querySelectorAll(".mlcourse-stepper").forEach((root) => root.stepper?.print(on));
  addEventListener("beforeprint", () => print(true));
  addEventListener("afterprint", () => print(false));
  window.mlcourseStepper = { mount };
}

mountAll();
