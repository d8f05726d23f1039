"""The page that the tabs add their panels to."""

from pages.kit.page import Page

page = Page(
    "/modules",
    "Modules",
    "From your hits to their community and to ranked candidates, checked against what is known.",
    order=55,
    default_dataset="modules-demo",
)
