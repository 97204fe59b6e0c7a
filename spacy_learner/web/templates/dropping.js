// The files of a drop, each with its path below what was dropped.

async function filesBelow(entry) {
  const call = (owner, method) => new Promise((resolve, reject) => owner[method](resolve, reject));
  if (entry.isFile) return [{ path: entry.fullPath.slice(1), file: await call(entry, "file") }];
  const reader = entry.createReader();
  const found = [];
  // A folder's entries come a hundred at a time.
  for (let batch; (batch = await call(reader, "readEntries")).length; ) {
    found.push(...(await Promise.all(batch.filter((child) => !child.name.startsWith(".")).map(filesBelow))));
  }
  return found.flat();
}

async function droppedFiles(transfer) {
  const items = Array.from(transfer.items).filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesBelow(entry) : [{ path: file.name, file }];
  });
  return (await Promise.all(found)).flat();
}
