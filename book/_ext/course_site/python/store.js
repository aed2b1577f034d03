// The runtime's files: downloaded once, and kept unpacked for later pages.
// Their names hold hashes of their content, so what is kept under a name is never out of date.

const fromSite = fetch.bind(self); // worker.js gives Pyodide another `fetch`

export async function openStore(folder) {
  const cache = await self.caches?.open(folder).catch(() => null); // none on plain http

  const read = async (name) => (await cache?.match(folder + name))?.arrayBuffer();
  const drop = async (name) => cache?.delete(folder + name);

  // A full disk costs only a slower start next time.
  async function keep(name, content) {
    await cache?.put(folder + name, new Response(content)).catch(() => {});
  }

  async function dropAllBut(names) {
    for (const request of (await cache?.keys()) ?? []) {
      if (!names.includes(request.url.slice(folder.length))) await cache.delete(request);
    }
  }

  // Return a promise of the contents of each list of files. A list is fetched after the one before.
  async function obtain(stages, onProgress) {
    const files = stages.flat();
    const kept = await Promise.all(files.map((file) => read(file.name)));
    const total = files.reduce((sum, file, i) => sum + (kept[i] ? 0 : file.size), 0);
    let loaded = 0;
    const count = (bytes) => onProgress((loaded += bytes), total);
    const fetched = async ({ name }) => {
      const content = await download(folder + name, cache ? "no-store" : "default", count);
      await keep(name, content);
      return content;
    };
    const contents = (stage) => Promise.all(stage.map((file) => kept[files.indexOf(file)] ?? fetched(file)));
    let before = Promise.resolve();
    return stages.map((stage) => (before = before.then(() => contents(stage))));
  }

  return { lasts: Boolean(cache), read, keep, drop, dropAllBut, obtain };
}

// Unpacking checks the length and the checksum, so a cut or garbled file is an error.
async function download(address, cache, count) {
  const response = await fromSite(address, { cache });
  if (!response.ok) throw new Error(`the site answered ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, output) {
      count(chunk.length);
      output.enqueue(chunk);
    },
  });
  const unpacked = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(unpacked).arrayBuffer();
}
