"""In Firefox too, every chart draws and prints."""

from base64 import b64decode

from tests.support import pages
from tests.support.browsers import BLANK_CHARTS, address, hiding, installed, pdf_text
from tests.support.firefox import firefox

LONG_PAPER = {"height": 200}  # In cm. Fewer pages print faster.
ONCE_DRAWN = f"""const [dataset, done] = arguments;
const timer = setInterval(() => {{
    const shown = document.querySelector(".facts strong").textContent;
    if (shown !== dataset || document.body.ariaBusy !== "false") return;
    clearInterval(timer);
    const figures = [...document.querySelectorAll("article figure:has(.chart svg)")];
    const axisOf = (figure) => figure.querySelector(".role-axis-title text")?.textContent ?? "";
    done([{BLANK_CHARTS}, figures.map((figure) => [figure.dataset.figure, axisOf(figure)])]);
}}, 50);"""


def test_every_chart_draws_and_prints(demo, tmp_path_factory, tmp_path):
    """Printing is slow, so each dataset shows only the charts that no earlier one had."""
    awkward, simulated = pages.awkward_page(tmp_path_factory), pages.refined_page(demo)
    seen = {}
    with firefox(installed("firefox-esr", "firefox"), tmp_path) as send:
        for file, datasets in [
            (awkward, ["All plasmid datasets", "with-gaps", "taxa"]),
            (simulated, ["demo-gut", "demo-mags", "demo-mock"]),
        ]:
            for dataset in datasets:
                send("Navigate", url=address(file, dataset=dataset))
                old = ["figure:not(:has(.chart))", *(f"[data-figure={name}]" for name in seen)]
                send("ExecuteScript", script=hiding(", ".join(old)), args=[])
                blank, axes = send("ExecuteAsyncScript", script=ONCE_DRAWN, args=[dataset])
                assert axes
                assert {*blank} <= seen.keys()
                printed = pdf_text(b64decode(send("Print", page=LONG_PAPER)))
                assert [axis for _, axis in axes if axis not in printed] == []
                seen |= dict(axes)
