import networkx as nx
import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import io, stats

from tests.browser.viewing import drawn
from tests.harness import drop, panel
from tests.projects.doing import opened_report, press, printed, saved_figure, saved_table

FOUND = "A connected set of 40 edges on 29 nodes is stronger in control than in patient"


@pytest.mark.slow
def test_from_matrices_to_the_edges_that_differ_and_a_report(page, picture, shared):
    folder = shared / "cohorts" / "schizophrenia"
    drop(page, "Drop a network", *sorted(folder.iterdir()))
    page.get_by_text("Rename a group").click()
    for old, new, size in (("group 1", "patient", 12), ("group 2", "control", 15)):
        page.get_by_label(f"New name of “{old}”").fill(new)
        page.keyboard.press("Enter")
        page.get_by_label(f"New name of “{new}”").wait_for()
        expect(panel(page, "cohort_state")).to_contain_text(f"{size} {new}")
    page.get_by_label("Name", exact=True).fill("Schizophrenia")
    press(page, "Rename")
    press(page, "Compare the groups")
    press(page, "See whether single edges differ")
    expect(panel(page, "edge_finding")).to_contain_text(FOUND)
    expect(panel(page, "edge_finding")).to_contain_text("This p is one-sided")
    drawn(page)
    picture(page, "schizophrenia-1-edges")

    (matrices,) = (value for name, value in io.loadmat(folder / "matrices.mat").items() if not name.startswith("__"))
    is_patient, (rows, columns) = np.loadtxt(folder / "designMatrix.txt")[:, 0] == 1, np.triu_indices(74, 1)
    t = stats.ttest_ind(*(matrices[rows, columns][:, chosen] for chosen in (~is_patient, is_patient)), axis=1).statistic
    labels = np.array((folder / "nodeLabels.txt").read_text().split())
    expected = labels[np.column_stack([rows, columns])[t > 3.1]]
    edges = saved_table(page, "edge_table")
    assert nx.utils.edges_equal(edges[["Source label", "Target label"]].to_numpy().tolist(), expected.tolist())
    assert sorted(edges["t"]) == pytest.approx(sorted(t[t > 3.1]), rel=1e-4) and edges["p"].between(0.03, 0.05).all()

    page.get_by_role("button", name="View along z").click()
    words, _, image = printed(saved_figure(page, "PDF"))
    assert set(words.split()) & set(labels) == set(expected.ravel()) and "stronger in control" in words
    picture(image, "schizophrenia-2-figure")

    report = opened_report(page)
    expect(report.locator("h1")).to_have_text("Schizophrenia")
    expect(report.locator("#findings")).to_contain_text(FOUND)
    expect(report.locator("#methods")).to_contain_text("Student t above 3.1")
    picture(report, "schizophrenia-3-report")
    report.get_by_role("link", name="Edges that are stronger in control").click()
    report.locator("h2:text('stronger in control') ~ figure canvas").first.wait_for()
