// The marking page: where the marker is, and what each key does.
import { enlarge, fill, reclaimKeys } from "./files.js";
import { fullMarks, hasChanged, isDoubtful, readScore, scoreOf, scored } from "./marks.js";
import { standingMark, ticked } from "./marks.js";
import { REMARK_KEYS, renewBank, withRemarkToggled } from "./remarks.js";
import { BrowserStore, ServerStore } from "./stores.js";
import { byId, download, labelOf, refuse } from "./view.js";
import { drawBank, drawMark, drawQuestion, drawQuestionMenu, drawScriptMenu } from "./view.js";

const NOT_LOADED = '<p class="notice">This did not load. Is mlcourse mark still running?</p>';

const data = JSON.parse(byId("data").textContent);
const questions = [...data.questions].sort((a, b) => b.written - a.written);
for (const { entries } of questions) {
  for (const one of entries) one.replaces = [one.mark.at];
}
// Chromium gives a page from the disk an empty storage that keeps nothing, if the page asks for it
// too soon after opening. An answer to any other request shows that the browser is ready.
if (data.marker) await navigator.storage?.persisted?.().catch(() => {});
const store = new (data.marker ? BrowserStore : ServerStore)(data, (status, alarm) => {
  byId("saving").textContent = status;
  if (alarm === undefined) return;
  byId("alarm").hidden = !alarm;
  if (byId("alarm-text").textContent !== alarm) byId("alarm-text").textContent = alarm;
});
const undoable = [];
let question, entry, names, lastKey;

// Moving

const isMine = (one) => (scoreOf(one) === null && !one.givenTo) || isDoubtful(one);

/** The items after this one, and then round from the start up to it. */
function after(items, item) {
  const place = items.indexOf(item) + 1;
  return [...items.slice(place), ...items.slice(0, place)];
}

function visit(toQuestion, toEntry = toQuestion.entries.find(isMine) ?? toQuestion.entries[0]) {
  if (!takeTyped()) return;
  if (toQuestion !== question) {
    drawQuestion(toQuestion, tick, (chosen) => visit(question, chosen));
    drawScriptMenu(toQuestion, names);
  }
  [question, entry] = [toQuestion, toEntry];
  history.replaceState(null, "", `#${question.name}/${entry.script}`);
  byId("news").textContent = "";
  byId("work").scrollTop = byId("choices").scrollTop = 0;
  byId("work").focus({ preventScroll: true });
  drawRemarks();
  showAnswer(entry);
}

function showAnswer(wanted) {
  const paths = ({ script }) => [`answer/${script}/${question.name}`, `files/${script}`];
  const [answer, files] = paths(wanted).map((path) => store.read(path));
  const { entries } = question;
  byId("script").textContent =
    `${entries.indexOf(entry) + 1} of ${entries.length} · ${labelOf(entry, names)}`;
  byId("scripts").value = entry.script;
  for (const [id, loading] of Object.entries({ answer, files })) {
    fill(byId(id), "");
    byId(id).ariaBusy = "true";
    loading.catch(() => NOT_LOADED).then((html) => {
      if (wanted !== entry) return;
      fill(byId(id), html);
      byId(id).ariaBusy = "false";
    });
  }
  const others = after(entries, entry);
  const likelyNext = [others[0], ...others.filter(isMine).slice(0, 2)];
  for (const path of likelyNext.flatMap(paths)) store.read(path);
}

function step(by) {
  const next = question.entries[question.entries.indexOf(entry) + by];
  if (next) visit(question, next);
}

function stepQuestion(by) {
  const next = questions[questions.indexOf(question) + by];
  if (next) visitQuestion(next);
}

/** Stay with the same student, where they are in both. */
function visitQuestion(next) {
  visit(next, next.entries.find((other) => other.script === entry.script));
}

function nextToMark() {
  const { entries, written, points } = question;
  const later = entries.slice(entries.indexOf(entry) + 1);
  const failed = later.find((one) => one.auto < points || isMine(one));
  const waiting = (!written && failed) || after(entries, entry).find(isMine);
  if (waiting) return visit(question, waiting);
  const finished = question;
  const next = after(questions, question).find((other) => other.entries.some(isMine));
  if (next) visit(next);
  byId("news").textContent = next ? `Finished ${finished.title}.` : closingWords();
}

