// A student's pictures and PDFs, on the page and enlarged.
import { byId, element } from "./view.js";

/** Insert rendered HTML, and open each PDF in it in the browser's own viewer. */
export function fill(box, html) {
  for (const old of box.querySelectorAll("iframe")) URL.revokeObjectURL(old.src);
  box.innerHTML = html;
  box.querySelectorAll("a.pdf").forEach(async (link) => {
    const src = URL.createObjectURL(await (await fetch(link.href)).blob());
    link.after(element("iframe", { src: `${src}#navpanes=0&view=FitH`, title: link.textContent }));
  });
}

/** A click in a PDF gives its viewer the keyboard. Take that back, so that the keys still mark. */
export function reclaimKeys() {
  setTimeout(() => {
    const { activeElement } = document;
    if (activeElement.matches("iframe")) {
      activeElement.closest("#work, #cells").focus({ preventScroll: true });
    }
  });
}

export function enlarge(picture) {
  drawTurned(picture, 0);
  let turns = 0;
  byId("turn").onclick = () => drawTurned(picture, ++turns);
  byId("zoom").showModal();
  byId("zoom").scrollTop = 0;
}

/** The picture is redrawn, because one that CSS turns would reach past where the box scrolls. */
function drawTurned(picture, quarters) {
  const { naturalWidth: width, naturalHeight: height } = picture;
  const canvas = byId("enlarged");
  [canvas.width, canvas.height] = quarters % 2 ? [height, width] : [width, height];
  const pen = canvas.getContext("2d");
  pen.translate(canvas.width / 2, canvas.height / 2);
  pen.rotate((quarters * Math.PI) / 2);
  pen.drawImage(picture, -width / 2, -height / 2);
}
