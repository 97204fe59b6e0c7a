// Moves between the overview and the essays' pages, and decides what is printed.

// Past this, the browser's own print command gives the overview alone, not a frozen window and a ream of paper.
const MOST_PAGES_UNASKED = 300;

function startReport(report) {
  const find = (selector) => report.querySelector(selector);
  const copy = (selector) => find(selector).content.firstElementChild.cloneNode(true);
  const comparison = JSON.parse(report.dataset.comparison);
  const sources = new Map(Array.from(report.querySelectorAll("noscript"), (page) => [page.dataset.essay, page]));
  const shownKinds = new Set(Array.from(copy("#switches").querySelectorAll(":checked"), (box) => box.value));
  const listed = () => Array.from(report.querySelectorAll("#class tbody tr:not([hidden]) a"), (a) => a.hash.slice(1));
  const pages = find("#pages");
  let current = null;

  function buildPage(id) {
    const page = document.createRange().createContextualFragment(sources.get(id).textContent).firstElementChild;
    const text = page.querySelector(".text");
    if (text) {
      const switches = copy("#switches");
      const offsets = { gaps: JSON.parse(text.dataset.gaps) };
      for (const box of switches.querySelectorAll("input")) {
        offsets[box.value] = JSON.parse(text.dataset[box.value]);
        box.checked = shownKinds.has(box.value);
        box.parentElement.querySelector(".count").textContent = `(${offsets[box.value].length / 2})`;
      }
      highlight(text, offsets);
      text.before(switches);
    }
    if (page.dataset.values) {
      const section = page.appendChild(copy("#comparison"));
      section.querySelector("h2").dataset.name = page.querySelector("h1").textContent;
      fillComparison(section, comparison, JSON.parse(page.dataset.values), comparison.peers[page.dataset.peers]);
    }
    return page;
  }

  function show(id) {
    const previous = current;
    current = sources.size === 1 ? "essay-1" : sources.has(id) ? id : null;
    find("#overview").hidden = Boolean(current);
    find("#essay-tools").hidden = !current;
    pages.replaceChildren(...(current ? [buildPage(current)] : []));
    find("#previous").disabled = !neighbour(-1);
    find("#next").disabled = !neighbour(1);
    if (!current) return find(`#class a[href="#${previous}"]`)?.focus();
    // Whoever is stepping through the essays by keyboard stays on the button.
    if (!document.activeElement.matches("#previous:enabled, #next:enabled")) {
      pages.querySelector("h1").focus({ preventScroll: true });
    }
    find("#essay-tools").scrollIntoView();
  }

  function neighbour(step) {
    const ids = listed();
    return ids[ids.indexOf(current) + step];
  }

  function filter() {
    const fold = (text) => text.normalize("NFKC").toLowerCase();
    const wanted = fold(find("#filter").value.trim());
    for (const row of find("#class").tBodies[0].rows) {
      row.hidden = !Array.from(row.cells).some((cell) => !cell.matches(".number") && fold(cell.textContent).includes(wanted));
    }
    find("#shown").textContent = wanted ? `${listed().length} of ${sources.size} shown` : "";
  }

  function printOnly(part) {
    report.dataset.print = part;
    window.print();
  }

  // These are assigned, not added, so that a later report on the web page takes this one's place.
  window.onhashchange = () => show(location.hash.slice(1));
  window.onbeforeprint = () => {
    const asked = report.dataset.print ?? (listed().length <= MOST_PAGES_UNASKED ? "all" : "overview");
    if (!current && asked !== "overview") pages.replaceChildren(...listed().map(buildPage));
  };
  window.onafterprint = () => {
    delete report.dataset.print;
    if (!current) pages.replaceChildren();
  };
  pages.onchange = ({ target }) => {
    shownKinds[target.checked ? "add" : "delete"](target.value);
    pages.dataset.show = [...shownKinds].join(" ");
  };
  find("#filter").oninput = filter;
  find("#previous").onclick = () => (location.hash = neighbour(-1));
  find("#next").onclick = () => (location.hash = neighbour(1));
  find("#print-overview").onclick = () => printOnly("overview");
  find("#print-pages").onclick = find("#print-page").onclick = () => printOnly("pages");

  pages.dataset.show = [...shownKinds].join(" ");
  find("#class-tools").hidden = false;
  report.classList.toggle("single", sources.size === 1);
  show(location.hash.slice(1));
}

document.querySelectorAll("#report").forEach(startReport);
