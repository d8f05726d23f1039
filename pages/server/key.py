"""The key of a dashboard for one person. Other accounts on the computer can reach its port, but not its data folder."""

import hashlib
import hmac
from urllib.parse import urlencode

from flask import Response, after_this_request, current_app, redirect, request
from flask.typing import ResponseReturnValue

from pages.kit.addresses import prefix
from pages.server.errors import refusal
from pages.server.guards import is_health_check, own_path
from precompute.serving import PERSONAL_KEY

WHERE = (
    "This Walkscope needs its key. Open the whole address that “walkscope serve” printed in its terminal. "
    "The key is also in the file “key” in Walkscope's data folder."
)


def ask_for_key() -> ResponseReturnValue | None:
    if not (key := current_app.config.get(PERSONAL_KEY)) or is_health_check():
        return None
    # Cookies ignore ports, so dashboards on two data folders need two names.
    cookie = f"walkscope-{hashlib.sha256(key.encode()).hexdigest()[:8]}"
    is_signed_in = _is_same(request.cookies.get(cookie), key)
    if not (is_signed_in or _is_same(request.args.get("key"), key)):
        return refusal(WHERE, 401, field="key", label="Key", method="get")
    if "key" not in request.args:
        return None

    @after_this_request
    def sign_in(response: Response) -> Response:
        lifetime = current_app.permanent_session_lifetime
        response.set_cookie(cookie, key, max_age=lifetime, path=prefix(), httponly=True, samesite="Lax")
        return response

    if request.headers.get("Sec-Fetch-Dest") != "document":
        return None
    # People copy a view's address, and the key must not go with it.
    query = urlencode([(name, value) for name, value in request.args.items(multi=True) if name != "key"], safe=",")
    return redirect(own_path() + (query and f"?{query}"), 303)


def _is_same(given: str | None, key: str) -> bool:
    return hmac.compare_digest((given or "").strip().encode(), key.encode())
