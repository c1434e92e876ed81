"""The folder where the app keeps its work: sketches, taught domains and the user's profile.

Every name in it is made here. A page can pick from the lists, and never gives a path.
"""

import hashlib
import secrets
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from fastsketch.domains.domain import Domain, built_in_names, resolve
from fastsketch.domains.profile import Profile
from fastsketch.errors import InkError
from fastsketch.files import write_atomically
from fastsketch.live.sketch import Sketch

SKETCH_FILE = "sketch.fastsketch"
EDITS_REMEMBERED = 10_000


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


class Document:
    """An open sketch. It saves each action as it is made, and one server has it at a time."""

    def __init__(self, folder: Path, path: Path, title: str, make: Callable[[], Sketch]) -> None:
        self.id, self.path, self.title = folder.name, path, title
        self._folder, self._lock = folder, FileLock(f"{folder}.lock", thread_local=False)
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise InkError(f"{title} is open in another `fastsketch draw`") from None
        try:
            self.sketch = make()
            self.sketch.domain.prepare()
            folder.mkdir(exist_ok=True)
            write_atomically(folder / "title.txt", title)
            self.sketch.autosave(path)
        except BaseException:
            self._lock.release()
            raise
        edits = folder / "edits.txt"
        recent = edits.read_text().split()[-EDITS_REMEMBERED:] if edits.exists() else []
        write_atomically(edits, "".join(f"{id}\n" for id in recent))
        self._edits, self._edit_log = set(recent), edits.open("a", buffering=1)

    def has_had(self, edit: str) -> bool:
        """A page sends an edit again if the answer did not reach it, also to a restarted server."""
        return edit in self._edits

    def record(self, edit: str) -> None:
        self._edits.add(edit)
        self._edit_log.write(f"{edit}\n")

    def close(self, keep_blank: bool = False) -> None:
        self._edit_log.close()
        try:
            self.sketch.save(self.path)
        finally:
            self._lock.release()
        is_blank = not (self.sketch.diagram.strokes or self.sketch.can_undo or self.sketch.can_redo)
        if is_blank and not keep_blank:
            shutil.rmtree(self._folder)


class Library:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or user_data_path("fastsketch", appauthor=False)
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._sketches, self._domains = self.folder / "sketches", self.folder / "domains"
        for inner in (self._sketches, self._domains):
            inner.mkdir(mode=0o700, exist_ok=True)
        self._writer = ThreadPoolExecutor(1)
        self._profile_path = self.folder / "profile.json"
        self.profile = Profile.load(self._profile_path) if self._profile_path.exists() else Profile()

    def listing(self) -> list[dict[str, Any]]:
        """Describe the sketches that are kept here, the latest first."""
        found = [
            {
                "id": path.parent.name,
                "title": path.with_name("title.txt").read_text("utf-8"),
                "changed": path.stat().st_mtime,
            }
            for path in self._sketches.glob(f"*/{SKETCH_FILE}")
        ]
        return sorted(found, key=lambda entry: -entry["changed"])

    def add(self, title: str, make: Callable[[], Sketch], id: str | None = None) -> Document:
        folder = self._sketches / (id or secrets.token_hex(8))
        return Document(folder, folder / SKETCH_FILE, title, make)

    def new(self, domain: Domain | str) -> Document:
        titles = {entry["title"] for entry in self.listing()}
        title = next(name for n in range(1, len(titles) + 2) if (name := f"Sketch {n}") not in titles)
        return self.add(title, lambda: Sketch(domain, profile=self.profile))

    def open(self, id: str) -> Document:
        for entry in self.listing():
            if entry["id"] == id:
                path = self._sketches / entry["id"] / SKETCH_FILE
                return self.add(entry["title"], lambda: Sketch.load(path, profile=self.profile), entry["id"])  # noqa: B023
        raise InkError("there is no such sketch")

    def open_in_place(self, path: Path, domain: Domain | str) -> Document:
        """Work on a `.fastsketch` file that was named on the command line; `domain` is for a new one."""

        def make() -> Sketch:
            return (
                Sketch.load(path, profile=self.profile)
                if path.exists()
                else Sketch(domain, profile=self.profile)
            )

        return Document(self._sketches / digest(bytes(path.resolve())), path, path.stem, make)

    def save_profile(self) -> None:
        """Start writing the profile, without holding up the caller."""
        self._writer.submit(self.profile.copy().save, self._profile_path)

    def domain_names(self) -> list[str]:
        return [*built_in_names(), *self._taught()]

    def domain(self, name: str) -> Domain:
        return Domain.load(path).prepare() if (path := self._taught().get(name)) else resolve(name)

    def keep_domain(self, domain: Domain) -> None:
        path = self._domains / f"{digest(domain.name.encode())}.json"
        domain.save(path)
        write_atomically(path.with_suffix(".name"), domain.name)

    def _taught(self) -> dict[str, Path]:
        return {path.read_text("utf-8"): path.with_suffix(".json") for path in self._domains.glob("*.name")}
