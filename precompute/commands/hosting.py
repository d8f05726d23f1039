"""What the administrator of a hosted dashboard does with datasets."""

import time
from typing import Annotated

import typer

from precompute.terminal import DatasetName

commands = typer.Typer()
uploads = typer.Typer(help="List, keep and purge visitors' uploads.", no_args_is_help=True)
commands.add_typer(uploads, name="uploads")


@commands.command()
def publish(
    name: DatasetName, undo: Annotated[bool, typer.Option("--undo", help="Make it private again.")] = False
) -> None:
    """Let every visitor read a dataset, with the files that its owner attached."""
    from walkscope.store.access import WHOLE_STORE

    dataset = WHOLE_STORE.open(name)
    for each in WHOLE_STORE.with_belongings(dataset):
        WHOLE_STORE.update(each, public=not undo, expires=None)
    print(f"{dataset.name} is {'private' if undo else 'public'}.")


@uploads.command("list")
def list_uploads() -> None:
    """List uploads with their owner, size and expiry."""
    from walkscope.store.access import WHOLE_STORE
    from walkscope.store.dataset import ADMINISTRATOR
    from walkscope.store.disk import bytes_in

    for upload in WHOLE_STORE.everything():
        manifest = upload.manifest
        if manifest.owner != ADMINISTRATOR:
            until = time.strftime("%Y-%m-%d %H:%M", time.localtime(manifest.expires)) if manifest.expires else "kept"
            print(
                f"{upload.id}  {manifest.owner[:8]}  {bytes_in(upload.path) / 1e6:9.1f} MB  {until:16}  {upload.name}"
            )


@uploads.command()
def keep(name: DatasetName) -> None:
    """Stop an upload from expiring. It stays private."""
    from walkscope.store.access import WHOLE_STORE

    for each in WHOLE_STORE.with_belongings(WHOLE_STORE.open(name)):
        WHOLE_STORE.update(each, expires=None)


@uploads.command()
def purge(everything: Annotated[bool, typer.Option("--all", help="Also those that have time left.")] = False) -> None:
    """Remove expired uploads. Kept and published ones always stay."""
    from walkscope.store.access import remove_expired

    print(f"Removed: {len(remove_expired(float('inf') if everything else time.time()))}")
