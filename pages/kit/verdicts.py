"""A verdict as every page shows it."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from pages.kit.jobs import job_control
from pages.kit.parts import badge, note
from pages.kit.visit import Visit
from precompute.action import Compute
from walkscope.analysis import Analysis
from walkscope.verdict import Verdict

ANSWERS = {True: "Yes", False: "No", None: "Not judged"}


def verdict_text(verdict: Verdict) -> Component:
    """The answer, the finding in bold, and its grounds."""
    finding, colon, grounds = verdict.sentence.partition(":")
    answer = badge(ANSWERS[verdict.answer], "good" if verdict.answer else "plain")
    return html.Div([answer, " ", html.Strong(finding), colon, grounds])


def verdicts_or_offer(visit: Visit, analysis: Analysis[Any], offer: str, button: str) -> list[Component]:
    """The verdicts of an analysis that has been placed; until it is computed, what it would do and its button."""
    if visit.stored(analysis) is None:
        return [note(offer), job_control(visit, Compute.of(analysis), button)]
    return [verdict_text(verdict) for verdict in visit.result(analysis).verdicts()]
