"""Errors as sentences and status codes. Nobody is shown a traceback."""

import logging
from pathlib import Path

from flask import Response, jsonify, render_template_string, request
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from pages.kit.addresses import link
from walkscope.errors import LimitError, NotAllowedError, NotFoundError, WalkscopeError, explain

log = logging.getLogger("walkscope.pages")
STATUS = {NotFoundError: 404, NotAllowedError: 403, LimitError: 413, WalkscopeError: 400, ValidationError: 400}
PLAIN_PAGE = Path(__file__).with_name("plain_page.html")


def message_for(error: Exception) -> str:
    if isinstance(error, WalkscopeError):
        return str(error)
    if isinstance(error, ValidationError):
        return explain(error)
    log.error("Unexpected error", exc_info=error)
    return "Walkscope met an error of its own here. Your data is safe, and the server's log has the details."


def error_response(error: Exception) -> Response | HTTPException:
    if not isinstance(error, HTTPException):
        return refusal(message_for(error), next((STATUS[kind] for kind in STATUS if isinstance(error, kind)), 500))
    if not error.code or error.code < 400:
        return error
    again = getattr(error, "retry_after", None)
    response = refusal(str(error.description), error.code, again=again)
    response.retry_after = again
    return response


def refusal(message: str, status: int, **page: object) -> Response:
    """JSON for a script, and a page for a person. `page` fills plain_page.html."""
    if is_from_script():
        response = jsonify(error=message)
    else:
        template = PLAIN_PAGE.read_text(encoding="utf-8")
        response = Response(render_template_string(template, message=message, start=link("/"), **page))
    response.status_code = status
    return response


def is_from_script() -> bool:
    return request.path.startswith((link("data/"), link("_"))) and "text/html" not in request.accept_mimetypes.values()
