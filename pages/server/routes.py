"""The routes that all pages share: commands, uploads, job progress, share links and health."""

import dataclasses
import mimetypes
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

from flask import Blueprint, Response, abort, jsonify, redirect, request, send_file, session
from flask.typing import ResponseReturnValue
from pydantic import ConfigDict, validate_call

from pages.kit.addresses import address_of
from pages.kit.jobs import FREE_SLOT, slot_revision
from pages.kit.page import COMMANDS, SHELL, Attachment, Reply
from pages.kit.visit import Visit, revision
from pages.server.visitor import current_store, visit_for
from precompute.jobs.queue import can_see, why_no_slot, worker_is_running
from precompute.jobs.record import read_job
from precompute.uploads import discard, discard_loose, loose_uploads
from walkscope.analysis import Engine
from walkscope.compiling import is_compiling
from walkscope.errors import InputError, NotFoundError
from walkscope.figures.analyses import Thumbnail
from walkscope.store.access import WHOLE_STORE
from walkscope.store.disk import safe_file_name

routes = Blueprint("shared", __name__)
MAX_SHARES_REMEMBERED = 40  # a cookie holds 4 kB
MAX_JOBS_WATCHED = 100


@routes.post("/data/command/<name>")
def run_command(name: str) -> ResponseReturnValue:
    if name not in COMMANDS:
        raise NotFoundError("There is no such command. Reload the page.")
    match request.get_json():
        case {"state": state, "arguments": dict(arguments)} if "visit" not in arguments:
            run = validate_call(config=ConfigDict(arbitrary_types_allowed=True))(COMMANDS[name].run)
            with _discarding_if_refused(arguments.get("uploads")):
                reply = run(visit_for(state), **arguments) or Reply()
            return attachment_response(reply) if isinstance(reply, Attachment) else jsonify(dataclasses.asdict(reply))
    raise InputError("The command cannot be read. Reload the page.")


@contextmanager
def _discarding_if_refused(uploads: Any) -> Iterator[None]:
    """Dropped files go when their command fails, even those that it had attached already."""
    loose = loose_uploads(current_store()) if isinstance(uploads, list) else []
    dropped = [each.id for each in loose if each.id in uploads]
    try:
        yield
    except Exception:
        discard(dropped)
        raise


@SHELL.command
def discard_uploads(visit: Visit, uploads: list[str]) -> None:
    """The files that were sent before another of the same drop was refused."""
    discard_loose(visit.store, uploads)


def attachment_response(attachment: Attachment) -> Response:
    name = safe_file_name(attachment.name.replace("/", "-"), longest=160)
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return Response(
        attachment.content, headers=headers, mimetype=mimetypes.guess_type(name)[0] or "application/octet-stream"
    )


@routes.put("/data/upload")
def upload() -> ResponseReturnValue:
    if request.content_length is None:
        abort(411, "An upload must say its size.")
    request.max_content_length = request.content_length + 1  # the store checks the size before it reads
    stored = current_store().receive(request.args.get("name") or "file", request.stream, request.content_length)
    return jsonify(id=stored.id)


@routes.get("/data/upload")
def check_upload() -> ResponseReturnValue:
    """Lets the browser learn of a refusal before it sends a large file."""
    current_store().check_upload(request.args.get("name") or "file", request.args.get("size", 0, type=int))
    return jsonify({})


@routes.get("/data/jobs")
def job_progress() -> ResponseReturnValue:
    store = current_store()
    ids = request.args.get("ids", "").split(",")[:MAX_JOBS_WATCHED]
    visible = [job for job in map(read_job, ids) if job and can_see(store, job)]
    slot = {FREE_SLOT: {"revision": slot_revision(not why_no_slot(store))}} if FREE_SLOT in ids else {}
    jobs = {job.id: {"revision": revision(job), "progress": job.progress} for job in visible}
    return jsonify({**slot, **jobs, **({"compiling": True} if is_compiling() else {})})


@routes.get("/data/thumbnail/<dataset_id>/<key>")
def thumbnail(dataset_id: str, key: str) -> ResponseReturnValue:
    store = current_store()
    results, analysis = Engine(store), Thumbnail().on(store.open(dataset_id))
    # The picture changes when the communities come, and a page that asked just before still gets one.
    lasting = "max-age=86400, immutable" if results.locate(analysis).key == key else "no-store"
    png = results.result(analysis, only_quick=True).value.tobytes()
    return Response(png, mimetype="image/png", headers={"Cache-Control": f"private, {lasting}"})


@routes.get("/data/file/<file_id>")
def saved_file(file_id: str) -> ResponseReturnValue:
    response = send_file(current_store().open(file_id).file(), as_attachment=True, mimetype="application/octet-stream")
    response.headers["Cache-Control"] = "private, no-store"
    return response


@routes.get("/share/<secret>")
def open_share_link(secret: str) -> ResponseReturnValue:
    for dataset in WHOLE_STORE.listed():
        if dataset.manifest.share and secrets.compare_digest(dataset.manifest.share.encode(), secret.encode()):
            others = [each for each in session.get("shares", []) if each != secret]
            session["shares"] = [*others, secret][-MAX_SHARES_REMEMBERED:]
            return redirect(address_of(dataset))
    raise NotFoundError("This link has been revoked, or its dataset has been deleted.")


@routes.get("/data/<path:unknown>")
def no_such_route(unknown: str) -> ResponseReturnValue:
    """Dash would answer with its page, and status 200."""
    raise NotFoundError("There is nothing at this address.")


@routes.get("/health")
def health() -> ResponseReturnValue:
    return jsonify(status="ok", worker=worker_is_running())
