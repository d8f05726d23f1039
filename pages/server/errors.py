"""Errors as sentences and status codes. Nobody is shown a traceback."""

import logging

from flask import Response, jsonify
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from walkscope.errors import LimitError, NotAllowedError, NotFoundError, WalkscopeError, explain

log = logging.getLogger("walkscope.pages")
STATUS = {NotFoundError: 404, NotAllowedError: 403, LimitError: 413, WalkscopeError: 400, ValidationError: 400}


def message_for(error: Exception) -> str:
    if isinstance(error, WalkscopeError):
        return str(error)
    if isinstance(error, ValidationError):
        return explain(error)
    log.error("Unexpected error", exc_info=error)
    return "Walkscope met an error of its own here. Your data is safe, and the server's log has the details."


def error_response(error: Exception) -> tuple[Response, int] | HTTPException:
    if isinstance(error, HTTPException):
        return (jsonify(error=error.description), error.code) if error.code and error.code >= 400 else error
    status = next((status for kind, status in STATUS.items() if isinstance(error, kind)), 500)
    return jsonify(error=message_for(error)), status
