// The paragraphs of comments, which can be used again, and the key that each one has.

export const REMARK_KEYS = "qwertyuiop";

export function remarksIn(comment) {
  return comment.split(/\n\s*\n/).map((remark) => remark.trim()).filter(Boolean);
}

export function withRemarkToggled(comment, remark) {
  const remarks = remarksIn(comment);
  const others = remarks.filter((other) => other !== remark);
  return (others.length < remarks.length ? others : [...others, remark]).join("\n\n");
}

/**
 * Renew a question's bank of remarks, in which a remark's place gives its key. One that is no
 * longer used leaves a gap, so that the others keep their keys. The browser stores the places.
 */
export function renewBank(question, classId) {
  const name = `mlcourse-keys/${classId}/${question.name}`;
  const marks = question.entries.map((entry) => entry.mark).sort((a, b) => a.at - b.at);
  const used = new Set(marks.flatMap((mark) => remarksIn(mark.comment)));
  const bank = (question.bank ?? storedBank(name)).map((remark) => (used.has(remark) ? remark : ""));
  for (const remark of used) {
    if (!bank.includes(remark)) bank[bank.includes("") ? bank.indexOf("") : bank.length] = remark;
  }
  question.bank = bank;
  try {
    localStorage.setItem(name, JSON.stringify(bank));
  } catch {
    // Without storage, the keys last until the page is reloaded.
  }
}

function storedBank(name) {
  try {
    return JSON.parse(localStorage.getItem(name)) ?? [];
  } catch {
    return [];
  }
}
