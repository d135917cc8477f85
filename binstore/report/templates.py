"""Rendering the templates, or those that the user puts in their place."""

import sys
import traceback
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup

from binstore import __version__
from binstore.display.values import gaps, span
from binstore.display.verdicts import has_overlap, overlapping
from binstore.errors import BinstoreError, InputError, counted, examples
from binstore.formats.cache import cached
from binstore.log import note
from binstore.report.packing import script_json
from binstore.store import Record

_FOLDER = Path(str(files("binstore.templates")))
_FUNCTIONS = (counted, gaps, has_overlap, overlapping, span)


class _CompiledOnce(jinja2.BytecodeCache):
    """Compiling the templates takes longer than rendering them, so the user's cache keeps that."""

    def get_bucket(
        self, environment: jinja2.Environment, name: str, filename: str | None, source: str
    ) -> Bucket:
        key = self.get_source_checksum(
            repr([sys.version, jinja2.__version__, name, filename, source])
        )
        bucket = Bucket(environment, key, key)

        def compile_template() -> bytes:
            bucket.code = environment.compile(source, name, filename)
            return bucket.bytecode_to_string()

        bucket.bytecode_from_string(cached(f"templates/{key}", compile_template))
        return bucket

    def dump_bytecode(self, bucket: Bucket) -> None:
        """Jinja calls this only after a damaged file, which then stays unused."""


def environment(loader: jinja2.BaseLoader, *, is_html: bool) -> jinja2.Environment:
    return jinja2.Environment(
        loader=loader,
        autoescape=is_html,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_CompiledOnce(),
    )


class _Overrides(jinja2.FileSystemLoader):
    """The user's folder. It remembers which files were asked for."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder, "utf-8-sig")
        self.used: set[Path] = set()

    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        source, file, is_current = super().get_source(environment, template)
        self.used.add(Path(file).absolute())
        return source, file, is_current


class Templates:
    """An override can still reach the original as ``binstore/NAME``."""

    def __init__(self, overrides: Path | None) -> None:
        if overrides and not overrides.is_dir():
            raise BinstoreError(
                f"there is no folder {str(overrides)!r}", "Give one with templates."
            )
        ours = jinja2.FileSystemLoader(_FOLDER)
        self._theirs = [_Overrides(overrides)] if overrides else []
        originals = jinja2.PrefixLoader({"binstore": ours})
        self._overrides = overrides
        self._loader = jinja2.ChoiceLoader([*self._theirs, ours, originals])
        self._jinja = environment(self._loader, is_html=True)
        self._jinja.filters["json"] = lambda value: Markup(script_json(value))
        self._jinja.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        self._jinja.globals |= {function.__name__: function for function in _FUNCTIONS}
        self._jinja.globals |= {"verbatim": self._verbatim, "version": __version__}

    def render(self, name: str, context: Record) -> Markup:
        try:
            return Markup(self._jinja.get_template(name).render(context))
        except Exception as error:
            if self._overrides:
                _blame(self._overrides, error)
            raise

    def note_unused(self, page: Path) -> None:
        """Name the user's templates, styles and scripts that had no effect on the page."""
        for theirs in self._theirs:
            unused = [
                file.name
                for file in sorted(Path(theirs.searchpath[0]).iterdir())
                if file.suffix in (".html", ".css", ".js")
                and not (_FOLDER / file.name).exists()
                and file.absolute() not in {*theirs.used, page.absolute()}
            ]
            if unused:
                note(
                    f"{self._overrides}: left unused, since no built-in template has such a name "
                    f"and none includes it: {examples(unused)}. The built-in ones are in {_FOLDER}"
                )

    def _verbatim(self, name: str) -> Markup:
        """Give a style sheet or script as it is, since it is no template."""
        return Markup(self._loader.get_source(self._jinja, name)[0])


def _blame(overrides: Path, error: Exception) -> None:
    """Refuse with the file and line of the user's template that an error came through."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if Path(frame.filename).resolve().is_relative_to(overrides.resolve()):
            cause = f"{type(error).__name__}: {error}".partition("\n")[0]
            raise InputError(frame.filename, frame.lineno, cause, "Mend the template.") from error
