// What a mark is worth, and how keys change it. An entry is one student's answer to one question.

/** Whether the answer has changed since a person marked it or commented on it. */
export function hasChanged({ mark, basis }) {
  return mark.basis !== basis && (mark.score !== null || mark.comment !== "");
}

/** The entry's mark, or a blank one if that was given to work that has since changed. */
export function standingMark({ mark, basis }) {
  return mark.basis === basis ? mark : { ...mark, score: null, comment: "", ticks: {}, basis };
}

/** The marks that count, or null if the answer needs a marker. */
export function scoreOf(entry) {
  if (entry.mark.score === null) return entry.auto;
  return hasChanged(entry) ? null : entry.mark.score;
}

/** Whether a test's answer uses more than its task allows, and nobody has given it a mark. */
export function isDoubtful(entry) {
  return entry.caution && standingMark(entry).score === null;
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
  return { ticks, score: worth(ticks, question) };
}

/** The mark after a score is typed. Ticks that do not add up to it would misexplain it. */
export function scored(mark, question, score) {
  return { score, ticks: score === worth(mark.ticks, question) ? mark.ticks : {} };
}

function worth(ticks, { points }) {
  const sum = Object.values(ticks).reduce((total, earned) => total + earned, 0);
  return Math.min(+sum.toFixed(2), points);
}

export function fullMarks({ scheme, points }) {
  const ticks = Object.fromEntries(scheme.map((line) => [line.text, line.points]));
  return { ticks, score: points };
}
