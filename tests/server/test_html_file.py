"""The file of `--to html`, in the system's Chromium. The served page draws results the same way."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from semparse_models.drawing.glossary import Glossary
from semparse_models.structures import Document
from tests.server.analyses import (
    ABOUT_SAM,
    CONTRACTED,
    GLOSSARY,
    NEVER,
    SOLD,
    STORY,
    UNWILLING,
    as_html,
    crowded,
)
from tests.server.browsing import (
    MARKUP,
    by_mouse_and_keyboard,
    downloaded,
    downloaded_rows,
    wait_for_address,
)
from tests.support import json_lines, save

OPEN_EVERYTHING = "document.querySelectorAll('details').forEach((fold) => (fold.open = true))"

#: Opens every fold from one sentence on, with those that this builds. Returns each one's markup.
UNFOLDED_MARKUP = """async (first) => {
  const sentences = [...document.querySelectorAll(".sentence")].slice(first);
  const closed = () => sentences.flatMap((one) => [...one.querySelectorAll("details:not([open])")]);
  while (closed().length) {
    await Promise.all(closed().map((fold) => new Promise((resolve) => {
      fold.ontoggle = resolve;
      fold.open = true;
    })));
  }
  return sentences.map((one) => [...one.children].slice(1).map((part) => part.outerHTML).join(""));
}"""

#: The lowest contrast of any text against what is behind it, by the formula of WCAG 2.
LOWEST_CONTRAST = """() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminanceAfter = (colour) => {
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) =>
      byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const paintBehind = (element) => {
    if (element.parentElement) paintBehind(element.parentElement);
    return luminanceAfter(getComputedStyle(element).backgroundColor);
  };
  document.documentElement.style.background = "Canvas";
  const hasText = (element) => [...element.childNodes].some((node) => node.data?.trim());
  return Math.min(...[...document.querySelectorAll("main *")].filter(hasText).map((element) => {
    const pair = [paintBehind(element), luminanceAfter(getComputedStyle(element).color)];
    return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
  }));
}"""

#: The labels that a line runs through, or that reach outside their own word's column.
OBSCURED_LABELS = """(labels) => labels.filter((label) => {
  const [box, column] = [label, label.parentElement].map((part) => part.getBoundingClientRect());
  const path = label.parentElement.querySelector("path");
  const toPicture = path.getScreenCTM().inverse();
  for (let x = box.left + 1; x <= box.right - 1; x += 1) {
    for (let y = box.top; y < box.bottom; y += 1) {
      if (path.isPointInStroke(new DOMPoint(x, y).matrixTransform(toPicture))) return true;
    }
  }
  return box.left < column.left || box.right > column.right || box.top < column.top;
}).map((label) => label.title)"""

#: The words and labels of diagrams that are cut off by the side of their sentence.
CUT_OFF = """() => [...document.querySelectorAll(".word, .arc")].filter((part) => {
  const [box, frame] = [part, part.closest(".sentence")].map((one) => one.getBoundingClientRect());
  return !box.width || box.left < frame.left || box.right > frame.right + 1;
}).map((part) => part.textContent)"""


@pytest.fixture
def show(page, tmp_path):
    def open_file(documents, fragment="", glossary=GLOSSARY):
        page.goto(save(tmp_path / "a.html", as_html(documents, glossary)).as_uri() + fragment)

    return open_file


def expect_sentences(page, *numbers):
    expect(page.locator(".sentence:visible .number")).to_have_text(list(map(str, numbers)))


def fold(scope, name):
    return scope.locator("summary", has_text=name).first


@by_mouse_and_keyboard
def test_events_come_first_and_each_label_is_explained_one_step_in(page, show, activate):
    show([Document.of(SOLD)])
    expect(page.get_by_role("list", name="Key")).to_contain_text("said not to be so")
    expect(page.locator(".credit a")).to_have_text(["FrameNet", "PropBank"])
    expect(page.locator(":is(.frame, .proposition, .arcs, .tree):visible")).to_have_count(0)

    event = page.locator(".event")
    activate(fold(event, "sold"))
    expect(event).to_contain_text("A Seller hands Goods to a Buyer", use_inner_text=True)
    expect(event).not_to_contain_text("A shop may sell.", use_inner_text=True)
    activate(fold(event, "More"))
    expect(event).to_contain_text("A shop may sell.", use_inner_text=True)

    activate(fold(page, "Frames"))
    activate(fold(page.locator(".frame"), "Commerce_sell"))
    expect(page.get_by_text("This role is the one who is paid.")).to_be_visible()
    # In DM a preposition points at its verb, so no latent arc from the target can reach it.
    links = page.get_by_role("group", name="The links of Commerce_sell")
    expect(links.get_by_role("img", name="ARG1 from on to sold")).to_be_visible()
    expect(links.get_by_role("img", name="ARG1 from sold to Kim")).to_be_visible()

    for view, meaning in [
        ("Propositions", "ARGM-TMP"),
        ("Graph", "from a word such as “the” or “every” to its noun"),
        ("Tree", "prepositional phrase"),
    ]:
        activate(fold(page, view))
        expect(page.locator(f"[data-view={view}]")).to_contain_text(meaning, use_inner_text=True)


@by_mouse_and_keyboard
def test_rows_keep_their_negations_in_whole_words(page, show, activate):
    show([Document.of(sentence) for sentence in (NEVER, UNWILLING, CONTRACTED)])
    cues = [re.compile(f"^{cue}") for cue in ("Never", "not", "didn't", "can't")]
    expect(page.locator(".event .badge q")).to_have_text(cues)
    activate(page.get_by_role("checkbox", name="Frames"))
    expect(page.locator(".frame .marked:visible")).to_contain_text(
        ["Never has the company", "has so far not been willing to", "didn't sell", "and can't buy"]
    )


@by_mouse_and_keyboard
def test_the_lists_count_and_filter_sentences(page, show, activate):
    show(STORY)
    people, frames = (page.get_by_role("group", name=name) for name in ("Participants", "Frames"))
    expect(people.get_by_role("button")).to_have_text(
        ["Kim 2", "boat 2", "company 1", "worker 1", "car 1", "Lee 1", "it 1"]
    )
    expect(frames.get_by_role("button")).to_have_text(
        ["Commerce_sell 2", "Commerce_buy 2", "Firing 1", "Vehicle 1"]
    )
    activate(people.get_by_role("button", name="Kim"))
    expect_sentences(page, 1, 3)
    expect(people.get_by_role("button", pressed=True)).to_be_focused()
    activate(frames.get_by_role("button", name="Commerce_buy 1"))
    wait_for_address(page, "frame=Commerce_buy")
    page.reload()
    expect(page.get_by_role("status")).to_have_text("Showing 1 of 4 sentences: Kim, Commerce_buy.")
    expect(page.locator(".event:visible .target")).to_have_text(["buy"])
    activate(page.get_by_role("button", name="Show all"))
    expect_sentences(page, 1, 2, 3, 4)
    activate(page.get_by_role("button", name="negated 2"))
    expect_sentences(page, 2, 3)


def test_participants_are_listed_by_entity_with_their_types(page, show):
    show([ABOUT_SAM])
    expect(page.get_by_role("group", name="Participants").get_by_role("button")).to_have_text(
        [
            *("Sam Ortiz person 3", "Lee 3", "Acme organization 2"),
            *("flat 1", "Oslo place 1", "He person 1", "it 1"),
        ]
    )
    expect(page.locator(".mention:visible")).to_have_count(0)
    expect(page.get_by_text("Frames that are not events")).to_have_count(0)


@pytest.mark.parametrize("copies", [0, 51], ids=["in place", "packed"])
def test_a_participant_is_found_in_any_role_and_wherever_it_is_mentioned(page, show, copies):
    show([ABOUT_SAM, *[Document.of(NEVER)] * copies])
    page.get_by_role("button", name="Sam Ortiz person 3").click()
    wait_for_address(page, "participant=sam+ortiz")
    page.reload()
    expect_sentences(page, 1, 2, 3)
    expect(page.locator(".event:visible .target")).to_have_text(["met", "hired"])
    expect(page.locator(".mention:visible")).to_have_text(["Mentioned as his"])
    expect(page.locator(".view[open]")).to_have_count(0)
    page.get_by_role("button", name="Show all").click()
    expect(page.locator(".mention:visible")).to_have_count(0)


@pytest.mark.parametrize("other_filter", ["confidence=80", "status=asserted"])
def test_a_mere_mention_is_hidden_by_its_confidence_or_a_filter_of_events(page, show, other_filter):
    show([ABOUT_SAM], f"#participant=sam+ortiz&{other_filter}")
    expect_sentences(page, 1, 2)


@pytest.mark.parametrize("actor", ["sam+ortiz", "sam", "sam+ortiz%3B+acme"])
def test_an_old_link_to_an_actor_still_filters(page, show, actor):
    show([ABOUT_SAM], f"#actor={actor}")
    expect_sentences(page, 1, 2, 3)
    page.get_by_role("button", name="Sam Ortiz", pressed=True).click()
    expect_sentences(page, 1, 2, 3, 4, 5)


def test_a_frame_that_is_no_event_is_unfolded_when_it_is_chosen(page, show):
    show(STORY)
    page.get_by_role("button", name="Vehicle").click()
    expect_sentences(page, 1)
    expect(page.locator(".frame.chosen:visible .name")).to_contain_text(["Vehicle"])


def test_a_long_list_is_cut_until_all_of_it_is_asked_for(page, show):
    frames = tuple(replace(SOLD.frames[1], name=f"Kind{number}") for number in range(12))
    show([Document.of(SOLD.with_annotation("frames", frames))])
    entries = page.get_by_role("button", name="Kind")
    expect(entries).to_have_count(8)
    page.get_by_role("button", name="All 12").click()
    expect(entries).to_have_count(12)


@pytest.mark.parametrize("device", ["mouse", "keyboard"])
def test_the_threshold_hides_doubtful_events_and_roles_but_no_words(page, show, device):
    show(STORY, "#open=Frames")
    if device == "mouse":
        page.get_by_role("slider").click()  # Its middle is 50%.
    else:
        for _ in range(10):
            page.get_by_role("slider").press("ArrowRight")
    wait_for_address(page, "confidence=50")
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("at least 50% sure")
    expect(page.locator(".event:visible .target")).to_have_text(["sold", "fired", "sell", "buy"])
    expect(page.get_by_role("button", name="Lee")).to_have_count(0)
    expect(page.locator(".event").first).not_to_contain_text("Monday", use_inner_text=True)
    expect(page.locator(".frame .marked").first).to_contain_text(
        re.compile(r"Goods 90% on Monday ?\."), use_inner_text=True
    )


@by_mouse_and_keyboard
def test_a_sentence_has_a_link(page, show, activate):
    page.set_viewport_size({"width": 400, "height": 400})
    show(STORY)
    activate(page.get_by_role("link", name="4", exact=True))
    link = wait_for_address(page, "sentence=4")
    page.goto("about:blank")
    page.goto(link)
    expect(page.locator(".linked h2")).to_have_text("Lee may buy it.")
    expect(page.locator(".linked h2")).to_be_in_viewport()


@by_mouse_and_keyboard
def test_a_sentences_link_keeps_the_filters(page, show, activate):
    show(STORY, "#confidence=50&open=Tree")
    page.get_by_role("button", name="Kim 2").click()
    activate(page.get_by_role("link", name="3", exact=True))
    link = wait_for_address(page, "sentence=3")
    expect(page.locator(".linked .tree")).to_be_visible()
    expect(page.get_by_role("status")).to_contain_text("Kim, at least 50% sure")
    page.goto("about:blank")
    page.goto(link)
    expect_sentences(page, 1, 3)


def test_a_sentences_link_has_the_filters_before_it_is_copied(page, show):
    show(STORY, "#participant=kim&sentence=1")
    (number := page.get_by_role("link", name="3", exact=True)).hover()
    expect(number).to_have_attribute("href", "#participant=kim&sentence=3")


@by_mouse_and_keyboard
@pytest.mark.parametrize("count", [40, 60], ids=["in place", "packed"])
def test_one_link_downloads_every_input(page, show, activate, count):
    names = ["=1+1", "é", *map(str, range(count - 2))]
    show([Document.of(SOLD, name) for name in names])
    expect(page.locator("a[download]")).to_have_count(3)
    guarded = ["'=1+1", *names[1:]]
    assert [row["id"] for row in downloaded_rows(page, "events", activate)] == guarded
    frame_rows = downloaded_rows(page, "frames", activate)
    assert [row["id"] for row in frame_rows if row["role"] == "Seller"] == guarded
    assert [entry["id"] for entry in json_lines(downloaded(page, "JSON", activate))] == names


def test_a_thousand_sentences_are_filtered_and_their_diagrams_built_on_request(page, show):
    show([Document.of(NEVER)] * 999 + [Document.of(SOLD)])
    page.locator(".filters button", has_text="Kim 1").click()
    expect(page.locator(".tree, .more, .proposition")).to_have_count(0)
    expect(page.locator(".sentence:not([hidden]) .number")).to_have_text(["1000"])
    fold(page.locator(".sentence").last, "Tree").click()
    expect(page.locator(".tree")).to_contain_text(["Monday"])


@pytest.fixture
def show_with_no_script(browser, tmp_path):
    def open_file(documents):
        page = context.new_page()
        page.goto(save(tmp_path / "a.html", as_html(documents)).as_uri())
        return page

    with browser.new_context(java_script_enabled=False) as context:
        yield open_file


def test_a_file_of_fifty_sentences_is_whole_with_no_script(show_with_no_script):
    page = show_with_no_script([Document.of(SOLD)] * 50)
    fold(page, "Tree").click()
    expect(page.locator(".tree").first).to_be_visible()
    expect(page.locator(".filters")).to_have_count(0)
    assert len(downloaded_rows(page, "events")) == 50


def test_with_no_script_a_longer_file_has_its_events_and_says_what_is_missing(show_with_no_script):
    page = show_with_no_script([Document.of(SOLD)] * 51)
    expect(page.locator(".event:visible .target")).to_have_text(["sold"] * 51)
    expect(page.locator("noscript .note")).to_be_visible()


def test_a_long_file_unpacks_to_the_same_markup_as_a_short_one(page, show):
    """The text has a pack's own separator and reference. Copies fill several batches of parts."""
    name = "\n<|><@0>$&é😀"
    glossary = Glossary({name: name, **GLOSSARY.definitions}, {name: {name: name}})
    documents, markup = [crowded(name), *STORY], []
    for copies in (0, 300):
        show([*[Document.of(NEVER)] * copies, *documents], "", glossary)
        expect(page.locator(".filters")).to_be_attached()
        markup.append(page.evaluate(UNFOLDED_MARKUP, copies))
    assert markup[0] == markup[1]
    assert all("data-part=" not in sentence and "<svg" in sentence for sentence in markup[1][:2])


