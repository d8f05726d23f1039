"""The library's messages reach pages, commands and Python alike, so they name nothing of one of them."""

import ast
import re

from tests.harness import ROOT

FRONT_END = re.compile(r"(?<![\w-])--[a-z]|\bwalkscope [a-z]+ |\b[Cc]lick\b|\bbuttons?\b|\b[A-Z][a-z]+ (page|tab)\b")


def texts_of(path):
    """Every string but docstrings."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    remarks = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    strings = [node for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    return [node.value for node in strings if node not in remarks]


def test_no_message_of_the_library_names_a_flag_a_command_or_a_button():
    paths = [*(ROOT / "walkscope").rglob("*.py"), *(ROOT / "precompute" / "actions").rglob("*.py")]
    assert [(path.name, text) for path in paths for text in texts_of(path) if FRONT_END.search(text)] == []
