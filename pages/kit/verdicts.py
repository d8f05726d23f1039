"""A verdict as every page shows it."""

from dash import html
from dash.development.base_component import Component

from pages.kit.parts import badge
from walkscope.verdict import Verdict

ANSWERS = {True: "Yes", False: "No", None: "Not judged"}


def verdict_text(verdict: Verdict) -> Component:
    """The answer, the finding in bold, and its grounds."""
    finding, colon, grounds = verdict.sentence.partition(":")
    answer = badge(ANSWERS[verdict.answer], "good" if verdict.answer else "plain")
    return html.Div([answer, " ", html.Strong(finding), colon, grounds])