def test_the_filters_hold_for_rows_that_a_long_file_builds_later(page, show):
    show([*[Document.of(NEVER)] * 60, Document.of(SOLD)], "#confidence=50")
    page.get_by_role("button", name="Vehicle 1").click()
    expect_sentences(page, 61)
    expect(page.locator(".frame.chosen:visible .name")).to_contain_text(["Vehicle"])
    fold(page.locator(".sentence").last, "Propositions").click()
    expect(page.locator(".proposition .role:visible")).to_have_text(["ARG0 90%", "ARG1 90%"])
    page.get_by_role("button", name="Show all").click()
    expect(page.locator(".proposition .role:visible")).to_have_count(3)


def test_a_long_file_builds_the_folds_that_start_open(page, show):
    show([Document.of(NEVER.with_annotations({"frames": None, "propbank": None}))] * 60)
    expect(page.locator(".tree")).to_have_count(60)


@pytest.mark.parametrize("width", [1280, 360])
def test_sixty_words_fit_the_screen_with_no_line_through_a_label(page, show, width):
    page.set_viewport_size({"width": width, "height": 900})
    show([crowded("w")])
    page.evaluate(OPEN_EVERYTHING)
    graph = page.get_by_role("group", name="The DM graph")
    graph.scroll_into_view_if_needed()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(CUT_OFF) == []
    expect(graph.locator(".arc")).to_have_count(51)
    assert graph.locator(".arc").evaluate_all(OBSCURED_LABELS) == []
    # Where the lines take more than a screen, the label of a long arc names its other end.
    expect(graph.get_by_role("img", name="ARG2 from w1 to w58")).to_have_text("ARG2 (w1)")
    assert width == 360 or graph.bounding_box()["height"] < 900