function closingWords() {
  const out = questions.flatMap(({ entries }) => entries).filter((one) => scoreOf(one) === null);
  if (data.marker) return "All marked. Press “Save marks to send back”, and send that file.";
  if (out.length) return `Your share is marked. ${out.length} more are with assistants.`;
  return "Everything is marked. Press Ctrl-C in the terminal.";
}

async function openNotebook() {
  const read = (kind) => store.read(`${kind}/${entry.script}`).catch(() => NOT_LOADED);
  const [cells, files] = await Promise.all(["notebook", "files"].map(read));
  fill(byId("cells"), `${cells}<div class="files">${files}</div>`);
  byId("notebook").showModal();
  byId("cells").scrollTop = 0;
  byId("cells").querySelector(`[data-question="${CSS.escape(question.name)}"]`)?.scrollIntoView();
}

// Marking

function write(mark) {
  const at = Math.max(Date.now(), entry.mark.at + 1);
  entry.mark = { ...mark, by: data.marker, at };
  store.save(question, entry);
  byId("news").textContent = "";
  drawMark(question, entry);
}

function change(fields) {
  undoable.push([question, entry, entry.mark]);
  write({ ...standingMark(entry), ...fields });
}

function undo() {
  if (!takeTyped() || !undoable.length) return;
  const [toQuestion, toEntry, mark] = undoable.pop();
  if (toEntry !== entry) visit(toQuestion, toEntry);
  write(mark);
}

function tick(line) {
  change(ticked(standingMark(entry), question, line));
}

/** Give the changed work the old mark, ticks and comment, unless the question is now worth less. */
function keepMark() {
  const { score, ticks, comment } = entry.mark;
  if (!hasChanged(entry)) return;
  if (score > question.points) refuse(`The question is now out of ${question.points}.`);
  else change({ score, ticks, comment });
}

function toggleRemark(remark) {
  if (!remark) return;
  change({ comment: withRemarkToggled(standingMark(entry).comment, remark) });
  byId("comment").scrollIntoView({ block: "nearest" });
}

function drawRemarks() {
  renewBank(question, data.class);
  drawBank(question, toggleRemark);
  drawMark(question, entry);
}

/** Take a typed mark, and tell whether it was one. A blank takes the mark away. */
function giveScore(text) {
  try {
    const score = text ? readScore(text, question.points) : null;
    change(scored(standingMark(entry), question, score));
    return true;
  } catch (error) {
    refuse(error.message);
    return false;
  }
}

/** Take what is in the mark's box, if it has been edited. False if that is refused. */
function takeTyped() {
  const { value, defaultValue } = byId("score");
  return value === defaultValue || giveScore(value.trim());
}

/** Open the mark's box with what has been typed so far. */
function typeOn(text) {
  byId("score").focus();
  byId("score").value = text;
  byId("score").setSelectionRange(text.length, text.length);
}

/** With no scheme, and 10 marks or more on offer, a digit may be the first of two. */
function pressDigit(digit) {
  if (digit && question.scheme.length) {
    if (question.scheme[digit - 1]) tick(question.scheme[digit - 1]);
  } else if (digit && 10 * digit <= question.points) {
    typeOn(String(digit));
  } else {
    giveScore(String(digit));
  }
}

/** A decimal sign shows that the digit before it began a number. */
function pressPoint() {
  typeOn(`${/^\d$/.test(lastKey) ? lastKey : ""}.`);
}

// Keys and buttons

const ACTIONS = {
  enter: nextToMark,
  arrowleft: () => step(-1),
  arrowright: () => step(1),
  "[": () => stepQuestion(-1),
  "]": () => stepQuestion(1),
  a: () => change(fullMarks(question)),
  k: keepMark,
  ".": pressPoint,
  ",": pressPoint,
  delete: () => giveScore(""),
  backspace: () => giveScore(""),
  m: () => byId("score").focus(),
  c: () => byId("comment").focus(),
  n: openNotebook,
  z: undo,
  "?": () => byId("help").showModal(),
};
for (let digit = 0; digit <= 9; digit++) ACTIONS[digit] = () => pressDigit(digit);
[...REMARK_KEYS].forEach((key, place) => (ACTIONS[key] = () => toggleRemark(question.bank[place])));

