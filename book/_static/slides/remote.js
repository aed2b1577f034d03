/* global Reveal */
// A presenter's two keys go through a stepper's frames. Each stop after the first is an unseen
// fragment of the slide, so swipes, the address and the speaker's view all follow it too.

// A place is a frame. While the room predicts, frame n first asks its question, at place n − 0.5.
const placeOf = ({ step, veiled }) => (veiled ? step - 0.5 : step);

function goTo(stepper, place) {
  const frame = Math.ceil(place);
  if (stepper.step !== frame || placeOf(stepper) > place) stepper.go(frame);
  if (placeOf(stepper) < place) stepper.next();
}

function runOf(stepper) {
  const view = new URLSearchParams(stepper.describe());
  view.delete("step");
  view.delete("predict");
  return `${view}`;
}

// The frames that a deck names are those of the run that it opens with. -1 is the last.
function planOf(stage, stepper) {
  const named = stage.dataset.stops && JSON.parse(stage.dataset.stops);
  const frames = named?.map((n) => (n < 0 ? stepper.last : Math.min(n, stepper.last)));
  return { run: runOf(stepper), frames: frames ?? [...Array(stepper.last + 1).keys()] };
}

// The places at which the remote stops. They always include the place on show. A run that the
// lecturer has made gets the deck's frames and its own last, and asks no further question.
function stopsOf(plan, stepper) {
  const planned = plan.run === runOf(stepper);
  const frames = planned ? plan.frames : [0, ...plan.frames.filter((n) => n < stepper.last), stepper.last];
  const places = (frame) => (planned && stepper.predicting ? [frame - 0.5, frame] : [frame]);
  return [...new Set([...[...frames, stepper.step].flatMap(places), placeOf(stepper)])].sort((a, b) => a - b);
}

// Whatever the pointer has used must not keep the focus, or it would keep the arrow keys too.
function leaveKeysToTheDeck(stage) {
  let pointed = false;
  const release = ({ type }) => {
    const used = document.activeElement;
    if (pointed && used.type !== "text" && (type === "change" || !used.matches("select"))) used.blur();
  };
  stage.addEventListener("pointerdown", () => (pointed = true));
  stage.addEventListener("keydown", () => (pointed = false), { capture: true });
  for (const type of ["pointerup", "click", "change"]) stage.addEventListener(type, release);
}

function tieToFragments(stage) {
  const { stepper } = stage.querySelector(".mlcourse-stepper");
  const slide = stage.closest("section");
  const plan = planOf(stage, stepper);
  const markers = document.createElement("span");
  stage.after(markers);
  let stops;

  const placeWanted = () => stops[markers.querySelectorAll(".visible").length];

  function layMarkers() {
    stops = stopsOf(plan, stepper);
    markers.innerHTML = '<span class="fragment"></span>'.repeat(stops.length - 1);
  }

  function followRemote() {
    if (slide !== Reveal.getCurrentSlide()) return;
    if (placeOf(stepper) !== placeWanted() && !Reveal.isSpeakerNotes()) stepper.prepare?.();
    goTo(stepper, placeWanted());
  }

  // The lecturer has used the stepper's own controls: the remote carries on from there.
  function followPointer() {
    if (slide !== Reveal.getCurrentSlide()) return;
    if (`${stops}` === `${stopsOf(plan, stepper)}` && placeOf(stepper) === placeWanted()) return;
    layMarkers();
    const fragments = [...slide.querySelectorAll(".fragment")];
    fragments.forEach((fragment) => delete fragment.dataset.fragmentIndex);
    Reveal.syncFragments(slide);
    const earlier = fragments.filter(
      (fragment) => fragment.compareDocumentPosition(markers) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
    Reveal.navigateFragment(earlier.length + stops.indexOf(placeOf(stepper)) - 1);
  }

  stepper.go(Math.min(...plan.frames));
  layMarkers();
  leaveKeysToTheDeck(stage);
  for (const type of ["ready", "slidechanged", "fragmentshown", "fragmenthidden"]) {
    document.addEventListener(type, followRemote);
  }
  stage.addEventListener("mlcourse-changed", () => queueMicrotask(followPointer));
  document.addEventListener("slidechanged", () => stepper.pause());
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
      if (!move || event.ctrlKey || event.metaKey || Reveal.isSpeakerNotes()) return;
      event.preventDefault();
      event.stopPropagation();
      move({ skipFragments: event.shiftKey || event.altKey });
    };
    addEventListener("keydown", turn, { capture: true });
    document.addEventListener("slidechanged", () => document.activeElement.blur());
  },
};
