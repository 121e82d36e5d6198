// The panel of filters beside a result. Its state is read from the address, and written back to it.

/** A longer list is cut to this many entries until the reader asks for all. */
const SHORT_LIST = 8;
/** This many sentences fill more than a screen. */
const LAID_OUT_ABOVE = 10;

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

class Filters {
  constructor(article, parts) {
    const controls = document.getElementById("filters").content.cloneNode(true);
    this.panel = controls.querySelector(".filters");
    this.showing = controls.querySelector(".showing");
    this.slider = this.panel.querySelector("[type=range]");
    this.article = article;
    this.parts = parts;
    this.sentences = [...article.querySelectorAll(".sentence")].map(readSentence);
    this.participants = tally(this.sentences, "participant", { threshold: 0 });
    this.wholeLists = new Set();
    this.unfolded = [];

    // On a narrow screen the panel stands above the sentences, so it starts folded.
    this.panel.open = matchMedia("(min-width: 60rem)").matches;
    this.slider.closest("label").hidden = !article.querySelector("[data-confidence]");
    this.slider.addEventListener("input", () => this.show());
    this.slider.addEventListener("change", () => this.choose({ confidence: Number(this.slider.value) }));
    this.showing.querySelector("button").addEventListener("click", () => {
      this.choose({ status: "", participant: "", frame: "", confidence: "" });
      this.panel.querySelector("summary").focus();
    });
    // This event does not bubble, so it is caught on its way down.
    article.addEventListener("toggle", (event) => this.build(event.target), { capture: true });
    this.addViewSwitches();
    article.querySelector(".documents").before(controls);
    article.classList.add("filtered");
  }

  /** Builds the content of a fold that has opened, and filters the new rows. */
  build(fold) {
    if (!this.parts.build(fold)) return;
    const element = fold.closest(".sentence");
    const sentence = this.sentences.find((sentence) => sentence.element === element);
    showRows(Object.assign(sentence, readSentence(element)), this.choice());
  }

  addViewSwitches() {
    const group = this.panel.querySelector(".unfold");
    const names = new Set([...this.article.querySelectorAll(".view")].map((view) => view.dataset.view));
    for (const name of names) {
      group.append(element("label", {}, element("input", { type: "checkbox", value: name }), ` ${name}`));
    }
    group.hidden = !names.size;
    group.addEventListener("change", () => {
      this.choose({ open: [...group.querySelectorAll(":checked")].map((box) => box.value).join() });
    });
  }

  choose(changes) {
    amendAddress({ ...changes, sentence: "" });
    this.followAddress();
    // A shorter list may end above the part of the page that the reader had scrolled to.
    const isNarrowing = FACETS.some((facet) => facet in changes);
    const isScrolledPast = this.article.querySelector(".documents").getBoundingClientRect().top < 0;
    if (isNarrowing && isScrolledPast) this.article.scrollIntoView();
  }

  followAddress() {
    const fields = readAddress();
    this.slider.value = Number(fields.get("confidence")) || 0;
    this.unfold(fields.get("open")?.split(",") ?? []);
    this.show();
    this.goToSentence(fields.get("sentence"));
  }

  /** Only a switch that changed has an effect, so that what was opened by hand stays open. */
  unfold(names) {
    for (const box of this.panel.querySelectorAll(".unfold input")) {
      box.checked = names.includes(box.value);
      if (box.checked === this.unfolded.includes(box.value)) continue;
      for (const view of this.article.querySelectorAll(`[data-view=${box.value}]`)) {
        view.open = box.checked;
        // Built any later, it would push a sentence that was just scrolled to out of sight.
        this.build(view);
      }
    }
    this.unfolded = names;
  }

  goToSentence(number) {
    this.article.querySelector(".linked")?.classList.remove("linked");
    const place = number - 1;
    const sentence = this.sentences[place]?.element;
    if (!sentence) return;
    // Those just above it are laid out first. If they grew afterwards, they would push it down.
    const above = this.sentences.slice(0, place).filter(({ element }) => !element.hidden);
    for (const { element } of above.slice(-LAID_OUT_ABOVE)) element.style.contentVisibility = "visible";
    sentence.classList.add("linked");
    sentence.scrollIntoView();
    sentence.querySelector(".number").focus({ preventScroll: true });
  }

