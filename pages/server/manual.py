"""The manual inside the dashboard: the Markdown of docs/, and which page of it helps with each view."""

import pydoc
import re
from pathlib import Path

from flask import Blueprint, redirect, render_template_string, send_file
from flask.typing import ResponseReturnValue

from pages.kit.addresses import link
from pages.kit.visit import Visit
from walkscope.errors import NotFoundError

ROOT = Path(__file__).resolve().parents[2]
"""It holds docs/, the README and the changelog, in a checkout and in a wheel. So the files' own links work."""
CONTENTS = "index.md"
HELP = {
    "home": CONTENTS,
    "datasets": "datasets.md",
    "overview": "guide/looking.md",
    "upload": "guide/data-in.md",
    "walk": "guide/spread.md",
    "communities": "guide/communities.md",
    "modules": "guide/hits.md",
    "centralities": "guide/central-nodes.md",
    "links": "guide/missing-links.md",
    "motifs": "guide/motifs.md",
    "compare": "guide/groups.md",
    "alignment": "guide/alignment.md",
}
CLOSER_HELP = {
    "walk": ("model", dict.fromkeys(("crawl", "diffusion", "flow"), "guide/travel-time.md")),
    "modules": ("tab", dict.fromkeys(("terms", "keyword", "annotations"), "guide/enrichment.md")),
    "compare": ("tab", dict.fromkeys(("datasets", "nulls", "generate"), "guide/evenness.md")),
}
"""By page, the state key that can lead to another question, and the help for each of its values."""
FILE_TYPES = {".webp": "image/webp", ".csv": "text/csv"}
API_ENTRY = re.compile(r"^::: (\S+)\n(?: .*\n)*", re.MULTILINE)

routes = Blueprint("manual", __name__)


def help_address(path: str) -> str:
    return link(f"/help/docs/{path}")


def help_for(visit: Visit) -> str:
    page = visit.get("page") or ""
    key, closer = CLOSER_HELP.get(page, ("page", {}))
    return help_address(closer.get(visit.get(key) or "") or HELP.get(page, CONTENTS))


@routes.get("/help/")
def contents() -> ResponseReturnValue:
    return redirect(help_address(CONTENTS))


@routes.get("/help/<path:name>")
def page(name: str) -> ResponseReturnValue:
    from markdown import Markdown  # not at the top, where it would slow the start

    path = ROOT / name
    is_in_manual = name in ("README.md", "CHANGELOG.md") or path in (ROOT / "docs").rglob("*")
    if is_in_manual and path.suffix in FILE_TYPES:
        return send_file(path, FILE_TYPES[path.suffix])
    if not (is_in_manual and path.suffix == ".md"):
        raise NotFoundError("The manual has no such page.")
    markdown = Markdown(extensions=["tables", "fenced_code", "toc"])
    content = markdown.convert(API_ENTRY.sub(_docstrings, path.read_text(encoding="utf-8")))
    return render_template_string(
        Path(__file__).with_name("manual.html").read_text(encoding="utf-8"),
        content=content,
        link=link,
        help_address=help_address,
    )


def _docstrings(entry: re.Match[str]) -> str:
    """What mkdocstrings puts there on the site."""
    return f"```\n{pydoc.plain(pydoc.render_doc(entry[1], title='%s'))}\n```\n"
