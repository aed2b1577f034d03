// Download the runtime's files once, and keep them unpacked for later pages.

// The names hold hashes of the content, so a file that is kept under one is never out of date.
export async function obtain(folder, files, onProgress) {
  const store = await self.caches?.open(folder).catch(() => null); // none on plain http
  const address = (file) => folder + file.name;
  const kept = await Promise.all(files.map((file) => store?.match(address(file))));
  const total = files.reduce((sum, file, i) => sum + (kept[i] ? 0 : file.size), 0);
  let loaded = 0;
  const count = (bytes) => onProgress((loaded += bytes), total);

  const contents = await Promise.all(
    files.map(async (file, i) => {
      if (kept[i]) return kept[i].arrayBuffer();
      const content = await download(address(file), store ? "no-store" : "default", count);
      // A full disk costs only another download.
      await store?.put(address(file), new Response(content)).catch(() => {});
      return content;
    }),
  );
  if (store && total) await dropAllBut(store, files.map(address));
  return contents;
}

// Unpacking checks the length and the checksum, so a cut or garbled file is an error.
async function download(address, cache, count) {
  const response = await fetch(address, { cache });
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

async function dropAllBut(store, addresses) {
  for (const request of await store.keys()) {
    if (!addresses.includes(request.url)) await store.delete(request);
  }
}
