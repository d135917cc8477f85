"""Vega, Vega-Lite and Vega-Embed as one script, which draws the page's charts."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from binstore.errors import BinstoreError
from binstore.formats.drafts import replacing

_BUNDLE = "import sys, vl_convert; sys.stdout.buffer.write(vl_convert.javascript_bundle().encode())"


def chart_library() -> str:
    """Return the script from the user's cache. Making it, the first time, takes two seconds."""
    import vl_convert

    release = vl_convert.__version__  # type: ignore[attr-defined]
    folder = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    cached = folder / "binstore" / f"vega-{release}.js"
    with suppress(OSError):
        return cached.read_text("utf-8")
    # Bundling holds the interpreter's lock, so only another process lets the queries go on.
    script = subprocess.check_output([sys.executable, "-P", "-c", _BUNDLE])
    with suppress(OSError, BinstoreError):
        cached.parent.mkdir(parents=True, exist_ok=True)
        with replacing(cached) as draft:
            draft.write_bytes(script)
    return script.decode()
