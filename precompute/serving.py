"""The web server behind `walkscope serve`: waitress for one person, gunicorn when hosted."""

import html
import ipaddress
import logging
import os
import pkgutil
import secrets
import signal
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from typing import Any

from precompute.imports import import_put_off, long_lived
from precompute.launch import start_logging, start_worker
from precompute.terminal import say
from walkscope.errors import InputError, LimitError
from walkscope.settings import settings
from walkscope.store import disk

PERSONAL_KEY = "WALKSCOPE_PERSONAL_KEY"
HAS_WORKER = "WALKSCOPE_HAS_WORKER"
"""Keys of Flask's config. They are not settings, so that no environment can lift the hosted rules."""
THREADS = 8
FIRST_PAGE_SECONDS = 1
"""Left to the first page, before the libraries of the others are imported."""


def serve(host: str, port: int, *, hosted: bool, with_worker: bool, open_browser: bool) -> None:
    start_logging()
    listener = _listen(host, port)
    hosted = hosted or not ipaddress.ip_address(listener.getsockname()[0]).is_loopback
    worker = start_worker() if with_worker else None
    starter = os.getpid()
    try:
        with long_lived():
            server = pkgutil.resolve_name("app:server")
        key = None if hosted else _key()
        server.config.update({PERSONAL_KEY: key, HAS_WORKER: True})
        address = f"http://{f'[{host}]' if ':' in host else host}:{port}/{settings().url_prefix.lstrip('/')}"
        if hosted:
            say(f"Walkscope is at {address}, under the hosted rules. Stop it with Ctrl+C.")
        else:
            if with_worker:
                _queue_demos()
            address += f"?key={key}"
            say(f"Walkscope is at {address}\nThat address holds its key, so keep it to yourself. Stop it with Ctrl+C.")
            if open_browser and _can_open_browser():
                _open(address)
        (_run_gunicorn if hosted and sys.platform != "win32" else _run_waitress)(server, listener)
    finally:
        if worker and os.getpid() == starter:  # gunicorn's forks leave through here too
            worker.terminate()
            worker.wait()


def _queue_demos() -> None:
    """The worker does so too, but Home may be drawn before that, and would not show their progress."""
    from precompute.jobs.worker import queue_demos

    with suppress(LimitError):  # on a full disk stored results still open
        queue_demos()


def _key() -> str:
    try:
        return disk.secret("key")
    except LimitError:  # on a full disk stored results still open, with a key for this start alone
        return secrets.token_hex(32)


def _can_open_browser() -> bool:
    """Without a desktop, a text browser would take over the terminal."""
    return sys.stderr.isatty() and (sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)))


def _open(address: str) -> None:
    """By way of a private file, since every account can read the browser's command line."""
    page = disk.folder() / "open.html"
    with suppress(LimitError):
        disk.replace_text(page, f'<meta http-equiv="refresh" content="0; url={html.escape(address)}">', private=True)
        webbrowser.open(page.as_uri())


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(
            f"Walkscope cannot listen at {host}:{port} ({os.strerror(error.errno or 0)}). "
            "If it is running already, open the address that it printed; else choose another port with --port."
        ) from error


def _run_waitress(server: Any, listener: socket.socket) -> None:
    import waitress

    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    ahead = threading.Timer(FIRST_PAGE_SECONDS, import_put_off)
    ahead.daemon = True
    ahead.start()
    with suppress(KeyboardInterrupt):
        waitress.serve(server, sockets=[listener], threads=THREADS, max_request_body_size=settings().max_file_bytes + 1)


def _run_gunicorn(server: Any, listener: socket.socket) -> None:
    from gunicorn.app.base import BaseApplication

    class Application(BaseApplication):
        def load_config(self) -> None:
            options = {"bind": f"fd://{listener.detach()}", "workers": settings().web_workers, "threads": THREADS}
            for name, value in (options | {"graceful_timeout": 10, "control_socket_disable": True}).items():
                if name in self.cfg.settings:
                    self.cfg.set(name, value)

        def load(self) -> Any:
            return server

    import_put_off()  # before the forks, which then share them
    Application().run()
