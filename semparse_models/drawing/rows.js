// Which rows and sentences a choice of filters leaves. A row is an event, a frame or a proposition.
// A choice is {threshold, status, actor, frame}, and an empty facet is one that is not chosen.

const FACETS = ["status", "actor", "frame"];

function confidenceOf(element) {
  return Number(element.dataset.confidence ?? 1);
}

/** A row's value for a facet, and how sure that is. It is on the row, or on a part of its summary. */
function readFacet(row, facet) {
  const selector = `[data-${facet}]`;
  const holder = row.matches(selector) ? row : row.firstElementChild?.querySelector(selector);
  if (!holder) return null;
  const name = holder.dataset[facet];
  // "Police" at the start of a sentence is the same actor as "police".
  const value = facet === "actor" ? name.toLowerCase() : name;
  return { name, value, confidence: Math.min(confidenceOf(row), confidenceOf(holder)) };
}

/** Reads the markup ahead, so that filtering a long file does not search it again. */
function readSentence(element) {
  return {
    element,
    ratedParts: element.querySelectorAll("mark[data-confidence], .kind[data-confidence]"),
    rows: [...element.querySelectorAll(".event, .frame, .proposition")].map((row) => ({
      element: row,
      isEvent: row.matches(".event"),
      confidence: confidenceOf(row),
      ...Object.fromEntries(FACETS.map((facet) => [facet, readFacet(row, facet)])),
    })),
  };
}

function valueOf(row, facet, threshold) {
  return row[facet] && row[facet].confidence >= threshold ? row[facet].value : null;
}

function matches(row, choice) {
  const hasValue = (facet) => !choice[facet] || valueOf(row, facet, choice.threshold) === choice[facet];
  return row.confidence >= choice.threshold && FACETS.every(hasValue);
}

/**
 * Each value of a facet, with the number of sentences that choosing it would leave.
 * The values of events come first, and the commonest first among those.
 */
function tally(sentences, facet, choice) {
  const otherFacets = { ...choice, [facet]: "" };
  const entries = new Map();
  for (const sentence of sentences) {
    for (const row of sentence.rows) {
      const value = valueOf(row, facet, choice.threshold);
      if (!value || !matches(row, otherFacets)) continue;
      if (!entries.has(value)) entries.set(value, { ...row[facet], sentences: new Set(), isEvent: false });
      entries.get(value).sentences.add(sentence);
      entries.get(value).isEvent ||= row.isEvent;
    }
  }
  return [...entries.values()]
    .map(({ name, value, sentences, isEvent }) => ({ name, value, isEvent, count: sentences.size }))
    .sort((first, second) => second.isEvent - first.isEvent || second.count - first.count);
}

function isNarrowed(choice) {
  return FACETS.some((facet) => choice[facet]);
}

/** Hides the rows and roles of a sentence that the choice leaves out, and returns the matching rows. */
function showRows({ rows, ratedParts }, choice) {
  const matching = rows.filter((row) => matches(row, choice));
  for (const row of rows) {
    // Frames and propositions are the detail behind an event, so its filters do not hide them.
    const isKept = row.isEvent ? matching.includes(row) : row.confidence >= choice.threshold;
    row.element.hidden = !isKept;
    row.element.classList.toggle("chosen", isNarrowed(choice) && !row.isEvent && matching.includes(row));
  }
  for (const part of ratedParts) part.classList.toggle("unsure", confidenceOf(part) < choice.threshold);
  return matching;
}

/** Hides what the choice leaves out, and returns the number of sentences that remain. */
function showMatches(sentences, choice) {
  let shown = 0;
  for (const sentence of sentences) {
    const matching = showRows(sentence, choice);
    sentence.element.hidden = isNarrowed(choice) && !matching.length;
    if (sentence.element.hidden) continue;
    shown += 1;
    // A frame that is no event would otherwise match out of sight.
    if (isNarrowed(choice) && !matching.some((row) => row.isEvent)) matching[0].element.closest(".view").open = true;
  }
  return shown;
}
