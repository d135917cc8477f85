"""Vega, Vega-Lite and Vega-Embed as one script, which draws the page's charts."""

import subprocess
import sys
from importlib.metadata import version

from binstore.formats.cache import cached

_BUNDLE = "import sys, vl_convert; sys.stdout.buffer.write(vl_convert.javascript_bundle().encode())"


def chart_library() -> str:
    """Return the script from the user's cache. Making it, the first time, takes two seconds."""
    return cached(f"vega-{version('vl-convert-python')}.js", _bundle).decode()


def _bundle() -> bytes:
    # Bundling holds the interpreter's lock, so only another process lets the queries go on.
    return subprocess.check_output([sys.executable, "-P", "-c", _BUNDLE])
