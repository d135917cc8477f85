"""In Firefox too, every chart draws and prints."""

from base64 import b64decode

from tests.support import pages
from tests.support.browsers import BLANK_CHARTS, address, installed, pdf_text
from tests.support.firefox import firefox

ONCE_DRAWN = f"""const [dataset, done] = arguments;
const timer = setInterval(() => {{
    const shown = document.querySelector(".facts strong").textContent;
    if (shown !== dataset || document.body.ariaBusy !== "false") return;
    clearInterval(timer);
    done({BLANK_CHARTS});
}}, 50);"""


def test_every_chart_draws_and_prints(demo, tmp_path_factory, tmp_path):
    awkward, simulated = pages.awkward_page(tmp_path_factory), pages.refined_page(demo)
    with firefox(installed("firefox-esr", "firefox"), tmp_path) as send:
        for file, dataset, axis in [
            (awkward, "All plasmid datasets", "with-gaps"),
            (simulated, "demo-gut", "Genomes, most often recovered first"),
            (awkward, "with-gaps", "Samples, hardest first"),
            (simulated, "demo-mags", "Samples, hardest first"),
            (awkward, "taxa", "True taxa, largest first"),
            (simulated, "demo-mock", "Genomes, most often recovered first"),
        ]:
            send("Navigate", url=address(file, dataset=dataset))
            assert send("ExecuteAsyncScript", script=ONCE_DRAWN, args=[dataset]) == []
            assert axis in pdf_text(b64decode(send("Print")))
