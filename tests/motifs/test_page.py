import networkx as nx
import pytest

import pages.motifs
from pages.kit.page import PANELS
from pages.kit.visit import Visit
from precompute.adding import attach_file
from tests.harness import add_dataset
from walkscope.annotations.analyses import ROLE
from walkscope.store.access import WHOLE_STORE


@pytest.mark.parametrize(
    ("table", "column"), [("instance_table", "Top node"), ("apex_table", "Node"), ("cluster_table", "Node")]
)
def test_nodes_go_by_the_names_of_an_annotation_file(tmp_path, table, column):
    dataset = add_dataset(nx.cycle_graph(f"Y{number}" for number in range(8)))
    (file := tmp_path / "genes.csv").write_text("id,label\n" + "".join(f"Y{each},EST{each}\n" for each in range(8)))
    attach_file(dataset, ROLE, file)
    shown = PANELS[f"{pages.motifs.page.name}.{table}"].draw(Visit(WHOLE_STORE, {"dataset": dataset.id}))
    assert set(shown[column]) == {f"EST{each}" for each in range(8)}
