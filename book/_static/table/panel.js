// The panel for a reader's own table. book/_ext/course_site/table/panel.html is its HTML.
// The table goes only to the worker. Its text enters the page as text, never as markup.

(() => {
  const LONG = 100_000; // characters: a box that holds more makes the page slow
  const root = document.querySelector(".mlcourse-table");
  const [python, { textOf, rowsOf }] = [window.mlcoursePython, window.mlcourseParsing];
  const field = (name) => root.querySelector(`[name=${name}]`);
  const part = (name) => root.querySelector(`.table-${name}`);
  let source = null; // the request that opens the table
  let inWorker = null; // the one that the worker has answered
  let columns = [];
  let latest = 0; // the number of the one job whose reply is still wanted
  let queue = Promise.resolve();

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  const pause = () => new Promise((resolve) => setTimeout(resolve, 300)); // for the next key
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));

  function table([head, ...body]) {
    const rows = body.map((cells) => row("td", cells));
    return element("table", {}, element("thead", {}, row("th", head)), element("tbody", {}, ...rows));
  }

  async function ask(request) {
    const reply = await python.ask(request, part("python"), "in_page.table").catch((error) => {
      inWorker = null;
      const [cause] = error.message.split(". "); // the advice after it is for exercises
      throw new Error(`${cause}. Try fewer rows or columns, or a notebook.`);
    });
    if (reply.error) throw new Error(reply.error);
    return reply;
  }

  // Jobs run in turn, and one that a later job has overtaken is skipped or not shown.
  function start(job) {
    const number = ++latest;
    const wanted = () => number === latest;
    root.ariaBusy = "true";
    field("download").disabled = field("loadings").disabled = true;
    part("error").textContent = "";
    part("summary").textContent = "Working…";
    queue = queue.then(async () => {
      try {
        if (wanted()) await job(wanted);
      } catch (error) {
        if (wanted()) showResult(null, error.message);
      }
      if (wanted()) root.ariaBusy = null;
    });
  }

  // ---- The table

  function open(file, read, origin) {
    if (origin !== "file") field("file").value = "";
    if (origin !== "paste") field("paste").value = "";
    [part("credit").hidden, part("pasted").hidden] = [origin !== "example", origin !== "paste"];
    showTable(null);
    showResult(null);
    start(async (wanted) => {
      const text = await read();
      if (!wanted()) return;
      if (origin === "paste" && !text) return showResult(null);
      const request = { do: "open", file, ...rowsOf(text) };
      const reply = await ask(request);
      inWorker = request;
      if (!wanted()) return;
      showTable(request, reply);
      await run(wanted);
    });
  }

  function offer(name, values, chosen = values[0]) {
    field(name).replaceChildren(...values.map((value) => new Option(value || "none", value, false, value === chosen)));
  }

  function offerClasses() {
    const { levels = [] } = columns.find(({ name }) => name === field("outcome").value) ?? {};
    offer("positive", levels, levels.at(-1));
  }

  function showTable(request, reply = { about: "", columns: [], rows: [] }) {
    [source, columns] = [request, reply.columns];
    const named = (test) => columns.filter(test).map(({ name }) => name);
    const boxes = columns.filter((c) => c.number).map(({ name, ticked }) => {
      const box = element("input", { type: "checkbox", value: name, checked: ticked, autocomplete: "off" });
      return element("label", { className: "table-tick" }, box, name);
    });
    part("columns").replaceChildren("Columns to use:", ...boxes);
    const rows = reply.rows.map((number, i) => [number, ...columns.map(({ first }) => first[i])]);
    const kinds = ["taken as", ...columns.map(({ kind }) => kind)];
    part("about").textContent = reply.about;
    part("preview").replaceChildren(request ? table([["row", ...named(() => true)], kinds, ...rows]) : "");
    part("doubts").replaceChildren(...columns.filter((c) => c.doubt).map((c) => element("div", {}, c.doubt)));
    const categories = named((c) => c.levels.length > 1);
    offer("names", ["", ...named(() => true)], named((c) => c.names && !c.number)[0] ?? named((c) => c.names)[0]);
    offer("colour", ["", ...categories], named((c) => c.levels.length > 1 && !c.number && !c.names)[0]);
    offer("outcome", categories, named((c) => c.levels.length === 2).at(-1));
    offer("input", named((c) => c.number), named((c) => c.ticked && c.name !== field("outcome").value)[0]);
    offerClasses();
    field("eps").value = field("minPoints").value = "";
    showFields();
  }

  function showFields() {
    const method = field("method").value;
    for (const node of root.querySelectorAll("[data-for]")) {
      node.hidden = !source || !node.dataset.for.split(",").includes(method);
    }
  }

  // ---- The result

  async function run(wanted, toTheEnd = false) {
    const opening = source;
    if (inWorker !== opening) await ask(opening);
    inWorker = opening;
    const request = { do: "run", columns: [...part("columns").querySelectorAll(":checked")].map((box) => box.value) };
    for (const { name, type, value, checked } of part("options").elements) {
      request[name] = type === "checkbox" ? checked : type !== "number" ? value : value ? Number(value) : null;
    }
    const reply = await ask(request);
    if (wanted()) showResult(reply);
    if (wanted() && toTheEnd) part("stepper").firstChild.stepper.go(Infinity);
  }

  function showResult(reply, error = "") {
    part("error").textContent = error;
    part("summary").textContent = reply?.summary ?? "";
    part("result").hidden = field("download").disabled = field("loadings").disabled = !reply;
    for (const line of part("preview").querySelectorAll("tbody tr")) {
      line.classList.toggle("table-left-out", Boolean(reply?.leftOut.includes(Number(line.cells[0].textContent))));
    }
    part("stepper").firstChild?.stepper.pause();
    if (!reply) return part("stepper").replaceChildren();
    for (const [name, value] of Object.entries(reply.settings)) {
      if (field(name) !== document.activeElement) field(name).value = value;
    }
    window.mlcourseStepper.mount(part("stepper"), reply.stepper);
    const titled = ([title, rows]) => [
      element("div", { className: "table-title" }, title),
      element("div", { className: "pst-scrollable-table-container" }, table(rows)),
    ];
    part("tables").replaceChildren(...reply.tables.flatMap(titled));
    part("code").textContent = reply.code;
  }

  function onInput({ target }) {
    if (target.name === "outcome") offerClasses();
    if (target.type === "checkbox") field("eps").value = field("minPoints").value = ""; // distances change
    showFields();
    if (!source) return;
    start(async (wanted) => {
      if (target.type === "number") await pause();
      // A new method opens at its first step. Any other change shows what it does to the result.
      if (wanted()) await run(wanted, target.name !== "method");
    });
  }

  async function save(what, ending) {
    const download = `${source.file.replace(/\.\w+$/, "")}-${ending}.csv`;
    try {
      const { csv } = await ask({ do: what });
      const href = URL.createObjectURL(new Blob(["\ufeff", csv], { type: "text/csv" })); // Excel needs the mark
      element("a", { href, download }).click();
    } catch (error) {
      showResult(null, error.message);
    }
  }

  async function example() {
    const response = await fetch(part("credit").querySelector("a").href);
    if (!response.ok) throw new Error("The example did not arrive. Try again.");
    return response.text();
  }

  field("file").onchange = ({ target: { files: [file] } }) => file && open(file.name, () => textOf(file), "file");
  field("file").onclick = ({ target }) => (target.value = ""); // so that a mended file can be chosen again
  field("example").onclick = () => open("penguins.csv", example, "example");
  field("paste").oninput = ({ target }) => open("table.txt", () => pause().then(() => target.value), "paste");
  field("paste").onpaste = (event) => {
    const text = event.clipboardData.getData("text/plain");
    if (!text.trim().includes("\n")) return; // part of a row mends the table; several rows replace it
    event.preventDefault();
    event.target.value = text.length < LONG ? text : "";
    open("table.txt", () => text, "paste");
  };
  field("download").onclick = () => save("download", field("method").value.replace(" ", "-"));
  field("loadings").onclick = () => save("loadings", "loadings");
  part("options").oninput = part("columns").oninput = onInput;
  part("source").addEventListener("focusin", () => python.prepare());
  // Or an arrow key would turn the page, and the table would be gone.
  root.addEventListener("keydown", (event) => event.key.startsWith("Arrow") && event.stopPropagation());

  const linked = new URLSearchParams(location.search).get("method");
  for (const option of field("method").options) option.selected ||= option.value === linked;
  showTable(null);
  part("source").disabled = !python.available;
  part("python").textContent = python.missing.replace("To drag and to run code here", "To try a table here");
})();
