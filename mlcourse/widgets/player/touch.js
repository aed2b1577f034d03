// A finger that lands on a handle or a slider may only be scrolling the page. So nothing changes
// until it has rested there, or has set off sideways.

const HOLD_MS = 300;
const SLOP = 8; // pixels that a resting finger may wander

// Watch the touch that began with `down`, and call `onUse()` once it is plainly no scroll.
// `slant` is how far across it must go for each pixel up or down.
export function awaitIntent(down, slant, onUse) {
  const watch = new AbortController();
  const listen = (type, listener) => addEventListener(type, listener, { capture: true, signal: watch.signal });
  const decide = (used) => {
    watch.abort();
    clearTimeout(timer);
    if (used) onUse();
  };
  const timer = setTimeout(decide, HOLD_MS, true);
  listen("pointercancel", () => decide(false));
  listen("pointerup", () => decide(true));
  listen("pointermove", ({ clientX, clientY }) => {
    const [across, up] = [Math.abs(clientX - down.clientX), Math.abs(clientY - down.clientY)];
    if (Math.hypot(across, up) > SLOP) decide(across > slant * up);
  });
}

// A browser moves a slider's thumb to wherever a finger lands. Hold that back until it is meant.
export function guardSlider(input) {
  let doubt; // { kept, proposed }: the slider's value, and the one that the finger would give it
  input.addEventListener("pointerdown", (event) => {
    doubt = event.pointerType === "touch" ? { kept: input.value } : undefined;
    if (!doubt) return;
    awaitIntent(event, 1, () => {
      const proposed = doubt?.proposed;
      doubt = undefined;
      if (proposed === undefined) return;
      input.value = proposed;
      input.dispatchEvent(new Event("input", { bubbles: true }));
    });
  });
  for (const type of ["touchend", "touchcancel"]) input.addEventListener(type, () => (doubt = undefined));
  const holdBack = (event) => {
    if (!doubt) return;
    event.stopImmediatePropagation();
    doubt.proposed = input.value;
    input.value = doubt.kept;
  };
  input.addEventListener("input", holdBack, { capture: true });
  return input;
}
