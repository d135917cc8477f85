"""The data that a page carries, made small. data.js unpacks it."""

import json
from base64 import b64encode
from collections.abc import Sequence
from typing import Any

from zlib_ng import zlib_ng

from binstore.report.columns import column
from binstore.report.tables import Table
from binstore.store import Record

_WORTH_DEFLATING = 200
"""Characters. A shorter text would only grow."""


class Payload:
    """Texts for the page's script elements. Each is there once, however many views use it."""

    def __init__(self) -> None:
        self.ids: dict[str, str] = {}

    def add(self, text: str) -> str:
        """Keep JSON, or what ``deflated`` gives, and return the id of its element."""
        return self.ids.setdefault(text.replace("<", "\\u003c"), f"data-{len(self.ids)}")


def table_json(table: Table, *, is_own: bool = False) -> str:
    """Write a table by column, with each distinct text only once.

    A user's own query may mean anything by a column's name, so its columns get no format.
    """
    return script_json(
        [
            ({"name": name, "label": name.replace("_", " ")} if is_own else described(name))
            | _coded(values)
            for name, values in table.columns.items()
        ]
    )


def lists_json(lists: dict[str, str]) -> str:
    """Write the same for columns that are JSON lists already."""
    columns = (f'{script_json(described(n))[:-1]},"values":{lists[n]}}}' for n in lists)
    return f"[{','.join(columns)}]"


def described(name: str) -> Record:
    label, number_format, has_bar = column(name)
    facts = {"name": name, "label": label, "format": number_format, "hasBar": has_bar}
    return {key: value for key, value in facts.items() if value}


def _coded(values: Sequence[Any]) -> Record:
    """
    >>> _coded(["a", "b", "a", None]), _coded([1, 2])
    ({'texts': ['a', 'b', None], 'values': [0, 1, 0, 2]}, {'values': [1, 2]})
    """
    if str not in {*map(type, values)} or len(texts := dict.fromkeys(values)) == len(values):
        return {"values": values}
    codes = dict(zip(texts, range(len(texts)), strict=True))
    return {"texts": [*texts], "values": [*map(codes.get, values)]}


def deflated(text: str) -> str:
    """Compress JSON into a JSON string, which a browser's DecompressionStream reads."""
    if len(text) < _WORTH_DEFLATING:
        return text
    level = 6 if len(text) < 200_000 else 3  # In bulk, higher levels save little and take long.
    return f'"{b64encode(zlib_ng.compress(text.encode(), level)).decode()}"'


def script_json(value: object) -> str:
    r"""Write JSON that can stand in a script element, whatever its strings hold.

    >>> print(script_json(["</script>"]))
    ["\u003c/script>"]
    """
    text = json.dumps(value, separators=(",", ":"), ensure_ascii=False, allow_nan=False)
    return text.replace("<", "\\u003c")
