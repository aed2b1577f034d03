// Download saves a file, whatever type a server gives it, and from the disk too.

// The script that stands beside each page's source calls this.
window.saveDownload = ([name, text, placeholder]) => {
  const { href } = new URL(document.documentElement.dataset.content_root, location);
  // These would end a Markdown link, or mean something to the shell that runs pip.
  const site = href.replace(/[()$]/g, (sign) => `%${sign.charCodeAt().toString(16)}`);
  const blank = text.replaceAll(placeholder, site);
  const content = window.mlcourseWithAnswers?.(blank) ?? blank; // on a page that has editors
  const file = new Blob([content], { type: "application/octet-stream" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name }).click();
};

for (const link of document.querySelectorAll(".dropdown-download-buttons a")) {
  link.download = "";
  link.removeAttribute("target");
}

document.querySelector(".btn-download-source-button")?.addEventListener("click", (event) => {
  event.preventDefault();
  const { href } = event.currentTarget;
  const script = Object.assign(document.createElement("script"), { src: `${href}.js` });
  script.onerror = () => location.assign(href);
  document.head.append(script);
});
