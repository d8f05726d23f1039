"""Compiled loops that draw random lists, and count how often they score as high as the hits.

A pool is (members, places, ends): the nodes that may be drawn, class after class; the place among them of each hit;
and where that hit's class ends. A tally has four rows: trials, those that scored as high, the scores' sum, and the sum
of their squares.
"""

from typing import TypeAlias

import numpy as np

from walkscope.arrays import Array
from walkscope.compiling import compiled

Pool: TypeAlias = tuple[Array, Array, Array]


@compiled
def draw_lists(pool: Pool, rng: np.random.Generator, lists: Array) -> None:
    """Fill each row with distinct nodes, each of its hit's class. The pool's members are shuffled in place."""
    members, places, ends = pool
    for row in range(len(lists)):
        chances = rng.random(len(places))
        for hit in range(len(places)):
            place = np.uint64(places[hit])
            other = place + np.uint64(chances[hit] * (ends[hit] - places[hit]))
            members[place], members[other] = members[other], members[place]
            lists[row, hit] = members[place]


@compiled
def tally_scores(scores: Array, observed: Array, tally: Array) -> None:
    """Add a row of trials for each node. A negative score is no trial."""
    for node in range(len(scores)):
        trials = as_high = total = squares = 0.0
        for score in scores[node]:
            if score >= 0:
                trials += 1
                as_high += score >= observed[node]
                total += score
                squares += np.float64(score) * score
        tally[0, node] += trials
        tally[1, node] += as_high
        tally[2, node] += total
        tally[3, node] += squares


@compiled
def score_lists(origins: Array, nodes: Array, own: Array, lists: Array, weights: Array, scores: Array) -> None:
    """Fill in what each node gets from the other members of each list: (nodes, lists).

    `origins` has a column for each node, with 0 in its own row. A node that is a hit keeps its `own` place in every
    list, by changing places with whichever was drawn for it. Any other has −1 there, and for the lists that hold it.
    """
    place_of, totals = np.full(len(origins), -1), np.empty(len(nodes), np.float32)
    for row in range(len(lists)):
        totals[:] = 0
        for place in range(len(weights)):
            member, weight = np.uint64(lists[row, place]), weights[place]
            place_of[member] = place
            for column in range(len(totals)):
                totals[column] += weight * origins[member, column]
        for column, node in enumerate(nodes):
            drawn = place_of[node]
            if own[column] < 0:
                scores[column, row] = totals[column] if drawn < 0 else -1
            else:
                change = (weights[drawn] if drawn >= 0 else 0) - weights[own[column]]
                scores[column, row] = max(totals[column] + change * origins[lists[row, own[column]], column], 0)
        for member in lists[row]:
            place_of[member] = -1


@compiled
def gather_lists(
    indptr: Array, indices: Array, allowed: Array, shape: tuple[Array, ...], rng: np.random.Generator, lists: Array
) -> None:
    """Move the members of each list next to one another, as the hits are.

    The shape is the hits' order, and for each hit an earlier one that it is linked to (or −1), its number of links to
    earlier ones, and its degree. Such a hit goes to the neighbour of that earlier one which is most like it in both.
    """
    order, parents, earlier_links, degrees = shape
    for members in lists:
        links, is_free = np.zeros(len(allowed), np.int32), allowed.copy()
        for hit in order:
            if parents[hit] >= 0:
                parent, least = members[parents[hit]], np.inf
                for node in indices[indptr[parent] : indptr[parent + 1]]:
                    unlike = abs(np.log((indptr[node + 1] - indptr[node]) / degrees[hit])) + 0.1 * rng.random()
                    unlike += abs(np.log(links[node] / earlier_links[hit]))
                    if is_free[node] and unlike < least:
                        members[hit], least = node, unlike
            is_free[members[hit]] = False
            for node in indices[indptr[members[hit]] : indptr[members[hit] + 1]]:
                links[node] += 1
