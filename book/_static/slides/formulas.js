// MathJax's settings for a deck. It reads them as it loads.
window.MathJax = {
  chtml: { matchFontHeight: false },
  options: { enableMenu: false, ignoreHtmlClass: "mathjax_ignore|notes|dataframe" },
  startup: {
    ready() {
      // An index of an index is as large as the index, so that the back row can read it.
      window.MathJax._.core.MmlTree.MmlNodes.math.MmlMath.defaults.scriptminsize = "0.707em";
      window.MathJax.startup.defaultReady();
    },
  },
};
