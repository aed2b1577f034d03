// The label that follows a hand: the value that it is setting, and any wait for Python.

import { box } from "./dom.js";

export function gaugeOn(surface) {
  const [value, wait] = [box("value"), box("wait")];
  const root = surface.appendChild(box("gauge", value, wait));

  // It stands over the hand, where a finger does not hide it, and never leaves the plot sideways.
  function moveTo([across, up]) {
    root.style.cssText = `left: ${100 * across}%; bottom: ${100 * up}%; translate: ${-100 * across}%`;
  }

  function write(numbers, decimals) {
    const digits = decimals === null ? { maximumSignificantDigits: 15 } : { maximumFractionDigits: Math.max(decimals, 0) };
    const written = numbers.map((number) => number.toLocaleString("en", { ...digits, signDisplay: "negative" }));
    value.textContent = (written.length > 1 ? `(${written.join(", ")})` : `${written}`).replaceAll("-", "−");
  }

  return { wait, moveTo, write, clear: () => value.replaceChildren() };
}
