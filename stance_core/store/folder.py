"""The workspace's folder as a whole: rewriting its file, backing it up, restoring and deleting it."""

import re
import shutil
import tempfile
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import IO

import duckdb

from stance_core import progress
from stance_core.atomic import replacing
from stance_core.errors import InputError, WorkspaceError
from stance_core.store.connection import CONFIG, FILE_ERRORS
from stance_core.store.database import FILE_NAME, SUBFOLDERS, Store
from stance_core.store.scratch import scratch
from stance_core.store.versions import VERSIONS_FILE, renew_versions

_OURS = (FILE_NAME, f"{FILE_NAME}.wal", "workspace.lock", VERSIONS_FILE, *SUBFOLDERS)
_IN_A_BACKUP = re.compile(rf"{re.escape(FILE_NAME)}|models(/\w[\w.-]*)+")


def rewrite(store: Store) -> None:
    """Copy the live rows to a new file. DuckDB only marks deleted rows, so their text would stay on disk."""
    with scratch(store.folder) as folder, store.locked():
        _copy_database(store, folder / FILE_NAME)
        (folder / FILE_NAME).replace(store.file)
        _delete_earlier_formats(store)


def backup(store: Store, out: Path) -> None:
    """The database and the models. Caches are left out, since they can be rebuilt."""
    with scratch(store.folder) as folder, replacing(out) as draft:
        with store.locked():
            _copy_database(store, folder / FILE_NAME)
            if (store.folder / "models").is_dir():
                shutil.copytree(store.folder / "models", folder / "models")
        progress.report("Packing the backup")
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for path in [folder / FILE_NAME, *filter(Path.is_file, folder.glob("models/**/*"))]:
                archive.write(path, path.relative_to(folder))


def restore(file: Path | IO[bytes], destination: Path) -> None:
    """Never over a workspace that holds data. The database is moved in last, so a crash leaves no half."""
    data = "SELECT 1 FROM imports UNION SELECT 1 FROM targets UNION SELECT 1 FROM events"
    if (destination / FILE_NAME).exists() and len(Store(destination).query(data)):
        raise InputError(f"{destination} already holds a workspace with data. Restore into a new folder.")
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".restoring-", dir=destination.parent) as temporary:
        folder = Path(temporary)
        _unpack(file, folder)
        try:
            restored = Store(folder)
        except WorkspaceError as error:
            raise InputError(str(error).replace(str(folder), file.name)) from error
        except (duckdb.Error, TypeError) as error:
            raise InputError(f"{file.name}: its database is not a workspace.") from error
        with Store(destination).locked():
            if (folder / "models").is_dir():
                shutil.copytree(folder / "models", destination / "models", dirs_exist_ok=True)
            (destination / f"{FILE_NAME}.wal").unlink(missing_ok=True)
            renew_versions(destination)
            shutil.move(restored.file, destination / FILE_NAME)


def delete(store: Store) -> None:
    """Only what the workspace wrote: the user may have put it in a folder that holds other things."""
    with store.locked():
        store.file.unlink()
        _delete_earlier_formats(store)
    for path in (store.folder / name for name in _OURS):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    with suppress(OSError):
        store.folder.rmdir()


def _delete_earlier_formats(store: Store) -> None:
    for copy in store.folder.glob("workspace.format*.duckdb"):
        copy.unlink()


def _copy_database(store: Store, copy: Path) -> None:
    try:
        with duckdb.connect(config={**CONFIG, "temp_directory": str(copy.parent / "spill")}) as db:
            db.execute("SET enable_progress_bar = false")
            for name, path in (("live", store.file), ("copied", copy)):
                db.execute(f"ATTACH {duckdb.ConstantExpression(str(path))} AS {name}")
            db.execute("CHECKPOINT live; COPY FROM DATABASE live TO copied; CHECKPOINT copied")
    except FILE_ERRORS as error:
        raise WorkspaceError(f"Cannot copy the workspace {store.folder}: {error}") from error


def _unpack(file: Path | IO[bytes], folder: Path) -> None:
    try:
        with zipfile.ZipFile(file) as archive:
            members = [member for member in archive.infolist() if _IN_A_BACKUP.fullmatch(member.filename)]
            if FILE_NAME not in archive.namelist():
                raise InputError(f"{file.name}: not a backup, since it holds no {FILE_NAME}.")
            if sum(member.file_size for member in members) > shutil.disk_usage(folder).free:
                raise InputError(f"{file.name}: unpacks to more than the disk has room for.")
            archive.extractall(folder, members)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{file.name}: not a backup, or a damaged one ({error}).") from error
