// Print in the light theme, with solutions and answers unfolded, and then put the page back.

{
  const settings = document.documentElement.dataset;
  let folded = [];

  const toPaper = () => {
    settings.theme = "light";
    folded.push(...document.querySelectorAll("details:is(.solution, .sd-dropdown):not([open])"));
    for (const details of folded) details.open = true;
  };

  const toScreen = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    settings.theme = settings.mode === "auto" ? system : settings.mode;
    for (const details of folded) details.open = false;
    folded = [];
  };

  // Browsers differ in which of these they send.
  addEventListener("beforeprint", toPaper);
  addEventListener("afterprint", toScreen);
  matchMedia("print").addEventListener("change", ({ matches }) => (matches ? toPaper : toScreen)());
}
