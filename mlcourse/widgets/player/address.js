// Keep the views of a page's steppers: each in the tab's storage, so that it outlasts a reload,
// and that of the one last used in the address. Follow links to a view, and copy them.

import { button } from "./dom.js";

const QUIET_MS = 400; // browsers refuse to rewrite the address many times a second
const COPIED_MS = 2500;

const roots = new Map(); // by their names in the address
let timer, latest, following;

const fragmentOf = (name, root) => `#${[`stepper=${name}`, root.stepper.describe()].filter(Boolean).join("&")}`;
const visit = (address) => history.replaceState({ ...history.state, visited: true }, "", address);

function writeAddress() {
  timer = latest === undefined ? undefined : setTimeout(writeAddress, QUIET_MS);
  if (timer) visit(latest || location.pathname + location.search);
  latest = undefined;
}

// Storage may be switched off or full. The address then still holds the stepper last used.
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

function copyButton(name, root) {
  const node = button("Copy link", async () => {
    visit(fragmentOf(name, root));
    try {
      await navigator.clipboard.writeText(location.href);
      node.textContent = "Copied";
    } catch {
      node.textContent = "Copy the address bar"; // a page on plain http has no clipboard
    }
    setTimeout(() => (node.textContent = "Copy link"), COPIED_MS);
  });
  node.className = "mls-copy";
  return node;
}

function open(root, view) {
  following = true;
  root.stepper.open(view);
  following = false;
}

export function share(root, name) {
  const key = `mlcourse-view ${location.pathname} ${name} ${root.getAttribute("aria-label")}`;
  roots.set(`${name}`, root);
  root.querySelector(".mls-title").after(copyButton(name, root));
  const kept = withStorage((storage) => storage.getItem(key));
  if (kept) open(root, kept);
  root.addEventListener("mlcourse-changed", () => {
    const view = root.stepper.describe();
    withStorage((storage) => (view ? storage.setItem(key, view) : storage.removeItem(key)));
    if (following) return;
    latest = view && fragmentOf(name, root);
    if (timer && view) return; // a Reset does not wait, or a quick reload would undo it
    clearTimeout(timer);
    writeAddress();
  });
}

export function followLinks() {
  function follow({ reopen = true, scroll = true }) {
    const root = roots.get(new URLSearchParams(location.hash.slice(1)).get("stepper"));
    if (!root) return;
    if (reopen) open(root, location.hash.slice(1));
    if (scroll) {
      root.scrollIntoView({ behavior: "instant" });
      root.focus({ preventScroll: true, focusVisible: false });
    }
    visit(location.href);
  }

  // After Back, the browser returns to where the reader was, which may be far from the stepper.
  addEventListener("hashchange", () => follow({ scroll: !history.state?.visited }));
  follow({});
  // Formulas and figures above may since have moved the stepper.
  addEventListener("load", () => follow({ reopen: false }));
}
