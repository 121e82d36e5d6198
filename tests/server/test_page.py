"""The served page, with the sample model: its form, its address and its history."""

import json
import shutil
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from semparse_models.structures import Document
from tests.server import analyses
from tests.server.browsing import (
    MARKUP,
    by_mouse_and_keyboard,
    downloaded,
    downloaded_rows,
    wait_for_address,
)
from tests.server.firefox import started_firefox
from tests.support import save

SOLD, ATE = "Kim sold the boat to Sam.", "Lee ate an apple."

#: Sentences are laid out as they come into view, so this waits for a few frames to be painted.
TOP_OF_LINKED_SENTENCE = """(async (done) => {
  for (let frame = 0; frame < 5; frame += 1) await new Promise(requestAnimationFrame);
  done(document.querySelector(".linked").getBoundingClientRect().top);
})(arguments[0]);"""


def parse(page, text):
    page.get_by_role("textbox").fill(text)
    page.get_by_role("button", name="Parse").click()
    expect_page(page, text)


def expect_page(page, drawn, typed=None):
    """The result is that of `drawn`, and is marked as old if the box holds something else."""
    expect(page.locator("#result")).to_have_attribute("aria-busy", "false")
    expect(page.locator("h2")).to_have_text([drawn] if drawn else [])
    expect(page.get_by_role("textbox")).to_have_value(typed or drawn)
    expect(page.get_by_text("Old result")).to_be_visible(visible=bool(drawn and typed))


def test_from_text_to_events_by_keyboard(page, address):
    page.goto(address)
    expect(page.get_by_role("textbox")).to_be_focused()
    page.keyboard.type(SOLD)
    page.keyboard.press("Control+Enter")
    expect_page(page, SOLD)
    expect(page.locator(".event mark")).to_contain_text(["Kim who", "the boat what", "to Sam"])
    expect(page.get_by_role("button", name="Kim 1")).to_be_visible()
    assert [row["agent"] for row in downloaded_rows(page, "events")] == ["Kim"]


def test_reload_back_and_a_copied_link_bring_back_the_result(page, address):
    requests = []
    page.on("request", lambda request: requests.append(request))
    page.goto(address)
    parse(page, SOLD)
    link = wait_for_address(page, "text=Kim+sold+the+boat+to+Sam.")
    assert parse_qs(urlsplit(link).fragment) == {"text": [SOLD]}
    page.get_by_role("button", name="Kim 1").click()
    parse(page, ATE)
    wait_for_address(page, "text=Lee+ate+an+apple.")
    page.reload()
    expect_page(page, ATE)
    page.go_back()
    expect_page(page, SOLD)
    expect(page.get_by_role("button", name="Kim 1", pressed=True)).to_be_visible()
    page.go_back()
    expect_page(page, "")
    page.goto("about:blank")
    page.goto(link)
    expect_page(page, SOLD)
    assert not any(urlsplit(request.url).query for request in requests)


@by_mouse_and_keyboard
def test_a_sentences_link_holds_the_text_and_following_it_keeps_an_edit(page, address, activate):
    page.goto(address)
    page.get_by_role("textbox").fill(f"{SOLD} {ATE}")
    page.get_by_role("button", name="Parse").click()
    number = page.get_by_role("link", name="2", exact=True)
    number.wait_for()
    page.get_by_role("textbox").fill("An edit")
    activate(number)
    expect(page.get_by_role("textbox")).to_have_value("An edit")
    link = wait_for_address(page, "sentence=2")
    page.goto("about:blank")
    page.goto(link)
    expect(page.locator(".linked h2")).to_have_text(ATE)


@by_mouse_and_keyboard
@pytest.mark.parametrize("way_back", ["button", "undo", "Back"])
def test_an_example_loses_nothing_that_was_typed(page, address, activate, way_back):
    page.goto(address)
    page.get_by_role("textbox").press_sequentially(ATE)
    activate(page.get_by_role("button", name="A sale"))
    expect_page(page, SOLD)
    if way_back == "button":
        activate(page.get_by_role("button", name="A parcel"))
        activate(page.get_by_role("button", name="Bring back my text"))
        expect_page(page, ATE)
    elif way_back == "undo":
        page.get_by_role("textbox").press("Control+z")
        expect_page(page, SOLD, typed=ATE)
    else:
        page.go_back()
        expect_page(page, "", typed=ATE)


def test_an_edit_marks_the_result_as_old_and_outlasts_a_reload(page, address):
    page.goto(address)
    parse(page, SOLD)
    page.get_by_role("textbox").fill(ATE)
    expect_page(page, SOLD, typed=ATE)
    page.reload()
    expect_page(page, SOLD, typed=ATE)
    page.get_by_role("textbox").fill(SOLD)
    expect_page(page, SOLD)


def test_typing_outlasts_a_reload_that_comes_before_any_pause(page, address):
    page.clock.install(time=0)
    page.goto(address)
    page.clock.pause_at(3600)  # The timer that waits for a pause in typing now never fires.
    page.get_by_role("textbox").press_sequentially(ATE)
    page.reload()
    expect(page.get_by_role("textbox")).to_have_value(ATE)


