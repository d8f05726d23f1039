"""What a user does in every project, and what the saved files hold."""

import pandas as pd
import pypdfium2

from tests.browser.viewing import drawn
from tests.harness import compute_all, download, panel, settle


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def switch(page, label, option):
    page.get_by_role("group", name=label, exact=True).get_by_text(option, exact=True).click()
    settle(page)
    compute_all(page)


def saved_table(page, name):
    return pd.read_csv(download(page, panel(page, name).get_by_role("button", name="CSV")))


def saved_figure(page, file_type):
    drawn(page)
    if not (save := page.get_by_role("button", name="Save figure")).is_visible():
        page.get_by_label("Export", exact=True).click()
    page.get_by_label("Export options").get_by_label("File type").select_option(label=file_type)
    return download(page, save)


def saved_chart(page, name):
    """As a PDF, one column wide."""
    panel(page, name).get_by_text("Save", exact=True).click()
    options = page.get_by_label("Chart options")
    options.get_by_label("File type").select_option(label="PDF")
    options.get_by_label("Fits").select_option(label="One column")
    path = download(page, page.get_by_role("button", name="Save chart"))
    page.keyboard.press("Escape")
    return path


def printed(path, pixels=900):
    """A PDF's words, its width in millimetres, and the path of a picture of it."""
    sheet = pypdfium2.PdfDocument(path)[0]
    sheet.render(scale=pixels / sheet.get_width()).to_pil().save(image := path.with_suffix(".png"))
    return sheet.get_textpage().get_text_range(), round(sheet.get_width() * 25.4 / 72), image


def opened_report(page):
    """The saved report, in a tab of its own."""
    saved = download(page, page.get_by_role("button", name="Save the report"))
    report = page.context.new_page()
    report.goto(saved.rename(saved.with_suffix(".html")).as_uri())
    return report
