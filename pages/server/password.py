"""The lab password, when the hosted dashboard has one."""

import hashlib
import hmac

from flask import current_app, redirect, request, session
from flask.typing import ResponseReturnValue

from pages.server.errors import refusal
from pages.server.guards import is_static, own_path
from pages.server.rates import limit_rate
from pages.server.visitor import is_hosted
from walkscope.settings import settings

TRIES_PER_MINUTE = 10


def ask_for_password() -> ResponseReturnValue | None:
    if not (settings().password and is_hosted()) or is_static():
        return None
    expected = _proof(settings().password)
    if session.get("password") == expected:
        return None
    if typed := request.form.get("password"):
        limit_rate(f"password {request.remote_addr}", TRIES_PER_MINUTE)
        if hmac.compare_digest(_proof(typed), expected):
            session["password"] = expected
            return redirect(f"{own_path()}?{request.query_string.decode()}".rstrip("?"), 303)
    message = "The lab password has changed." if "password" in session else "This Walkscope asks for the lab password."
    return refusal(
        "That is not the password." if typed else message, 401, field="password", label="Lab password", method="post"
    )


def _proof(password: str) -> str:
    """Changing the password ends every session, and the cookie gives nothing away."""
    return hmac.new(str(current_app.secret_key).encode(), password.encode(), hashlib.sha256).hexdigest()
