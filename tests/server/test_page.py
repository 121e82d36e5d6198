"""The page, in the system's Chromium."""

import json
import os
import pickle
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from semparse_models.structures import Arc, Argument, Document, Frame, Graph, Sentence, Tree
from tests.command_line import allennlp
from tests.support import save, written

MARKUP = """<img src=x onerror="document.title='run'"></h2><script>document.title='run'</script>"""


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, chromium_sandbox=os.geteuid() != 0)


@pytest.fixture
def page(browser):
    own, faults = browser.new_page(), []
    own.on("pageerror", lambda error: faults.append(error))
    own.on(
        "request",
        lambda request: (
            request.url.startswith(("http://127.0.0.1:", "file:", "data:"))
            or faults.append(request)
        ),
    )
    yield own
    assert not faults and own.title() != "run"
    own.close()


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name).click()
    return download.value.path().read_text("utf-8")


def test_from_text_to_a_frames_arcs_by_keyboard(page, address):
    page.goto(address)
    page.get_by_role("textbox").press_sequentially("Kim sold the boat to Sam.")
    page.keyboard.press("Control+Enter")
    expect(page.locator("mark")).to_contain_text(["Kim Seller", "the boat Goods", "to Sam Buyer"])
    expect(page.locator(".frame .name")).to_contain_text("%")
    meaning = page.get_by_text("A Seller gives Goods to a Buyer")
    expect(meaning).to_be_hidden()
    for _ in range(7):  # The button, three examples, two downloads, and the frame.
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(meaning).to_be_visible()
    expect(
        page.get_by_role("group", name="The DM graph").get_by_label("ARG1 from sold to Kim")
    ).to_be_visible()
    expect(page.get_by_role("group", name="phrase-structure")).to_contain_text("VP")
    assert json.loads(downloaded(page, "JSON"))["text"] == "Kim sold the boat to Sam."
    assert downloaded(page, "CSV").count("Commerce_sell") == 3


def test_errors_are_shown_and_then_cleared(page, address):
    page.goto(address)
    button, alert = page.get_by_role("button", name="Parse"), page.get_by_role("alert")
    button.click()
    expect(alert).to_contain_text("type some text")
    page.get_by_role("textbox").fill("a " * 10_001)
    button.click()
    expect(alert).to_contain_text("up to 20,000 characters")
    page.get_by_role("button", name="A sale").click()
    expect(page.locator(".frame")).to_have_count(1)
    expect(alert).to_be_empty()
    page.route("**/draw", lambda route: route.abort())
    button.click()
    expect(alert).to_contain_text("does not answer")
    expect(page.locator(".frame")).to_have_count(0)


def test_typed_markup_stays_text(page, address):
    page.goto(address)
    page.get_by_role("textbox").fill(text := f"Kim sold {MARKUP} #100%")
    page.get_by_role("button", name="Parse").click()
    expect(page.locator("h2")).to_have_text(text)
    expect(page.locator("#result img, #result script")).to_have_count(0)
    assert json.loads(downloaded(page, "JSON"))["text"] == text


def crowded(name):
    """Sixty words and a dozen frames, with `name` for every word and label."""
    words, tree = (
        [f"{name}{number}" for number in range(60)],
        {(own, 60): "VP" for own in range(59)},
    )
    frames = tuple(
        Frame(
            (own,),
            name,
            name,
            (Argument(name, 0, 2), Argument("B", 40, 60)),
            (Arc(own, 0, name), Arc(own, 45, "B")),
        )
        for own in range(3, 39, 3)
    )
    graph = Graph(tuple(Arc(own, 59 - own, name) for own in range(30)), (0,))
    tree = Tree.from_chains(tree | {(0, 1): name}, (name,) * 60, tuple(words))
    return Document.of(Sentence.from_words(words, frames=frames, graph=graph, tree=tree), name)


@pytest.mark.parametrize("name", ["word", MARKUP], ids=["plain", "markup"])
def test_a_crowded_file_fits_a_narrow_screen(page, tmp_path, name):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(save(tmp_path / "a.html", written([crowded(name)], "html")).as_uri())
    expect(page.locator("img, script")).to_have_count(0)
    expect(page.locator(".frame")).to_have_count(12)
    page.locator(".frame summary").first.click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    latent = page.locator(".frame .grid").first
    arc = latent.get_by_label(f"B from {name}3 to {name}45").bounding_box()
    for edge, word in ((arc["x"], 3), (arc["x"] + arc["width"], 45)):
        box = latent.locator(".word").nth(word).bounding_box()
        assert box["x"] < edge < box["x"] + box["width"]


def test_a_file_and_a_notebook_show_the_same_drawing(archive, predictor, tmp_path):
    text, path = "Kim sold the boat.", tmp_path / "a.html"
    assert allennlp("parse", "--model", archive, "--text", text, "--output", path).status == 0
    analysis = predictor.predict_json({"text": text})
    drawing = analysis._repr_html_().partition("</style>")[2]
    assert "A Seller gives Goods" in drawing and drawing in path.read_text("utf-8")
    assert type(pickle.loads(pickle.dumps(analysis))) is dict
