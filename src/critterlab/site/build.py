"""Pages as the files of a static site, which works offline and under any sub-path."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from critterlab.runs.files import to_json
from critterlab.site.page import Asset, Page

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


def build_site(pages: Sequence[Page]) -> Files:
    site = _Site()
    if len(pages) == 1:
        site.render(INDEX, "page.html", page=pages[0], links=[])
        return site.files
    links = _links(pages)
    for link in links:
        site.render(link.url, "page.html", page=link.page, links=links)
    site.render(INDEX, "index.html", links=links)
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


def _links(pages: Sequence[Page]) -> list[_Link]:
    links: list[_Link] = []
    for page in pages:
        slug = re.sub(r"[^a-z0-9]+", "-", page.name.lower()).strip("-")[:60] or "run"
        taken = {INDEX, *(link.url for link in links)}
        choices = (f"{slug}.html", *(f"{slug}-{n}.html" for n in range(2, len(pages) + 2)))
        links.append(_Link(next(url for url in choices if url not in taken), page))
    return links
