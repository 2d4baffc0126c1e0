"""What a page is made of. All text is plain, and is escaped when the page is written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

from critterlab.errors import CritterlabError

STATIC = Path(__file__).parent / "static"
Evidence = Literal["live", "recorded", "illustration"]


@dataclass(frozen=True)
class Asset:
    """A file of the site. Its address holds its hash, so no other file ever takes its place."""

    name: str
    data: bytes

    @cached_property
    def url(self) -> str:
        return f"assets/{sha256(self.data).hexdigest()[:12]}-{self.name}"

    @staticmethod
    def built(name: str) -> "Asset":
        """A file that was bundled from `web/`."""
        if not (path := STATIC / name).is_file():
            raise CritterlabError(f"This installation lacks {name}. Install critterlab again.")
        return Asset(path.name, path.read_bytes())


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Text:
    """A paragraph. What stands between backticks is shown as code."""

    text: str


@dataclass(frozen=True)
class Facts:
    """A row of large figures, by what each means."""

    values: Mapping[str, str]


@dataclass(frozen=True)
class Code:
    text: str
    folded_under: str = ""


@dataclass(frozen=True)
class Widget:
    """The element that `web/src/figures/NAME.ts` defines. Assets in `config` become URLs."""

    name: str
    config: Mapping[str, Any]


@dataclass(frozen=True)
class Drawing:
    """A chart, as SVG of our own making, and its data."""

    svg: str
    narrow_svg: str  # for phones, where the other's text would shrink too far
    csv: Asset


@dataclass(frozen=True)
class Picture:
    image: Asset
    alt: str


@dataclass(frozen=True)
class Rows:
    """A table, under the first row's keys."""

    rows: Sequence[Mapping[str, str]]


@dataclass(frozen=True)
class Figure:
    name: str  # unique on its page
    title: str
    evidence: Evidence
    content: Widget | Drawing | Picture | Rows
    caption: str = ""


@dataclass(frozen=True)
class Prose:
    """A user's Markdown as HTML. Only `site/markdown.py` makes one, with raw HTML switched off."""

    html: str
    images: Sequence[Asset] = ()


@dataclass(frozen=True)
class Contents:
    """A card for each of the site's other pages."""


@dataclass(frozen=True)
class Link:
    text: str
    page: str  # its name


Block = Heading | Text | Facts | Code | Figure | Prose | Contents | Link


@dataclass(frozen=True)
class Page:
    name: str
    title: str
    lede: str
    blocks: Sequence[Block]
    finished: bool = True
    banner: Figure | None = None  # as wide as the window, behind the title
    listed: bool = True  # in the navigation bar

    @property
    def figures(self) -> dict[str, Figure]:
        return {block.name: block for block in self.blocks if isinstance(block, Figure)}

    @property
    def headline(self) -> tuple[str, str] | None:
        """The first of its facts, as what it means and its value."""
        facts = (block.values for block in self.blocks if isinstance(block, Facts))
        return next((fact for values in facts for fact in values.items()), None)
