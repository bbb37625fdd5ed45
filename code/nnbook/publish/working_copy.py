"""Giving the reader their own copy of the book, and bringing it to a new edition."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from nnbook.publish.copies import cells, files, fingerprints, lines, notebooks
from nnbook.publish.copies.fingerprints import Print
from nnbook.publish.edition import Edition, installed_edition

RECORDS = ".nnbook"
_UNRECORDED = "0.2.0"  # the last edition whose copies kept no record


@dataclass
class Report:
    """What became of each file of the book, as paths inside the copy."""

    added: list[Path] = field(default_factory=list)
    unchanged: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)


class Change(NamedTuple):
    """What happened to one file, in words for the reader."""

    name: str
    outcome: str
    notes: Sequence[str] = ()


class Origins:
    """The editions that a copy's files may have come from.

    Each file is traced by its own content, so it does not matter how far an earlier
    update got, or whether the reader has put an old chapter back.
    """

    def __init__(self, folder: Path, edition: Edition) -> None:
        if (folder / "book").resolve() == (edition.root / "book").resolve():
            raise ValueError(
                f"{folder} holds the book's own source. Name a folder for your copy, "
                "such as my-book."
            )
        self._records = folder / RECORDS
        self.new = fingerprints.of_edition(edition.files)
        self.last = fingerprints.load(self._records / "edition.json")
        self._known = [
            self.last
            or fingerprints.load(fingerprints.RELEASED / f"{_UNRECORDED}.json"),
            *fingerprints.load_all(self._records / "editions"),
            *fingerprints.load_all(fingerprints.RELEASED),
            self.new,
        ]

    def versions(self, name: str) -> list[Print]:
        """Each known version of a file, the likeliest first."""
        return [prints[name] for prints in self._known if name in prints]

    def of(self, name: str, content: bytes) -> Print:
        """The version that the reader began with."""
        found = fingerprints.marks(name, content)
        return fingerprints.closest(self.versions(name), found)

    def begin(self) -> None:
        """Record the new edition before any file of it is written."""
        content = fingerprints.written(self.new)
        path = self._records / "editions" / f"{notebooks.digest(content)}.json"
        if not files.holds(path, content):
            files.write(path, content)

    def finish(self) -> None:
        """Record that every file is now of the new edition."""
        if self.last != self.new:
            files.write(self._records / "edition.json", fingerprints.written(self.new))


def is_copy(folder: Path) -> bool:
    """Whether a folder holds the book, of any edition."""
    return (folder / RECORDS).is_dir() or any(folder.glob("book/*.ipynb"))


def write_copy(folder: Path, edition: Edition | None = None) -> Report:
    """Add the files that the folder lacks. Nothing already there is touched."""
    edition = edition or installed_edition()
    origins, report = Origins(folder, edition), Report()
    origins.begin()
    for name, content in edition.files.items():
        if not (folder / name).exists():
            files.write(folder / name, content)
            report.added.append(Path(name))
        elif files.holds(folder / name, content):
            report.unchanged.append(Path(name))
        else:
            report.kept.append(Path(name))
    if not report.kept:
        origins.finish()
    return report


def carry(name: str, base: Print, theirs: bytes, new: bytes) -> tuple[bytes, list[str]]:
    """The new version of a file with the reader's work in it, and notes on what did not fit."""
    merge = cells.carry if name.endswith(".ipynb") else lines.carry
    return merge(base.parts, theirs, new)


def update(folder: Path, edition: Edition) -> Iterator[Change]:
    """Bring a copy to the edition, telling of each change as soon as it is made."""
    origins = Origins(folder, edition)
    origins.begin()
    for name, new in edition.files.items():
        if change := _update_file(folder, name, new, origins):
            yield change
    if origins.last != origins.new:
        yield from _left_behind(folder, origins)
    origins.finish()


def _update_file(
    folder: Path, name: str, new: bytes, origins: Origins
) -> Change | None:
    path = folder / name
    if not path.exists():
        files.write(path, new)
        return Change(name, "added")
    if (theirs := path.read_bytes()) == new:
        return None
    try:
        base = origins.of(name, theirs)
    except notebooks.Damaged:
        content, notes = new, ["Nothing could be carried over from it."]
        outcome = "replaced, because it could not be read as a notebook"
    else:
        if base == origins.new[name]:
            return None
        content, notes = carry(name, base, theirs, new)
        outcome = (
            "replaced" if content == new else "updated, with your work carried over"
        )
    if content == theirs:
        return None
    if notebooks.digest(theirs) not in {each.whole for each in origins.versions(name)}:
        notes.append(files.keep(folder, name, theirs))
    files.write(path, content)
    return Change(name, outcome, notes)


def _left_behind(folder: Path, origins: Origins) -> Iterator[Change]:
    """Name the chapters that are not updated, since no file of the edition has their name."""
    for path in sorted([*folder.glob("*.ipynb"), *folder.glob("book/*.ipynb")]):
        name = path.relative_to(folder).as_posix()
        if name in origins.new:
            continue
        if origins.versions(name):
            yield Change(name, "left as it is, but no longer part of the book")
            continue
        with suppress(notebooks.Damaged, OSError):
            found = fingerprints.marks(name, path.read_bytes())
            for chapter, new in origins.new.items():
                base = fingerprints.closest(origins.versions(chapter), found)
                if base != new and len(found & {*base.parts}) > len(base.parts) / 2:
                    advice = f"To update it, move it to {chapter} and update again."
                    yield Change(name, "left as it is, in an earlier edition", [advice])
