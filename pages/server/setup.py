"""Fitting out the Flask server."""

from functools import cache

from flask import Flask
from flask_compress import Compress
from werkzeug.middleware.proxy_fix import ProxyFix

from pages.kit.addresses import prefix
from pages.server.errors import error_response
from pages.server.guards import finish, guard
from pages.server.key import ask_for_key
from pages.server.manual import routes as manual_routes
from pages.server.password import ask_for_password
from pages.server.routes import routes
from pages.server.visitor import is_hosted, keep_sessions
from pages.viewer.routes import routes as viewer_routes
from precompute.jobs.queue import worker_is_running
from precompute.jobs.worker import queue_demos
from precompute.launch import start_passing_worker
from precompute.serving import HAS_WORKER
from walkscope.settings import settings


def make_server() -> Flask:
    server = Flask("walkscope", static_folder=None)
    keep_sessions(server)
    for check in (guard, ask_for_key, ask_for_password):
        server.before_request(check)
    server.after_request(finish)
    server.register_error_handler(Exception, error_response)
    for blueprint in (routes, viewer_routes, manual_routes):
        server.register_blueprint(blueprint, url_prefix=prefix().rstrip("/"))
    if proxies := settings().proxies:
        server.wsgi_app = ProxyFix(server.wsgi_app, x_for=proxies, x_proto=proxies)  # type: ignore[method-assign]

    # On loopback, compressing costs more time than it saves. Scenes are large, so speed counts above size.
    server.config.update(
        COMPRESS_REGISTER=False,
        COMPRESS_STREAMS=False,
        COMPRESS_LEVEL=1,
        COMPRESS_ZSTD_LEVEL=1,
        COMPRESS_ALGORITHM=["zstd", "gzip"],
    )
    compress = Compress(server)
    server.after_request(lambda response: compress.after_request(response) if is_hosted() else response)

    @server.before_request
    @cache
    def build_demos_under_a_bare_wsgi_server() -> None:
        if not server.config.get(HAS_WORKER) and queue_demos() and not worker_is_running():
            start_passing_worker()

    return server
