// Join JavaScript modules into the single scripts that the Python packages put inside a page.
// The results are committed, so that a wheel builds without npm. With --check nothing is
// written, and the command fails if one of them is out of date.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

// Each bundle, and the module from which it starts.
const BUNDLES = {
  "mlcourse/widgets/player/page.min.js": "mlcourse/widgets/player/page.js",
  "mlcourse/widgets/player/jupyter.min.js": "mlcourse/widgets/player/jupyter.js",
  "mlgrader/pages/marking.min.js": "mlgrader/pages/marking.js",
};

for (const [bundle, entry] of Object.entries(BUNDLES)) {
  const banner = { js: `// Made from ${entry} by "make bundle".` };
  const options = { entryPoints: [entry], bundle: true, minify: true, format: "esm", banner, write: false };
  const [{ text }] = buildSync(options).outputFiles;
  if (!process.argv.includes("--check")) writeFileSync(bundle, text);
  else if (!existsSync(bundle) || readFileSync(bundle, "utf8") !== text) {
    console.error(`${bundle} is out of date. Run "make bundle", and commit it.`);
    process.exitCode = 1;
  }
}
