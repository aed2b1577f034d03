// Steppers on a static page: stored runs, and the site's Python, if it has one, for the rest.

import { followLinks, share } from "./address.js";
import { element } from "./dom.js";
import { player } from "./player.js";

const NO_PYTHON = "To drag things in this picture, serve the book with “make serve”, or run its notebook.";
const NO_RECIPE = "To drag things in this picture, run its notebook in Jupyter, from the top.";

function pythonFor({ recipe, state }) {
  const site = window.mlcoursePython;
  if (!recipe) return { missing: NO_RECIPE };
  if (!site?.available) return { missing: site?.missing ?? NO_PYTHON };
  return {
    ask: (request, status) => site.ask({ recipe, ...request }, status),
    warm: (status) => site.warm(status),
    prepare: () => site.prepare({ recipe, state }),
  };
}

function bringAlive(root, data, { shareAs }) {
  const python = pythonFor(data);
  player(root, data, python).turnTo(data.state, () => data.step);
  root.parentNode.style.overflow = "visible"; // inside a scrolling box, the buttons could not stay in view
  const stage = root.closest(".mlcourse-stage[data-open]");
  if (stage) root.stepper.open(stage.dataset.open);
  if (shareAs) share(root, shareAs);
  // A click, unlike a touch that scrolls past, is a sign that a drag may follow.
  if (python.prepare) for (const type of ["click", "keydown", "input"]) root.addEventListener(type, python.prepare);
  root.stepper.prepare = python.prepare;
  root.dispatchEvent(new Event("mlcourse-mounted", { bubbles: true }));
}

// Put a stepper in `parent`. It is private unless `options.shareAs` gives it a name: only then
// is its view written to the address and the tab's storage, and only then has it Copy link.
function mount(parent, data, options = {}) {
  const root = element("div", { class: "mlcourse-stepper mathjax_ignore" });
  parent.replaceChildren(root);
  bringAlive(root, data, options);
}

// A saved page has no theme of its own, and follows the system's.
function followSystemTheme() {
  const [dark, { dataset }] = [matchMedia("(prefers-color-scheme: dark)"), document.documentElement];
  dark.onchange = () => (dataset.theme = dark.matches ? "dark" : "light");
  dark.onchange();
}

const print = (on) => document.querySelectorAll(".mlcourse-stepper").forEach((root) => root.stepper?.print(on));

if (document.documentElement.dataset.theme === "auto") followSystemTheme();
document.querySelectorAll(".mlcourse-stepper > script").forEach(({ parentNode: root, textContent }, i) => {
  const onSlide = root.closest(".mlcourse-stage"); // a deck's address names its slide
  bringAlive(root, JSON.parse(textContent), { shareAs: !onSlide && i + 1 });
});
followLinks();
if (matchMedia("print").matches) print(true);
addEventListener("beforeprint", () => print(true));
addEventListener("afterprint", () => print(false));
window.mlcourseStepper = { mount };
