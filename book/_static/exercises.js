// The exercises and assignments' tasks that run in the page.
// book/_ext/course_site/python/editors.py writes their HTML.

(() => {
  const python = window.mlcoursePython;
  const store = window.mlcourseProgress;
  const CHANGED = "✓ You passed this task, but it has changed since. Read it again, and press Run.";
  const answers = []; // { task, starter, code(), markIfOutdated() } for each editor, in the page's order
  let editorScript = null;

  function loadEditor() {
    editorScript ??= new Promise((onload) => {
      const src = python.folder + python.files.editor.name;
      document.head.append(Object.assign(document.createElement("script"), { src, onload }));
    });
    return editorScript;
  }

  function mount(root, place) {
    const task = JSON.parse(root.dataset.task);
    const key = `${store.page}#${task.name}`;
    const [display, verdict, printed, picture] = ["python", "verdict", "printed", "picture"].map(
      (name) => root.querySelector(`.exercise-${name}`),
    );
    const [run, again, undo] = root.querySelectorAll("button");
    const textarea = root.querySelector("textarea");
    const starter = textarea.defaultValue;
    const savedCode = () => store.get("code", key) ?? starter;
    // An assignment's task runs after the earlier answers, so its verdict rests on them too.
    const earlier = task.checks ? answers.slice(0, place) : [];
    const allCode = () => [...earlier.map((answer) => answer.code()), editor.value].join("\n");
    let editor = textarea; // until the real one arrives, or if it never does
    let shown = null; // the verdict on show: { right, text, task, code }
    let discarded = null; // the code and verdict that Start again took away
    let latest = 0; // the number of the one run whose reply is still wanted

    function markIfOutdated() {
      root.classList.toggle("exercise-edited", Boolean(shown?.code) && shown.code !== allCode());
    }

    function onChange() {
      undo.hidden = true;
      for (const answer of answers.slice(place)) answer.markIfOutdated();
      if (editor.value !== savedCode()) store.set("code", key, editor.value === starter ? null : editor.value);
    }

    function replaceCode(code) {
      if (editor.value !== code) editor.value = code;
      onChange();
    }

    /** Show a verdict, or none. A reply from Python also has what was printed, and a picture. */
    function show(given, reply = {}) {
      const isCurrent = given?.task === task.digest;
      shown = given;
      verdict.textContent = isCurrent ? given.text : given?.right ? CHANGED : "";
      verdict.classList.toggle("exercise-right", isCurrent && given.right);
      markIfOutdated();
      printed.textContent = reply.printed ?? "";
      printed.hidden = !reply.printed;
      picture.replaceChildren();
      if (reply.picture) window.mlcourseStepper.mount(picture, reply.picture);
    }

    function keep(given, reply) {
      store.set("verdict", key, given);
      show(given, reply);
    }

    async function onRun() {
      const [number, code] = [++latest, allCode()];
      const before = earlier.map((answer) => [answer.task.title, answer.code()]);
      verdict.textContent = "";
      run.ariaBusy = "true";
      const reply = await python
        .ask({ ...task, code: editor.value, earlier: before }, display, "in_page.exercises")
        .catch((error) => ({ verdict: `✗ ${error.message}` }));
      if (number !== latest) return;
      run.ariaBusy = null;
      keep({ right: reply.verdict.startsWith("✓"), text: reply.verdict, task: task.digest, code }, reply);
    }

    function startAgain() {
      latest++;
      run.ariaBusy = null;
      const before = { code: editor.value, verdict: shown };
      keep(null);
      if (before.code === starter) return;
      discarded = before;
      replaceCode(starter);
      undo.hidden = false;
    }

    /** Show what the store holds. A verdict that is on show already keeps its picture. */
    function restore() {
      if (editor.value !== savedCode()) replaceCode(savedCode());
      const saved = store.get("verdict", key);
      if (JSON.stringify(saved) !== JSON.stringify(shown)) show(saved);
    }

    answers.push({ task, starter, code: () => editor.value, markIfOutdated });
    restore();
    store.onChange(restore);
    textarea.addEventListener("input", onChange);
    run.addEventListener("click", onRun);
    again.addEventListener("click", startAgain);
    undo.addEventListener("click", () => {
      replaceCode(discarded.code);
      keep(discarded.verdict);
      again.focus();
    });
    for (const use of ["click", "input"]) root.addEventListener(use, () => python.prepare());
    if (python.missing) {
      run.disabled = true;
      display.textContent = python.missing;
    }
    if (!python.files.editor) return;
    const near = new IntersectionObserver(
      async (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        near.disconnect();
        await loadEditor();
        editor = window.mlcourseEditor(textarea, { onChange, onRun: () => run.click() });
      },
      { rootMargin: "400px" },
    );
    near.observe(root);
  }

  // download.js calls this with the text of the page's notebook.
  window.mlcourseWithAnswers = (text) => {
    const written = answers.filter((answer) => answer.code() !== answer.starter);
    if (!written.length) return text;
    const notebook = JSON.parse(text);
    for (const { task, code } of written) {
      const cells = task.cells.map((id) => notebook.cells.find((cell) => cell.id === id));
      const ending = task.ending ?? ""; // the call of attempt, which a pasted solution has already
      const source = code().trimEnd() + (code().trimEnd().endsWith(ending.trim()) ? "" : ending);
      cells[0].source = source.split(/^/m);
      for (const cell of cells) Object.assign(cell, { outputs: [], execution_count: null });
    }
    return `${JSON.stringify(notebook, null, 1)}\n`;
  };

  document.querySelectorAll(".mlcourse-exercise").forEach(mount);
  document
    .querySelector(".assignment-notice button")
    ?.addEventListener("click", () => document.querySelector(".btn-download-source-button").click());
})();
