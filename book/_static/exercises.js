// The exercises that run in the page. book/_ext/course_site/python/exercises.py writes their HTML.

(() => {
  const python = window.mlcoursePython;
  let editorScript = null;

  function loadEditor() {
    editorScript ??= new Promise((onload) => {
      const src = python.folder + python.files.editor.name;
      document.head.append(Object.assign(document.createElement("script"), { src, onload }));
    });
    return editorScript;
  }

  // A browser may refuse storage, and then work lasts only as long as the page.
  function storage() {
    try {
      return localStorage;
    } catch {
      return null;
    }
  }

  function mount(root) {
    const task = JSON.parse(root.dataset.task);
    const key = `mlcourse-exercise ${location.pathname.replace(/\.html$/, "")} ${task.name}`;
    const [display, verdict, printed, picture] = ["python", "verdict", "printed", "picture"].map(
      (name) => root.querySelector(`.exercise-${name}`),
    );
    const [run, again, undo] = root.querySelectorAll("button");
    const textarea = root.querySelector("textarea");
    const starter = textarea.defaultValue;
    let editor = textarea; // until the real one arrives, or if it never does
    let discarded = "";
    let savedElsewhere = false; // by another tab, since this one was last in use
    let latest = 0; // the number of the one run whose reply is still wanted

    function onChange() {
      undo.hidden = true;
      root.classList.add("exercise-edited");
      if (editor.value === starter) storage()?.removeItem(key);
      else storage()?.setItem(key, editor.value);
    }

    function replaceCode(code) {
      editor.value = code;
      onChange();
    }

    function showReply(reply) {
      verdict.textContent = reply.verdict ?? "";
      verdict.classList.toggle("exercise-right", verdict.textContent.startsWith("✓"));
      printed.textContent = reply.printed ?? "";
      printed.hidden = !reply.printed;
      picture.replaceChildren();
      if (reply.picture) window.mlcourseStepper.mount(picture, reply.picture);
    }

    async function onRun() {
      const number = ++latest;
      verdict.textContent = "";
      root.classList.remove("exercise-edited");
      run.ariaBusy = "true";
      const reply = await python
        .ask({ ...task, code: editor.value }, display, "mlcourse.classroom.exercises.page")
        .catch((error) => ({ verdict: `✗ ${error.message}` }));
      if (number !== latest) return;
      run.ariaBusy = null;
      showReply(reply);
    }

    function startAgain() {
      latest++;
      run.ariaBusy = null;
      showReply({});
      if (editor.value === starter) return;
      discarded = editor.value;
      replaceCode(starter);
      undo.hidden = false;
    }

    textarea.value = storage()?.getItem(key) ?? starter;
    textarea.addEventListener("input", onChange);
    run.addEventListener("click", onRun);
    again.addEventListener("click", startAgain);
    undo.addEventListener("click", () => {
      replaceCode(discarded);
      again.focus();
    });
    addEventListener("storage", (event) => {
      if (event.key === key) savedElsewhere = true;
    });
    addEventListener("focus", () => {
      if (savedElsewhere) replaceCode(storage().getItem(key) ?? starter);
      savedElsewhere = false;
    });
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

  document.querySelectorAll(".mlcourse-exercise").forEach(mount);
})();
