// In the contents, mark the core route and how much of each page is done.

(() => {
  const progress = window.mlcourseProgress;
  const { element, catalogue, root } = progress;
  const pages = Object.entries(catalogue.pages);
  const byAddress = new Map(pages.map(([name, { address }]) => [new URL(address, root).pathname, name]));
  const badges = new Map();

  for (const link of document.querySelectorAll("nav.bd-links li > a")) {
    const page = link.getAttribute("href") === "#" ? progress.page : byAddress.get(link.pathname);
    if (!page) continue;
    if (catalogue.pages[page].core) {
      link.classList.add("core-route");
      link.append(element("span", { className: "visually-hidden" }, ", on the core route"));
    }
    badges.set(page, link.appendChild(element("span", { className: "progress-badge", role: "img" })));
  }

  if (pages.some(([, { core }]) => core)) {
    const href = new URL(`${catalogue.pages[catalogue.front].address}#the-core-route`, root);
    const key = element("p", { className: "core-route-key" }, element("a", { href }, "The core route"));
    document.querySelector("nav.bd-links p.caption")?.before(key);
  }

  progress.follow(() => {
    for (const [page, badge] of badges) {
      const { done, all } = progress.tally(page);
      const label = `${done} of ${all} done`;
      if (badge.title === label) continue; // or the whole list would be laid out again
      badge.hidden = !done;
      badge.textContent = done === all ? "✓" : `${done}/${all}`;
      badge.title = badge.ariaLabel = label;
      badge.classList.toggle("progress-done", done === all);
    }
  });
})();
