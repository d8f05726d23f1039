import grimp
import networkx as nx


def test_no_modules_import_each_other_in_a_circle():
    modules = grimp.build_graph("pages", "precompute", "walkscope", cache_dir=None)
    imports = nx.DiGraph({name: modules.find_modules_directly_imported_by(name) for name in modules.modules})
    assert [circle for circle in nx.strongly_connected_components(imports) if len(circle) > 1] == []
