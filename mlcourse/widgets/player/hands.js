// Handles and brushes: turn a mouse, a finger or the arrow keys into moves, in data units.
//
// A handle follows the pointer at once, whenever the picture catches up. A gesture is read against
// the axes on which it began, and the scene keeps those axes until it ends.

import { element } from "./dom.js";
import { EXTENT } from "./frames.js";
import { gaugeOn } from "./gauge.js";
import { awaitIntent } from "./touch.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const NUDGE = 0.02; // of the panel, for an arrow key; five times as far with Shift
const STROKE = 0.015; // of the panel, between the dabs of a brush
// How far across a finger must set off, for each pixel up or down, to drag and not to scroll.
// Small handles are many, and a finger often lands on one by chance.
const SLANT = { large: 0.6, small: 1.2 };

const inside = (at) => at.map((share) => Math.max(0, Math.min(share, 1)));
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

// A place on an axis, with no more digits than a pointer can mean, since a link must carry them.
function onAxis(share, [low, high]) {
  const digit = 10 ** (Math.floor(Math.log10(Math.abs(high - low))) - 3);
  return Number((Math.round((low + share * (high - low)) / digit) * digit).toPrecision(15));
}

// The axes against which a drag is read: those on show, unless the handle has a `scale` and they
// have zoomed far from it. Then x is an axis of that scale, with the point still under the hand.
function windowFor({ scale, at }, shown) {
  if (!scale) return shown;
  const [[x, span], [low, high]] = [scale, shown[0]];
  if (low <= x && x <= high && high - low <= 2 * span) return shown;
  return [[x - at[0] * span, x + (1 - at[0]) * span], null];
}

// `hand` has tool(), the name of the tool in use; wake(display); move(move); and busy().
export function handLayer(surface, hand) {
  const [knobs, gauge] = [[], gaugeOn(surface)];
  let frame, tool, gesture;
  let brushAt = [0.5, 0.5];

  function place(knob, at) {
    knob.at = inside(at);
    knob.node.style.cssText = `left: ${100 * knob.at[0]}%; top: ${100 * (1 - knob.at[1])}%`;
    if (tool) brushAt = knob.at;
  }

  function begin(knob, more) {
    gesture = { knob, id: Symbol(), window: windowFor(knob, frame.window), ...more };
    surface.classList.add("mls-held");
    gauge.moveTo(knob.at);
    hand.wake(gauge.wait);
  }

  function send(moving, at = [gesture.knob.at]) {
    const { knob, id, window } = gesture;
    const path = at.map((shares) => shares.map((share, i) => (window[i] ? onAxis(share, window[i]) : 0)));
    gesture.last = knob.at;
    gauge.moveTo(knob.at);
    if (!tool) gauge.write(path[0].slice(0, knob.shown ?? 0), knob.decimals);
    hand.move({ name: knob.name, item: knob.item, path, window, moving }, id, Boolean(tool));
  }

  function end() {
    if (gesture?.last) send(false, tool ? [] : undefined);
    gesture = undefined;
    surface.classList.remove("mls-held");
    if (!hand.busy()) gauge.clear();
  }

  function sharesAt({ clientX, clientY }) {
    const { left, bottom, width, height } = surface.getBoundingClientRect();
    return [(clientX - left) / width, (bottom - clientY) / height];
  }

  surface.onpointerdown = (event) => {
    if (event.button || !event.isPrimary || event.target.matches("button")) return;
    if (!tool && !event.target.matches(".mlcourse-handle")) return;
    const at = sharesAt(event);
    const knob = knobs.reduce((a, b) => (apart(b.at, at) < apart(a.at, at) ? b : a)); // they may overlap
    const pickUp = () => {
      knob.node.focus({ preventScroll: true, focusVisible: false });
      surface.setPointerCapture(event.pointerId);
      if (tool) place(knob, at);
      begin(knob, { pointer: event.pointerId, grip: at.map((share, i) => share - knob.at[i]) });
      if (tool) send(true);
    };
    event.preventDefault();
    event.pointerType === "touch" && !tool ? awaitIntent(event, SLANT[knob.look], pickUp) : pickUp();
  };

  // Once something is picked up, the finger neither scrolls the page nor opens the browser's menu.
  for (const type of ["touchmove", "contextmenu"]) {
    surface.addEventListener(type, (event) => gesture && event.cancelable && event.preventDefault(), { passive: false });
  }

  surface.onpointermove = (event) => {
    const at = sharesAt(event);
    if (gesture?.pointer !== event.pointerId) return tool && place(knobs[0], at);
    place(gesture.knob, at.map((share, i) => share - gesture.grip[i]));
    if (!tool) return send(true);
    const [from, to] = [gesture.last, gesture.knob.at];
    const dabs = tool.stroke ? Math.floor(apart(from, to) / STROKE) : 0;
    const dab = (_, j) => from.map((share, i) => share + ((to[i] - share) * (j + 1)) / dabs);
    if (dabs) send(true, Array.from({ length: dabs }, dab));
  };

  surface.onpointerup = surface.onpointercancel = (event) => gesture?.pointer === event.pointerId && end();

  function press(knob, event) {
    const [arrow, enter] = [ARROWS[event.key], event.key === "Enter" || event.key === " "];
    if (!(arrow || enter) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (arrow) place(knob, knob.at.map((share, i) => share + arrow[i] * NUDGE * (event.shiftKey ? 5 : 1)));
    if (tool ? enter : arrow) {
      if (!gesture) begin(knob);
      send(true);
    } else if (enter) {
      const group = knobs.filter(({ name }) => name === knob.name);
      group[(knob.item + 1) % group.length].node.focus();
    }
  }

  function newKnob() {
    const knob = { node: surface.appendChild(element("div", { role: "button", "aria-roledescription": "handle" })) };
    knob.node.onkeydown = (event) => press(knob, event);
    knob.node.onkeyup = knob.node.onblur = () => gesture?.pointer === undefined && end();
    return knob;
  }

  function wanted() {
    if (tool) return [{ name: tool.name, item: 0, at: brushAt, scale: null, look: "brush", label: `${tool.name}: Enter acts here` }];
    return frame.handles.flatMap(({ name, xy, small, shown, decimals, scale }) =>
      Array.from({ length: xy.length / 2 }, (_, item) => ({
        ...{ name, item, shown, decimals, scale },
        at: [xy[2 * item] / EXTENT, xy[2 * item + 1] / EXTENT],
        look: small ? "small" : "large",
        label: xy.length > 2 ? `${name} ${item + 1} of ${xy.length / 2}: Enter picks another` : name,
      })),
    );
  }

  function draw(next, tools = []) {
    frame = next;
    tool = tools.find(({ name }) => name === hand.tool());
    surface.classList.toggle("mls-brushing", Boolean(tool));
    if (!gesture && !hand.busy()) gauge.clear();
    const all = wanted();
    while (knobs.length > all.length) knobs.pop().node.remove();
    all.forEach(({ at, label, ...which }, i) => {
      const knob = Object.assign((knobs[i] ??= newKnob()), which);
      knob.node.className = `mlcourse-handle mls-${knob.look}`;
      knob.node.setAttribute("aria-label", `${label}. The arrow keys move it.`);
      knob.node.tabIndex = knob.look === "small" && knob.item ? -1 : 0; // many points make one Tab stop
      const inHand = knob === gesture?.knob || (hand.busy() && knob.node.matches(":focus"));
      if (!inHand) place(knob, at);
    });
  }

  return { draw, held: () => Boolean(gesture) };
}
