"""Counting requests, in one place for all web workers: in Redis if there is one, and else in the data folder."""

import sqlite3
import threading
import time
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from flask import abort
from limits import RateLimitItemPerMinute
from limits.storage import storage_from_string
from limits.strategies import FixedWindowRateLimiter

from walkscope.settings import settings
from walkscope.store import disk

WINDOW_SECONDS = 60
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS hits (who TEXT PRIMARY KEY, count INTEGER, until REAL);
"""
_COUNT = "INSERT INTO hits VALUES (?, 1, ?) ON CONFLICT (who) DO UPDATE SET count = count + 1"
_one_thread = threading.Lock()


def limit_rate(who: str, per_minute: int) -> None:
    if not _is_allowed(who, per_minute):
        abort(429, "There have been too many requests. This page goes on in a minute.", retry_after=WINDOW_SECONDS)


def _is_allowed(who: str, per_minute: int) -> bool:
    if not settings().redis_url:
        with suppress(sqlite3.OperationalError):  # on a full disk pages still open, and each worker counts for itself
            return _count(who) <= per_minute
    return _limiter(settings().redis_url).hit(RateLimitItemPerMinute(per_minute), who)


def _count(who: str) -> int:
    with _one_thread, _database(disk.folder()) as database:
        database.execute("DELETE FROM hits WHERE until < ?", [time.time()])
        database.execute(_COUNT, [who, time.time() + WINDOW_SECONDS])
        return database.execute("SELECT count FROM hits WHERE who = ?", [who]).fetchone()[0]


@lru_cache(maxsize=1)
def _database(folder: Path) -> sqlite3.Connection:
    """Opened at a worker's first request, and so after the fork."""
    with disk.lock("rates"):  # SQLite does not wait for a second process that is creating the same file
        database = sqlite3.connect(folder / "rates.sqlite", check_same_thread=False)
        database.executescript(_SCHEMA)
    return database


@cache
def _limiter(redis_url: str) -> FixedWindowRateLimiter:
    return FixedWindowRateLimiter(storage_from_string(redis_url or "memory://"))
