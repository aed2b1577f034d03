// Draw the marking page. Only HTML that Python has rendered is inserted as HTML.
import { hasChanged, isDoubtful, scoreOf, standingMark } from "./marks.js";
import { REMARK_KEYS, remarksIn } from "./remarks.js";

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A tick box, with its key. */
function choice(key, content, note, onchange) {
  const box = element("input", { type: "checkbox", onchange });
  const parts = [element("span", content), element("small", {}, note)];
  return element("label", { className: "choice" }, element("kbd", {}, key), box, ...parts);
}

function stateOf(entry, points) {
  if (hasChanged(entry) || isDoubtful(entry)) return "changed";
  if (scoreOf(entry) !== null) return scoreOf(entry) < points ? "short" : "marked";
  return entry.givenTo ? "given" : "";
}

export function labelOf(entry, names) {
  return names?.[entry.script] ?? `Script ${entry.script.slice(0, 6)}`;
}

export function drawQuestionMenu(questions) {
  for (const [label, written] of [["Written answers", true], ["Tests", false]]) {
    const chosen = questions.filter((question) => question.written === written);
    const options = chosen.map(({ title, name }) => new Option(title, name));
    if (options.length) byId("questions").append(element("optgroup", { label }, ...options));
  }
}

export function drawQuestion(question, onTick, onVisit) {
  byId("questions").value = question.name;
  byId("model-title").textContent = question.written ? "Model answer" : "The test";
  byId("onward").textContent = question.written ? "Next to mark" : "Next that failed";
  byId("points").textContent = `/ ${question.points}`;
  for (const id of ["prompt", "model", "advice"]) byId(id).innerHTML = question[id];
  const lines = question.scheme.map((line, place) =>
    choice(place < 9 ? place + 1 : "", { innerHTML: line.html }, "", () => onTick(line)),
  );
  byId("scheme").replaceChildren(...lines);
  const squares = question.entries.map((entry) => element("i", { onclick: () => onVisit(entry) }));
  byId("strip").replaceChildren(...squares);
  byId("reference").scrollTop = 0;
}

export function drawScriptMenu(question, names) {
  const options = question.entries.map((entry) => new Option(labelOf(entry, names), entry.script));
  byId("scripts").replaceChildren(...options.sort((a, b) => a.text.localeCompare(b.text)));
}

export function drawBank(question, onToggle) {
  const remarks = question.bank.map((remark, place) => {
    const key = REMARK_KEYS[place]?.toUpperCase() ?? "";
    const row = choice(key, { textContent: remark }, "", () => onToggle(remark));
    return Object.assign(row, { hidden: !remark });
  });
  byId("bank").replaceChildren(...remarks);
}

/** Bring all that depends on an entry's mark up to date. */
export function drawMark(question, entry) {
  const mark = standingMark(entry);
  byId("score").value = byId("score").defaultValue = mark.score ?? entry.auto ?? "";
  if (byId("comment").value !== mark.comment) byId("comment").value = mark.comment;
  refuse("");
  question.scheme.forEach(({ text, points }, place) => {
    const earned = Object.hasOwn(mark.ticks, text) ? mark.ticks[text] : 0;
    const row = byId("scheme").children[place];
    const indeterminate = earned > 0 && earned < points;
    Object.assign(row.querySelector("input"), { checked: earned >= points, indeterminate });
    row.lastChild.textContent = indeterminate ? `${earned} of ${points}` : `+${points}`;
  });
  const remarks = remarksIn(mark.comment);
  byId("bank").querySelectorAll("input").forEach((box, place) => {
    box.checked = remarks.includes(question.bank[place]);
  });
  byId("changed").hidden = !hasChanged(entry);
  byId("changed-text").textContent = changedText(entry.mark);
  byId("standing").textContent = standing(question, entry);

  const { entries } = question;
  const marked = entries.filter((other) => scoreOf(other) !== null).length;
  Object.assign(byId("progress"), { max: entries.length, value: marked });
  byId("count").textContent = `${marked} of ${entries.length} marked`;
  entries.forEach((other, place) => {
    const current = other === entry ? " current" : "";
    byId("strip").children[place].className = stateOf(other, question.points) + current;
  });
}

function changedText({ score, comment }) {
  const given = [score, comment && `“${comment}”`].filter((part) => part || part === 0);
  return `This answer or its files changed since it was given ${given.join(" and ")}.`;
}

function standing(question, entry) {
  const { score, by } = entry.mark;
  if (scoreOf(entry) === null) return entry.givenTo ? `Sent to ${entry.givenTo}` : "Not marked";
  if (isDoubtful(entry)) return "To check: give it a mark";
  if (score === null) return question.written ? "Left blank" : "From the test";
  if (!question.written) return `The test gave ${entry.auto}`;
  return by ? `Marked by ${by}` : "Marked";
}

/** Say why a typed mark was not taken, or clear the message. */
export function refuse(message) {
  byId("refusal").textContent = message;
  byId("score").setAttribute("aria-invalid", Boolean(message));
}

export function download(name, value) {
  const href = URL.createObjectURL(new Blob([JSON.stringify(value)], { type: "application/json" }));
  element("a", { href, download: name }).click();
}
