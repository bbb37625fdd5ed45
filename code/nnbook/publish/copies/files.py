"""Writing into a reader's folder so that a kill at any moment loses nothing."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

EARLIER = "earlier"


def write(path: Path, content: bytes) -> None:
    """The file appears whole or not at all."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    # The same name each time, so that the next run clears up after a killed one.
    draft = path.with_name(f".{path.name}.draft")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_numbered(path: Path, content: bytes) -> Path:
    """Write NAME-1, or NAME-2 if that holds something else, and so on."""
    names = (path.with_stem(f"{path.stem}-{number}") for number in count(1))
    free = next(name for name in names if not name.exists() or holds(name, content))
    write(free, content)
    return free


def holds(path: Path, content: bytes) -> bool:
    """Whether the file is there, with exactly this content."""
    return path.is_file() and path.read_bytes() == content


def notebooks_in(folder: Path, within: Path | None = None) -> Iterator[Path]:
    """The notebooks of a copy, however deep, less old versions and other copies."""
    for path in sorted((within or folder).glob("[!.]*")):
        with suppress(PermissionError):
            if path.suffix == ".ipynb" and path.is_file():
                yield path
            elif path == folder / "book" or _is_the_readers(path):
                yield from notebooks_in(folder, path)


def _is_the_readers(path: Path) -> bool:
    """Contents mark another copy, a clone or the installed book itself."""
    return (
        path.name not in (EARLIER, "_build")
        and not path.is_symlink()
        and path.is_dir()
        and not (path / "_toc.yml").exists()
    )


def keep(folder: Path, name: str, content: bytes) -> str:
    """Set aside what a file of the copy holds, and say where."""
    kept = write_numbered(folder / EARLIER / Path(name).name, content)
    return f"Your old file is kept as {kept.relative_to(folder).as_posix()}."
