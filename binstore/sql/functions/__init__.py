"""The Python metrics as SQL functions.

Each module here has ``NAMES``, the functions that it defines, and ``register(session)``.
"""

import re
from importlib import import_module
from pkgutil import iter_modules

from binstore.store import Session


def register_used(session: Session, query: str) -> None:
    """Register the functions that a query calls. All of them would cost every query 0.1 s."""
    called = {name.lower() for name in re.findall(r'(\w+)"?\s*\(', query)}
    for entry in iter_modules(__path__):
        module = import_module(f"{__name__}.{entry.name}")
        if called.intersection(module.NAMES):
            module.register(session)
