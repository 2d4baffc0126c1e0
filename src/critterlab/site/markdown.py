"""A user's own Markdown around named figures.

`{{champion}}` on a line of its own is a figure, and `{{holdout.distance}}` in a sentence is a
number from the run.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from critterlab.errors import CritterlabError, suggestion
from critterlab.settings import MAX_FILE_BYTES, fold, read_text
from critterlab.site.page import Asset, Block, Figure, Page, Prose

_PLACEHOLDER = re.compile(r"\{\{([^{}]+)\}\}")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg")


class Article:
    def __init__(
        self, path: Path, figures: Mapping[str, Figure], values: Mapping[str, Any]
    ) -> None:
        self._path = path
        self._names = [*figures, *values]
        self._figures = {fold(name): figure for name, figure in figures.items()}
        self._values = {fold(name): value for name, value in values.items()}
        self._parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
        self._parser.block.ruler.before(
            "lheading", "figure", self._figure_line, {"alt": ["paragraph"]}
        )

    def page(self) -> Page:
        """Its first heading, if that is a `#` one, is the title."""
        tokens, title = self._parser.parse(read_text(self._path)), self._path.stem
        if tokens and tokens[0].tag == "h1":
            self._fill(tokens[1])
            title = "".join(word.content for word in tokens[1].children or [])
            del tokens[:3]
        return Page(self._path.stem, title, "", list(self._blocks(tokens)))

    def _figure_line(self, state: StateBlock, line: int, _end: int, only_ask: bool) -> bool:
        found = _PLACEHOLDER.fullmatch(state.src[state.bMarks[line] : state.eMarks[line]].strip())
        if not found or fold(found[1]) not in self._figures or state.listIndent >= 0:
            return False
        if not only_ask:
            state.push("figure", "", 0).content = fold(found[1])
            state.line = line + 1
        return True

    def _blocks(self, tokens: Sequence[Token]) -> Iterator[Block]:
        used: list[str] = []
        for is_figure, run in groupby(
            tokens, lambda token: token.type == "figure" and not token.level
        ):
            if not is_figure:
                group = list(run)
                images = [image for token in group for image in self._fill(token)]
                yield Prose(self._parser.renderer.render(group, self._parser.options, {}), images)
                continue
            for token in run:
                figure = self._figures[token.content]
                used.append(figure.name)
                again = used.count(figure.name)
                yield figure if again == 1 else replace(figure, name=f"{figure.name}-{again}")

    def _fill(self, token: Token) -> list[Asset]:
        """Put in the numbers, as text, and give the pictures that the token needs."""
        images, line = [], token.map[0] + 1 if token.map else 0
        if token.type == "figure":
            raise self._error(line, "a figure cannot stand in a quotation.")
        for child in token.children or []:
            line += child.type in ("softbreak", "hardbreak")
            if child.type == "text":
                child.content = _PLACEHOLDER.sub(partial(self._value, line), child.content)
            elif child.type == "image" and not urlsplit(source := str(child.attrs["src"])).scheme:
                images.append(self._image(unquote(source), line))
                child.attrs["src"] = images[-1].url
        return images

    def _value(self, line: int, placeholder: re.Match[str]) -> str:
        name = placeholder[1].strip()
        if fold(name) in self._figures:
            raise self._error(line, f"the figure '{name}' needs a line of its own.")
        if (value := self._values.get(fold(name))) is None:
            hint = suggestion(name, self._names)
            raise self._error(line, f"there is no figure or number '{name}'. {hint}")
        if isinstance(value, float) and abs(value) < 1000:
            return f"{value:.4g}"
        return value if isinstance(value, str) else f"{value:,.0f}"

    def _image(self, name: str, line: int) -> Asset:
        path = self._path.parent / name
        if path.suffix.lower() not in _PICTURES or not path.is_file():
            raise self._error(line, f"{path} is not a picture ({', '.join(_PICTURES)}).")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise self._error(line, f"{path} is over the limit of {MAX_FILE_BYTES:,} bytes.")
        return Asset(f"picture{path.suffix.lower()}", path.read_bytes())

    def _error(self, line: int, cause: str) -> CritterlabError:
        return CritterlabError(f"{self._path}{f', line {line}' * bool(line)}: {cause}")