document.addEventListener("keydown", (event) => {
  const isCommand = event.metaKey || event.ctrlKey !== event.altKey; // both together are AltGr
  if (isCommand || event.isComposing) return;
  const open = document.querySelector("dialog[open]");
  let key = event.key.toLowerCase();
  if (open || event.target.matches("#score, textarea, select")) {
    if (open?.id === "notebook" && key === "n") open.close();
    return;
  }
  if (!(key in ACTIONS)) key = event.code.replace(/^(Digit|Key)/, "").toLowerCase(); // any layout
  if (!(key in ACTIONS) || (key === "enter" && event.target.matches("button, a, summary"))) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("arrow")) ACTIONS[key]();
  lastKey = key;
});

document.addEventListener("click", (event) => {
  const { target } = event;
  lastKey = undefined;
  // After a click with the pointer, Enter must move on, and not press the same control again.
  if (event.detail && target.closest("button, summary, a") && !target.closest("dialog")) {
    byId("work").focus({ preventScroll: true });
  }
  if (target.matches("main img, #cells img")) enlarge(target);
  ACTIONS[target.closest("[data-key]")?.dataset.key]?.();
});

const scoreBox = byId("score");
scoreBox.onfocus = () => scoreBox.select();
scoreBox.onblur = () => takeTyped() || scoreBox.focus();
scoreBox.onkeydown = (event) => {
  if (event.key === "Escape") {
    drawMark(question, entry);
    byId("work").focus();
  } else if (event.key === "Enter" && takeTyped()) {
    nextToMark();
  }
};

const commentBox = byId("comment");
commentBox.onfocus = () => undoable.push([question, entry, entry.mark]);
commentBox.oninput = () => write({ ...standingMark(entry), comment: commentBox.value });
commentBox.onkeydown = (event) => {
  if (event.isComposing) return;
  if (event.key === "Escape" || (event.key === "Enter" && !event.shiftKey)) {
    event.preventDefault();
    byId("work").focus({ preventScroll: true });
    drawRemarks();
  }
};

byId("questions").onchange = ({ target }) => visit(questions.find((q) => q.name === target.value));
byId("scripts").onchange = ({ target }) => {
  visit(question, question.entries.find((one) => one.script === target.value));
};
byId("names").onclick = async ({ target }) => {
  names = names ? undefined : JSON.parse(await store.read("names"));
  target.ariaPressed = String(Boolean(names));
  drawScriptMenu(question, names);
  visit(question, entry);
};
byId("send").onclick = byId("rescue").onclick = () => {
  const name = `${data.assignment}-${data.marker || "unsaved"}-marks.json`;
  download(name, { class: data.class, assignment: data.assignment, marks: store.export() });
  byId("news").textContent = data.marker
    ? `Send the instructor ${name}, from your downloads.`
    : `To keep them, run mlcourse merge with ${name}, from your downloads.`;
};
byId("load").onchange = async ({ target }) => {
  try {
    const saved = JSON.parse(await target.files[0].text());
    if (saved.class !== data.class) throw new TypeError("another class");
    store.restore(saved.marks);
    drawRemarks();
  } catch {
    refuse("That file does not hold marks for this class.");
  }
  byId("help").close();
};
window.onblur = reclaimKeys;
window.onbeforeunload = (event) => {
  if (!takeTyped() || store.unsaved.length) event.preventDefault();
};

// Starting, at the answer in the address if there is one

function visitAddress() {
  const [name, script] = decodeURIComponent(location.hash.slice(1)).split("/");
  const first = questions.find(({ entries }) => entries.some(isMine)) ?? questions[0];
  const start = questions.find((other) => other.name === name) ?? first;
  visit(start, start.entries.find((one) => one.script === script));
}

document.body.classList.toggle("shared", Boolean(data.marker));
byId("assignment").textContent = [data.assignment, data.marker].filter(Boolean).join(" · ");
if (!data.marker) byId("summary").href = store.address("summary");
drawQuestionMenu(questions);
window.onhashchange = visitAddress;
visitAddress();
