// Builds the content of a fold when it is first opened. deferral.py says why it waits until then.

function buildDeferred(fold) {
  const waiting = fold.open && fold.querySelector(":scope > noscript");
  if (waiting) waiting.outerHTML = waiting.textContent;
}

function buildFoldsAsTheyOpen(article) {
  // This event does not bubble, so it is caught on its way down.
  article.addEventListener("toggle", (event) => buildDeferred(event.target), { capture: true });
  article.querySelectorAll("details[open]").forEach(buildDeferred);
}
