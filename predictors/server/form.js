// The served page's form. Each parsed text is a step in the browser's history, and is in its address.
// Edits that are not parsed yet are that step's draft, so they outlast a reload or Back.
// The draft is saved in each pause of the typing, so Back loses what was typed since the last pause.

const form = document.querySelector("form");
const box = document.getElementById("text");
const restoreButton = document.getElementById("restore");
const errorLine = document.getElementById("error");
const statusLine = document.getElementById("status");
const oldNotice = document.getElementById("old");
const result = document.getElementById("result");
const examples = [...form.querySelectorAll("button[value]")];

/** Browsers limit how often a page may write to its history, so typing is saved in its pauses. */
const PAUSE_MILLISECONDS = 250;
/** The longest text takes a small part of this, so a server that is still silent has hung. */
const PATIENCE_SECONDS = 60;

let drawnText = null;
let setAsideText = null;
let filters = null;
let request = null;
let pauseTimer = null;
let patienceTimer = null;

function markIfOld() {
  oldNotice.hidden = drawnText === null || drawnText === box.value;
}

function saveDraft(draft = box.value) {
  clearTimeout(pauseTimer);
  pauseTimer = null;
  history.replaceState({ draft }, "");
}

async function fetchDrawing(text, signal) {
  let response;
  try {
    response = await fetch("draw", { method: "POST", body: JSON.stringify(text), signal });
    if (response.ok) return await response.text();
  } catch {
    throw new Error("the server does not answer; is it still running?");
  }
  const refusal = await response.json().catch(() => ({ error: `status ${response.status}` }));
  throw new Error(refusal.error);
}

async function showDrawing(text, markup) {
  result.innerHTML = markup;
  drawnText = text;
  markIfOld();
  filters = addFilters(result.firstElementChild);
  // The panel of filters moves the sentences down, so the drawing is not finished without it.
  await filters?.followAddress();
}

/** On a phone, the form, the key and the keyboard fill the screen above the first sentence. */
function revealAnswer() {
  if (matchMedia("(hover: none)").matches) box.blur();
  if (result.querySelector(".linked")) return;
  const answer = result.querySelector(".sentence:not([hidden])") ?? result;
  answer.style.contentVisibility = "visible";
  const firstRow = answer.querySelector(".event:not([hidden]), .view > summary") ?? answer;
  if (firstRow.getBoundingClientRect().bottom > visualViewport.height) answer.scrollIntoView();
}

function report(status, problem = "") {
  statusLine.textContent = status;
  errorLine.textContent = problem && `Not parsed: ${problem}`;
}

function cancelRequest() {
  clearTimeout(patienceTimer);
  request?.abort();
  result.ariaBusy = "false";
  report("");
}

function giveUp() {
  cancelRequest();
  report("", `the server gave no answer in ${PATIENCE_SECONDS} seconds; try again, or restart it`);
}

/** Says whether it drew the text. If not, the result that was there stays. */
async function draw(text) {
  cancelRequest();
  request = new AbortController();
  const { signal } = request;
  result.ariaBusy = "true";
  report("Parsing…");
  patienceTimer = setTimeout(giveUp, PATIENCE_SECONDS * 1000);
  let problem = "";
  try {
    await showDrawing(text, await fetchDrawing(text, signal));
  } catch (error) {
    problem = error.message;
  }
  if (signal.aborted) return false;
  clearTimeout(patienceTimer);
  result.ariaBusy = "false";
  report(problem ? "" : "Parsed.", problem);
  return !problem;
}

/** `draft` is what the box should hold when Back returns to the step that this leaves. */
async function parse(draft = null) {
  const text = box.value;
  markIfOld();
  if (!text.trim()) return report("", "type some text first, or choose an example");
  if ([...text].length > Number(form.dataset.maxLength)) {
    // The server will refuse it, and an address might not hold it, so it stays a draft.
    saveDraft();
  } else if (text !== readAddress().get("text") || draft !== null) {
    saveDraft(draft);
    history.pushState(null, "", `#${new URLSearchParams({ text })}`);
  }
  // Someone who has gone on typing is left at the box.
  if ((await draw(text)) && box.value === text) revealAnswer();
}

/** Replaces the text as typing would, so that the browser's own undo can take it back. */
function replaceText(text) {
  const focused = document.activeElement;
  box.focus();
  box.select();
  if (!document.execCommand("insertText", false, text)) box.value = text;
  focused.focus();
}

/** Parses another text. If the box held one of the user's own, a button offers it back. */
function switchTo(text) {
  const typed = box.value;
  const isUsersOwn = typed.trim() !== "" && !examples.some(({ value }) => value === typed);
  if (isUsersOwn) setAsideText = typed;
  replaceText(text);
  restoreButton.hidden = setAsideText === null || setAsideText === text;
  parse(isUsersOwn ? typed : null);
}

/** Brings the page into line with its step in the history. */
function followHistory() {
  clearTimeout(pauseTimer);
  pauseTimer = null;
  cancelRequest();
  // A box rewrites line endings, so the text is read back from it.
  box.value = readAddress().get("text") ?? "";
  const text = box.value;
  box.value = history.state?.draft ?? text;
  if (!text) {
    result.replaceChildren();
    drawnText = filters = null;
  } else if (text === drawnText) {
    filters?.followAddress();
  } else {
    draw(text);
  }
  markIfOld();
}

/**
 * A link to a sentence must also say which text it is in. A long text in every link would take
 * much memory, so it is added to the one that the user reaches. Returns that link, if there is one.
 */
function completeSentenceLink(event) {
  return updateSentenceLink(event, { text: drawnText });
}

/** A sentence's link is followed here, so that its new step keeps the draft. */
function followSentenceLink(event) {
  const link = completeSentenceLink(event);
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  saveDraft();
  history.pushState(history.state, "", link.href);
  followHistory();
}

box.addEventListener("input", () => {
  markIfOld();
  statusLine.textContent = "";
  if (pauseTimer === null) saveDraft();
  clearTimeout(pauseTimer);
  pauseTimer = setTimeout(() => saveDraft(), PAUSE_MILLISECONDS);
});
box.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  parse();
});
for (const example of examples) example.addEventListener("click", () => switchTo(example.value));
restoreButton.addEventListener("click", () => {
  box.focus();
  switchTo(setAsideText);
});
result.addEventListener("pointerover", completeSentenceLink);
result.addEventListener("focusin", completeSentenceLink);
result.addEventListener("click", followSentenceLink);
addEventListener("beforeunload", () => {
  if (pauseTimer !== null) saveDraft();
});
addEventListener("popstate", followHistory);
followHistory();
