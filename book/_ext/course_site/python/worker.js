// Start Python, then hand each request to the `answer` function of one of its modules.
/*! Holds Pyodide, unchanged, under the Mozilla Public License 2.0. Its source: pyodide.org */

import { unzipSync } from "fflate";
import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { info } from "pyodide/pyodide-lock.json";

import { obtain } from "./downloads.js";

async function start({ folder, files }) {
  const [wasm, stdlib, ...packages] = await obtain(
    folder,
    [files.wasm, files.stdlib, files.wheels, files.mlcourse],
    (loaded, total) => postMessage({ loaded, total }),
  );
  // Pyodide fetches these two for itself. It gets them from here, and nothing else from anywhere.
  const held = { "pyodide.asm.wasm": wasm, "python_stdlib.zip": stdlib };
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (url) => new Response(held[`${url}`.split("/").pop()], { headers });
  const pyodide = await loadPyodide({
    indexURL: folder,
    createPyodideModule,
    stdin: () => null, // input() meets the end of the file
    lockFileContents: { info, packages: {} },
    fsInit: async (FS, { sitePackages }) => packages.forEach((zip) => unpack(zip, FS, sitePackages)),
  });
  pyodide.pyimport("numpy");
  return pyodide;
}

function unpack(zip, FS, folder) {
  for (const [name, content] of Object.entries(unzipSync(new Uint8Array(zip)))) {
    const path = `${folder}/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, content, { canOwn: true });
  }
}

let pyodide;

self.onmessage = async ({ data }) => {
  try {
    if (data.files) {
      pyodide = await start(data);
      postMessage({ reply: "true" });
    } else {
      postMessage({ reply: pyodide.pyimport(data.module).answer(data.request) });
    }
  } catch (error) {
    postMessage({ failure: error.message });
  }
};
