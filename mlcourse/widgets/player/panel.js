// One plot: its title, legend, axes and marks, at whatever size the page gives it.

import { box, patch } from "./dom.js";
import { EXTENT, frameOf } from "./frames.js";
import { handLayer } from "./hands.js";
import { legendEntries, markNodes, round } from "./marks.js";
import { tipLayer } from "./names.js";

const FONT = 14; // the type size, in pixels, for which all other sizes are given
const MARGIN = { top: 6, right: 10, bottom: 40 };

const textWidth = (text) => 6.8 * text.length;

function axisNodes({ ticks: [across, up] }, [xLabel, yLabel], { margin, width, height, unit }) {
  const x = (place) => round((place * width) / EXTENT);
  const y = (place) => round(height * (1 - place / EXTENT));
  const room = across.length > 1 ? Math.abs(x(across[1][0]) - x(across[0][0])) : width;
  const widest = Math.max(0, ...across.map(([, label]) => textWidth(label)));
  const stride = Math.ceil((unit * (widest + 4)) / room);
  const text = (label, place) => ["text", { "text-anchor": "middle", ...place }, label];
  const tick = ([, label, opacity = 1], place) => text(label, { class: "mls-tick", opacity, ...place });
  const grid = [...across.map(([at]) => `M${x(at)} 0V${height}`), ...up.map(([at]) => `M0 ${y(at)}H${width}`)];
  return [
    ["path", { class: "mls-grid", d: grid.join("") }],
    ["path", { class: "mls-axis", d: `M0 0V${height}H${width}` }],
    text(xLabel, { x: Math.min(width / 2, width - unit * (textWidth(xLabel) / 2 - MARGIN.right)), y: height + 31 * unit }),
    text(yLabel, { transform: `translate(${8 * unit - margin} ${height / 2})rotate(-90)` }),
    ...across.filter((_, i) => i % stride === 0).map((t) => tick(t, { x: x(t[0]), y: height + 13 * unit })),
    ...up.map((t) => tick(t, { x: -6 * unit, y: y(t[0]), "text-anchor": "end" })),
  ];
}

// `hand` is what the handles report to; without it, they are not shown.
export function panelView(hand) {
  const [title, legend, canvas, surface] = ["name", "legend", "canvas", "surface"].map((name) => box(name));
  const plot = box("plot", canvas, surface);
  const root = box("panel", title, legend, plot);
  const [tips, hands] = [tipLayer(surface), hand && handLayer(surface, hand)];
  let panel, frame, left, listed;
  let size = { width: 0, height: 0, unit: 1 };

  function plotArea() {
    const { unit } = size;
    const [margin, top] = [Math.round(unit * left), Math.round(unit * MARGIN.top)];
    const [across, up] = [size.width - margin - unit * MARGIN.right, size.height - top - unit * MARGIN.bottom];
    const width = Math.round(panel.equal ? Math.min(across, up / panel.aspect) : across);
    return { margin, top, width, height: Math.round(panel.equal ? width * panel.aspect : up), unit };
  }

  function draw(next = frame) {
    frame = next;
    const area = frame && plotArea();
    if (!(area?.width > 0 && area.height > 0)) return;
    const { margin, top, width, height } = area;
    const marks = frame.marks.map((mark) => ["g", {}, markNodes(mark, area)]);
    const viewBox = `${-margin} ${-top} ${size.width} ${size.height}`;
    const name = [panel.title, panel.labels.filter(Boolean).reverse().join(" against ")].join(": ");
    const layers = [["g", {}, axisNodes(frame, panel.labels, area)], ["svg", { width, height }, marks]];
    patch(canvas, [["svg", { viewBox, role: "img", "aria-label": name }, layers]]);
    surface.style.cssText = `left: ${margin}px; top: ${top}px; width: ${width}px; height: ${height}px`;
    tips.draw(frame, area);
    hands?.draw(frame, panel.tools);
  }

  function show(next, pool) {
    panel = next;
    const ticks = [panel.ticks[1]].flat().map((at) => pool[at]);
    const labels = ticks.flat().map(([, label]) => textWidth(label));
    if (!hands?.held()) left = Math.max(0, ...labels) + (panel.labels[1] ? 26 : 10);
    title.textContent = panel.title;
    const { marks } = frameOf(panel, pool, 0);
    const entries = JSON.stringify(marks.map((mark) => mark.legend));
    if (entries !== listed) legend.replaceChildren(...legendEntries(marks));
    listed = entries;
    root.classList.toggle("mls-minor", panel.width < 0.5 && !panel.equal);
    root.classList.toggle("mls-wide", panel.width === "full");
    root.classList.toggle("mls-equal", panel.equal);
    root.classList.toggle("mls-ahead", Boolean(panel.ahead));
    const sizes = {
      share: panel.width,
      aspect: panel.aspect,
      sides: `${(left + MARGIN.right) / FONT}em`,
      ticks: Math.max(...ticks.map((list) => list.length)),
      ends: `${(MARGIN.top + MARGIN.bottom) / FONT}em`,
    };
    for (const name in sizes) root.style.setProperty(`--${name}`, sizes[name]);
  }

  new ResizeObserver(([{ contentRect: { width, height } }]) => {
    size = { width, height, unit: parseFloat(getComputedStyle(plot).fontSize) / FONT };
    draw();
  }).observe(plot);
  return { root, show, draw, pin: tips.pin, frame: () => frame };
}
