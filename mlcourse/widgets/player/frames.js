// Frames: look a frame's values up in the pool that encoding.py wrote, and blend two frames.

export const EXTENT = 4000; // coordinates run from 0 to EXTENT across a panel
const DEFAULT_SIZE = { points: 3.6, lines: 2, regions: 0, arrows: 2, circles: 1, text: 12 };

export function unpack(pool) {
  const values = [];
  for (const value of pool) {
    if (value?.from === undefined) values.push(value);
    else {
      const changed = values[value.from].slice();
      value.at.forEach((i, j) => (changed[i] = value.put[j]));
      values.push(changed);
    }
  }
  return values;
}

export const lookUp = (pool, at, step) => pool[Array.isArray(at) ? at[step] : at];

// A panel in one frame. With `veiled`, the marks that tell what comes next are left out.
export function frameOf(panel, pool, step, veiled) {
  const get = (at) => lookUp(pool, at, step);
  const marks = panel.marks.map((at) => {
    const { kind, legend, ahead, ...fields } = pool[at];
    const mark = { kind, legend, color: "ink", size: DEFAULT_SIZE[kind], style: "" };
    mark.opacity = kind === "regions" ? 0.14 : 1;
    for (const name in fields) mark[name] = get(fields[name]);
    return ahead && veiled ? { ...mark, xy: [] } : mark;
  });
  const handles = (panel.handles ?? []).map((handle) => ({ ...handle, xy: get(handle.xy) }));
  return { ticks: panel.ticks.map(get), window: panel.window?.map(get), marks, handles };
}

export function mix(a, b, t) {
  if (a === b) return b;
  if (typeof a === "number" && typeof b === "number") return a + (b - a) * t;
  if (!Array.isArray(a) || !Array.isArray(b) || a.length !== b.length) return b;
  return b.map((value, i) => mix(a[i], value, t));
}

function lengthened(path, length) {
  const longer = path.slice();
  while (path.length && longer.length < length) longer.push(...path.slice(-2));
  return longer;
}

function mixPaths(a, b, t) {
  if (a === b || a.length !== b.length) return b;
  return b.map((path, i) => mix(lengthened(a[i], path.length), lengthened(path, a[i].length), t));
}

export function blend(from, to, t) {
  if (!from || t === 1) return to;
  const marks = to.marks.map((mark, i) => {
    const old = from.marks[i];
    if (old?.kind !== mark.kind) return mark;
    const xy = (Array.isArray(mark.xy[0]) ? mixPaths : mix)(old.xy, mark.xy, t);
    const [size, first, trail] = ["size", "first", "trail"].map((f) => mix(old[f], mark[f], t));
    return { ...mark, xy, size, first, trail };
  });
  const ticks = to.ticks.map((axis, i) =>
    axis.map(([place, label]) => {
      const old = from.ticks[i].find((tick) => tick[1] === label);
      return old ? [mix(old[0], place, t), label] : [place, label, t];
    }),
  );
  return { ...to, ticks, marks };
}
