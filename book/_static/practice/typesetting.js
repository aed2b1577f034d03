// Turn a variant's data into elements, typeset out of sight so that showing them takes one frame.

(() => {
  const practice = window.mlcoursePractice;
  const { element, root } = window.mlcourseProgress;
  const folder = new URL("_static/questions/", root);
  const SHORT_NAME = 20; // characters of TeX. A line does not break between such a name and its value
  const loads = new Map();
  let fields = 0;
  let queue = Promise.resolve(); // MathJax may work on only one thing at a time

  /** Load the variants of a chapter's questions. A load that failed may be tried again. */
  practice.load = ({ variants }) => {
    if (!loads.has(variants)) {
      const loading = new Promise((onload, onerror) => {
        document.head.append(element("script", { src: new URL(variants, folder), charset: "utf-8", onload, onerror }));
      });
      loading.catch(() => loads.delete(variants));
      loads.set(variants, loading);
    }
    return loads.get(variants);
  };

  // All markup here was made by the build. What a reader types is only ever an input's value.
  const markup = (tag, innerHTML, className = "") => element(tag, { innerHTML, className });

  function field(part, letter) {
    const name = `answer-${++fields}`;
    if (!part.options) {
      const label = markup("label", `${letter}${part.prompt} <small>(${part.precision})</small>`);
      const input = element("input", { id: name, name, type: "text", autocomplete: "off", spellcheck: false });
      label.htmlFor = name;
      return element("div", { className: "question-part" }, label, input, part.unit === "percent" ? " %" : "");
    }
    const options = part.options.map(([text], value) => {
      const words = markup("span", text);
      // A typeset formula gives its button no name, so an option that is all formula needs one.
      const ariaLabel = words.textContent.match(/^\\\((.*)\\\)$/)?.[1] ?? null;
      return element("label", {}, element("input", { name, type: "radio", value, ariaLabel }), words);
    });
    return element("fieldset", { className: "question-part" }, markup("legend", letter + part.prompt), ...options);
  }

  function working(part, letter) {
    const answer = part.options ? part.options[part.right][0] : part.answer + (part.unit === "percent" ? "%" : "");
    return `<p class="question-answer">${letter}${answer}</p>${part.steps.join("")}`;
  }

  /** Return the TeX of a chain such as a = b = c in pieces, cut before each outer "=". */
  function links(tex) {
    const depth = (text) => text.split(/[([{]|\\begin/).length - text.split(/[)\]}]|\\end/).length;
    const cuts = [...tex.matchAll(/ = /g)].map(({ index }) => index).filter((at) => !depth(tex.slice(0, at)));
    if (cuts[0] < SHORT_NAME) cuts.shift();
    return [0, ...cuts].map((from, i) => tex.slice(from, cuts[i]));
  }

  /** Let a line break between the links of a chain, but not between a formula and its punctuation. */
  function setBreaks(formula) {
    const take = (node, pattern) => {
      const [found] = node?.data?.match(pattern) ?? [""];
      if (found) node.data = node.data.replace(pattern, "");
      return found;
    };
    // scrolling.js lets a group scroll, if it is wider than a phone.
    const groups = links(formula.textContent.slice(2, -2)).map((tex) =>
      element("span", { className: "unbroken" }, element("span", { className: "math" }, `\\(${tex}\\)`)),
    );
    groups[0].prepend(take(formula.previousSibling, /[([“‘]+$/));
    groups.at(-1).append(take(formula.nextSibling, /^\S+/));
    formula.replaceWith(...groups.flatMap((group) => [" ", group]).slice(1));
  }

  async function typeset(pieces) {
    if (document.readyState !== "complete") await new Promise((done) => addEventListener("load", done));
    await window.MathJax.startup.promise;
    const stage = element("div", { className: "question-stage", inert: true }, ...pieces);
    stage.querySelectorAll("span.math").forEach(setBreaks);
    document.querySelector(".bd-article").append(stage);
    await window.MathJax.typesetPromise([stage]);
    window.MathJax.typesetClear([stage]);
    stage.remove();
  }

  /** Return the elements of a variant: its body, a field for each part, its notes and solution. */
  practice.prepare = async (variant) => {
    const { parts, figure } = variant;
    const letters = parts.map((_, i) => (parts.length > 1 ? `(${"abcdefgh"[i]}) ` : ""));
    const text = markup("div", variant.text, "question-text");
    for (const wide of text.querySelectorAll("table, pre")) {
      const box = element("div", { className: "question-wide" });
      wide.replaceWith(box);
      box.append(wide);
    }
    if (figure) text.append(element("img", { ...figure, src: new URL(`${variant.name}.svg`, folder) }));
    const inputs = parts.map((part, i) => field(part, letters[i]));
    const notes = parts.map((part) => (part.options ?? part.slips).map((entry) => markup("span", entry.at(-1))));
    const solution = markup("div", parts.map((part, i) => working(part, letters[i])).join(""));
    const body = element("div", {}, text, ...inputs);
    queue = queue.catch(() => {}).then(() => typeset([body, solution, ...notes.flat()]));
    await queue;
    return { variant, letters, body, inputs, notes, solution };
  };
})();
