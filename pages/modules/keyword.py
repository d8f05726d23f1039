"""Does a word gather in the open community?"""

import numpy as np
import pandas as pd

from pages.kit.controls import Choice, Text
from pages.kit.page import Children, Picture
from pages.kit.parts import card, counted, facts, note, number, wide, workspace
from pages.kit.visit import Visit
from pages.modules import subject
from pages.modules.page import page
from pages.modules.subject import METHOD, network_of, node_table, opened
from walkscope.annotations.analyses import annotation_reading
from walkscope.annotations.validation import description_columns, keyword_validation, mentions, text_columns
from walkscope.arrays import Array
from walkscope.figures.scene import Groups, Scene

WORD = Text(
    "word", "Keyword", placeholder="for example telomer", hint="Part of a word will do. Commas separate alternatives."
)
TERMS, COLUMN = "terms", "column:"
NO_WORD = "Type a keyword beside the picture."
HEADINGS = {
    "size": "Nodes",
    "with_word": "With the word",
    "share_of_community": "Share of community",
    "share_captured": "Share captured",
    "p_value": "p-value",
    "q_value": "q-value",
}


def layout() -> Children:
    side = [word(), verdict(), subject.names(), subject.cost(), subject.method()]
    return workspace(word_picture(), side, [wide(by_community()), wide(with_word())])


def where(visit: Visit) -> Choice:
    attributes = network_of(visit).attributes
    columns = dict.fromkeys([*description_columns(attributes), *text_columns(attributes)])
    options = {COLUMN + column: column for column in columns}
    annotations = visit.value(annotation_reading(visit.store, visit.dataset))
    return Choice("within", "Search in", options | ({TERMS: "Names of the terms"} if annotations.terms else {}))


def has_word(visit: Visit) -> Array | None:
    """None until there is a word, and something to search."""
    keyword, place = WORD(visit).strip(), where(visit)(visit)
    if not (keyword and place):
        return None
    if place == TERMS and (terms := visit.value(annotation_reading(visit.store, visit.dataset)).terms):
        return terms.inherited @ mentions(pd.DataFrame({TERMS: terms.ontology.names}), keyword)
    return mentions(network_of(visit).attributes[[place.removeprefix(COLUMN)]], keyword)


@page.scene
def word_picture(visit: Visit) -> Scene | Picture:
    chosen, hits = METHOD(visit), has_word(visit)
    if hits is None:
        return subject.picture.draw(visit)
    inside, name = chosen.partition.labels == opened(chosen), chosen.partition.name_of(opened(chosen))
    kinds = np.where(hits, np.where(inside, 1, 2), 0)
    names = ["Inside, without the word", "Inside, with the word", "Outside, with the word"]
    return Scene(Groups(kinds, name, names), inside | hits, marks=subject.marks(visit))


@page.panel
def word(visit: Visit) -> Children:
    places = where(visit)
    return card(None, WORD.control(visit), places.control(visit)) if places.options else subject.lacking("descriptions")


@page.panel
def verdict(visit: Visit) -> Children:
    if (hits := has_word(visit)) is None:
        return None
    if not hits.any():
        return card(None, note(f"No node has “{WORD(visit).strip()}” there."))
    chosen = METHOD(visit)
    result = keyword_validation(hits, chosen.partition.labels).iloc[opened(chosen)]
    inside, size, total = int(result["with_word"]), int(result["size"]), int(hits.sum())
    values = {
        "Share of the community": f"{result['share_of_community']:.1%}",
        "Share of the network": f"{result['share_of_network']:.1%}",
        "Share captured": f"{result['share_captured']:.1%}",
        "Hypergeometric p": number(result["p_value"], 2) if result["p_value"] > 0 else "< 1e-300",
    }
    sentence = (
        f"Its {counted(size, 'node')} hold {inside:,} of the {total:,} that have the word, where chance would give "
        f"{size * total / len(hits):.1f}. Nodes of interest that have the word count too."
    )
    return card(chosen.partition.name_of(opened(chosen)), facts(values), note(sentence), subject.simulated_note(visit))


@page.table("The word in every community", select="community", height=280)
def by_community(visit: Visit) -> pd.DataFrame:
    table = pd.DataFrame()
    if (hits := has_word(visit)) is not None:
        partition = METHOD(visit).partition
        table = keyword_validation(hits, partition.labels)[list(HEADINGS)].rename(columns=HEADINGS)
        table.insert(0, "Community", partition.shown())
        table = table.sort_values("p-value", kind="stable")
    table.attrs["empty"] = NO_WORD
    table.attrs["note"] = (
        "If you pick a community from this table, quote its q-value, which corrects for looking at all of them."
    )
    return table


@page.table("Nodes with the word", select="node")
def with_word(visit: Visit) -> pd.DataFrame:
    table = pd.DataFrame()
    if (hits := has_word(visit)) is not None:
        chosen, nodes = METHOD(visit), np.flatnonzero(hits)
        nodes = nodes[np.argsort(chosen.partition.labels[nodes] != opened(chosen), kind="stable")]
        table = node_table(network_of(visit), nodes, {"Community": chosen.partition.shown_for(nodes)})
    table.attrs["empty"] = NO_WORD if hits is None else "No node has the word."
    return table
