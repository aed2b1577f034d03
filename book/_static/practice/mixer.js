// The Practice page: one question at a time, from the chapters that the reader picks.

(() => {
  const practice = window.mlcoursePractice;
  const progress = window.mlcourseProgress;
  const { element } = progress;
  const URGENCY = { missed: 0, due: 1, new: 2, started: 2, mastered: 3 };
  const BREATHER = 2; // how many other questions come before a missed one returns
  const root = document.querySelector(".practice-mixer");
  const [summary, list, source, stage] = ["summary", ".practice-list", ".practice-source", ".practice-stage"].map(
    (selector) => root.querySelector(selector),
  );
  // Steps of the golden ratio scatter the book's order, so that chapters are mixed from the start.
  const questions = progress.questions().map((question, i) => ({ ...question, luck: (i * 0.618034) % 1 }));
  const chapters = new Map(questions.map(({ page, chapter }) => [page, chapter]));
  const boxes = new Map();
  const asked = []; // the IDs shown on this visit, in order
  // A visit lasts through a reload, and through a look at a chapter and the way back.
  const { began = Date.now(), ...interrupted } = history.state ?? {};
  let current, upcoming;

  /** Until the reader picks, the chapters are those that they had begun before this visit, or all. */
  function chosen() {
    const earlier = ({ time }) => time < began;
    const tasks = [...progress.list("verdict"), ...progress.list("selftest")].filter(earlier);
    const begun = [...chapters.keys()].filter(
      (page) =>
        tasks.some(({ key }) => key.startsWith(`${page}#`)) ||
        chapters.get(page).questions.some(({ id }) => progress.attempts(id).some(earlier)),
    );
    const pages = progress.get("chosen", "chapters") ?? (begun.length ? begun : [...chapters.keys()]);
    return pages.filter((page) => chapters.has(page));
  }

  const ticked = () => [...boxes.keys()].filter((page) => boxes.get(page).checked);

  /** What was missed comes first, then what is due, then what has gone unseen for longest. */
  function nextQuestion() {
    const pages = ticked();
    const pool = questions.filter(({ page }) => pages.includes(page));
    const resting = asked.slice(asked.length - Math.min(BREATHER, pool.length - 1, asked.length));
    const ranked = pool.filter(({ id }) => !resting.includes(id)).map((question) => {
      const { state, last } = progress.standing(question.id);
      // One that was passed over on this visit waits its turn, however urgent it is.
      const passedOver = asked.includes(question.id) && last < question.shownAt;
      return { question, order: passedOver ? [4, question.shownAt] : [URGENCY[state], last] };
    });
    ranked.sort((a, b) => a.order[0] - b.order[0] || a.order[1] - b.order[1] || a.question.luck - b.question.luck);
    return ranked[0]?.question;
  }

  function prepare(question, since) {
    if (upcoming?.question !== question) {
      const card = element("div");
      card.dataset.id = question.id;
      upcoming = { question, card: practice.mount(card, question, since).then(() => card) };
      upcoming.card.catch(() => (upcoming = null));
    }
    return upcoming.card;
  }

  /** Once this frame is drawn, typeset the question that will come next. */
  function lookAhead() {
    requestAnimationFrame(() => setTimeout(() => {
      const following = nextQuestion();
      if (following && following !== current) prepare(following, Date.now());
    }));
  }

  async function advance(resumed, since = Date.now()) {
    const question = (current = resumed ?? nextQuestion());
    const none = "Pick at least one chapter.";
    const failed = () => "The question could not be loaded. Check your connection, and press Next question.";
    const card = question ? await prepare(question, since).catch(failed) : none;
    if (question !== current) return;
    upcoming = null;
    stage.replaceChildren(card);
    source.textContent = question ? `From ${question.chapter.title}` : "";
    if (!question) return;
    asked.push(question.id);
    question.shownAt = since;
    history.replaceState({ began, id: question.id, since }, "");
    lookAhead();
  }

  function describeChoice() {
    const count = questions.filter(({ page }) => boxes.get(page).checked).length;
    summary.textContent = `Chapters: ${ticked().length} of ${boxes.size} picked, with ${count} questions`;
  }

  function tick(pages) {
    for (const [page, box] of boxes) box.checked = pages.includes(page);
    describeChoice();
  }

  function followChoice() {
    tick(chosen());
    if (ticked().includes(current?.page)) lookAhead();
    else advance();
  }

  function pick(pages) {
    progress.set("chosen", "chapters", pages);
    followChoice();
  }

  for (const [page, { title, number, core, questions: own }] of chapters) {
    const box = element("input", { type: "checkbox", onchange: () => pick(ticked()) });
    const mastered = element("small");
    const name = element("span", { className: core ? "core-route" : "" }, number ? `${number} ${title}` : title);
    list.append(element("label", {}, box, name, mastered));
    boxes.set(page, box);
    progress.follow(() => {
      const count = own.filter(({ id }) => ["mastered", "due"].includes(progress.standing(id).state)).length;
      const words = count ? `${count} of ${own.length} mastered` : "";
      if (mastered.textContent !== words) mastered.textContent = words;
    });
  }

  const press = (name, act) => root.querySelector(`[name=${name}]`).addEventListener("click", act);
  press("all", () => pick([...chapters.keys()]));
  press("core", () => pick([...chapters.keys()].filter((page) => chapters.get(page).core)));
  press("none", () => pick([]));
  press("next", async () => {
    await advance();
    stage.querySelector("h3")?.focus({ preventScroll: true });
    if (source.getBoundingClientRect().top < 0) source.scrollIntoView({ behavior: "instant" });
  });
  progress.onChange(() => {
    upcoming = null;
    followChoice();
  });

  tick(chosen());
  const resumed = questions.find(({ id, page }) => id === interrupted.id && boxes.get(page).checked);
  practice.ready = resumed ? advance(resumed, interrupted.since) : advance();
})();
