"""Small reference genomes, and hits on them."""

import shutil

import pytest

needs_minimap2 = pytest.mark.skipif(not shutil.which("minimap2"), reason="minimap2 is absent")
