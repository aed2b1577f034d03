// Remember the section that the reader has reached, and their first answer to each self-test.

(() => {
  const progress = window.mlcourseProgress;
  const { page, element } = progress;
  const entry = progress.catalogue.pages[page];
  // Looking something up in the reference, or practising, does not move the reader's place.
  if (!entry || entry.address === progress.catalogue.practice) return;
  if (!entry.number && !progress.tally(page).all) return;

  function keepPlace() {
    const headings = [...document.querySelectorAll(".bd-article section[id] > :is(h2, h3)")];
    const reached = headings.filter((h) => h.getBoundingClientRect().top < innerHeight / 3).at(-1);
    const heading = reached?.cloneNode(true);
    heading?.querySelectorAll(".headerlink, .section-number, mjx-math").forEach((part) => part.remove());
    const place = { page, anchor: reached?.parentElement.id ?? "", heading: heading?.textContent.trim() ?? "" };
    if (JSON.stringify(place) !== JSON.stringify(progress.get("place", "last"))) progress.set("place", "last", place);
  }

  let pause;
  addEventListener("scroll", () => {
    clearTimeout(pause);
    pause = setTimeout(keepPlace, 150);
  });
  if (!document.hidden && progress.get("place", "last")?.page !== page) keepPlace();

  for (const name of entry.selftests) {
    const key = `${page}#${name}`;
    const choices = [];
    let next = document.querySelector(`.self-test-${name}`);
    while ((next = next.nextElementSibling) && !next.matches(".self-test")) {
      if (next.matches("details")) choices.push(next);
    }
    choices.forEach((details, choice) => {
      const right = details.querySelector(".sd-summary-content").textContent.trim().startsWith("Right");
      details.querySelector("summary").addEventListener("click", () => {
        if (!progress.get("selftest", key)) progress.set("selftest", key, { choice, right });
      });
    });
    const mark = element("span", { className: "first-answer" });
    progress.follow(() => {
      const first = progress.get("selftest", key);
      if (!first) return mark.remove();
      mark.textContent = `${first.right ? "✓" : "✗"} Your first answer`;
      mark.classList.toggle("progress-done", first.right);
      choices[first.choice]?.querySelector(".sd-summary-text").append(mark);
    });
  }
})();
