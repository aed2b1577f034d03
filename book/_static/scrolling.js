// A box that scrolls sideways shows that it does, and the keyboard can reach it.

addEventListener("load", async () => {
  const article = document.querySelector(".bd-article");
  if (!article) return; // the search page
  const boxes = "pre, div.math, .unbroken, .output.text_html, .pst-scrollable-table-container, .question-wide";

  function markEdges(box) {
    box.classList.toggle("more-left", box.scrollLeft > 2);
    box.classList.toggle("more-right", box.scrollWidth - box.clientWidth - box.scrollLeft > 2);
  }

  function markWideBoxes() {
    const contents = document.createRange();
    for (const formula of article.querySelectorAll(".unbroken")) {
      const room = formula.closest("p, li, summary, div").clientWidth;
      contents.selectNodeContents(formula);
      formula.classList.toggle("too-wide", room > 0 && contents.getBoundingClientRect().width > room + 1);
    }
    for (const box of article.querySelectorAll(boxes)) {
      if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
      else box.removeAttribute("tabindex");
      markEdges(box);
    }
  }

  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  new ResizeObserver(() => requestAnimationFrame(markWideBoxes)).observe(article);
  const onScroll = ({ target }) => target.matches(boxes) && markEdges(target);
  article.addEventListener("scroll", onScroll, { capture: true, passive: true });
});
