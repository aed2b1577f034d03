// What a mark is worth, and how keys change it. An entry is one student's answer to one question.

/** Whether the answer has changed since a person marked it. */
export function hasChanged({ mark, basis }) {
  return mark.score !== null && mark.basis !== basis;
}

/** The marks that count, or null if the answer needs a marker. */
export function scoreOf(entry) {
  return hasChanged(entry) ? null : (entry.mark.score ?? entry.auto);
}

/** The number that was typed, with a point or a comma. Throws if it is not a mark. */
export function readScore(text, points) {
  const number = /^(\d+[.,]?\d{0,2}|[.,]\d{1,2})$/.test(text) ? +text.replace(",", ".") : NaN;
  if (number <= points) return number;
  const advice = `Give a mark from 0 to ${points}, with at most two decimals, or press Esc.`;
  throw new RangeError(`“${text}” was not saved. ${advice}`);
}

/** The mark after a press on one line: first all of its marks, then one fewer each time. */
export function ticked(mark, question, line) {
  const ticks = {};
  for (const { text, points } of question.scheme) {
    const had = Object.hasOwn(mark.ticks, text) ? mark.ticks[text] : 0;
    const earned = text !== line.text ? had : had ? had - 1 : points;
    if (earned > 0) ticks[text] = earned;
  }
  const sum = Object.values(ticks).reduce((total, earned) => total + earned, 0);
  return { ticks, score: Math.min(+sum.toFixed(2), question.points) };
}

export function fullMarks({ scheme, points }) {
  const ticks = Object.fromEntries(scheme.map((line) => [line.text, line.points]));
  return { ticks, score: points };
}

/** A comment's paragraphs, each of which can be used again. */
export function remarksIn(comment) {
  return comment.split(/\n\s*\n/).map((remark) => remark.trim()).filter(Boolean);
}

export function withRemarkToggled(comment, remark) {
  const remarks = remarksIn(comment);
  const others = remarks.filter((other) => other !== remark);
  return (others.length < remarks.length ? others : [...others, remark]).join("\n\n");
}

/** Renew a question's remarks for reuse. Each keeps its place, and so its key, while in use. */
export function renewBank(question) {
  const uses = new Map();
  for (const remark of question.entries.flatMap((entry) => remarksIn(entry.mark.comment))) {
    uses.set(remark, (uses.get(remark) ?? 0) + 1);
  }
  const commonest = [...uses.keys()].sort((a, b) => uses.get(b) - uses.get(a));
  question.bank = [...new Set([...(question.bank ?? []), ...commonest])].filter((r) => uses.has(r));
}
