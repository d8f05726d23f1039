"""The manual as the dashboard serves it."""

import pkgutil
import re
from urllib.parse import urldefrag, urljoin

import pytest

from pages.common.data_kinds import DATA_KINDS
from pages.kit.page import PAGES, SHELL
from pages.server.manual import CLOSER_HELP, HELP
from tests.harness import ROOT
from tests.pictures import PICTURES


@pytest.fixture
def client(monkeypatch):
    from app import server

    monkeypatch.setenv("WALKSCOPE_DEMOS", "0")
    return server.test_client()


def test_every_page_has_help_that_exists(client):
    modules = {module.name for module in pkgutil.iter_modules([ROOT / "pages"])}  # other tests add pages of their own
    assert set(HELP) == set(PAGES) & modules - {SHELL.name}
    closer = [path for _, paths in CLOSER_HELP.values() for path in paths.values()]
    named = [*HELP.values(), *closer, *(kind.help for kind in DATA_KINDS.values())]
    assert [path for path in named if not (ROOT / "docs" / path).is_file()] == []


def test_the_contents_lead_to_every_page_and_picture_and_every_link_to_its_heading(client):
    served, headings = {}, []
    waiting = [client.get("/help/").location]
    while waiting:
        address, heading = urldefrag(waiting.pop())
        headings += [(address, heading)] if heading else []
        if address not in served:
            served[address] = client.get(address)
            assert served[address].status_code == 200, address
            if address.endswith(".md"):
                links = re.findall(r'(?:href|src)="(?!http)([^"]+)"', served[address].text.partition("<main>")[2])
                waiting += [urljoin(address, link) for link in links]
    assert [(address, heading) for address, heading in headings if f'id="{heading}"' not in served[address].text] == []
    files = [*(ROOT / "docs").rglob("*.md"), *PICTURES.iterdir(), ROOT / "README.md", ROOT / "CHANGELOG.md"]
    assert {f"/help/{path.relative_to(ROOT).as_posix()}" for path in files} - set(served) == set()
    assert "walktrap(self" in served["/help/docs/api.md"].text


def test_the_contents_list_every_page():
    docs = ROOT / "docs"
    contents = (docs / "index.md").read_text()
    assert [path.name for path in docs.rglob("*.md") if f"({path.relative_to(docs)})" not in contents] == ["index.md"]


@pytest.mark.parametrize(
    "name",
    [
        *("app.py", "docs", "docs/pictures", "docs/site_hooks.py", "docs/nothing.md", "docs/index.md%00"),
        *("docs/../tests/released/be26320.md", "docs/%2e%2e/tests/released/be26320.md", "tests/released/be26320.md"),
    ],
)
def test_nothing_else_is_served(client, name):
    assert client.get(f"/help/{name}").status_code == 404


def test_the_pictures_stay_small():
    assert sum(path.stat().st_size for path in PICTURES.iterdir()) < 4e6
