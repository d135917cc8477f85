"""Opening a page in a browser, and looking at its charts."""

import io
import json
import os
import shutil
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest
from pypdf import PdfReader

BLANK_CHARTS = """[...document.querySelectorAll("article figure:has(.chart)")]
    .filter((figure) => figure.innerHTML.includes("NaN") ||
        ![...figure.querySelectorAll(".role-mark > path")].some((path) => path.getBBox().width))
    .map((figure) => figure.dataset.figure)"""


def installed(*names):
    if program := next(filter(None, map(shutil.which, names)), None):
        return program
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on the PATH")


def address(file, **choices):
    return f"{file.as_uri()}#{urlencode(choices, doseq=True)}" if choices else file.as_uri()


def hiding(selector):
    """Give a script that hides parts of a page. A hidden chart is not drawn, which saves time."""
    rule = json.dumps(f"{selector} {{ display: none !important }}")
    return f"""const sheet = new CSSStyleSheet();
    sheet.replaceSync({rule});
    document.adoptedStyleSheets = [sheet];"""


@contextmanager
def opened(browser, url, charts=None, width=1280, **device):
    """Open a page with the network off, and demand that it neither complains nor asks for any.

    If ``charts`` names some, the page shows only those, besides the charts of the details.
    """
    screen = {"width": width, "height": 900}
    with browser.new_context(offline=True, viewport=screen, **device) as context:
        if charts is not None:
            others = "".join(f":not([data-figure={name}])" for name in charts)
            context.add_init_script(hiding(f"article figure:has(.chart){others}"))
        tab, complaints = context.new_page(), []
        tab.on("console", lambda message: complaints.append(message.text))
        tab.on("pageerror", lambda error: complaints.append(str(error)))
        tab.on("request", lambda sent: sent.url.startswith("http") and complaints.append(sent.url))
        tab.goto(url)
        tab.wait_for_selector("body[aria-busy]")
        yield tab
        assert complaints == []


def wait_for_charts(tab):
    tab.wait_for_selector("body[aria-busy=false]", timeout=120_000)


def drawn(tab, name):
    """Scroll to a figure, which is then drawn next, and return it."""
    figure = tab.locator(f"article [data-figure={name}]")
    figure.scroll_into_view_if_needed()
    figure.locator("svg").first.wait_for()
    return figure


def pdf_text(content):
    return " ".join(
        " ".join(p.extract_text() for p in PdfReader(io.BytesIO(content)).pages).split()
    )
