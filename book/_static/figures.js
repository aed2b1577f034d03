// A tap opens a figure at full size. On a phone the reader pans across it.

function openFigure(image) {
  const viewer = Object.assign(document.createElement("dialog"), { className: "figure-viewer" });
  const close = Object.assign(document.createElement("button"), { textContent: "Close" });
  const copy = Object.assign(new Image(), { src: image.src, alt: image.alt });
  const drawn = Number(image.getAttribute("width")) || image.naturalWidth;
  copy.style.setProperty("--drawn", `${drawn}px`);
  copy.style.setProperty("--ratio", image.naturalWidth / image.naturalHeight);
  viewer.ariaLabel = "Figure at full size";
  viewer.append(close, copy);
  viewer.onclick = () => viewer.close();
  // The viewer has a place in the history, so that Back closes it and stays in the chapter.
  const onBack = new AbortController();
  history.pushState({ ...history.state, figure: true }, "");
  addEventListener("popstate", () => viewer.close(), { signal: onBack.signal });
  viewer.onclose = () => {
    onBack.abort();
    viewer.remove();
    if (history.state?.figure) history.back();
  };
  viewer.onkeydown = (event) => event.stopPropagation(); // or the arrows would turn the page
  document.body.append(viewer);
  viewer.showModal();
}

for (const image of document.querySelectorAll(".bd-article img:not(a img)")) {
  const button = Object.assign(document.createElement("button"), { className: "figure-opener" });
  button.title = "Open at full size";
  button.onclick = () => openFigure(image);
  image.replaceWith(button);
  button.append(image);
}
