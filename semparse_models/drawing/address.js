// The page's state lives in the fragment of its address, which a browser never sends to a server.

function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  // Older links name an actor, which may be several conjuncts. The first stands for them all.
  if (fields.has("actor") && !fields.has("participant")) {
    fields.set("participant", fields.get("actor").split("; ")[0]);
  }
  fields.delete("actor");
  return fields;
}

/** The present fragment, with these fields set and the empty ones removed. */
function addressWith(changes) {
  const fields = readAddress();
  for (const [name, value] of Object.entries(changes)) {
    if (value) fields.set(name, value);
    else fields.delete(name);
  }
  return `#${fields}`;
}

/** Changes these fields, without adding a step for Back. */
function amendAddress(changes) {
  history.replaceState(history.state, "", addressWith(changes));
}

/**
 * Adds the present filters, and any `fields`, to the link of a sentence that an event has reached.
 * Rewriting every link at each choice would be slow. Returns the link, if the event has one.
 */
function updateSentenceLink(event, fields = {}) {
  const link = event.target.closest("a.number");
  if (link) link.href = addressWith({ ...fields, sentence: link.textContent });
  return link;
}
