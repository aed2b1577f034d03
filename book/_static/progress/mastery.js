// What the store's entries say about a reader: how a question stands, and how much of a page is done.

(() => {
  const progress = window.mlcourseProgress;
  const DAY = 24 * 60 * 60 * 1000;
  const ZONE = new Date().getTimezoneOffset() * 60 * 1000; // so that days end at the reader's midnight
  const IN_A_ROW = 2;
  const FIRST_REST = 7 * DAY;
  let byQuestion; // the attempts, sorted out once for each change, since every page asks about them all
  progress.onChange(() => (byQuestion = null));
  addEventListener("mlcourse-progress", ({ detail }) => detail === "attempt" && (byQuestion = null));

  /** Return the attempts at a question, oldest first. Each key is the ID, "@" and the variant. */
  progress.attempts = (id) => {
    if (!byQuestion) {
      byQuestion = Object.create(null);
      for (const attempt of progress.list("attempt")) (byQuestion[attempt.key.split("@")[0]] ??= []).push(attempt);
    }
    return byQuestion[id] ?? [];
  };

  /**
   * Return a question's state, and when it was last tried. An attempt is the first outcome on one
   * variant. Two right in a row master a question. It then rests for a week, and the rest doubles
   * with each later day on which it is right again.
   */
  progress.standing = (id) => {
    const attempts = progress.attempts(id);
    const last = attempts.at(-1)?.time ?? 0;
    const run = attempts.slice(attempts.map(({ value }) => value.right).lastIndexOf(false) + 1);
    if (run.length < IN_A_ROW) return { last, state: run.length ? "started" : last ? "missed" : "new" };
    const days = new Set(run.slice(IN_A_ROW - 1).map(({ time }) => Math.floor((time - ZONE) / DAY)));
    return { last, state: Date.now() - last >= FIRST_REST * 2 ** (days.size - 1) ? "due" : "mastered" };
  };

  progress.WORDS = {
    new: "Not tried yet",
    missed: "To try again",
    started: "Right once",
    mastered: "Mastered",
    due: "Due again",
  };

  /** Return every question of the book, each with the entry of its page as `chapter`. */
  progress.questions = () =>
    Object.entries(progress.catalogue.pages).flatMap(([page, chapter]) =>
      chapter.questions.map((question) => ({ ...question, page, chapter })),
    );

  /** Count a page's exercises that pass, self-tests answered and questions last got right. */
  progress.tally = (page) => {
    const { exercises, selftests, questions } = progress.catalogue.pages[page];
    const passes = ([name, task]) => {
      const verdict = progress.get("verdict", `${page}#${name}`);
      return verdict?.right && verdict.task === task;
    };
    const marks = [
      ...Object.entries(exercises).map(passes),
      ...selftests.map((name) => progress.get("selftest", `${page}#${name}`)),
      ...questions.map(({ id }) => !["new", "missed"].includes(progress.standing(id).state)),
    ];
    return { done: marks.filter(Boolean).length, all: marks.length };
  };

  /** Draw now, and again whenever the reader's results change, here or elsewhere. */
  progress.follow = (draw) => {
    draw();
    progress.onChange(draw);
    addEventListener("mlcourse-progress", ({ detail }) => ["verdict", "selftest", "attempt"].includes(detail) && draw());
  };

  progress.element = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
})();
