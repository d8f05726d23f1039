"""The store as one visitor may see and change it. Pages, routes and jobs reach data in no other way."""

import os
import secrets
import shutil
import time
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from walkscope.errors import InputError, LimitError, NotAllowedError, NotFoundError, StoreError, WalkscopeError
from walkscope.network import Network
from walkscope.settings import settings
from walkscope.store import disk, quota
from walkscope.store.dataset import ADMINISTRATOR, Dataset, Manifest, write_manifest, write_network
from walkscope.store.folders import copy_in, network_keys, remove_dataset, remove_outdated, scan
from walkscope.store.result import StoredValue, digest

MAX_NAME_LENGTH = 120
EXPORT = "export"
"""The role of a file that waits to be saved."""
SELECTION = "selection"
"""The role of a file with the names of some nodes."""
NOT_UPLOADS = (EXPORT, SELECTION)


@dataclass(frozen=True)
class Store:
    visitor: str
    """The administrator, who is the one person of a local dashboard too, sees everything."""
    shares: Sequence[str] = ()
    """The secrets of the share links that this visitor has opened."""

    @property
    def is_administrator(self) -> bool:
        return self.visitor == ADMINISTRATOR

    # Reading

    def everything(self) -> list[Dataset]:
        """Every network and file that the visitor can read, oldest first."""
        readable = [found for _, found in scan() if isinstance(found, Dataset) and self.can_read(found)]
        return sorted(readable, key=lambda dataset: dataset.manifest.created)

    def listed(self) -> list[Dataset]:
        """The networks and the cohorts, which have names and cards of their own."""
        return [each for each in self.everything() if each.manifest.kind != "file" and not each.manifest.parent]

    def cohorts(self) -> list[Dataset]:
        return [each for each in self.listed() if each.manifest.kind == "cohort"]

    def datasets(self) -> list[Dataset]:
        """The networks to offer in lists."""
        return [each for each in self.listed() if each.manifest.kind == "network"]

    def attachments(self, dataset: Dataset, role: str) -> list[Dataset]:
        """The visitor's own, the dataset owner's and the public ones. Not even the administrator gets others'."""
        attached = [
            each for each in self.everything() if (each.manifest.parent, each.manifest.role) == (dataset.id, role)
        ]
        return [
            each for each in attached if self._is_own_or_public(each) or each.manifest.owner == dataset.manifest.owner
        ]

    def attachment(self, dataset: Dataset, role: str, attached_id: str) -> Dataset:
        for each in self.attachments(dataset, role):
            if each.id == attached_id:
                return each
        raise NotFoundError(f"That is no longer kept with “{dataset.name}”.")

    def with_belongings(self, dataset: Dataset) -> list[Dataset]:
        """The dataset, and what its owner attached to it."""
        own = (dataset.id, dataset.manifest.owner)
        attached = [each for each in self.everything() if (each.manifest.parent, each.manifest.owner) == own]
        return [dataset, *(each for each in attached if each.manifest.role != EXPORT)]

    def unreadable(self) -> dict[str, str]:
        """By id, why a dataset cannot be opened. Its owner is unknown, so only the administrator is told."""
        return {
            path.name: str(found) for path, found in scan() if self.is_administrator and isinstance(found, StoreError)
        }

    def open(self, name_or_id: str) -> Dataset:
        if disk.is_id(name_or_id) and (path := disk.folder("datasets") / name_or_id).is_dir():
            if self.can_read(dataset := Dataset.at(path)):
                return dataset
        elif named := self.named(name_or_id):
            return named
        raise NotFoundError(f"There is no dataset “{name_or_id}” here. It may have been removed, or be private.")

    def named(self, name: str) -> Dataset | None:
        """The visitor's own network of that name, or else a public one. Others are reached only by id."""
        found = [each for each in self._nameable() if name in (each.name, each.manifest.catalogue)]
        return min(found, key=lambda each: (each.manifest.owner != self.visitor, each.name != name), default=None)

    def can_read(self, dataset: Dataset) -> bool:
        manifest = dataset.manifest
        if self.is_administrator:
            return True
        if manifest.expires is not None and manifest.expires < time.time():
            return False
        if manifest.public or manifest.owner == self.visitor or manifest.share in self.shares:
            return True
        if manifest.parent and manifest.role != EXPORT and self.shares:  # a link also gives what the owner attached
            with suppress(StoreError):
                parent = Dataset.at(dataset.path.with_name(manifest.parent)).manifest
                return parent.owner == manifest.owner and parent.share in self.shares
        return False

    def can_change(self, dataset: Dataset) -> bool:
        return self.is_administrator or (dataset.manifest.owner == self.visitor and not dataset.manifest.public)

    def can_compute(self, dataset: Dataset) -> bool:
        """A share link gives reading only."""
        return self.can_change(dataset) or Store(self.visitor).can_read(dataset)

    def result(self, datasets: Sequence[Dataset], key: str) -> StoredValue:
        """Where the result with this key is, or will be."""
        return datasets[0].result(key) if len(datasets) == 1 else StoredValue(disk.folder("results") / key)

    def fingerprint(self) -> str:
        """Changes with anything that the visitor can read or may do. Visitors who see the same have the same one."""
        seen: list[object] = [self.is_administrator, sorted(os.listdir(disk.folder("results")))]  # noqa: PTH208
        for dataset in self.everything():
            with suppress(FileNotFoundError):
                results = sorted(os.listdir(dataset.path / "results"))  # noqa: PTH208 (Path objects are slow to make)
                rights = self.can_change(dataset), self.can_compute(dataset)
                seen.append([dataset.id, dataset.manifest.model_dump_json(), rights, results])
        return digest(seen)

    def results_on(self, dataset: Dataset) -> list[StoredValue]:
        """The whole results on this dataset, or on it and others."""
        joint = [each for each in self.joint_results() if each.record.get("on", [])[:1] == [dataset.id]]
        return [*dataset.stored_results(), *joint]

    def joint_results(self) -> list[StoredValue]:
        """The whole results that are on several datasets, or none, and whose datasets the visitor can all read."""
        readable = {dataset.id for dataset in self.everything()}
        results = map(StoredValue, disk.folder().glob("results/*"))
        return [result for result in results if result.is_whole and readable.issuperset(result.record["datasets"])]

    # Changing

    def lock(self, name: str) -> AbstractContextManager[Any]:
        return disk.lock(name)

    def keep(self, result: StoredValue, value: Any, sources: Sequence[Dataset], **record: Any) -> None:
        """Write a result that draws on these datasets. One on public data counts against the visitor."""
        sources = [self.open(dataset.id) for dataset in sources]  # not removed meanwhile
        result.write(value, datasets=[dataset.id for dataset in sources], **record)
        if not self.is_administrator and all(dataset.manifest.public for dataset in sources):
            quota.charge(self.visitor, result)

    def create(
        self, name: str, *, network: Network | None = None, files: Mapping[str, Path] | None = None, **fields: Any
    ) -> Dataset:
        """Add a dataset whole or not at all. Files are copied; `fields` are the manifest's."""
        self.check_room(
            sum(path.stat().st_size for path in (files or {}).values()),
            for_upload=fields.get("role") not in NOT_UPLOADS,
        )
        with disk.staging() as aside:
            (aside / "results").mkdir()
            fields["files"] = {role: copy_in(path, aside) for role, path in (files or {}).items()}
            if network is not None:
                fields |= write_network(aside, network)
            return self._put_in_place(aside, name, fields)

    def create_file(self, path: Path, name: str | None = None, **fields: Any) -> Dataset:
        """Add a copy of a file. With the fields `parent` and `role`, it belongs to that dataset."""
        return self.create(name or path.name, kind="file", files={"file": path}, **fields)

    def create_with_copies(self, name: str, attached: Sequence[Dataset], **fields: Any) -> Dataset:
        """Add a dataset with copies of the files that are attached to another, whole or not at all."""
        dataset = self.create(name, **fields)
        try:
            for each in attached:
                self.create_file(each.file(), each.name, parent=dataset.id, **each.manifest.fields_of_copy())
        except WalkscopeError:
            self.remove(dataset)
            raise
        return dataset

    def receive(self, file_name: str, stream: IO[bytes], size: int) -> Dataset:
        """Store an upload of `size` bytes as a dataset of the kind "file"."""
        self.check_upload(file_name, size)
        with disk.staging() as aside:
            (aside / "results").mkdir()
            (aside / "source").mkdir()
            with disk.durable(aside / "source" / disk.safe_file_name(file_name)) as file:
                shutil.copyfileobj(stream, file, 2**20)
                if file.tell() != size:
                    raise InputError(f"The upload of “{file_name}” was cut short. Try it again.")
            fields = {"kind": "file", "files": {"file": disk.safe_file_name(file_name)}}
            return self._put_in_place(aside, file_name[-MAX_NAME_LENGTH:], fields)

    def update(
        self,
        dataset: Dataset,
        *,
        network: Network | None = None,
        files: Mapping[str, Path | None] | None = None,
        **fields: Any,
    ) -> Dataset:
        """Change manifest fields, the network, or some of the files (None takes one away), all at once."""
        self.check_can_change(dataset)
        if network is not None:
            self.check_room()
            fields |= write_network(dataset.path, network)
        if network is not None or files:
            fields |= {"public": False, "catalogue": None}  # it is no longer what was published
        with disk.lock("manifests"):
            manifest = self.open(dataset.id).manifest
            if network is not None and network_keys(manifest) != network_keys(dataset.manifest):
                raise InputError(f"“{manifest.name}” was changed meanwhile. Try again.")
            if "name" in fields:
                fields["name"] = _checked_name(fields["name"])
                if self._is_taken(fields["name"], apart_from=dataset.id):
                    raise InputError(f"Another dataset is named “{fields['name']}”.")
            copied = {role: path and copy_in(path, dataset.path) for role, path in (files or {}).items()}
            fields["files"] = {role: name for role, name in (manifest.files | copied).items() if name}
            changed = Manifest(**(manifest.model_dump() | fields))
            write_manifest(dataset.path, changed)
        for name in set(manifest.files.values()) - set(changed.files.values()):
            (dataset.path / "source" / name).unlink(missing_ok=True)
        remove_outdated(Dataset(dataset.path, manifest), changed)
        if manifest.public and not changed.public:
            for attached in self.with_belongings(dataset)[1:]:
                self.update(attached, public=False)
        return Dataset(dataset.path, changed)

    def attach(self, upload: Dataset, to: Dataset, role: str) -> Dataset:
        """Keep an uploaded file with a dataset. On a public dataset it is still the visitor's alone."""
        if upload.manifest.kind != "file" or upload.manifest.parent or to.manifest.kind != "network":
            raise InputError(f"“{upload.name}” is not a new upload, so it cannot be attached.")
        expires = (to if to.manifest.owner == upload.manifest.owner else upload).manifest.expires
        return self.update(upload, parent=to.id, role=role, expires=expires)

    def share(self, dataset: Dataset) -> str:
        secret = dataset.manifest.share or secrets.token_urlsafe(24)
        self.update(dataset, share=secret)
        return secret

    def remove(self, dataset: Dataset) -> None:
        self.check_can_change(dataset)
        remove_dataset(dataset.id)

    def check_can_change(self, dataset: Dataset) -> None:
        if not self.can_change(dataset):
            raise NotAllowedError(f"“{dataset.name}” is read-only for you.")

    def check_upload(self, file_name: str, size: int) -> None:
        if size > (limit := settings().max_file_bytes):
            raise LimitError(f"“{file_name}” is larger than the limit of {limit.human_readable(True, ' ')}.")
        self.check_room(size, for_upload=True)

    def check_room(self, needed: int = 0, *, for_upload: bool = False) -> None:
        disk.check_free_space(needed)
        if not self.is_administrator:
            quota.check(self.visitor, self._own(), needed, for_upload=for_upload)

    def _own(self) -> list[Dataset]:
        return [each for each in self.everything() if each.manifest.owner == self.visitor]

    def _put_in_place(self, aside: Path, name: str, fields: dict[str, Any]) -> Dataset:
        name = _checked_name(name)
        if not self.is_administrator:
            fields |= {"expires": time.time() + settings().upload_days * 86_400, "public": False}
        with disk.lock("manifests"):
            if not self.is_administrator:  # again, since other web workers may have taken uploads meanwhile
                size = disk.bytes_in(aside / "source")
                quota.check_own(self.visitor, self._own(), size, for_upload=fields.get("role") not in NOT_UPLOADS)
            if fields.get("kind") != "file" and not fields.get("parent"):
                numbered = (f"{name} ({number})" if number > 1 else name for number in range(1, 10**6))
                name = next(candidate for candidate in numbered if not self._is_taken(candidate))
            manifest = Manifest(name=name, owner=self.visitor, **fields)
            write_manifest(aside, manifest)
            return Dataset(disk.move(aside, disk.folder("datasets") / disk.new_id()), manifest)

    def _is_taken(self, name: str, apart_from: str | None = None) -> bool:
        return any(each.name == name and each.id != apart_from for each in self._nameable())

    def _nameable(self) -> list[Dataset]:
        return list(filter(self._is_own_or_public, self.listed()))

    def _is_own_or_public(self, dataset: Dataset) -> bool:
        return dataset.manifest.owner == self.visitor or dataset.manifest.public


WHOLE_STORE = Store(ADMINISTRATOR)


def remove_expired(by: float) -> list[Dataset]:
    expired = [each for each in WHOLE_STORE.everything() if (each.manifest.expires or by) < by]
    for dataset in expired:
        remove_dataset(dataset.id)
    quota.remove_results_before(by - settings().upload_days * 86_400)
    return expired


def _checked_name(name: str) -> str:
    name = " ".join("".join(letter if letter.isprintable() else " " for letter in name).split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InputError(f"A name needs 1 to {MAX_NAME_LENGTH} characters.")
    return name
