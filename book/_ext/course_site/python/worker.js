// Start Python, then hand each request to the `answer` function of one of its modules.
/*! Holds Pyodide, unchanged, under the Mozilla Public License 2.0. Its source: pyodide.org */

import { unzipSync } from "fflate";
import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { info } from "pyodide/pyodide-lock.json";

import { openStore } from "./store.js";

const PACKAGES = "/packages";
// What NumPy and mlcourse import from the standard library, beyond what Pyodide does.
const STANDARD = "ctypes, datetime, numbers, pickle, platform, secrets, sysconfig";

async function start({ folder, files }) {
  const store = await openStore(folder);
  // Python's own files come first, so that it can boot while the packages are on their way.
  const stages = [[files.wasm, files.stdlib], [files.wheels, files.mlcourse]];
  const snapshot = `snapshot-of-${files.worker.name}-${files.stdlib.name}`;
  await store.dropAllBut([snapshot, ...stages.flat().map((file) => file.name)]);
  const [own, later] = await store.obtain(stages, (loaded, total) => postMessage({ loaded, total }));
  const booted = Promise.all([own, store.read(snapshot)]).then(([[wasm, stdlib], memory]) => {
    // Pyodide fetches these two for itself. It gets them from here, and nothing else from anywhere.
    const held = { "pyodide.asm.wasm": wasm, "python_stdlib.zip": stdlib };
    const headers = { "Content-Type": "application/wasm" };
    self.fetch = async (url) => new Response(held[`${url}`.split("/").pop()], { headers });
    return boot(folder, store, snapshot, memory);
  });
  const [pyodide, packages] = await Promise.all([booted, later]);
  for (const zip of packages) unpack(zip, pyodide.FS, PACKAGES);
  pyodide.runPython(`import sys; sys.path.insert(0, "${PACKAGES}"); import numpy`);
  return pyodide;
}

// Booting is half of a start, so the first boot keeps a snapshot of its memory for later pages.
// It holds the standard library alone: Pyodide cannot restore a compiled module such as NumPy.
async function boot(folder, store, name, memory) {
  const pyodide = await loadPyodide({
    indexURL: folder,
    createPyodideModule,
    lockFileContents: { info, packages: {} },
    stdin: () => null, // input() meets the end of the file
    ...(memory ? { _loadSnapshot: memory } : { _makeSnapshot: true }),
  }).catch(async (error) => {
    await store.drop(name); // so that Try again boots afresh
    throw error;
  });
  if (!memory && store.lasts) {
    pyodide.runPython(`import ${STANDARD}`);
    await store.keep(name, pyodide.makeMemorySnapshot());
  }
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
    // Of a Python traceback, the last line says most.
    postMessage({ failure: `${error.message ?? error}`.trim().split("\n").pop() });
  }
};
