// What is wrong with the slide on show, in a window of 1920 x 1080. scripts/decks.py evaluates this.
(() => {
  const SMALLEST = 24;
  const slide = document.querySelector(".slides > section.present");
  const faults = new Map(); // of each kind, only the worst
  const note = (kind, badness, words) => {
    if (badness > (faults.get(kind)?.badness ?? 0)) faults.set(kind, { badness, words });
  };
  const quote = (element) => {
    const text = (element.closest("mjx-container") ?? element).textContent || element.alt || "";
    return `<${element.localName}> "${text.trim().replace(/\s+/g, " ").slice(0, 40)}"`;
  };
  const ownText = (element) =>
    element.matches("mjx-c, select, input[type=text], input[type=search]") ||
    [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());

  function typeSize(element) {
    const matrix = element.getScreenCTM?.();
    const scale = matrix ? Math.hypot(matrix.a, matrix.b) : element.currentCSSZoom;
    return parseFloat(getComputedStyle(element).fontSize) * scale;
  }

  function checkType(size, element, kind = "text") {
    note(kind, SMALLEST - 0.05 - size, `${kind} of ${size.toFixed(1)} px in ${quote(element)}`);
  }

  function checkFigure(image) {
    const { width, height } = image.getBoundingClientRect();
    const shown = Math.min(width, (height * image.naturalWidth) / image.naturalHeight);
    if (Number(image.dataset.smallestType)) {
      checkType(shown * image.dataset.smallestType, image, "figure labels");
    } else note("figure", 1, "a figure does not record its type: refresh the notebook");
  }

  function checkInside(element, container) {
    const [box, room] = [element, container].map((each) => each.getBoundingClientRect());
    const past = {
      sideways: Math.max(room.left - box.left, box.right - room.right),
      downwards: box.bottom - room.bottom,
    };
    if (element.matches("pre")) past.sideways += element.scrollWidth - element.clientWidth;
    for (const [way, by] of Object.entries(past)) {
      note(way, by - 4, `overflows ${way} by ${Math.round(by)} px at ${quote(element)}`);
    }
  }

  for (const element of slide.querySelectorAll(":not(mjx-assistive-mml, mjx-assistive-mml *)")) {
    if (!element.checkVisibility()) continue;
    if (ownText(element)) checkType(typeSize(element), element);
    if (element.matches("img[data-smallest-type]")) checkFigure(element);
    if (element.matches("mjx-merror, mjx-mtext[style*='color: red']")) {
      note("formula", 1, `bad TeX in ${quote(element)}`);
    }
    // A plot clips its own marks, and a formula's parts stay inside it.
    if (element.matches(".column *:not(svg *, mjx-math *), h1, h2")) {
      checkInside(element, element.closest(".column") ?? slide);
    }
  }
  return [...faults.values()].map((fault) => fault.words);
})();
