// The menus, sliders and text boxes that choose a run, and the buttons that choose a tool.

import { box, button, element } from "./dom.js";
import { guardSlider } from "./touch.js";

const BY_HAND = "by hand";
const HAND = "Move"; // no tool: the handles are in use

// The browser must not restore an input after Back, when the run on show is another.
const field = (tag, attributes, ...children) => element(tag, { autocomplete: "off", ...attributes }, ...children);

const KINDS = {
  menu(options, choose) {
    const byHand = Object.assign(new Option(BY_HAND, -1), { disabled: true });
    const input = field("select", {}, ...options.map((option, i) => new Option(option, i)));
    input.oninput = () => choose(options[input.value]);
    const show = (value, edited) => {
      edited ? input.append(byHand) : byHand.remove();
      input.value = edited ? -1 : options.indexOf(value);
    };
    return { input, show };
  },
  slider(options, choose) {
    const input = guardSlider(field("input", { type: "range", min: 0, max: options.length - 1 }));
    const readout = element("span", { class: "mls-readout", "aria-hidden": true });
    readout.style.minWidth = `${Math.max(...options.map((option) => option.length))}ch`;
    input.oninput = () => choose(options[input.value]);
    const show = (value) => {
      input.value = options.indexOf(value);
      input.setAttribute("aria-valuetext", (readout.textContent = value));
    };
    return { input, readout, show };
  },
  text(options, choose) {
    const input = field("input", { type: "text", spellcheck: false, autocapitalize: "off" });
    let shown;
    input.onchange = () => choose(input.value);
    return { input, show: (value) => value !== shown && (input.value = shown = value) };
  },
};

// Without Python, a control offers only the options whose runs are stored, and text can only be read.
export function controlRow(controls, live, choose) {
  const shown = controls.flatMap(({ name, label, kind, options, stored }) => {
    const offered = live ? options : stored.map((i) => options[i]);
    if (offered.length < 2 && kind !== "text") return [];
    const { input, readout = "", show } = KINDS[kind](offered, (value) => choose(name, value));
    input.setAttribute("aria-label", label);
    input.readOnly = kind === "text" && !live;
    return { name, kind, show, node: element("label", { class: `mls-${kind}` }, label, readout, input) };
  });
  return {
    nodes: shown.filter(({ kind }) => kind !== "text").map(({ node }) => node),
    boxes: box("boxes", ...shown.filter(({ kind }) => kind === "text").map(({ node }) => node)),
    show: ({ chosen, byHand }) => shown.forEach(({ name, show }) => show(chosen[name], name in byHand)),
  };
}

export function toolRow(onChange) {
  const root = box("tools");
  let current = HAND;

  function use(name) {
    current = name;
    for (const node of root.children) node.setAttribute("aria-pressed", node.textContent === name);
  }

  function offer(tools) {
    const names = tools.length ? [HAND, ...tools.map(({ name }) => name)] : [];
    if (names.join("") === root.textContent) return;
    root.replaceChildren(...names.map((name) => button(name, () => onChange(use(name)))));
    use(HAND);
  }

  return { root, offer, putDown: () => use(HAND), current: () => current, inUse: () => current !== HAND };
}
