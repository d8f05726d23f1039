"""An upload, the viewer and a video in the system's own Firefox. Playwright drives only its own build of that."""

import io
import json
import os
import subprocess

import numpy as np
import pytest
from PIL import Image

from tests.harness import PATIENCE_SECONDS, free_port, is_listening, program, wait_until

pytestmark = pytest.mark.slow
# A file chooser cannot be answered from here, so the file is dropped.
DROP = """
const files = new DataTransfer();
files.items.add(new File([arguments[1]], "fox.csv"));
arguments[0].dispatchEvent(new DragEvent("drop", { dataTransfer: files, bubbles: true, cancelable: true }));
"""
PLAY = """
const [bytes, done] = arguments;
const video = Object.assign(document.createElement("video"), { muted: true });
video.onended = video.onerror = () => done([video.videoWidth, video.currentTime]);
video.src = URL.createObjectURL(new Blob([new Uint8Array(bytes)]));
video.play();
"""


@pytest.fixture
def screen():
    """One in memory, since a headless Firefox has no WebGL."""
    with subprocess.Popen([program("Xvfb"), "-displayfd", "1"], stdout=subprocess.PIPE) as server:
        yield f":{int(server.stdout.readline())}"
        server.terminate()


@pytest.fixture
def firefox(screen, tmp_path):
    from marionette_driver.marionette import Marionette  # here, since it is slow to import and warns

    preferences = {
        "marionette.port": (port := free_port()),
        "webgl.force-enabled": True,
        "browser.download.folderList": 2,
        "browser.download.dir": str(tmp_path),
        "browser.download.alwaysOpenPanel": False,
    }
    (profile := tmp_path / "profile").mkdir()
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in preferences.items()]
    (profile / "user.js").write_text("\n".join(lines))
    command = [program("firefox-esr", "firefox"), "--marionette", "--no-remote", "--offline", "--profile", profile]
    with subprocess.Popen(command, env=os.environ | {"DISPLAY": screen, "HOME": str(tmp_path)}) as process:
        try:
            wait_until(lambda: is_listening(port), "Firefox")
            browser = Marionette("127.0.0.1", port=port)
            browser.start_session()
            browser.timeout.implicit = browser.timeout.script = PATIENCE_SECONDS
            yield browser
            browser.delete_session()
        finally:
            process.terminate()


def test_a_file_is_uploaded_drawn_and_filmed(dashboard, firefox, tmp_path):
    def find(selector):
        return firefox.find_element("css selector", selector)

    def press(label):
        firefox.find_element("xpath", f"//main//button[normalize-space() = '{label}']").click()

    firefox.navigate(dashboard.address("upload"))
    edges = "source,target\na,b\nb,c\nc,a\nc,d\nd,e\ne,f\nf,d\n"
    firefox.execute_script(DROP, [find(".dropzone"), edges], sandbox=None)
    press("Import")
    find("main a[href^='/walk']")  # it is redrawn at each step of the import, so a click could miss it
    firefox.navigate(dashboard.address("walk", dataset="fox"))
    find(".viewer[data-drawn] .viewer-timeline[aria-busy=false]")

    stage = Image.open(io.BytesIO(firefox.screenshot(find(".viewer-stage"), format="binary"))).convert("RGB")
    beside_the_legend = np.asarray(stage)[:, stage.width // 4 :]
    assert (np.ptp(beside_the_legend, axis=2) > 60).sum() > 200  # coloured pixels, on a grey ground

    find("[aria-label=Export]").click()
    press("Save video")
    video = wait_until(lambda: _saved(tmp_path), "the video")
    width, seconds = firefox.execute_async_script(PLAY, [list(video)], sandbox=None)
    assert width == 1920 and seconds > 1


def _saved(folder):
    videos = [*folder.glob("*.webm"), *folder.glob("*.mp4")]
    return videos and not list(folder.glob("*.part")) and videos[0].read_bytes()
