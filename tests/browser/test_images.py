import numpy as np
import pytest
import tifffile
from playwright.sync_api import expect
from scipy import ndimage

from tests.browser.test_upload import choose, current, press
from tests.harness import drop, fact, show, wait_until
from walkscope.images.phantoms import vessel_tree


@pytest.mark.slow
def test_from_a_grey_stack_to_a_network_in_micrometres(dashboard, page, tmp_path):
    tree = vessel_tree()
    grey = ndimage.gaussian_filter(150.0 * tree.mask((1, 1, 2)), (0.4, 0.8, 0.8))
    grey += np.random.default_rng(0).normal(50, 6, grey.shape)
    channels = np.stack([0 * grey, grey], axis=1).astype(np.uint8)
    tifffile.imwrite(path := tmp_path / "simulated.tif", channels, imagej=True, metadata={"axes": "ZCYX"})
    main = page.locator("main")

    show(page, dashboard.address("upload"))
    drop(page, "Drop a network", path)
    press(page, "Channel 2")
    expect(main).to_contain_text("is a grey image")
    expect(main.locator(".chart")).to_contain_text("suggested")
    main.get_by_role("button", name="Use 1").click()
    expect(main).to_contain_text("does not say how large its voxels are")
    expect(main.get_by_role("button", name="Import")).to_have_count(0)
    assert main.get_by_role("img", name="From above (x, y)").evaluate("picture => picture.naturalWidth") > 0

    page.get_by_label("Voxel size z").fill("2")
    expect(fact(page, "Edges")).to_have_text("15")
    expect(main).to_contain_text("has no unit yet")
    choose(page, "Unit", "µm")
    expect(fact(page, "Lengths")).to_have_text("in µm")
    halves = np.broadcast_to(1 + (np.arange(150) > 75).astype(np.uint8), grey.shape)
    tifffile.imwrite(atlas := tmp_path / "atlas.tif", halves)
    drop(page, "Drop a label image", atlas)
    expect(main).to_contain_text("in 2 regions")
    press(page, "Import")
    wait_until(lambda: current(page).is_read, "the import")
    network = current(page).network
    assert network.unit == "µm" and network.attributes["region"].nunique() == 2
    assert network.segments.lengths.sum() == pytest.approx(tree.lengths.sum(), rel=0.03)
