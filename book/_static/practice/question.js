// One question on a page: check it, show its solution, draw another, and remember what happened.

(() => {
  const practice = window.mlcoursePractice;
  const progress = window.mlcourseProgress;
  const { element } = progress;
  const button = (name, type = "button") => element("button", { type }, name);
  const attemptKey = (id, variant) => `${id}@${variant.name}`;

  /** Return a variant that the reader has not met, or else the one that they met longest ago. */
  function freshVariant(id, current) {
    const variants = practice.variants[id];
    const met = new Map(progress.attempts(id).map(({ key, time }) => [key, time]));
    const start = current ? variants.indexOf(current) + 1 : 0;
    const inTurn = [...variants.slice(start), ...variants.slice(0, start)].filter((v) => v !== current);
    const when = (variant) => met.get(attemptKey(id, variant)) ?? 0;
    return inTurn.reduce((best, variant) => (when(variant) < when(best) ? variant : best));
  }

  /** Return where the reader left a question, unless it is time for new numbers. */
  function leftOff(id, since) {
    const left = progress.get("showing", id);
    const variant = practice.variants[id].find(({ name }) => name === left?.variant);
    const { state, last } = progress.standing(id);
    const worthKeeping = !left?.counted || (last >= since && state !== "due");
    return variant && worthKeeping ? { ...left, variant } : { variant: freshVariant(id, variant) };
  }

  function verdictOf(view, marks) {
    const wrong = marks.some(({ right }) => right === false);
    if (marks.every(({ right }) => right)) return ["✓ Right."];
    const lines = marks.map(({ right, notes, words }, i) => {
      const causes = notes?.flatMap((note) => [" Or: ", view.notes[i][note]]).slice(1) ?? [right ? "Right." : words];
      return element("span", {}, view.letters[i], ...causes);
    });
    return wrong ? ["✗ Not yet. ", ...lines] : lines;
  }

  /**
   * Fill `root` with a question, once it is typeset. It opens as it was left, unless it was
   * answered before the time `since`: then it has new numbers.
   */
  practice.mount = async (root, question, since) => {
    const { id, title, minutes, section, chapter } = question;
    await practice.load(chapter);
    const standing = element("span", { className: "question-standing" });
    const heading = element("h3", { tabIndex: -1 }, title);
    const [check, reveal, another] = [button("Check", "submit"), button("Show solution"), button("Another")];
    const buttons = element("div", { className: "practice-buttons" }, check, reveal, another);
    const verdict = element("div", { className: "question-verdict" });
    const solution = element("div", { className: "question-solution" });
    const href = new URL(`${chapter.address}#${section}`, progress.root);
    const teaching = element("p", {}, element("a", { href }, "Reread the section that teaches this"), ".");
    const form = element("form");
    verdict.setAttribute("role", "status");
    let view, upcoming;
    let counted; // whether this showing of the variant has gone into the reader's results
    let checked; // the answers at the last Check

    const answers = () =>
      view.inputs.map((field) => field.querySelector("[type=text], :checked")?.value ?? "");

    function remember() {
      const state = { answers: answers(), checked, counted, solved: !solution.hidden };
      progress.set("showing", id, { variant: view.variant.name, ...state });
    }

    function count(right) {
      // Another tab may have shown this variant's solution since this one was drawn.
      const elsewhere = progress.get("showing", id);
      counted ||= elsewhere?.variant === view.variant.name && elsewhere.counted;
      if (!counted) progress.set("attempt", attemptKey(id, view.variant), { right });
      counted = true;
    }

    function showVerdict() {
      const marks = checked ? view.variant.parts.map((part, i) => practice.mark(part, checked[i] ?? "")) : [];
      verdict.replaceChildren(...(checked ? verdictOf(view, marks) : []));
      verdict.dataset.mark = verdict.textContent[0] ?? "";
      verdict.classList.toggle("question-edited", String(checked) !== String(answers()));
      view.inputs.forEach((field, i) => (field.dataset.right = marks[i]?.right));
      return marks;
    }

    function showSolution(open) {
      solution.hidden = !open;
      reveal.ariaExpanded = String(open);
    }

    function show(prepared, left = {}) {
      if (prepared !== view) {
        form.firstChild.replaceWith(prepared.body);
        solution.replaceChildren(prepared.solution, teaching);
      }
      view = prepared;
      ({ counted = false, checked } = left);
      view.inputs.forEach((field, i) => {
        for (const input of field.querySelectorAll("input")) {
          if (input.type === "radio") input.checked = input.value === left.answers?.[i];
          else input.value = left.answers?.[i] ?? "";
        }
      });
      showSolution(Boolean(left.solved));
      showVerdict();
    }

    async function restore() {
      let [prepared, left] = [view, leftOff(id, since)];
      while (prepared?.variant !== left.variant) {
        prepared = await practice.prepare(left.variant);
        left = leftOff(id, since); // the store may have changed in the meantime
      }
      show(prepared, left);
    }

    function prepareAnother() {
      const variant = freshVariant(id, view.variant);
      if (upcoming?.variant !== variant) upcoming = { variant, view: practice.prepare(variant) };
      return upcoming.view;
    }

    form.addEventListener("submit", (event) => {
      event.preventDefault();
      checked = answers();
      const rights = showVerdict().map(({ right }) => right);
      if (rights.includes(false) || rights.every(Boolean)) count(rights.every(Boolean));
      remember();
      verdict.scrollIntoView({ block: "nearest" }); // on a phone it is often just below the screen
    });
    form.addEventListener("input", () => {
      verdict.classList.add("question-edited");
      view.inputs.forEach((field) => delete field.dataset.right);
      remember();
    });
    reveal.addEventListener("click", () => {
      count(false);
      showSolution(solution.hidden);
      remember();
    });
    another.addEventListener("click", async () => {
      const prepared = await prepareAnother();
      if (prepared === view) return; // a second click came before the first was answered
      show(prepared);
      remember();
      heading.focus({ preventScroll: true });
      root.scrollIntoView({ block: "nearest", behavior: "instant" });
      requestAnimationFrame(() => setTimeout(prepareAnother));
    });
    new IntersectionObserver((seen) => seen.at(-1).isIntersecting && view && prepareAnother()).observe(form);

    form.append(element("div"), buttons);
    await restore();
    root.classList.add("mlcourse-question");
    const about = element("div", { className: "question-about" }, `About ${minutes} minutes · `, standing);
    root.replaceChildren(element("header", {}, heading, about), form, verdict, solution);
    progress.onChange(() => root.isConnected && restore());
    progress.follow(() => {
      standing.dataset.state = progress.standing(id).state;
      standing.textContent = progress.WORDS[standing.dataset.state];
    });
  };
})();
