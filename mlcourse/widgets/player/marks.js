// Marks as SVG. Items that look alike share one path, which keeps thousands of points quick.

import { element, patch } from "./dom.js";
import { EXTENT, mix } from "./frames.js";

const COLORS = 8;
const SWATCH = { width: 22, height: 14, unit: 1 };

export const round = (value) => Math.round(value * 10) / 10;
const item = (value, i) => (Array.isArray(value) ? value[i] : value);
const paint = (color) =>
  typeof color === "string" ? `var(--${color})` : color < 0 ? "var(--soft)" : `var(--c${color % COLORS})`;

function ring(corners, radii, turn = 0) {
  return Array.from({ length: corners }, (_, i) => {
    const [angle, radius] = [turn + (2 * Math.PI * i) / corners, radii[i % radii.length]];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });
}

const SHAPES = [
  null, // a circle
  ring(3, [1.4]),
  ring(4, [1.28], Math.PI / 4),
  ring(4, [1.35]),
  ring(3, [1.4], Math.PI),
  ring(8, [1.6, 0.62]),
  ring(10, [1.55, 0.68]),
];
const CROSS = ring(8, [1.6, 0.45], Math.PI / 4);

// The path of a marker, relative to its centre.
function marker(color, size) {
  const shape = color < 0 ? CROSS : SHAPES[color % SHAPES.length];
  const r = round(size);
  if (!shape) return `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
  const moves = shape.map(([x, y], i) => {
    const [u, v] = shape[i - 1] ?? [0, 0];
    return `${(size * (x - u)).toFixed(2)} ${(size * (y - v)).toFixed(2)}`;
  });
  return `m${moves.join(" ")}z`;
}

function polyline(path, trail = Infinity) {
  let d = "";
  for (let i = 0; i < Math.min(path.length, Math.ceil(trail)); i++) {
    if (!path[i]) continue;
    const [x, y] = trail - i < 1 && path[i - 1] ? mix(path[i - 1], path[i], trail - i) : path[i];
    d += `${path[i - 1] ? "L" : "M"}${round(x)} ${round(y)}`;
  }
  return d;
}

function arrow([tail, head], size) {
  if (!tail || !head) return "";
  const angle = Math.atan2(head[1] - tail[1], head[0] - tail[0]);
  const length = Math.min(5 + 2 * size, Math.hypot(head[0] - tail[0], head[1] - tail[1]) / 2);
  const barb = (a) => [head[0] - length * Math.cos(angle + a), head[1] - length * Math.sin(angle + a)];
  return polyline([tail, head]) + polyline([barb(0.45), head, barb(-0.45)]);
}

const OUTLINES = {
  lines: (path, mark) => polyline(path, mark.trail),
  regions: (path) => (path[0] ? `${polyline(path)}z` : ""),
  arrows: (path, mark, size) => arrow(path, size),
  circles: ([[x, y], [u, v]]) => `M${round(x)} ${round(y)}${marker(0, Math.hypot(u - x, v - y))}`,
};

function look(kind, color, size, opacity, style, unit) {
  const ink = paint(color);
  if (kind === "points") {
    if (style === "hollow") return { fill: "var(--paper)", stroke: ink, "stroke-width": 1.5 * unit, opacity };
    if (style === "bold") return { fill: ink, stroke: "var(--ink)", "stroke-width": 1.6 * unit, opacity };
    return { fill: ink, opacity };
  }
  const dashes = style === "dashed" ? { "stroke-dasharray": 5 * unit } : {};
  const stroke = { stroke: ink, "stroke-width": size, ...dashes };
  if (kind === "regions") return { ...stroke, fill: ink, "fill-opacity": opacity, "stroke-opacity": 0.45 };
  const fill = kind === "circles" ? { fill: ink, "fill-opacity": 0.07 } : { fill: "none" };
  return { ...stroke, ...fill, opacity };
}

export function pixels(flat, width, height) {
  const xy = [];
  for (let i = 0; i < flat.length; i += 2) {
    xy.push(flat[i] === null ? null : [(flat[i] * width) / EXTENT, height * (1 - flat[i + 1] / EXTENT)]);
  }
  return xy;
}

// `unit` is how much larger than usual the type is; strokes and points grow with it.
export function markNodes(mark, { width, height, unit }) {
  const { kind, first = Infinity } = mark;
  const items = OUTLINES[kind] ? mark.xy.map((path) => pixels(path, width, height)) : pixels(mark.xy, width, height);
  const shown = items.slice(0, Math.round(Math.min(first, items.length)));
  if (kind === "text") return shown.map((xy, i) => textNode(mark, i, xy, unit));
  const groups = new Map();
  shown.forEach((xy, i) => {
    const [color, size] = [item(mark.color, i), round(unit * item(mark.size, i))];
    const [opacity, style] = [item(mark.opacity, i), item(mark.style, i)];
    if (kind === "points" && !size) return;
    const key = `${color} ${size} ${opacity} ${style}`;
    if (!groups.has(key)) {
      groups.set(key, { look: look(kind, color, size, opacity, style, unit), marker: marker(color, size), d: "" });
    }
    const group = groups.get(key);
    group.d += OUTLINES[kind]?.(xy, mark, size) ?? `M${round(xy[0])} ${round(xy[1])}${group.marker}`;
  });
  return [...groups.values()].map((group) => ["path", { ...group.look, d: group.d }]);
}

function textNode(mark, i, [x, y], unit) {
  const [right, up] = mark.offset ?? [0, 0];
  const attributes = {
    class: "mls-label",
    x: round(x + unit * right),
    y: round(y - unit * up),
    fill: paint(item(mark.color, i)),
    opacity: item(mark.opacity, i),
    "font-size": unit * item(mark.size, i),
    "text-anchor": item(mark.style, i) || "middle",
  };
  return ["text", attributes, mark.labels[i]];
}

export function legendEntries(marks) {
  return marks.flatMap((mark) =>
    (mark.legend ?? []).map(([label, color = item(mark.color, 0)]) => {
      const xy = {
        points: [2000, 2000],
        regions: [[400, 400, 3600, 400, 3600, 3600, 400, 3600]],
        circles: [[2000, 2000, 3000, 2000]],
      }[mark.kind] ?? [[200, 2000, 3800, 2000]];
      const style = Array.isArray(mark.style) ? "" : mark.style;
      const size = mark.kind === "points" ? 4 : item(mark.size, 0);
      const opacity = mark.kind === "regions" ? Math.max(0.25, item(mark.opacity, 0)) : 1;
      const swatch = element("span");
      const nodes = markNodes({ kind: mark.kind, xy, color, size, style, opacity }, SWATCH);
      patch(swatch, [["svg", { viewBox: `0 0 ${SWATCH.width} ${SWATCH.height}`, "aria-hidden": true }, nodes]]);
      return element("span", {}, swatch.firstChild, label);
    }),
  );
}
