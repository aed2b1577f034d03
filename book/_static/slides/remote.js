/* global Reveal */
// A presenter's two keys go through a stepper's frames. Each stop after the first is an unseen
// fragment of the slide, so swipes, the address and the speaker's view all follow it too.

// The frames at which the remote stops. They always include the one on show.
function stopsOf(stage, { step, last }) {
  const chosen = stage.dataset.stops && JSON.parse(stage.dataset.stops);
  const frames = chosen?.map((n) => (n < 0 ? last : Math.min(n, last)));
  const stops = new Set([...(frames ?? Array(last + 1).keys()), step]);
  return [...stops].sort((a, b) => a - b);
}

function tieToFragments(stage) {
  const root = stage.querySelector(".mlcourse-stepper");
  const slide = stage.closest("section");
  const markers = document.createElement("span");
  stage.after(markers);
  let stops;

  const frameWanted = () => stops[markers.querySelectorAll(".visible").length];

  function layMarkers() {
    stops = stopsOf(stage, root.stepper);
    markers.innerHTML = '<span class="fragment"></span>'.repeat(stops.length - 1);
  }

  function followRemote() {
    if (slide !== Reveal.getCurrentSlide()) return;
    if (root.stepper.step !== frameWanted()) root.stepper.go(frameWanted());
  }

  // The lecturer has used the stepper's own controls: the remote carries on from there.
  function followPointer() {
    if (slide !== Reveal.getCurrentSlide() || matchMedia("print").matches) return;
    const same = `${stops}` === `${stopsOf(stage, root.stepper)}`;
    if (same && root.stepper.step === frameWanted()) return;
    layMarkers();
    const fragments = [...slide.querySelectorAll(".fragment")];
    fragments.forEach((fragment) => delete fragment.dataset.fragmentIndex);
    Reveal.syncFragments(slide);
    const earlier = fragments.filter(
      (fragment) => fragment.compareDocumentPosition(markers) === Node.DOCUMENT_POSITION_FOLLOWING,
    );
    Reveal.navigateFragment(earlier.length + stops.indexOf(root.stepper.step) - 1);
  }

  root.stepper.go(JSON.parse(stage.dataset.stops ?? "[0]")[0]);
  layMarkers();
  for (const type of ["ready", "slidechanged", "fragmentshown", "fragmenthidden"]) {
    document.addEventListener(type, followRemote);
  }
  stage.addEventListener("mlcourse-changed", () => queueMicrotask(followPointer));
}

window.remotePlugin = {
  id: "remote",
  init() {
    for (const stage of document.querySelectorAll(".mlcourse-stage")) {
      if (stage.querySelector(".mlcourse-stepper").stepper) tieToFragments(stage);
    }
    for (const skip of document.querySelectorAll("button.skip")) {
      skip.onclick = () => Reveal.next({ skipFragments: true });
    }
    // These keys are the remote's even while a menu, slider or formula has the focus.
    const turn = (event) => {
      const move = { PageDown: Reveal.next, PageUp: Reveal.prev }[event.key];
      if (!move || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      event.stopPropagation();
      move({ skipFragments: event.shiftKey || event.altKey });
    };
    addEventListener("keydown", turn, { capture: true });
    document.addEventListener("slidechanged", () => document.activeElement.blur());
  },
};
