"""MkDocs hooks that let the site, the dashboard's help and a code host all show the same Markdown."""

import re
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

ROOT = Path(__file__).resolve().parents[1]
OUTSIDE_DOCS = {"README.md": "about.md", "CHANGELOG.md": "changelog.md"}
"""Pages at the top of the repository, and their names on the site."""
SEARCH_WEIGHTS = {"guide": 4, "glossary.md": 4, "api.md": 0.1, "performance.md": 0.3, "paper-values.md": 0.3}


def on_config(config: MkDocsConfig) -> None:
    """Each section of the contents is one of the navigation. The links above the first stand alone."""
    opening, *sections = _with_site_links((ROOT / "docs" / "index.md").read_text(encoding="utf-8")).split("\n## ")
    config.nav = [
        {"Contents": "index.md"},
        *_pages(opening),
        *({each.split("\n")[0]: _pages(each)} for each in sections),
    ]


def on_files(files: Files, config: MkDocsConfig) -> None:
    files.append(File.generated(config, "logo.svg", abs_src_path=str(ROOT / "assets" / "icons" / "logo.svg")))
    for name, on_site in OUTSIDE_DOCS.items():
        text = (ROOT / name).read_text(encoding="utf-8").replace("](docs/", "](")
        files.append(File.generated(config, on_site, content=text))


def on_page_markdown(markdown: str, page: Page, **context: Any) -> str:
    page.meta["search"] = {"boost": SEARCH_WEIGHTS.get(page.file.src_uri.split("/")[0], 1)}
    return _with_site_links(markdown)


def _pages(markdown: str) -> list[dict[str, str]]:
    return [{title: path} for title, path in re.findall(r"\[([^]]+)]\(([^)]+\.md)\)", markdown)]


def _with_site_links(markdown: str) -> str:
    for name, on_site in OUTSIDE_DOCS.items():
        markdown = re.sub(rf"(?:\.\./)?{re.escape(name)}(?=[)#])", on_site, markdown)
    return markdown
