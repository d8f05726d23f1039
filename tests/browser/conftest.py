import pytest

from tests.harness import Dashboard, launch_profile, new_page, watched


@pytest.fixture(scope="session")
def _profile(playwright, tmp_path_factory):
    return launch_profile(playwright, tmp_path_factory.mktemp("profile"))


@pytest.fixture(scope="session")
def _local_server(tmp_path_factory):
    with Dashboard(tmp_path_factory.mktemp("local") / "data") as server:
        yield server


@pytest.fixture(scope="session")
def _hosted_server(tmp_path_factory):
    settings = {"url_prefix": "/lab/", "visitor_requests_per_minute": 10_000}
    with Dashboard(tmp_path_factory.mktemp("hosted") / "data", "--hosted", **settings) as server:
        yield server


def _using(server, monkeypatch):
    monkeypatch.setenv("WALKSCOPE_DATA", str(server.data))
    logged_before = len(server.log.read_text())
    yield server
    logged = server.log.read_text()[logged_before:]
    assert "Traceback" not in logged, logged


@pytest.fixture
def dashboard(_local_server, data_folder, monkeypatch):
    """The one-person dashboard that tests share. The test's own store calls go to its data folder."""
    yield from _using(_local_server, monkeypatch)


@pytest.fixture
def hosted(_hosted_server, data_folder, monkeypatch):
    """The same under the hosted rules, with gunicorn, under a URL prefix."""
    yield from _using(_hosted_server, monkeypatch)


@pytest.fixture
def visitor(browser):
    """Makes pages, each in a browser of its own. A console error fails the test, unless it clears `page.faults`."""
    pages = []

    def open_browser(**options):
        pages.append(new_page(browser, **options))
        return pages[-1]

    yield open_browser
    for page in pages:
        page.context.close()
    assert [fault for page in pages for fault in page.faults] == []


@pytest.fixture
def page(_profile):
    """The same for a test with one visitor, who has no cookies or settings but finds the scripts cached."""
    page = watched(_profile.new_page())
    yield page
    page.evaluate("location.protocol === 'http:' && localStorage.clear()")
    for each in _profile.pages[1:]:
        each.close()
    _profile.clear_cookies()
    assert page.faults == []
