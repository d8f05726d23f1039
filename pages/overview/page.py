"""The Overview page's identity."""

from pages.kit.page import Page

page = Page(
    "/overview", "Overview", "The network's size, degrees and pieces, and how fast a walk on it mixes.", order=20
)
