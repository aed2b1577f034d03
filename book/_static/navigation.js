// Short ways round a page, for a phone and for the keyboard.

// On a narrow screen the two lists of contents cover the page. Choosing a place closes them.
for (const panel of document.querySelectorAll("dialog[id$=sidebar-modal]")) {
  panel.addEventListener("click", ({ target }) => target.closest("a") && panel.close());
}

// Or every displayed formula would be a Tab stop, by way of its number.
for (const number of document.querySelectorAll("a.number")) number.tabIndex = -1;

// After "Skip to main content" comes a link to each stepper, once the player has named it.
addEventListener("DOMContentLoaded", () => {
  const steppers = [...document.querySelectorAll(".mlcourse-stepper:not(details *)")];
  const links = steppers.map((root, i) => {
    const textContent = `Skip to stepper ${i + 1}: ${root.getAttribute("aria-label")}`;
    const onclick = (event) => {
      event.preventDefault();
      root.scrollIntoView({ behavior: "instant" });
      root.focus({ preventScroll: true });
    };
    return Object.assign(document.createElement("a"), { href: "#", textContent, onclick });
  });
  document.querySelector(".skip-link").append(...links);
});
