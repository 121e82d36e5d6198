// Which rows and sentences a choice of filters leaves.
// A row is an event, a frame, a proposition, or the line that says how an entity is mentioned.
// A choice is {threshold, status, participant, frame}, and an empty facet is one that is not chosen.

const FACETS = ["status", "participant", "frame"];

function confidenceOf(element) {
  return Number(element.dataset.confidence ?? 1);
}

/** An element names one status or frame, but each conjunct of a participant, with any type. */
function valuesOn(holder, facet) {
  const text = holder.dataset[facet];
  if (facet !== "participant") return [{ name: text, value: text }];
  const types = holder.dataset.type?.split("; ") ?? [];
  // "Police" at the start of a sentence is the same participant as "police".
  return text.split("; ").map((name, place) => ({ name, value: name.toLowerCase(), type: types[place] }));
}

/** A row's values for a facet, and how sure each is. They are on the row, or on parts of its summary. */
function readFacet(row, facet) {
  const selector = `[data-${facet}]`;
  const holders = row.matches(selector) ? [row] : (row.firstElementChild?.querySelectorAll(selector) ?? []);
  return [...holders].flatMap((holder) => {
    const confidence = Math.min(confidenceOf(row), confidenceOf(holder));
    return valuesOn(holder, facet).map((value) => ({ ...value, confidence }));
  });
}

/** Reads the markup ahead, so that filtering a long file does not search it again. */
function readSentence(element) {
  return {
    element,
    ratedParts: element.querySelectorAll("mark[data-confidence], .kind[data-confidence]"),
    rows: [...element.querySelectorAll(".event, .mention, .frame, .proposition")].map((row) => ({
      element: row,
      isEvent: row.matches(".event"),
      isMention: row.matches(".mention"),
      confidence: confidenceOf(row),
      ...Object.fromEntries(FACETS.map((facet) => [facet, readFacet(row, facet)])),
    })),
  };
}

function valuesOf(row, facet, threshold) {
  return row[facet].filter(({ confidence }) => confidence >= threshold);
}

function matches(row, choice) {
  const hasValue = (facet) =>
    !choice[facet] || valuesOf(row, facet, choice.threshold).some(({ value }) => value === choice[facet]);
  return row.confidence >= choice.threshold && FACETS.every(hasValue);
}

/**
 * Each value of a facet, with the number of sentences that choosing it would leave, commonest first.
 * The frames of events come before other frames.
 */
function tally(sentences, facet, choice) {
  const otherFacets = { ...choice, [facet]: "" };
  const entries = new Map();
  for (const sentence of sentences) {
    for (const row of sentence.rows.filter((row) => row[facet].length && matches(row, otherFacets))) {
      for (const { name, value, type } of valuesOf(row, facet, choice.threshold)) {
        if (!entries.has(value)) entries.set(value, { name, value, sentences: new Set(), isEvent: false });
        const entry = entries.get(value);
        entry.sentences.add(sentence);
        entry.isEvent ||= row.isEvent;
        entry.type ||= type;
      }
    }
  }
  const counted = [...entries.values()]
    .map(({ sentences, ...entry }) => ({ ...entry, count: sentences.size }))
    .sort((first, second) => second.count - first.count);
  if (facet !== "participant") return counted.sort((first, second) => second.isEvent - first.isEvent);
  // A thing that is only mentioned, such as "Monday", is no participant.
  return counted.filter(({ value, isEvent, type }) => isEvent || type || value === choice[facet]);
}

/** The participant that an address means. A link may say "sam" where the list has "Sam Ortiz". */
function participantNamed(name, participants) {
  const wanted = name.toLowerCase();
  if (!wanted || participants.some(({ value }) => value === wanted)) return wanted;
  return participants.find(({ value }) => ` ${value} `.includes(` ${wanted} `))?.value ?? wanted;
}

function isNarrowed(choice) {
  return FACETS.some((facet) => choice[facet]);
}

/** Hides the rows and roles of a sentence that the choice leaves out, and returns the matching rows. */
function showRows({ rows, ratedParts }, choice) {
  const matching = rows.filter((row) => matches(row, choice));
  const hasMatchingEvent = matching.some((row) => row.isEvent);
  for (const row of rows) {
    if (row.isMention) {
      row.element.hidden = !choice.participant || hasMatchingEvent || !matching.includes(row);
      continue;
    }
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
    const isInSight = matching.some((row) => row.isEvent || row.isMention);
    if (isNarrowed(choice) && !isInSight) matching[0].element.closest(".view").open = true;
  }
  return shown;
}
