import io
import json
import time

import pytest

from walkscope.errors import InputError, LimitError, NotAllowedError, NotFoundError, StoreError
from walkscope.generators.classics import karate, les_miserables
from walkscope.store.access import WHOLE_STORE, Store, remove_expired
from walkscope.store.dataset import FORMAT, MANIFEST

FIRST, SECOND = Store("first"), Store("second")


def upload(store, content=b"a b\n"):
    return store.receive("terms.txt", io.BytesIO(content), len(content))


def test_a_visitor_sees_what_is_public_and_their_own():
    public = WHOLE_STORE.create("public", network=karate(), public=True)
    private = WHOLE_STORE.create("private", network=karate())
    own = FIRST.create("own", network=karate(), public=True)

    assert [each.name for each in FIRST.datasets()] == ["public", "own"]
    assert [each.name for each in SECOND.datasets()] == ["public"]
    for hidden in (private.id, "private", own.id, "own", f"../datasets/{private.id}"):
        with pytest.raises(NotFoundError):
            SECOND.open(hidden)
    for change in (lambda: FIRST.remove(public), lambda: FIRST.share(public), lambda: SECOND.update(own, name="x")):
        with pytest.raises(NotAllowedError):
            change()


def test_a_share_link_gives_reading_only_until_it_is_revoked():
    own = FIRST.create("own", network=karate())
    attached = FIRST.attach(upload(FIRST), own, "annotations")
    reader = Store("second", [FIRST.share(own)])

    assert reader.open(own.id).network.n_edges == 78
    assert [each.id for each in reader.attachments(own, "annotations")] == [attached.id]
    assert not reader.can_change(reader.open(own.id))
    assert not reader.can_compute(reader.open(own.id))
    FIRST.update(own, share=None)
    assert reader.everything() == []


def test_what_anyone_adds_to_a_public_dataset_stays_private(tmp_path):
    public = WHOLE_STORE.create("public", network=karate(), public=True, catalogue="karate")
    for store in (FIRST, WHOLE_STORE):
        store.attach(upload(store), public, "annotations")
    assert len(FIRST.attachments(public, "annotations")) == 1
    assert SECOND.attachments(public, "annotations") == []

    WHOLE_STORE.update(public, network=les_miserables())
    assert SECOND.datasets() == []


def test_uploads_expire_with_all_that_belongs_to_them(monkeypatch):
    kept = WHOLE_STORE.create("kept", network=karate())
    own = FIRST.create("own", network=karate())
    joint = FIRST.result([own, kept], "0" * 32)
    joint.write(1, datasets=[own.id, kept.id])
    FIRST.attach(upload(FIRST), own, "annotations")
    assert remove_expired(time.time() + 6 * 86_400) == []

    later = time.time() + 8 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    assert FIRST.everything() == []
    remove_expired(time.time())
    assert [each.name for each in WHOLE_STORE.everything()] == ["kept"]
    assert not joint.path.exists()


@pytest.mark.parametrize(
    ("setting", "value", "message"),
    [
        ("MAX_FILE_BYTES", "1kB", "larger than the limit"),
        ("VISITOR_BYTES", "1kB", "that a visitor may use"),
        ("TOTAL_BYTES", "1kB", "no room"),
        ("MIN_FREE_BYTES", "1000PB", "is full"),
        ("UPLOADS", "false", "turned off"),
    ],
)
def test_an_upload_past_a_limit_is_refused_unread(monkeypatch, setting, value, message):
    monkeypatch.setenv(f"WALKSCOPE_{setting}", value)
    stream = io.BytesIO(bytes(2000))
    with pytest.raises((LimitError, NotAllowedError), match=message):
        FIRST.receive("big.csv", stream, 2000)
    assert stream.tell() == 0
    assert WHOLE_STORE.everything() == []


def test_an_upload_that_is_cut_short_is_not_kept():
    with pytest.raises(InputError, match="cut short"):
        FIRST.receive("big.csv", io.BytesIO(b"a b\n"), 2000)
    assert WHOLE_STORE.everything() == []


def test_a_name_never_replaces_a_dataset():
    names = [FIRST.create("net", network=karate()).name for _ in range(2)]
    assert names == ["net", "net (2)"]
    with pytest.raises(InputError, match="Another dataset is named"):
        FIRST.update(FIRST.open("net (2)"), name="net")


def test_damaged_and_newer_datasets_do_not_hide_the_others():
    damaged, newer, truncated, _ = (WHOLE_STORE.create(name, network=karate()) for name in "abcd")
    (damaged.path / MANIFEST).write_text("{")
    (newer.path / MANIFEST).write_text(json.dumps({"format": FORMAT + 1}))
    (truncated.result(truncated.manifest.graph).path / "1.npy").write_bytes(b"")

    assert [each.name for each in WHOLE_STORE.datasets()] == ["c", "d"]
    assert "damaged" in WHOLE_STORE.unreadable()[damaged.id]
    assert FIRST.unreadable() == {}
    with pytest.raises(StoreError, match="Upgrade Walkscope"):
        WHOLE_STORE.open(newer.id)
    with pytest.raises(StoreError, match="damaged"):
        _ = WHOLE_STORE.open("c").network


def test_the_administrators_names_and_attachments_never_reach_a_visitors_data():
    FIRST.create("edges", network=les_miserables())
    own = WHOLE_STORE.create("edges", network=karate(), public=True)
    assert WHOLE_STORE.open("edges").id == own.id
    FIRST.attach(upload(FIRST), own, "annotations")
    assert WHOLE_STORE.attachments(own, "annotations") == []


def test_only_a_new_upload_is_attached_and_it_lasts_as_long_as_its_dataset():
    own = FIRST.create("own", network=karate())
    with pytest.raises(InputError, match="cannot be attached"):
        FIRST.attach(own, own, "annotations")
    kept = WHOLE_STORE.update(own, expires=None)
    assert FIRST.attach(upload(FIRST), kept, "annotations").manifest.expires is None


def test_a_new_network_frees_the_old_results_and_a_stale_change_is_refused():
    own = FIRST.create("own", network=karate())
    own.result("0" * 32).write(1, step="any", graphs=[own.manifest.graph])
    changed = FIRST.update(own, network=les_miserables())
    assert {path.name for path in (own.path / "results").iterdir()} == {
        changed.manifest.graph,
        changed.manifest.node_table,
    }
    with pytest.raises(InputError, match="changed meanwhile"):
        FIRST.update(own, network=karate())
    assert FIRST.open("own").network.n_nodes == 77


def test_the_number_of_a_visitors_files_is_limited(monkeypatch):
    monkeypatch.setenv("WALKSCOPE_VISITOR_FILES", "1")
    upload(FIRST), upload(SECOND)
    with pytest.raises(LimitError, match="Delete some"):
        upload(FIRST)
