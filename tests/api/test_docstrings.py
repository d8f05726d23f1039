"""Every public name explains its parameters, and has an example whose printed values hold."""

import doctest
import inspect
import re
from functools import cached_property
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import graph_object
import walkscope
from tests.cohorts.samples import brains

CLASSES = [getattr(walkscope, name) for name in walkscope.__all__]
DOORS = [getattr(graph_object, name) for name in graph_object.__all__]
PUBLIC = {kind.__name__: kind for kind in CLASSES if not issubclass(kind, Exception)} | {
    f"{kind.__name__}.{name}": getattr(kind, name) for kind in DOORS for name in dir(kind) if not name.startswith("_")
}


def test_both_modules_offer_the_same_classes():
    assert set(DOORS) <= set(CLASSES)


@pytest.mark.parametrize("name", PUBLIC)
def test_each_parameter_is_spelled_out_and_described(name):
    member = PUBLIC[name]
    text = inspect.getdoc(member)
    assert "Examples\n--------\n" in text
    if not isinstance(member, type | property | cached_property):
        for parameter in inspect.signature(member).parameters.values():
            assert parameter.kind is not parameter.VAR_KEYWORD or name in ("GraphObject.table", "GraphObject.verdict")
            assert parameter.name == "self" or re.search(rf"^[*\w, ]*\b{parameter.name}\b[\w, ]*( :|$)", text, re.M)


@pytest.mark.filterwarnings("ignore::walkscope.errors.WalkscopeWarning")
@pytest.mark.parametrize("name", PUBLIC)
def test_the_example_holds(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    karate = walkscope.GraphObject.from_networkx(nx.karate_club_graph(), unweighted=True)
    names = {"karate": karate, "nx": nx, "np": np, "pd": pd, "Path": Path} | {each.__name__: each for each in CLASSES}
    names |= {"brains": walkscope.Cohort.read(*brains())} if name.startswith("Cohort.") else {}
    examples = doctest.DocTestParser().get_doctest(inspect.getdoc(PUBLIC[name]), names, name, None, 0)
    assert any(example.want for example in examples.examples)
    assert doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples).failed == 0
