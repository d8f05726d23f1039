"""A real dashboard in a subprocess, and a real browser to look at it."""

import os
import re
import shutil
import socket
import subprocess
import time
import urllib.error
import urllib.request
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest

from precompute.launch import walkscope_command
from precompute.pipeline import named_steps, precompute
from walkscope.analysis import Engine
from walkscope.network import Network
from walkscope.readers.read import from_networkx, read_network
from walkscope.store.access import WHOLE_STORE

ROOT = Path(__file__).resolve().parents[1]
CHROMIUM_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser")  # the lightest first
CHROMIUM_FLAGS = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-gpu-compositing",  # software GL is slow at the page itself, and only WebGL needs it
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
LAPTOP = {"width": 1366, "height": 768}
PATIENCE_SECONDS = 120


def skip_outside_ci(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or skip_outside_ci(f"{names[0]} is not on the PATH")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition, what="the condition"):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return value


def add_dataset(source, name="network", *, steps="", **fields):
    """Store a Network, a networkx graph or a file, and run some steps: "spectrum,layout", or None for all."""
    if not isinstance(source, Network):
        source = (read_network(source) if isinstance(source, Path) else from_networkx(source)).network
    dataset = WHOLE_STORE.create(name, network=source, **fields)
    precompute(Engine(WHOLE_STORE), dataset, named_steps(steps))
    return dataset


class Dashboard:
    """`walkscope serve` with its worker. Keywords are settings, such as url_prefix="/lab/"."""

    def __init__(self, data, *flags, command=None, cwd=ROOT, port=None, **settings):
        self.data, self.port = Path(data), port or free_port()
        self.url = f"http://127.0.0.1:{self.port}{settings.get('url_prefix', '/')}"
        self.log = self.data.with_name(f"server-{self.port}.log")
        command = [part.format(port=self.port) for part in command or walkscope_command("serve", "--port", "{port}")]
        settings = {"data": data, "demos": 0, **settings}
        environment = os.environ | {f"WALKSCOPE_{name.upper()}": str(value) for name, value in settings.items()}
        with self.log.open("a") as log:
            self.process = subprocess.Popen([*command, *flags], env=environment, cwd=cwd, stdout=log, stderr=log)
        wait_until(self._answers, "the server")
        printed = re.findall(r"Walkscope is at \S*?(?:key=(\w+))?\s", self.log.read_text())
        self.key = printed[-1] if printed else ""

    def _answers(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return urllib.request.urlopen(f"{self.url}health", timeout=PATIENCE_SECONDS).status == 200
        except (urllib.error.URLError, ConnectionError):
            return False

    def address(self, path="", **state):
        """With the key, where the dashboard has one."""
        state |= {"key": self.key} if self.key else {}
        return self.url + path.lstrip("/") + (f"?{urlencode(state)}" if state else "")

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()


def _chromium():
    return {"executable_path": program(*CHROMIUM_NAMES), "args": CHROMIUM_FLAGS}


def launch_browser(playwright):
    return playwright.chromium.launch(**_chromium())


def launch_profile(playwright, folder):
    """One person's browser. Unlike a private window, it keeps the scripts that it has fetched and compiled."""
    return playwright.chromium.launch_persistent_context(folder, viewport=LAPTOP, **_chromium())


def new_page(browser, *, viewport=LAPTOP, theme="light"):
    """A new visitor."""
    return watched(browser.new_context(viewport=viewport, color_scheme=theme).new_page())


def watched(page):
    """`page.faults` collects console errors, and requests to any other host."""
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    page.faults = []
    page.add_init_script("addEventListener('error', (event) => { if (event.error) window.uncaught = event.message; })")
    page.on("pageerror", lambda error: page.faults.append(str(error)))

    def note_error(message):
        # An open page asks for its jobs now and then, also just after its test has stopped the server.
        is_late_pulse = "data/jobs" in message.location["url"] and "net::ERR_" in message.text
        if message.type == "error" and not is_late_pulse:
            page.faults.append(message.text)

    def note_other_host(request):
        address = urlsplit(request.url)
        if address.scheme not in ("data", "blob") and address.hostname != "127.0.0.1":
            page.faults.append(f"a request to {request.url}")

    page.on("console", note_error)
    page.on("request", note_other_host)
    return page


IS_SETTLED = """(statuses) => {
    if (window.uncaught) throw new Error(window.uncaught);
    const panels = [...document.querySelectorAll("main [data-panel]")];
    const isQuiet = panels.length && panels.every((panel) => statuses.includes(panel.dataset.status))
        && !document.querySelector("[data-working], [data-dash-is-loading]")
        && [...document.querySelectorAll(".chart")].every((chart) => chart.querySelector(".main-svg"));
    window.quietPolls = isQuiet ? (window.quietPolls ?? 0) + 1 : 0;
    return window.quietPolls > 2 && delete window.quietPolls;
}"""


def settle(page, *, jobs=True):
    """Wait until every panel is drawn; with `jobs`, also for the jobs that panels await."""
    page.wait_for_function(IS_SETTLED, arg=["ready"] if jobs else ["ready", "waiting"], polling=60)


def show(page, address, *, jobs=True):
    page.goto(address)
    settle(page, jobs=jobs)


def set_state(page, **changes):
    page.evaluate("(changes) => window.walkscope.state.set(changes)", changes)
    settle(page)


def panel(page, name):
    """By its whole name, or by the part after the page's."""
    return page.locator(f'[data-panel="{name}"], [data-panel$=".{name}"]')


def fact(page, label):
    return page.locator("dl.facts > div").filter(has=page.get_by_text(label, exact=True)).locator("dd")


def open_tab(page, name):
    tab = page.get_by_role("tab", name=name, exact=True)
    if not tab.count():
        page.locator(".more-tabs").click()
    tab.or_(page.get_by_role("menuitem", name=name, exact=True)).click()
    settle(page)


def go_to(page, title):
    page.get_by_role("navigation").get_by_role("link", name=title, exact=True).click()
    settle(page)


def pick(page, label, option):
    """Choose in a menu."""
    page.get_by_label(label, exact=True).locator("visible=true").first.click()
    page.get_by_role("listbox").get_by_role("option", name=option, exact=True).click()
    settle(page)


def compute_all(page):
    """Press each Compute button, and wait."""
    while (buttons := page.locator("main").get_by_role("button", name="Compute", exact=True)).count():
        buttons.first.click()
        settle(page)


def drop(page, label, *paths):
    """Choose files for the drop zone with this label."""
    with page.expect_file_chooser() as chooser:
        page.locator(".dropzone", has_text=label).first.click()
    chooser.value.set_files(list(paths))
    settle(page)


def download(page, button):
    """Click, and return the saved file's path."""
    with page.expect_download() as saved:
        button.click()
    return Path(saved.value.path())
