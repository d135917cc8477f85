"""Importing on a core that DuckDB leaves idle."""

import sys
from importlib import import_module
from threading import Thread


def preload(*modules: str) -> None:
    """Start to import modules that will soon be needed. Their own import then waits for that."""
    if waiting := [name for name in modules if name not in sys.modules]:
        Thread(target=lambda: [*map(import_module, waiting)]).start()
