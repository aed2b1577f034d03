/* global DOCUMENTATION_OPTIONS */
// Search results quote their pages, which a browser refuses to fetch from the disk.
if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;

// Let the keyboard reach every box that scrolls sideways.
addEventListener("load", async () => {
  const article = document.querySelector(".bd-article");
  if (!article) return; // the search page
  const boxes = "pre, .math, .output.text_html, .pst-scrollable-table-container";

  function markWideBoxes() {
    for (const formula of article.querySelectorAll("span.math")) {
      const room = formula.closest("p, li, summary, div").clientWidth;
      const width = formula.querySelector("mjx-math")?.offsetWidth;
      formula.classList.toggle("too-wide", room > 0 && width > room + 1);
    }
    for (const box of article.querySelectorAll(boxes)) {
      if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
      else box.removeAttribute("tabindex");
    }
  }

  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  new ResizeObserver(() => requestAnimationFrame(markWideBoxes)).observe(article);
});

// Print solutions and answers unfolded.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:is(.solution, .sd-dropdown):not([open])");
  for (const details of folded) details.open = true;
  const refold = () => folded.forEach((details) => (details.open = false));
  addEventListener("afterprint", refold, { once: true });
});
