// The table that sets an essay's measures against its peers' 5th, 25th, 50th, 75th and 95th percentiles.

const DIGITS = { count: 0, words: 1, levels: 1 };

function formatMeasure(value, unit) {
  if (value === null) return "–";
  if (unit === "share") return `${(100 * value).toFixed(1)}%`;
  return value.toFixed(DIGITS[unit] ?? 2);
}

function addMeasureRow(body, { name, meaning, unit }, value, percentiles) {
  const row = body.insertRow();
  const label = makeElement("th", "", ["words", "levels", "Zipf"].includes(unit) ? `${meaning} (${unit})` : meaning);
  Object.assign(label, { scope: "row", title: `Column in the spreadsheet: ${name}` });
  const usual = makeElement("td", "number peer");
  const standing = makeElement("td", "peer standing");
  row.append(label, makeElement("td", "number", formatMeasure(value, unit)), usual, standing);
  if (!percentiles || value === null) return;

  const [lowest, from, , to, highest] = percentiles;
  const [start, end] = [Math.min(lowest, value), Math.max(highest, value)];
  const track = makeElement("span", "track");
  for (const [property, place] of Object.entries({ from, to, at: value })) {
    track.style.setProperty(`--${property}`, `${end > start ? (100 * (place - start)) / (end - start) : 50}%`);
  }
  // The word must agree with the figures as they are shown.
  const shown = [from, value, to].map((figure) => formatMeasure(figure, unit));
  const [low, own, high] = shown.map(parseFloat);
  usual.textContent = `${shown[0]} to ${shown[2]}`;
  standing.append(track, own < low ? "lower" : own > high ? "higher" : "usual");
}

function fillComparison(section, { measures, main }, values, peers) {
  section.classList.toggle("alone", !peers);
  section.querySelector("p").textContent = peers
    ? `Compared with ${peers.description}. “Usual” is the range of their middle half. Higher is not always better.`
    : "There are no essays in the same band to compare it with.";
  const table = section.querySelector("table");
  const further = table.cloneNode(true);
  const add = (target, n) => addMeasureRow(target.tBodies[0], measures[n], values[n], peers?.percentiles[n]);
  for (const name of main) add(table, measures.findIndex((measure) => measure.name === name));

  const details = section.querySelector("details");
  const addFurther = () => measures.forEach((measure, n) => main.includes(measure.name) || add(further, n));
  details.append(further);
  details.addEventListener("toggle", addFurther, { once: true });
}
