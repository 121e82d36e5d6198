// Starts the filters of a file that `--to html` wrote.

const article = document.querySelector("article");
const filters = addFilters(article);
for (const type of ["pointerover", "focusin", "click"]) article.addEventListener(type, updateSentenceLink);
addEventListener("hashchange", () => filters?.followAddress());
