// The page's state lives in the fragment of its address, which a browser never sends to a server.

function readAddress() {
  return new URLSearchParams(location.hash.slice(1));
}

/** Sets these fields and removes the empty ones, without adding a step for Back. */
function amendAddress(changes) {
  const fields = readAddress();
  for (const [name, value] of Object.entries(changes)) {
    if (value) fields.set(name, value);
    else fields.delete(name);
  }
  history.replaceState(history.state, "", `#${fields}`);
}
