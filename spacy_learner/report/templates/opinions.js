// A button in the table of targets narrows the texts to those with an opinion on that target.

const chosen = document.getElementById("chosen");

function showTarget(button) {
  document.querySelector('[aria-pressed="true"]')?.setAttribute("aria-pressed", "false");
  button?.setAttribute("aria-pressed", "true");
  let shown = 0;
  for (const article of document.querySelectorAll("article")) {
    const opinions = Array.from(article.querySelectorAll("li"));
    for (const opinion of opinions) opinion.hidden = button !== null && opinion.dataset.target !== button.value;
    article.hidden = button !== null && opinions.every((opinion) => opinion.hidden);
    shown += !article.hidden;
  }
  chosen.hidden = button === null;
  chosen.firstChild.textContent = button ? `${button.textContent}: ${shown} text${shown === 1 ? "" : "s"}` : "";
  document.getElementById("texts").scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("#targets tbody button, #chosen button");
  if (button) showTarget(button.getAttribute("aria-pressed") === "false" ? button : null);
});
