// Sends the form, shows the progress, and puts the report that comes back into this page.

const element = (id) => document.getElementById(id);
const limits = JSON.parse(element("form").dataset.limits);
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
let chosen = [];
let request = null;

function tell(id, message) {
  Object.assign(element(id), { textContent: message, hidden: !message });
}

function choose(files) {
  // The same file, added twice, is one essay. Two students' files of one name are two.
  const identity = ({ path, file }) => `${path}/${file.size}/${file.lastModified}`;
  chosen = [...new Map(files.map((one) => [identity(one), one])).values()];
  const names = chosen.slice(0, 3).map(({ path }) => path).join(", ") + (chosen.length > 3 ? ", …" : "");
  element("chosen").textContent = chosen.length ? `${plural(chosen.length, "file")}: ${names}` : "";
  element("clear").hidden = !chosen.length;
}

async function* jsonLines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let piece; !(piece = await reader.read()).done; ) {
    const lines = piece.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

function offer(id, content) {
  URL.revokeObjectURL(element(id).href);
  element(id).href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
}

function showView(id) {
  for (const view of ["form", "result"]) element(view).hidden = view !== id;
}

function showResult({ report, tables, skipped }) {
  offer("html", report);
  for (const [form, encoded] of Object.entries(tables)) {
    offer(form, Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0)));
  }
  tell("skipped", skipped.length ? `Passed over, because it holds no essays: ${skipped.join(", ")}` : "");
  element("holder").replaceChildren(document.createRange().createContextualFragment(report).querySelector("#report"));
  // A step in the history, so that the browser's Back returns to the form.
  history.pushState(null, "", "#overview");
  showView("result");
  startReport(element("report"));
  element("report").querySelector("#overview:not([hidden]) h1")?.focus();
  scrollTo(0, 0);
}

async function analyze() {
  const form = new FormData(element("form"));
  for (const { path, file } of chosen) form.append("files", file, path);
  if (chosen.reduce((sum, { file }) => sum + file.size, 0) > limits.bytes) return tell("error", limits.too_large);
  element("status").textContent = "Reading…";
  // The address holds the token, if there is one.
  const response = await fetch(`report${location.search}`, { method: "POST", body: form, signal: request.signal });
  if (!response.ok) return tell("error", (await response.json()).detail);
  for await (const event of jsonLines(response)) {
    if (event.report) return showResult(event);
    Object.assign(element("progress"), { max: event.total, value: event.done });
    element("status").textContent = `${event.done.toLocaleString("en")} of ${plural(event.total, "essay")} done`;
  }
  throw new Error("the answer was cut short");
}

function setBusy(busy) {
  request = busy ? new AbortController() : null;
  element("cancel").hidden = element("progress").hidden = !busy;
  element("progress").removeAttribute("value");
  element("status").textContent = "";
}

element("form").onsubmit = async (event) => {
  event.preventDefault();
  if (request) return;
  tell("error", "");
  setBusy(true);
  try {
    await analyze();
  } catch {
    const advice = "Check that the server is still running. If a file has changed since you added it, add it again.";
    if (!request.signal.aborted) tell("error", `That did not work. ${advice}`);
  }
  setBusy(false);
};
element("cancel").onclick = () => {
  request.abort();
  element("analyze").focus();
};
element("choose").onclick = () => element("files").click();
element("files").onchange = ({ target }) => {
  choose([...chosen, ...Array.from(target.files, (file) => ({ path: file.name, file }))]);
  target.value = "";
};
element("clear").onclick = () => {
  choose([]);
  element("choose").focus();
};
element("again").onclick = () => {
  element("form").reset();
  choose([]);
  history.pushState(null, "", location.pathname + location.search);
  showView("form");
  element("text").focus();
};
addEventListener("popstate", () => showView(location.hash && element("report") ? "result" : "form"));

// Anywhere on the page: a drop beside the box would otherwise make the browser open the file in its place.
const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
document.ondragover = (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dragging");
};
document.ondragleave = () => document.body.classList.remove("dragging");
document.ondrop = async (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dragging");
  if (element("form").hidden) element("again").click();
  try {
    const dropped = await droppedFiles(event.dataTransfer);
    choose([...chosen, ...dropped]);
  } catch {
    tell("error", "Some of what you dropped could not be read, so nothing was added. Try it as a zip.");
  }
};
element("docs").search = location.search;
