"""The README's walk, and a picture of the dashboard for each question of the manual. Run `pytest --retake -k NAME`."""

import numpy as np
import pytest

from tests.browser.test_upload import press
from tests.browser.viewing import drawn
from tests.harness import drop, set_state, settle, show
from walkscope.generators.microcirculation import ARTERIOLE, VENULE
from walkscope.images.phantoms import vessel_bed

HITS = {"dataset": "modules-demo", "names": "simTEL1, simTEL2, simTEL3"}
BLOOD = {"dataset": "vessels-demo", "model": "flow", "inlets": ARTERIOLE, "outlets": VENULE}
VIEWS = {
    "looking": ("overview", {"dataset": "les-miserables"}),
    "selecting": ("centralities", {"dataset": "les-miserables", "selection": ",".join(map(str, range(55, 67)))}),
    "spread": ("walk", {"dataset": "conduit-small", "t": 20}),
    "travel-time": ("walk", BLOOD),
    "communities": ("communities", {"dataset": "conduit-small"}),
    "central-nodes": ("centralities", {"dataset": "vessels-demo"}),
    "hits": ("modules", HITS | {"tab": "candidates"}),
    "enrichment": ("modules", HITS | {"tab": "terms"}),
    "missing-links": ("links", {"dataset": "les-miserables"}),
    "motifs": ("motifs", {"dataset": "oscillators-theta"}),
    "recordings": ("motifs", {"dataset": "oscillators-theta", "tab": "weights"}),
    "groups": ("compare", {"cohort": "narrowed-vessels", "tab": "cohort", "measure": "mean_radius"}),
    "evenness": ("compare", {"dataset": "pcn", "tab": "nulls"}),
    "alignment": ("alignment", {"dataset": "microbiome-b"}),
    "figures": ("walk", BLOOD | {"show": "pressure"}),
}
PRESSED = {"evenness": "Test for heterogeneity", "figures": "Export"}
TALL = {"width": 1366, "height": 1040}


@pytest.mark.parametrize("question", VIEWS)
def test_guide(question, dashboard, page, picture, walkscope):
    path, state = VIEWS[question]
    walkscope("get", state.get("dataset") or state["cohort"])
    if path == "compare":
        page.set_viewport_size(TALL)
    show(page, dashboard.address(path, **state))
    if question in PRESSED:
        press(page, PRESSED[question])
        page.wait_for_selector(".viewer")
    if page.locator(".viewer").count():
        drawn(page)
    picture(page, question)


def test_guide_data_in(dashboard, page, picture):
    show(page, dashboard.address("upload"))
    page.locator(".card", has_text="Edge table").get_by_role("button", name="Try it").first.click()
    page.wait_for_selector(".upload-rows")
    settle(page)
    picture(page, "data-in")


def test_guide_image(dashboard, page, picture, tmp_path):
    page.set_viewport_size(TALL)
    show(page, dashboard.address("upload"))
    drop(page, "Drop a network", vessel_bed(seed=1).save(tmp_path / "simulated-mask.tif"))
    page.get_by_role("img", name="From above (x, y)").evaluate("(image) => image.decode()")
    picture(page, "image")


def test_readme(dashboard, visitor, picture, walkscope):
    walkscope("get", "vessels-demo")
    page, frames = visitor(theme="dark"), []
    show(page, dashboard.address("walk", dataset="vessels-demo", model="crawl", start=ARTERIOLE))
    for hours in np.roll(np.geomspace(0.4, 40, 22), -12):  # a viewer that does not animate shows the first
        set_state(page, t=round(3600 * float(f"{hours:.2g}")))
        drawn(page)
        frames.append(page.locator(".viewer-stage").screenshot())
    picture(frames, "readme")
