// Bring alive the questions at the end of a chapter.

window.mlcoursePractice.ready = (async () => {
  const progress = window.mlcourseProgress;
  for (const root of document.querySelectorAll(".mlcourse-question")) {
    const question = progress.questions().find(({ id }) => id === root.dataset.id);
    root.id = `question-${question.id.split("/")[1]}`;
    await window.mlcoursePractice.mount(root, question, 0).catch(() => {
      root.textContent = "This question could not be loaded. Reload the page to try again.";
    });
  }
  // The questions above the one that a link names have only now taken their height.
  if (/^#(question-|practice-questions)/.test(location.hash)) {
    document.getElementById(location.hash.slice(1))?.scrollIntoView({ behavior: "instant" });
  }
})();
