// Full screen. A phone that has none for an element gets the whole window instead.

import { button } from "./dom.js";

const ROOMY = matchMedia("(min-width: 700px) and (min-height: 480px) and (orientation: landscape)");

export function fullScreenButton(root) {
  const node = button("Full screen", () => set(!full));
  let full = false;

  const layOut = () => root.classList.toggle("mls-fill", full && ROOMY.matches);

  function set(on) {
    full = root.classList.toggle("mls-full", on);
    node.textContent = on ? "Exit full screen" : "Full screen";
    ROOMY[on ? "addEventListener" : "removeEventListener"]("change", layOut);
    layOut();
    if (on && document.fullscreenEnabled) root.requestFullscreen();
    if (!on && document.fullscreenElement === root) document.exitFullscreen();
  }

  root.addEventListener("fullscreenchange", () => document.fullscreenElement !== root && set(false));
  root.addEventListener("keydown", (event) => event.key === "Escape" && full && set(false));
  return node;
}
