"""The Dash app. `server` is the WSGI entry, under the hosted rules; `python app.py` is `walkscope serve`."""

import json
import sys
from pathlib import Path

from dash import Dash, _dash_renderer, dash

from pages import shell
from pages.kit.addresses import link, prefix
from pages.kit.callbacks import register_callbacks
from pages.kit.page import remembering
from pages.server.setup import make_server
from walkscope.discovery import modules_of


def create_app() -> Dash:
    _dash_renderer._set_react_version("19.2.4")  # Mantine 3 needs React 19, and Dash starts with 18
    dash.get_caller_name = lambda: __name__  # Dash's own looks up the file of every module that is imported
    modules_of("pages")
    app = Dash(
        "walkscope",
        server=make_server(),  # type: ignore[arg-type]
        title="Walkscope",
        update_title=None,
        meta_tags=[{"name": "remembers", "content": json.dumps(remembering())}],
        url_base_pathname=prefix(),
        assets_folder=str(Path(__file__).with_name("assets")),
        assets_path_ignore=["viewer"],
        use_pages=True,
        pages_folder="",
        include_pages_meta=False,
        suppress_callback_exceptions=True,
        enable_mcp=False,
        shared_storage=None,
        hooks={"callback_resolved": "window.walkscope.callbackEnded"},
    )
    icon = f'<link rel="icon" href="{link("assets/icons/logo.svg")}">'
    app.index_string = app.index_string.replace("<html>", '<html lang="en">').replace("{%favicon%}", icon)
    shell.register_pages()
    app.layout = shell.layout()
    register_callbacks(app)
    return app


if __name__ == "__main__":
    from precompute.cli import main

    main(["serve", *sys.argv[1:]])
else:
    app = create_app()
    server = app.server
