"""Does a word gather in the open community?"""

import numpy as np
import pandas as pd

from pages.kit.controls import Choice, Text
from pages.kit.page import Children, Picture
from pages.kit.parts import card, facts, note, number, wide, workspace
from pages.kit.verdicts import verdict_text
from pages.kit.visit import Visit
from pages.modules import hits, subject
from pages.modules.page import page
from pages.modules.subject import METHOD, node_table, opened
from walkscope.annotations.analyses import KeywordTest, KeywordTestResult, annotation_reading
from walkscope.annotations.validation import description_columns, text_columns
from walkscope.figures.scene import Groups, Scene
from walkscope.wording import counted

WORD = Text(
    "word", "Keyword", placeholder="for example telomer", hint="Part of a word will do. Commas separate alternatives."
)
TERMS, COLUMN = "terms", "column:"
NO_WORD = "Type a keyword beside the picture."
HEADINGS = {
    "community": "Community",
    "size": "Nodes",
    "with_word": "With the word",
    "share_of_community": "Share of community",
    "share_captured": "Share captured",
    "p_value": "p-value",
    "q_value": "q-value",
}


def layout() -> Children:
    side = [word(), verdict(), hits.names(), subject.cost(), subject.method()]
    return workspace(word_picture(), side, [wide(by_community()), wide(with_word())])


def where(visit: Visit) -> Choice:
    attributes = visit.named_network.attributes
    columns = dict.fromkeys([*description_columns(attributes), *text_columns(attributes)])
    options = {COLUMN + column: column for column in columns}
    annotations = visit.value(annotation_reading(visit.store, visit.dataset))
    return Choice("within", "Search in", options | ({TERMS: "Names of the terms"} if annotations.terms else {}))


def searched(visit: Visit) -> KeywordTestResult | None:
    """None until there is a word, and something to search."""
    keyword, place = WORD(visit).strip(), where(visit)(visit)
    if not (keyword and place):
        return None
    column = None if place in (TERMS, next(iter(where(visit).options))) else place.removeprefix(COLUMN)
    test = KeywordTest(partition=METHOD(visit).analysis, word=keyword, column=column, in_terms=place == TERMS)
    result = visit.result(visit.engine.placed(test, visit.dataset))
    assert isinstance(result, KeywordTestResult)
    return result


@page.scene
def word_picture(visit: Visit) -> Scene | Picture:
    if (result := searched(visit)) is None:
        return subject.picture.draw(visit)
    chosen, has_word = METHOD(visit), result.value.has_word
    inside, name = chosen.partition.labels == opened(chosen), chosen.partition.name_of(opened(chosen))
    kinds = np.where(has_word, np.where(inside, 1, 2), 0)
    names = ["Inside, without the word", "Inside, with the word", "Outside, with the word"]
    return Scene(Groups(kinds, name, names), inside | has_word, marks=subject.marks(visit))


@page.panel
def word(visit: Visit) -> Children:
    places = where(visit)
    return card(None, WORD.control(visit), places.control(visit)) if places.options else subject.lacking("descriptions")


@page.panel
def verdict(visit: Visit) -> Children:
    if (test := searched(visit)) is None:
        return None
    if not test.value.has_word.any():
        return card(None, note(f"No node has “{WORD(visit).strip()}” there."))
    chosen = METHOD(visit)
    result = test.value.communities.iloc[opened(chosen)]
    inside, size, total = int(result["with_word"]), int(result["size"]), int(test.value.has_word.sum())
    values = {
        "Share of the community": f"{result['share_of_community']:.1%}",
        "Share of the network": f"{result['share_of_network']:.1%}",
        "Share captured": f"{result['share_captured']:.1%}",
        "Hypergeometric p": number(result["p_value"], 2) if result["p_value"] > 0 else "< 1e-300",
    }
    counts = f"Its {counted(size, 'node')} hold {inside:,} of the {total:,} that have the word, yours included."
    notes = [verdict_text(test.verdict(opened(chosen))), note(counts), subject.simulated_note(visit)]
    return card(chosen.partition.name_of(opened(chosen)), facts(values), *notes)


@page.table("The word in every community", select="community", height=280, nodes=METHOD.members)
def by_community(visit: Visit) -> pd.DataFrame:
    table = pd.DataFrame()
    if (result := searched(visit)) is not None:
        table = result.table()[list(HEADINGS)].rename(columns=HEADINGS)
        table.attrs["method"] = METHOD(visit).analysis.label()
    table.attrs["empty"] = NO_WORD
    table.attrs["note"] = (
        "If you pick a community from this table, quote its q-value, which corrects for looking at all of them."
    )
    return table


@page.table("Nodes with the word", select="node")
def with_word(visit: Visit) -> pd.DataFrame:
    table = pd.DataFrame()
    if (result := searched(visit)) is not None:
        chosen, nodes = METHOD(visit), np.flatnonzero(result.value.has_word)
        nodes = nodes[np.argsort(chosen.partition.labels[nodes] != opened(chosen), kind="stable")]
        table = node_table(visit.named_network, nodes, {"Community": chosen.partition.shown_for(nodes)})
    table.attrs["empty"] = NO_WORD if result is None else "No node has the word."
    return table
