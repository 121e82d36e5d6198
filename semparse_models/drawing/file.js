// Starts the filters of a file that `--to html` wrote.

const filters = addFilters(document.querySelector("article"));
addEventListener("hashchange", () => filters?.followAddress());
