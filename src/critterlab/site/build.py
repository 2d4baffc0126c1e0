"""Pages as the files of a static site, which works offline and under any sub-path."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from critterlab.runs.files import to_json
from critterlab.site.page import Asset, Contents, Figure, Page, Widget

Files = dict[str, bytes]
INDEX = "index.html"

_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass(frozen=True)
class _Link:
    url: str
    page: Page

    def embed(self, figure: Figure) -> str | None:
        """The address of a figure that runs, on a page by itself."""
        if not isinstance(figure.content, Widget):
            return None
        return f"{self.url.removesuffix('html')}{figure.name}.html"


def build_site(pages: Sequence[Page], front: Page | None = None) -> Files:
    """With no `front` page, a single page is the index, and several get a plain one."""
    if front is None and len(pages) == 1:
        front, pages = pages[0], []
    links, site = _links(pages), _Site()
    home = _Link(INDEX, front or Page("Home", "Runs", "", [Contents()]))
    for link in (home, *links):
        site.render(link.url, "page.html", page=link.page, links=links, embed=link.embed)
        for figure in filter(None, (link.page.banner, *link.page.figures.values())):
            if url := link.embed(figure):
                site.render(url, "embed.html", page=link.page, figure=figure, home=link.url)
    return site.files


class _Site:
    """Collects each asset as a template asks for its address."""

    def __init__(self) -> None:
        self.files: Files = {}

    def render(self, url: str, template: str, **values: Any) -> None:
        html = _templates.get_template(template).render(
            values,
            here=url,
            url=self._resolved,
            config=lambda table: to_json(self._resolved(table), indent=None),
            built=lambda name: self._resolved(Asset.built(name)),
            kind=lambda block: type(block).__name__,
            version=version("critterlab"),
        )
        self.files[url] = html.encode()

    def _resolved(self, value: Any) -> Any:
        if isinstance(value, Asset):
            self.files[value.url] = value.data
            return value.url
        if isinstance(value, Mapping):
            return {key: self._resolved(item) for key, item in value.items()}
        return list(map(self._resolved, value)) if isinstance(value, list | tuple) else value


def slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:60] or "run"


def _links(pages: Sequence[Page]) -> list[_Link]:
    links: list[_Link] = []
    for page in pages:
        stem = slug(page.name)
        taken = {INDEX, *(link.url for link in links)}
        choices = (f"{stem}.html", *(f"{stem}-{n}.html" for n in range(2, len(pages) + 2)))
        links.append(_Link(next(url for url in choices if url not in taken), page))
    return links
