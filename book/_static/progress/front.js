// On the front page, offer a returning reader their place, and say what is mastered and what is due.

(() => {
  const progress = window.mlcourseProgress;
  const { element, catalogue, root } = progress;
  if (progress.page !== catalogue.front) return;
  const box = element("div", { className: "progress-welcome" });
  document.querySelector(".byline").after(box);
  const link = (address, ...words) => element("a", { href: new URL(address, root) }, ...words);

  function place() {
    const { page, anchor, heading } = progress.get("place", "last") ?? {};
    if (!Object.hasOwn(catalogue.pages, page)) return [];
    const { address, title } = catalogue.pages[page];
    const button = link(`${address}${anchor && `#${anchor}`}`, "Continue");
    button.className = "progress-continue";
    return [element("div", {}, button, element("span", {}, heading ? `${title}: ${heading}` : title))];
  }

  function results() {
    const questions = progress.questions().map((q) => ({ ...q, ...progress.standing(q.id) }));
    const groups = ["due", "missed", "mastered"].flatMap((state) => {
      const found = questions.filter((question) => question.state === state);
      const items = found.map(({ id, title, chapter }) =>
        element("li", {}, link(`${chapter.address}#question-${id.split("/")[1]}`, title), ` (${chapter.title})`),
      );
      const summary = element("summary", {}, `${progress.WORDS[state]}: ${found.length} of ${questions.length} questions`);
      return found.length ? [element("details", {}, summary, element("ul", {}, ...items))] : [];
    });
    const practise = groups.length && catalogue.practice;
    return practise ? [...groups, link(catalogue.practice, "Practise, or save your progress")] : groups;
  }

  progress.follow(() => box.replaceChildren(...place(), ...results()));
})();
