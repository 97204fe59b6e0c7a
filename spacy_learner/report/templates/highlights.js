// Cuts a text wherever a span starts or ends, and gives each piece the classes of the spans that cover it.
// Pieces, unlike nested elements, can show spans that cross one another.

const BRACKETED = "finite_clauses";
const STRIPED = "t_units";

function spanEdges(offsetsByGroup) {
  const edges = [];
  for (const [group, offsets] of Object.entries(offsetsByGroup)) {
    offsets.forEach((at, index) => edges.push({ at, group, step: index % 2 ? -1 : 1 }));
  }
  return edges.sort((a, b) => a.at - b.at || a.step - b.step);
}

function makeElement(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function highlight(element, offsetsByGroup) {
  const characters = Array.from(element.textContent); // offsets count code points, a string's indices do not
  const depths = Object.fromEntries(Object.keys(offsetsByGroup).map((group) => [group, 0]));
  const pieces = document.createDocumentFragment();
  let done = 0;
  let stripes = 0;
  let opening = 0;
  for (const { at, group, step } of [...spanEdges(offsetsByGroup), { at: characters.length }]) {
    if (at > done) {
      const covering = Object.keys(depths).filter((name) => depths[name] > 0);
      if (depths[STRIPED] > 0 && stripes % 2 === 0) covering.push("even");
      const piece = makeElement("span", covering.join(" "), characters.slice(done, at).join(""));
      if (opening) piece.dataset.opens = "[".repeat(opening);
      pieces.append(piece);
      done = at;
      opening = 0;
    }
    if (group) depths[group] += step;
    if (group === STRIPED && step > 0) stripes += 1;
    if (group === BRACKETED && step > 0) opening += 1;
    if (group === BRACKETED && step < 0) pieces.lastChild.dataset.closes = `${pieces.lastChild.dataset.closes ?? ""}]`;
  }
  element.replaceChildren(pieces);
}
