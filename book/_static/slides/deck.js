/* global MathJax, Reveal, RevealNotes, remotePlugin */
// Start a deck, once its steppers are mounted.

const SLIDE = { width: 1920, height: 1080 };

// A build without npm has no reveal.js: the slides stand one under another, as wide as the window.
function startScrolling() {
  const fit = () => document.body.style.setProperty("--zoom", innerWidth / SLIDE.width);
  document.documentElement.classList.add("scrolling");
  addEventListener("resize", fit);
  fit();
}

// A derivation or a table is as large as its slide allows, down to a size that can still be read.
function enlarge(selector, largest, smallest) {
  for (const block of document.querySelectorAll(selector)) {
    const column = block.closest(".column");
    for (let size = largest; size >= smallest; size -= 4) {
      block.style.fontSize = `${size}px`;
      const wide = block.scrollWidth > column.clientWidth || wrapsBadly(block);
      if (!wide && column.scrollHeight <= column.clientHeight) break;
    }
  }
}

// Whether the formulas leave a reason too little room to fit on two lines.
function wrapsBadly(derivation) {
  return [...derivation.querySelectorAll(".reason")].some((reason) => reason.offsetHeight > 100);
}

// The speaker's window has no MathJax, so the notes' formulas go there as MathML.
function typesetNotes() {
  for (const formula of document.querySelectorAll(".notes .math")) {
    formula.innerHTML = MathJax.tex2mml(formula.textContent.trim().slice(2, -2), { display: false });
  }
}

// The speaker's window holds copies of the deck, which know nothing of what has been dragged here.
// Left to reveal.js they would pull the lecture to their own frame. So they send only their keys.
function speakerOptions() {
  if (location.search.includes("receiver")) {
    document.body.inert = true;
    const passOn = ({ keyCode }) => {
      top.opener.postMessage({ speakerKey: keyCode }, "*");
      return false;
    };
    return { keyboardCondition: passOn };
  }
  addEventListener("message", ({ data }) => {
    if (!data?.speakerKey) return;
    document.activeElement.blur(); // reveal.js ignores keys while a slider has the focus
    Reveal.triggerKey(data.speakerKey);
  });
  return { postMessage: false };
}

async function startReveal() {
  const slides = [...document.querySelectorAll(".slides > section")];
  for (const slide of slides) {
    slide.dataset.timing = 60 * slide.querySelector(".notes").dataset.minutes;
  }
  // Every slide stays laid out, so that it is ready to print; only the one on show takes the focus.
  const focusOnShow = ({ currentSlide }) => {
    for (const slide of slides) slide.inert = slide !== currentSlide && !Reveal.isOverview();
  };
  for (const type of ["ready", "slidechanged", "overviewshown", "overviewhidden"]) {
    document.addEventListener(type, focusOnShow);
  }
  await Reveal.initialize({
    ...SLIDE,
    ...speakerOptions(),
    margin: 0,
    minScale: 0.05,
    maxScale: 4,
    center: false,
    display: "flex",
    viewDistance: slides.length,
    mobileViewDistance: slides.length,
    scrollActivationWidth: null,
    transition: "none",
    controls: false,
    hash: true,
    hashOneBasedIndex: true,
    defaultTiming: 60,
    plugins: [RevealNotes, remotePlugin],
  });
}

addEventListener("DOMContentLoaded", async () => {
  await (window.Reveal ? startReveal() : startScrolling());
  await MathJax.startup.promise;
  enlarge(".derivation", 56, 36);
  enlarge(".column:not(:has(figure, .mlcourse-stage)) table", 48, 32);
  typesetNotes();
});
