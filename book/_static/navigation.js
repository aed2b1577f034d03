// On a narrow screen the two lists of contents cover the page. Choosing a place closes them.

for (const panel of document.querySelectorAll("dialog[id$=sidebar-modal]")) {
  panel.addEventListener("click", ({ target }) => target.closest("a") && panel.close());
}
