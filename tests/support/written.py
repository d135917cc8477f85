"""Reading a page without a browser: its views, their text, and the rows of their figures."""

import html
import json
import re
import zlib
from base64 import b64decode


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


class Written:
    def __init__(self, path):
        self.text = path.read_text()
        found = re.findall(
            r'<script type="application/json" id="([^"]+)">(.*?)</script>', self.text
        )
        self._payload = dict(found)
        self.index = json.loads(self._payload.get("views", "[]"))

    def unpacked(self, data_id):
        value = json.loads(self._payload[data_id])
        return json.loads(zlib.decompress(b64decode(value))) if isinstance(value, str) else value

    def everything(self):
        """All that the page holds, packed or not, as one text."""
        return self.text + "".join(str(self.unpacked(data_id)) for data_id in self._payload)

    def rows(self, data_id):
        columns = {
            column["name"]: [column["texts"][n] for n in column["values"]]
            if "texts" in column
            else column["values"]
            for column in self.unpacked(data_id)
        }
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def views(self):
        return [View(self, names) for names in self.index]

    def view(self, dataset, scoring="default"):
        wanted = {"dataset": dataset, "scoring": scoring, "isDefault": True}
        return View(self, next(names for names in self.index if wanted.items() <= names.items()))


class View:
    def __init__(self, page, names):
        self.page, self.about = page, page.unpacked(names["id"])
        self.html = (
            self.about.get("article") or re.search("<article>.*</article>", page.text, re.S)[0]
        )
        self.words = words(self.html)
        self.figures = {
            name: markup
            for markup, name in re.findall(
                r'(<figure[^>]* data-figure="([^"]+)".*?</figure>)', self.html, re.S
            )
        }

    @property
    def verdict(self):
        return words(re.search(r'<dl class="verdict">.*?</dl>', self.html, re.S)[0])

    def rows(self, figure):
        return self.page.rows(re.search(r'"table":"(data-\d+)"', self.figures[figure])[1])

    def sql(self, figure):
        found = re.search(r"<pre[^>]*>(.*?)</pre>", self.figures[figure], re.S)
        return found and html.unescape(found[1])

    def listed(self, subject, title):
        """The rows that the page carries for one part of the details."""
        listings = {(one["subject"], one["title"]): one for one in self.about["listings"]}
        return self.page.rows(listings[subject, title]["tables"][0])
