"""Who is asking. Under the hosted rules a visitor is a browser, known by a signed cookie."""

import secrets
from contextlib import suppress
from datetime import timedelta
from typing import Any

from flask import Flask, current_app, request, session
from flask.sessions import SecureCookieSessionInterface

from pages.kit.addresses import prefix
from pages.kit.page import PAGES
from pages.kit.visit import Visit
from precompute.imports import import_put_off
from precompute.serving import PERSONAL_KEY
from walkscope.errors import InputError, LimitError
from walkscope.store import disk
from walkscope.store.access import WHOLE_STORE, Store
from walkscope.store.guest import GuestStore


def is_hosted() -> bool:
    return not current_app.config.get(PERSONAL_KEY)


def current_store() -> Store:
    if not is_hosted():
        return WHOLE_STORE
    if "visitor" not in session:
        session["visitor"] = secrets.token_hex(16)
        session.permanent = True
    return GuestStore(session["visitor"], tuple(session.get("shares", ())))


def visit_for(state: Any) -> Visit:
    """The visit for a URL state as the browser sends it, where "page" names the page."""
    if not isinstance(state, dict) or not all(isinstance(value, str) for value in state.values()):
        raise InputError("The page's state cannot be read. Reload the page.")
    page = PAGES.get(state.get("page", ""), PAGES["shell"])
    if page.path != "/":
        import_put_off()
    return Visit(current_store(), state, default_dataset=page.default_dataset)


class Sessions(SecureCookieSessionInterface):
    """Signs with a random secret from the data folder, made at the first request and not on import."""

    _is_stored = False

    def get_signing_serializer(self, app: Flask) -> Any:
        if not self._is_stored:
            app.secret_key = app.secret_key or secrets.token_hex(32)
            with suppress(LimitError):  # on a full disk public results still open, and the next request tries again
                app.secret_key, self._is_stored = disk.secret("secret"), True
        return super().get_signing_serializer(app)

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def keep_sessions(server: Flask) -> None:
    server.session_interface = Sessions()
    server.config.update(
        SESSION_COOKIE_NAME="walkscope",
        SESSION_COOKIE_PATH=prefix(),
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=365),
    )
