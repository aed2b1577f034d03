// Python for the page's steppers and exercises: one worker, started when it is first needed.
// Whoever asks gives an empty element, in which the wait or the failure is shown.

window.mlcoursePython = (() => {
  const SILENCE_MS = 45_000; // a download or a start that says nothing for so long has stalled
  const ANSWER_MS = 12_000; // behind Python's own stop for endless loops
  const STUCK = "Python was stopped, as it gave no answer. Look for a loop that never ends.";

  const { dataset } = document.currentScript;
  const folder = new URL(dataset.folder, location.href).href;
  const files = JSON.parse(dataset.files);
  const missing = whyUnavailable();
  const displays = new Set();
  let worker = null;
  let started = null; // a promise, from the first request until the worker is stopped
  let notice = null; // draws the state of a start that is under way
  let awaited = false; // whether anybody waits for Python, or it is only being made ready
  const rehearsed = new Set();
  let queue = Promise.resolve();

  function whyUnavailable() {
    const wanted = "To drag and to run code here,";
    if (!files.worker) return `${wanted} install Node.js and npm, and build the book again.`;
    if (location.protocol === "file:") return `${wanted} open the book with “make serve”.`;
    if (!window.WebAssembly || !window.DecompressionStream) return `${wanted} use a newer browser.`;
    return "";
  }

  // ---- What the reader sees while waiting

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function show(draw) {
    notice = draw;
    for (const display of displays) {
      display.replaceChildren(element("div", { className: "python-notice" }, ...draw()));
    }
  }

  function hide() {
    for (const display of displays) display.replaceChildren();
    displays.clear();
  }

  function showProgress({ loaded = 0, total = 0 }) {
    const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
    const downloading = loaded < total;
    const [share, text] = downloading
      ? [{ value: loaded / total }, `Loading Python: ${megabytes(loaded)} of ${megabytes(total)} MB`]
      : [{}, "Starting Python…"];
    show(() => [element("progress", { ariaLabel: "Loading Python", ...share }), text]);
  }

  function offerRetry(error) {
    const text = `Python did not load (${error.message}). Check your connection, or reload the page.`;
    return new Promise((onclick) =>
      show(() => [
        element("span", { role: "alert" }, text),
        element("button", { type: "button", onclick }, "Try again"),
        element("button", { type: "button", onclick: hide }, "Not now"),
      ]),
    );
  }

  // ---- The worker

  // Send a message and wait for the reply. A worker that fails or falls silent is stopped.
  function exchange(message, patience, silent) {
    let timer;
    return new Promise((resolve, reject) => {
      const fail = (reason) => {
        worker.terminate();
        reject(new Error(reason));
      };
      const wait = () => {
        clearTimeout(timer);
        timer = setTimeout(fail, patience, silent);
      };
      worker.onerror = (event) => fail(event.message ?? "its script did not arrive");
      worker.onmessage = ({ data }) => {
        if ("reply" in data) return resolve(JSON.parse(data.reply));
        if ("failure" in data) return fail(data.failure);
        showProgress(data);
        wait();
      };
      worker.postMessage(message);
      wait();
    }).finally(() => clearTimeout(timer));
  }

  async function start() {
    for (;;) {
      const begun = performance.now();
      showProgress({});
      worker = new Worker(folder + files.worker.name, { type: "module" });
      try {
        await exchange({ folder, files }, SILENCE_MS, "nothing more arrived");
        performance.measure("python-start", { start: begun });
        notice = null;
        return hide();
      } catch (error) {
        if (!awaited) return void (started = notice = null); // the first real use tries afresh
        await offerRetry(error);
      }
    }
  }

  function warm(display) {
    if (missing) return;
    awaited = true;
    started ??= start();
    if (notice && display && !displays.has(display)) {
      displays.add(display);
      show(notice);
    }
  }

  function ask(request, display, module = "mlcourse.widgets.session") {
    if (missing) return Promise.reject(new Error(missing));
    warm(display);
    const reply = queue.then(async () => {
      warm(display); // again, if the request before this one stopped the worker
      await started;
      const message = { module, request: JSON.stringify(request) };
      return exchange(message, ANSWER_MS, STUCK).catch((error) => {
        started = null;
        throw error.message === STUCK ? error : new Error(`Python crashed: ${error.message}`);
      });
    });
    queue = reply.catch(() => {});
    return reply;
  }

  // At the first sign of use, start in silence. A stepper also gives a request to rehearse, so
  // that the modules that it needs are imported before its first drag.
  async function prepare(request) {
    if (missing || navigator.connection?.saveData) return;
    await (started ??= start());
    if (!started || !request || rehearsed.has(request.recipe)) return;
    rehearsed.add(request.recipe);
    ask(request).catch(() => {}); // a real request would meet the same fault, and show it
  }

  // A reader who has used Python before has its files, so it can be ready before it is wanted.
  addEventListener("load", async () => {
    if (missing) return;
    const kept = window.caches?.match(folder + files.wheels.name, { cacheName: folder });
    if (await kept?.catch(() => null)) started ??= start();
  });

  return { available: !missing, missing, folder, files, ask, warm, prepare };
})();
