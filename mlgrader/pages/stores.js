// Where answers come from and marks go: the instructor's server, or an assistant's own browser.
// Each store calls report(status, alarm) when its news changes.
import { standingMark } from "./marks.js";

const RETRY_MS = 2000;
const PATIENCE_MS = 8000;
const CACHED = 12;

function offerOf(question, entry) {
  const { script, basis, replaces, mark } = entry;
  return { script, question: question.name, seen: basis, replaces, mark };
}

function notSaved(count, reason) {
  return `NOT SAVED: ${count} ${count === 1 ? "mark" : "marks"}, because ${reason}`;
}

export class ServerStore {
  #cache = new Map();
  #waiting = new Map();
  #refused = new Map();
  #busy = false;

  constructor(data, report) {
    this.report = report;
  }

  address(path) {
    return `/${encodeURI(path)}${location.search}`;
  }

  async #get(path) {
    const reply = await fetch(this.address(path));
    if (!reply.ok) throw new Error(await reply.text());
    return reply.text();
  }

  read(path) {
    if (!this.#cache.has(path)) {
      this.#cache.set(path, this.#get(path));
      this.#cache.get(path).catch(() => this.#cache.delete(path));
      if (this.#cache.size > CACHED) this.#cache.delete(this.#cache.keys().next().value);
    }
    return this.#cache.get(path);
  }

  save(question, entry) {
    this.#waiting.set(entry, question);
    if (!this.#busy) this.#sendAll();
  }

  get unsaved() {
    return [...new Map([...this.#refused, ...this.#waiting])].map(([e, q]) => offerOf(q, e));
  }

  /** The marks for a file that `mlcourse merge` reads. */
  export() {
    return this.unsaved;
  }

  async #sendAll() {
    this.#busy = true;
    this.report("Saving…");
    while (this.#waiting.size) {
      try {
        await this.#send(...this.#waiting.entries().next().value);
      } catch (error) {
        const reason = error.cause ?? "mlcourse mark does not answer";
        const advice = "The page keeps trying. If this bar stays, save your marks to a file.";
        this.report("Not saved", notSaved(this.unsaved.length, `${reason}. ${advice}`));
        await new Promise((resume) => setTimeout(resume, RETRY_MS));
      }
    }
    this.#busy = false;
    const reason = `${this.refusal}. Reload the page to see what is stored.`;
    if (this.#refused.size) this.report("Not saved", notSaved(this.#refused.size, reason));
    else this.report("Saved", "");
  }

  async #send(entry, question) {
    const { mark } = entry;
    const body = JSON.stringify(offerOf(question, entry));
    if (!entry.replaces.includes(mark.at)) entry.replaces.push(mark.at);
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const reply = await fetch(this.address("mark"), { method: "POST", body, signal });
    const text = await reply.text();
    if (reply.status === 409) {
      this.#refused.set(entry, question);
      this.refusal = text;
    } else if (reply.ok) {
      this.#refused.delete(entry);
    } else {
      throw new Error("not saved", { cause: `the server says “${text}”` });
    }
    if (entry.mark === mark) this.#waiting.delete(entry);
  }
}

export class BrowserStore {
  #failed = new Map();

  constructor(data, report) {
    this.data = data;
    this.report = report;
    this.prefix = `mlcourse/${data.class}/${data.marker}/`;
    this.restore(this.#stored());
  }

  async read(path) {
    return this.data.contents[path].map((place) => this.data.pool[place]).join("");
  }

  /**
   * Take up earlier marks, where they are newer and the answer is still the same. If someone else
   * has written on it since, the assistant must see that, and mark it again.
   */
  restore(offers) {
    for (const { question: name, script, seen, replaces, mark } of offers) {
      const question = this.data.questions.find((other) => other.name === name);
      const entry = question?.entries.find((other) => other.script === script);
      if (entry?.basis !== seen) continue;
      const { score, comment, by, at } = standingMark(entry);
      const isBlank = score === null && !comment;
      if (by === mark.by ? mark.at > at : isBlank || replaces.includes(at)) {
        entry.mark = mark.score === null ? { ...mark, basis: mark.basis || seen } : mark;
        this.save(question, entry);
      }
    }
  }

  save(question, entry) {
    const key = `${this.prefix}${entry.script}/${question.name}`;
    try {
      localStorage.setItem(key, JSON.stringify(offerOf(question, entry)));
      this.#failed.delete(key);
    } catch {
      this.#failed.set(key, offerOf(question, entry));
    }
    const reason = "this browser will not store them. Save them to a file before you close it.";
    if (this.#failed.size) this.report("Not saved", notSaved(this.#failed.size, reason));
    else this.report("Saved in this browser", "");
  }

  get unsaved() {
    return [...this.#failed.values()];
  }

  /** Every mark of this assistant's, even from another tab or an earlier share. */
  export() {
    return [...this.#stored(), ...this.unsaved];
  }

  #stored() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
      return keys.sort().map((key) => JSON.parse(localStorage.getItem(key)));
    } catch {
      return []; // storage is switched off, which the first mark will report
    }
  }
}