@by_mouse_and_keyboard
def test_a_failed_parse_says_why_and_keeps_the_old_result(page, address, activate):
    page.goto(address)
    button, alert = page.get_by_role("button", name="Parse"), page.get_by_role("alert")
    activate(button)
    expect(alert).to_contain_text("type some text")
    parse(page, SOLD)
    expect(alert).to_be_empty()
    page.route("**/draw", lambda route: route.abort(), times=1)
    for text, cause in [(ATE, "does not answer"), ("a " * 10_001, "up to 20,000 characters")]:
        page.get_by_role("textbox").fill(text)
        activate(button)
        expect(alert).to_contain_text(cause)
        expect_page(page, SOLD, typed=text)
    page.reload()
    expect(page.get_by_role("textbox")).to_have_value(text)


def test_a_server_that_hangs_is_given_up_on_and_can_be_tried_again(page, address):
    page.clock.install()
    page.goto(address)
    parse(page, SOLD)
    page.clock.fast_forward("02:00")  # An answered request leaves no timer behind.
    expect(page.get_by_role("alert")).to_be_empty()
    page.route("**/draw", lambda route: None, times=1)
    page.get_by_role("textbox").fill(ATE)
    with page.expect_request("**/draw"):
        page.get_by_role("button", name="Parse").click()
    expect(page.locator("#status")).to_have_text("Parsing…")
    page.clock.fast_forward("01:00")
    expect(page.get_by_role("alert")).to_contain_text("no answer in 60 seconds")
    expect(page.locator("#status")).to_be_empty()
    expect_page(page, SOLD, typed=ATE)
    parse(page, ATE)


@pytest.mark.parametrize("button", ["Parse", "A sale"])
def test_on_a_phone_the_answer_comes_into_view(page, address, button):
    page.set_viewport_size({"width": 360, "height": 560})
    page.goto(address)
    page.get_by_role("textbox").fill(f"{SOLD} " * 60)
    page.get_by_role("button", name=button).click()
    expect(page.locator(".event").first).to_be_in_viewport(ratio=0.99)
    expect(page.locator("h2").first).to_be_in_viewport(ratio=0.99)


def test_an_answer_that_is_in_view_does_not_move_the_page(page, address):
    page.goto(address)
    page.get_by_role("textbox").fill(f"{SOLD} " * 20)
    page.get_by_role("button", name="Parse").click()
    expect(page.locator("#status")).to_have_text("Parsed.")
    assert page.evaluate("scrollY") == 0


@by_mouse_and_keyboard
def test_following_a_sentences_link_keeps_the_filters(page, address, activate):
    page.goto(address)
    page.get_by_role("textbox").fill(f"{ATE} {SOLD}")
    page.get_by_role("button", name="Parse").click()
    page.get_by_role("button", name="Kim 1").click()
    activate(page.get_by_role("link", name="2", exact=True))
    expect(page.locator(".linked h2")).to_have_text(SOLD)
    expect(page.locator("h2:visible")).to_have_text([SOLD])


def test_typed_markup_stays_text(page, address):
    page.goto(address)
    parse(page, text := f"Kim sold {MARKUP} #100% &sentence=1+1")
    page.reload()
    expect_page(page, text)
    expect(page.locator("#result img, #result script")).to_have_count(0)
    assert json.loads(downloaded(page, "JSON"))["text"] == text


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not installed")
    with started_firefox(program, tmp_path_factory.mktemp("firefox")) as started:
        yield started


def test_reload_and_back_in_firefox(firefox, address):
    def expect_texts(drawn, typed):
        firefox.wait_until("h2", "textContent", drawn)
        firefox.wait_until("textarea", "value", typed)
        firefox.wait_until("#old", "hidden", drawn == typed)

    firefox.command("Navigate", url=address)
    firefox.type("textarea", ATE)
    firefox.click("#parse")
    expect_texts(ATE, ATE)
    firefox.command("Refresh")
    expect_texts(ATE, ATE)
    firefox.type("textarea", " More")
    firefox.click("button[value]")
    expect_texts(SOLD, SOLD)
    firefox.click("[data-facet=participant] button")
    firefox.command("Back")
    expect_texts(ATE, f"{ATE} More")
    firefox.command("Refresh")
    expect_texts(ATE, f"{ATE} More")
    firefox.command("Forward")
    expect_texts(SOLD, SOLD)
    firefox.wait_until("[aria-pressed=true]", "value", "kim")


def test_a_link_into_a_long_file_lands_on_its_sentence_in_firefox(firefox, tmp_path):
    """Unlike Chromium, it does not hold a sentence in place while those above it are laid out."""
    path = save(tmp_path / "a.html", analyses.as_html([Document.of(analyses.SOLD)] * 60))
    firefox.command("Navigate", url=f"{path.as_uri()}#open=Graph,Tree&sentence=50")
    firefox.wait_until(".linked", "hidden", False)  # A long page must first unpack itself.
    top = firefox.command("ExecuteAsyncScript", script=TOP_OF_LINKED_SENTENCE, args=[])
    assert 0 <= top < 100
