import js from "@eslint/js";
import globals from "globals";

// Every .js and .mjs file of the project. A .mjs file is for Node; the rest run in a browser.
export default [
  { ignores: ["**/.*/", "_build/", "dist/", "**/*.min.js"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "smart"],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: ["**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
];