  choice() {
    const fields = readAddress();
    const choice = { threshold: this.slider.value / 100 };
    for (const facet of FACETS) choice[facet] = fields.get(facet) ?? "";
    choice.participant = participantNamed(choice.participant, this.participants);
    return choice;
  }

  show() {
    const choice = this.choice();
    const shown = showMatches(this.sentences, choice);
    const chosenNames = FACETS.map((facet) => this.showList(facet, choice)).filter(Boolean);
    this.panel.querySelector(".note").hidden = !this.panel.querySelector(".facet button");
    this.panel.querySelector(".threshold b").textContent = `${this.slider.value}%`;

    if (choice.threshold) chosenNames.push(`at least ${this.slider.value}% sure`);
    const counts = `${shown.toLocaleString("en")} of ${this.sentences.length.toLocaleString("en")}`;
    const message = chosenNames.length ? `Showing ${counts} sentences: ${chosenNames.join(", ")}.` : "";
    this.showing.querySelector("span").textContent = message;
    this.showing.querySelector("button").hidden = !message;
  }

  /** Draws a facet's buttons afresh, and returns the name of the chosen one. */
  showList(facet, choice) {
    const group = this.panel.querySelector(`[data-facet=${facet}]`);
    const entries = tally(this.sentences, facet, choice);
    const isChosen = (entry) => entry.value === choice[facet];
    if (choice[facet] && !entries.some(isChosen)) {
      entries.unshift({ name: choice[facet], value: choice[facet], count: 0 });
    }
    const isWhole = this.wholeLists.has(facet);
    const listed = entries.filter((entry, place) => isWhole || place < SHORT_LIST || isChosen(entry));
    const buttons = listed.map((entry) => this.entryButton(facet, entry, isChosen(entry)));
    if (entries.length > SHORT_LIST) buttons.push(this.lengthButton(facet, entries.length));

    const focusedValue = group.contains(document.activeElement) ? document.activeElement.value : null;
    group.replaceChildren(group.firstElementChild, ...buttons);
    group.hidden = !entries.length;
    const firstOther = facet === "frame" ? listed.findIndex((entry) => entry.isEvent === false) : -1;
    if (firstOther > 0) buttons[firstOther].before(element("p", { className: "note" }, "Frames that are not events"));
    buttons.find((button) => button.value === focusedValue)?.focus({ preventScroll: true });
    return entries.find(isChosen)?.name;
  }

  entryButton(facet, { name, value, type, count }, isChosen) {
    const onclick = () => this.choose({ [facet]: isChosen ? "" : value });
    const properties = { type: "button", value, ariaPressed: String(isChosen), onclick };
    const typeLabel = type ? [element("i", {}, type), " "] : [];
    return element("button", properties, element("bdi", {}, name), " ", ...typeLabel, element("small", {}, count));
  }

  lengthButton(facet, length) {
    const onclick = () => {
      if (!this.wholeLists.delete(facet)) this.wholeLists.add(facet);
      this.show();
    };
    const text = this.wholeLists.has(facet) ? "Fewer" : `All ${length}`;
    return element("button", { type: "button", className: "length", onclick }, text);
  }
}

async function startFilters(article) {
  const parts = await DeferredParts.of(article);
  parts.build(article);
  const filters = new Filters(article, parts);
  filters.followAddress();
  unpackDownloads(article);
  return filters;
}

/**
 * Returns `null` for a result with no sentences, or else an object whose `followAddress` is to be
 * called when the address changes. A long result gets its filters a moment later, once unpacked.
 */
function addFilters(article) {
  if (!article.querySelector(".sentence")) return null;
  const started = startFilters(article);
  return { followAddress: async () => (await started).followAddress() };
}