def test_an_arrow_ends_over_its_word(page, show):
    show([Document.of(SOLD)], "#open=Graph")
    graph = page.get_by_role("group", name="The DM graph")
    for head, dependent in [("sold", "Kim"), ("sold", "boat"), ("on", "Monday")]:
        label = graph.get_by_role("img", name=f"from {head} to {dependent}").bounding_box()
        word = graph.get_by_text(dependent).evaluate(
            "word => { const text = new Range(); text.selectNodeContents(word);"
            " return text.getBoundingClientRect().toJSON(); }"
        )
        arrow = label["x"] if dependent == "Kim" else label["x"] + label["width"]
        assert abs(arrow - (word["left"] + word["right"]) / 2) <= 6


@pytest.mark.parametrize("copies", [1, 51], ids=["in place", "packed"])
def test_markup_in_any_word_label_or_definition_stays_text(page, show, copies):
    page.set_viewport_size({"width": 360, "height": 700})
    glossary = Glossary({MARKUP: MARKUP}, {MARKUP: {MARKUP: MARKUP}})
    show(
        [crowded(MARKUP), *[Document.of(NEVER)] * (copies - 1)], f"#participant={MARKUP}", glossary
    )
    page.get_by_role("button", name="Show all").click()
    page.evaluate(UNFOLDED_MARKUP, 0)
    expect(page.locator(".frame .definition").first).to_contain_text(MARKUP)
    expect(page.locator("main img, main script")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_has_a_contrast_of_four_and_a_half(page, show, scheme):
    page.emulate_media(color_scheme=scheme)
    show([*STORY, ABOUT_SAM], "#frame=Commerce_sell&sentence=1")
    page.evaluate(OPEN_EVERYTHING)
    assert page.evaluate(LOWEST_CONTRAST) >= 4.5


def test_print_keeps_highlights_and_whole_diagrams(page, show):
    page.set_viewport_size({"width": 700, "height": 900})
    show([*STORY, crowded("w")])
    page.evaluate(OPEN_EVERYTHING)
    page.emulate_media(media="print")
    expect(page.locator(".event mark").first).to_have_css("print-color-adjust", "exact")
    expect(page.locator(".sentence").last).to_have_css("content-visibility", "visible")
    expect(page.locator(".filters")).to_be_hidden()
    assert page.evaluate(CUT_OFF) == []
