import numpy as np
import pytest
from playwright.sync_api import expect

from tests.harness import download, drop, fact, go_to, panel, pick
from tests.projects.doing import opened_report, press, printed, saved_chart, saved_figure, saved_table
from walkscope.images.phantoms import experiment

PASCALS, PASCAL_SECONDS = 5 * 133.322, 0.003
CHOSEN = ["Flow", "Transit time", "Relaxation time τ"]


def true_flow(bed):
    """In nl/min, through the tubes that the mask was drawn from. Its first two reach the borders."""
    tips = np.array([line[[0, -1]] for line in bed.lines]).reshape(-1, 3).round(6)
    ends = np.unique(tips, axis=0, return_inverse=True)[1].reshape(-1, 2)
    incidence = np.subtract(*np.eye(ends.max() + 1)[ends.T])
    conductances = np.pi * bed.radii**4 / (8 * PASCAL_SECONDS * bed.lengths)
    through = np.subtract(*np.eye(ends.max() + 1)[[ends[0, 0], ends[1, 1]]])
    resistance = through @ np.linalg.pinv(incidence.T * conductances @ incidence, hermitian=True, rcond=1e-10) @ through
    return PASCALS / resistance * 60 / 1e6


@pytest.mark.slow
def test_from_masks_to_a_group_test_a_figure_and_methods(page, picture, tmp_path):
    sample = page.locator(".card", has_text="Masks of eight animals").get_by_role("button", name="Download")
    drop(page, "Drop a network", download(page, sample).rename(tmp_path / "simulated-masks.zip"))
    page.get_by_role("img", name="From above").wait_for()
    expect(panel(page, "cohort_state")).to_contain_text("4 control · 4 treated")
    for measure in CHOSEN:
        pick(page, "Measures to test", measure)
        page.keyboard.press("Escape")
    picture(page, "vessels-1-specimens")

    press(page, "Compare the groups")
    pick(page, "Walk model", "Crawl")
    page.get_by_label("Pressure drop").fill("5")
    expect(panel(page, "finding")).to_contain_text("5 mmHg")
    expect(panel(page, "finding")).to_contain_text("differ in flow and transit time")
    tests = saved_table(page, "differences").set_index("Measure")
    assert tests["q"][["Flow (nl/min)", "Transit time (s)"]].tolist() == pytest.approx([2 / 70 * 3 / 2] * 2)
    assert tests["p"]["Relaxation time τ (s)"] > 0.05
    animals, beds = saved_table(page, "specimen_measures").set_index("Specimen"), experiment()
    assert animals["Flow (nl/min)"].to_dict() == pytest.approx({name: true_flow(beds[name]) for name in beds}, rel=0.15)
    page.get_by_role("heading", name="Do the groups differ?").evaluate(
        "heading => scrollTo(0, heading.getBoundingClientRect().top + scrollY - 80)"
    )
    picture(page, "vessels-2-test")

    pick(page, "Look at one specimen", "treated_1")
    press(page, "See the flow")
    own = animals.loc["treated_1"]
    expect(fact(page, "Total inflow")).to_have_text(f"{own['Flow (nl/min)']:.4g} nl/min")
    words, millimetres, image = printed(saved_figure(page, "PDF"))
    assert "50 µm" in words and "Flow (nl/min)" in words and millimetres == 183
    picture(image, "vessels-3-flow")
    assert 'id="tubes' in saved_figure(page, "SVG").read_text()

    go_to(page, "Compare")
    words, millimetres, image = printed(saved_chart(page, "one_measure"))
    assert "treated (n = 4)" in words and "Flow (nl/min)" in words and millimetres == 89
    methods = opened_report(page).locator("#methods").inner_text()
    for said in ["1 × 1 × 2 µm", "5 mmHg", "3 cP", "crawl at 13 µm/min", "all 70 relabellings", "over 3 tests"]:
        assert said in methods

    press(page, "Watch the walk")
    expect(fact(page, "Relaxation time τ")).to_have_text(f"{own['Relaxation time τ (s)'] / 60:.4g} min")
