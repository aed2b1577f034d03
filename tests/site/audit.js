// The page's serious faults of accessibility, by axe. test_pages.py evaluates this.
async () => {
  /* global axe */
  // Contrast is most of axe's time, and a page has thousands of tokens in a hundred styles. So it
  // measures the first few texts of each look: a style, inside the same styles all the way up.
  const FEW = 3;
  const [looks, lookOf, sample] = [new Map(), new Map(), new Set()];
  for (const element of document.querySelectorAll(":not(mjx-container *), mjx-utext")) {
    const { color, background, opacity, font, textShadow, position } = getComputedStyle(element);
    const key = [lookOf.get(element.parentElement), color, background, opacity, font, textShadow, position].join();
    if (!looks.has(key)) looks.set(key, { id: looks.size, texts: 0 });
    lookOf.set(element, looks.get(key).id);
    const hasText = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && /[\p{L}\p{N}]/u.test(node.data));
    if (hasText && element.checkVisibility() && looks.get(key).texts++ < FEW) sample.add(element);
  }
  const { matches } = axe.utils.getRule("color-contrast");
  const inSample = (element, ...more) => sample.has(element) && matches(element, ...more);
  axe.configure({ rules: [{ id: "color-contrast", matches: inSample }] });
  const { violations } = await axe.run({
    preload: false, // it fails on file://
    resultTypes: ["violations"],
    rules: { region: { enabled: false } }, // slow, and never serious
  });
  axe.configure({ rules: [{ id: "color-contrast", matches }] });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`));
};
