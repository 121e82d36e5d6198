"""What a reader does in a browser."""

import csv
import io
import re

import pytest
from playwright.sync_api import expect

MARKUP = (
    """</noscript><img src=x onerror="document.title='run'"><script>document.title='run'</script>"""
)

#: The key that moves the focus towards a control, or that works it once it has the focus.
_NEXT_KEY = """(control) => {
  if (control === document.activeElement) return control.type === "checkbox" ? "Space" : "Enter";
  const position = document.activeElement.compareDocumentPosition(control);
  return position & Node.DOCUMENT_POSITION_FOLLOWING ? "Tab" : "Shift+Tab";
}"""


def click(control):
    control.click()


def tab_to_and_press(control):
    """Reaches it with the Tab key alone, so a control that a keyboard cannot reach fails."""
    element, keyboard = control.element_handle(), control.page.keyboard
    for _ in range(100):
        keyboard.press(key := element.evaluate(_NEXT_KEY))
        if not key.endswith("Tab"):
            return
    raise AssertionError(f"Tab never reached {control}")


by_mouse_and_keyboard = pytest.mark.parametrize(
    "activate", [click, tab_to_and_press], ids=["mouse", "keyboard"]
)


def wait_for_address(page, field):
    """Returns the page's address once it holds this field, such as `sentence=4`.

    The browser hears of a new address a moment after the key press or click that caused it.
    Until then `page.url` is the old address, and a reload would load that one.
    """
    expect(page).to_have_url(re.compile(f"[#&]{re.escape(field)}(&|$)"))
    return page.url


def downloaded(page, name, activate=click):
    with page.expect_download() as download:
        activate(page.get_by_role("link", name=name))
    return download.value.path().read_text("utf-8-sig")


def downloaded_rows(page, name, activate=click):
    return list(csv.DictReader(io.StringIO(downloaded(page, name, activate))))
