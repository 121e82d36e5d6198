// Puts the parts that deferral.py left out in place, each when it comes into sight.
// packing.py describes the format of their packs.

/** The addresses of the latest result's downloads. Each holds its file in memory until revoked. */
const downloadAddresses = [];

/** Takes the compressed content off an element, and returns it as a `Response`. */
function unpack(holder) {
  const characters = atob(holder.dataset.packed);
  delete holder.dataset.packed;
  const bytes = new Uint8Array(characters.length);
  for (let place = 0; place < bytes.length; place += 1) bytes[place] = characters.charCodeAt(place);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate")));
}

async function unpackDownloads(article) {
  downloadAddresses.splice(0).forEach(URL.revokeObjectURL);
  for (const link of article.querySelectorAll("a[data-packed]")) {
    link.href = URL.createObjectURL(new Blob([await unpack(link).arrayBuffer()], { type: link.type }));
    downloadAddresses.push(link.href);
  }
}

class DeferredParts {
  /** `packs` has a list of markup for each kind of part. */
  constructor(packs) {
    this.packs = packs;
  }

  static async of(article) {
    const packs = {};
    for (const holder of article.querySelectorAll("template[data-packed]")) {
      packs[holder.dataset.kind] = (await unpack(holder).text()).split("\n<|>");
    }
    return new DeferredParts(packs);
  }

  /** A part, with recurring markup in place of each reference to it. */
  markup(kind, number) {
    return this.packs[kind][number].replace(/<@(\d+)>/g, (_, reference) => this.markup("recurring", reference));
  }

  /** Builds the parts under `scope` that no closed fold hides, and says whether there were any. */
  build(scope) {
    const isInSight = (placeholder) => !placeholder.closest("details:not([open])");
    const placeholders = [...scope.querySelectorAll("[data-part]")].filter(isInSight);
    for (const placeholder of placeholders) {
      placeholder.outerHTML = this.markup(...placeholder.dataset.part.split(" "));
    }
    // A part may hold a fold that starts open.
    if (placeholders.length) this.build(scope);
    return placeholders.length > 0;
  }
}
