import re
import subprocess
import sys
from pathlib import Path

import grimp
import networkx as nx

from pages import MANTINE_COMPONENTS
from precompute.imports import PUT_OFF

ROOT = Path(__file__).parents[1]


def test_no_modules_import_each_other_in_a_circle():
    modules = grimp.build_graph("pages", "precompute", "walkscope", cache_dir=None)
    imports = nx.DiGraph({name: modules.find_modules_directly_imported_by(name) for name in modules.modules})
    assert [circle for circle in nx.strongly_connected_components(imports) if len(circle) > 1] == []


def test_the_dashboard_and_the_analyses_start_without_slow_libraries():
    script = "import sys, app, precompute.action as a; a.Action.kinds(); print(*sys.modules)"
    imported = set(subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split())
    seldom_needed = {"h5py", "huey", "matplotlib", "networkx", "scipy.signal", "scipy.stats", "sklearn"}
    slow = {*PUT_OFF, *seldom_needed, "dash_mantine_components.AreaChart"}
    assert "walkscope.walk.kernels" in imported
    assert imported & slow == set(), "`python -X importtime -c 'import app'` shows who imports it"


def test_the_mantine_components_that_are_imported_are_those_that_pages_use():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "pages").rglob("*.py"))
    assert set(re.findall(r"\bdmc\.([A-Z]\w+)", source)) == set(MANTINE_COMPONENTS)
