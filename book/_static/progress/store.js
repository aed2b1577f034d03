// The one store of a reader's work: { format, entries: { kind: { key: [time, value] } } }.
// Keys are names of pages and tasks, so the same entries serve the book at any address.

window.mlcourseProgress = (() => {
  const NAME = "mlcourse-progress";
  const FORMAT = 1;
  const OLD_CODE = "mlcourse-exercise "; // version 0.2 kept each exercise under its page's address
  const { page } = document.currentScript.dataset;
  const root = new URL(document.documentElement.dataset.content_root ?? "./", location);

  const isText = (value) => typeof value === "string";
  const isTexts = (value) => Array.isArray(value) && value.every(isText);
  const isTable = (value) => value?.constructor === Object;
  const isMarked = (value) => typeof value.right === "boolean";
  // Each kind of entry, and what its values look like. A value of null is one that was removed.
  const KINDS = {
    code: isText,
    verdict: (value) => isMarked(value) && isText(value.text),
    selftest: (value) => isMarked(value) && Number.isInteger(value.choice),
    attempt: isMarked,
    showing: (value) => isText(value.variant) && isTexts(value.answers) && isTexts(value.checked ?? []),
    place: (value) => isText(value.page) && isText(value.anchor) && isText(value.heading),
    chosen: isTexts,
  };

  const empty = () => Object.fromEntries(Object.keys(KINDS).map((kind) => [kind, {}]));
  const listeners = [];
  let entries = empty();
  let unsaved = empty(); // what the browser has refused to keep, which lasts as long as the page
  let written; // the text that this page last stored, until it next reads the store
  let askedToPersist = false;

  /** Return the entries that a store or a saved file holds, or throw an Error that says why not. */
  function parse(text) {
    let saved;
    try {
      saved = JSON.parse(text);
    } catch {
      throw new Error("is damaged, or is not this book's progress");
    }
    if (saved?.format > FORMAT) throw new Error("was saved by a newer edition of the book");
    const isEntry = (kind, entry) =>
      Array.isArray(entry) && entry.length === 2 && Number.isFinite(entry[0]) &&
      (entry[1] === null || KINDS[kind](entry[1]));
    const isSound = ([kind, table]) =>
      Object.hasOwn(KINDS, kind) && isTable(table) && Object.values(table).every((entry) => isEntry(kind, entry));
    if (saved?.format !== FORMAT || !isTable(saved.entries) || !Object.entries(saved.entries).every(isSound)) {
      throw new Error("is damaged, or is not this book's progress");
    }
    return { ...empty(), ...saved.entries };
  }

  /** Add entries to `ours`, and count those taken. The later wins, but a first answer stays first. */
  function merge(ours, theirs) {
    let taken = 0;
    for (const [kind, table] of Object.entries(theirs)) {
      for (const [key, entry] of Object.entries(table)) {
        const held = ours[kind][key];
        if (held && (kind === "selftest" ? held[0] <= entry[0] : held[0] >= entry[0])) continue;
        ours[kind][key] = entry;
        taken++;
      }
    }
    return taken;
  }

  const serialise = (all) => JSON.stringify({ format: FORMAT, entries: all });

  function stored() {
    const text = localStorage.getItem(NAME);
    if (text === written) return entries;
    return text === null ? empty() : parse(text);
  }

  /** Keep these entries with whatever other tabs have kept. Return what went wrong, if anything. */
  function write(news) {
    merge(entries, news);
    merge(unsaved, news);
    try {
      const all = stored(); // throws, so that a store which cannot be read is never overwritten
      merge(all, unsaved);
      const text = serialise(all);
      localStorage.setItem(NAME, text);
      [entries, unsaved, written] = [all, empty(), text];
      return "";
    } catch (error) {
      if (error.name === "QuotaExceededError") return "This browser's storage is full";
      return error.name === "Error" ? `What this browser has stored ${error.message}` : "This browser refuses storage";
    }
  }

  function read() {
    written = undefined;
    try {
      entries = stored();
    } catch {
      entries = empty(); // the first piece of work that cannot be kept reports the cause
    }
    merge(entries, unsaved);
  }

  function download() {
    const file = new Blob([serialise(entries)], { type: "application/json" });
    const name = `mlcourse-progress-${new Date().toLocaleDateString("sv")}.json`;
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name }).click();
  }

  function report(problem) {
    const shown = document.querySelector(".progress-alert");
    if (!problem) shown?.remove();
    if (!problem || shown) return;
    const alert = Object.assign(document.createElement("div"), { className: "progress-alert" });
    const button = (textContent, onclick) => Object.assign(document.createElement("button"), { textContent, onclick });
    alert.setAttribute("role", "alert");
    alert.append(
      `${problem}, so your work will be lost when you leave this page. `,
      button("Save it to a file", download),
      button("Close", () => (alert.hidden = true)),
    );
    document.body.append(alert);
  }

  function keepWork(news) {
    report(write(news));
    if (!askedToPersist) navigator.storage?.persist?.().catch(() => {});
    askedToPersist = true;
  }

  function oldKeys() {
    try {
      return Object.keys(localStorage).filter((key) => key.startsWith(OLD_CODE));
    } catch {
      return [];
    }
  }

  /** Move this site's old exercise code into the store, dated before everything else there. */
  function migrate() {
    const prefix = `${OLD_CODE}${root.pathname}book/`;
    for (const old of oldKeys().filter((key) => key.startsWith(prefix))) {
      const key = decodeURI(old.slice(prefix.length).replace(" ", "#"));
      if (key in entries.code) continue;
      if (!write({ code: { [key]: [0, localStorage.getItem(old)] } })) localStorage.removeItem(old);
    }
  }

  const announce = () => listeners.forEach((listener) => listener());

  /**
   * Follow what was done elsewhere. Only forgetting takes a key away. The page then starts afresh,
   * since it holds more of the reader's than the store did: Undo, open answers, their own table.
   */
  function reread() {
    const before = Object.entries(entries);
    read();
    const forgotten = before.some(([kind, table]) => Object.keys(table).some((key) => !(key in entries[kind])));
    if (forgotten) location.reload();
    else announce();
  }

  read();
  migrate();
  addEventListener("storage", ({ key }) => (key === NAME || key === null) && reread());
  addEventListener("pageshow", ({ persisted }) => persisted && reread()); // the Back button

  return {
    page,
    root,
    download,
    get: (kind, key) => entries[kind][key]?.[1] ?? null,

    /** Return the entries of a kind, as { key, time, value }, oldest first. */
    list: (kind) =>
      Object.entries(entries[kind])
        .filter(([, [, value]]) => value !== null)
        .map(([key, [time, value]]) => ({ key, time, value }))
        .sort((a, b) => a.time - b.time),

    set(kind, key, value) {
      const [time, held] = entries[kind][key] ?? [0, null];
      if (value === null && held === null) return;
      // Later than what it replaces, even if that came from a device whose clock is ahead.
      const news = { [kind]: { [key]: [Math.max(Date.now(), time + 1), value] } };
      if (kind === "place") write(news); // someone who only reads is not asked or warned
      else keepWork(news);
      dispatchEvent(new CustomEvent("mlcourse-progress", { detail: kind }));
    },

    /** Call this when the store is changed from elsewhere: by another tab, a file, or forgetting. */
    onChange: (listener) => listeners.push(listener),

    /** Merge in the text of a saved file, and return how many entries were newer than ours. */
    load(text) {
      const theirs = parse(text);
      const taken = merge(structuredClone(entries), theirs);
      keepWork(theirs);
      announce();
      return taken;
    },

    forget() {
      unsaved = empty();
      try {
        for (const key of [NAME, ...oldKeys()]) localStorage.removeItem(key);
      } catch {
        // A browser that refuses storage has kept nothing.
      }
      report("");
      read();
      announce();
    },
  };
})();
