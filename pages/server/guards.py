"""The checks that come before every request, and the headers that go on every response."""

import logging
import time
from urllib.parse import quote, urlsplit

from flask import Response, abort, g, request, session

from pages.kit.addresses import link
from pages.server.rates import limit_rate
from pages.server.visitor import current_store, is_hosted
from walkscope.settings import serving_visitor, settings

log = logging.getLogger("walkscope.requests")
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
# Dash and Plotly need inline and evaluated scripts. What matters is that no other host can be reached.
CONTENT_POLICY = (
    "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; form-action 'self'; frame-ancestors 'self'"
)


def is_health_check() -> bool:
    return request.path == link("health")


def own_path() -> str:
    """The request's path, in a form that no browser takes for another host."""
    return "/" + quote(request.path.lstrip("/"))


def is_static() -> bool:
    return is_health_check() or request.path.startswith((link("assets/"), link("_dash-component-suites/")))


def guard() -> None:
    g.started = time.perf_counter()
    serving_visitor.set(is_hosted())
    request.max_content_length = settings().max_request_bytes
    if not is_hosted() and urlsplit(f"//{request.host}").hostname not in LOOPBACK_NAMES:
        abort(403, "This Walkscope is for one person, and answers only at localhost.")
    if _is_from_another_site():
        abort(403, "Another web page cannot use this dashboard.")
    if is_hosted() and not is_static():
        limit_rate(session.get("visitor") or f"address {request.remote_addr}", settings().visitor_requests_per_minute)
        limit_rate("everybody", settings().total_requests_per_minute)
        current_store()  # the first page sets the cookie, before its many requests could each set another


def finish(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = CONTENT_POLICY
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    response.headers["Referrer-Policy"] = "same-origin"
    if not is_static():
        response.headers.setdefault("Cache-Control", "private, no-store")
        is_pulse = request.endpoint == "shared.job_progress" and response.status_code == 200  # every open page's
        if is_hosted() and not is_pulse:
            # The rule and not the path, which can hold a share link's secret.
            milliseconds = 1000 * (time.perf_counter() - g.get("started", 0))
            log.info(
                "%s %s %s %d %.0f ms",
                request.remote_addr,
                request.method,
                request.url_rule,
                response.status_code,
                milliseconds,
            )
    return response


def _is_from_another_site() -> bool:
    """A link to the dashboard may be followed from anywhere. Nothing else may come from another origin."""
    if site := request.headers.get("Sec-Fetch-Site"):
        is_followed_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
        return site not in ("same-origin", "none") and not is_followed_link
    origin = request.headers.get("Origin")
    return origin is not None and urlsplit(origin).netloc != request.host
