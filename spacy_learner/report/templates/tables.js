"use strict";
// A button in a heading of a table.sortable sorts by that column: by each cell's data-sort, else by its text.

function sortKey(cell) {
  const key = cell.dataset.sort ?? cell.textContent.trim();
  if (key === "" || key === "–") return null;
  return Number.isFinite(Number(key)) ? Number(key) : key;
}

function sortTable(heading) {
  const table = heading.closest("table");
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction === 1 ? "ascending" : "descending");

  const collator = new Intl.Collator(undefined, { numeric: true });
  const body = table.tBodies[0];
  const rows = Array.from(body.rows, (row) => ({ row, key: sortKey(row.cells[heading.cellIndex]) }));
  const numeric = rows.every(({ key }) => typeof key !== "string");
  rows.sort((a, b) => {
    if (a.key === null || b.key === null) return (a.key === null) - (b.key === null); // empty cells stay last
    return direction * (numeric ? a.key - b.key : collator.compare(a.key, b.key));
  });
  body.replaceChildren();
  for (const { row } of rows) body.append(row);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest(".sortable thead button");
  if (button) sortTable(button.closest("th"));
});
