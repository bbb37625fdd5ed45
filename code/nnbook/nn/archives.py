"""Plain arrays and a JSON header in one NumPy .npz file."""

import json
import os
import secrets
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np


def draft_name(path: Path) -> Path:
    """A new name beside this one, to write under until the file is whole."""
    return path.with_name(f"{path.name}.{secrets.token_hex(4)}")


def check_destination(path: Path, overwrite: bool) -> None:
    """Raise now whatever would stop a model from being saved here later."""
    if path.exists() and not path.is_file():
        raise ValueError(f"{path} is a folder or a device. Give the model a file name.")
    if path.exists() and not overwrite:
        raise FileExistsError(
            f"{path} exists. Choose another name, or pass overwrite=True."
        )
    try:
        draft = draft_name(path)
        draft.touch(exist_ok=False)
        draft.unlink()
    except OSError as error:
        raise OSError(f"Cannot write {path}: {error.strerror}.") from error


def write_archive(
    path: Path, header: Mapping[str, Any], arrays: Mapping[str, Any], overwrite: bool
) -> None:
    """Write the file, which appears whole or not at all."""
    encoded = np.frombuffer(json.dumps(header).encode(), np.uint8)
    if any(np.asarray(array).dtype.hasobject for array in arrays.values()):
        raise TypeError("Only arrays of numbers can be saved, not Python objects.")
    draft = draft_name(path)
    try:
        with draft.open("xb") as file:
            np.savez(file, **arrays, header=encoded)
            file.flush()
            os.fsync(file.fileno())
    except BaseException as error:
        draft.unlink(missing_ok=True)
        if isinstance(error, OSError) and error.errno:
            error.filename = str(path)  # a full disk names no file
        raise
    if path.exists() and not overwrite:
        # It appeared while the model trained: lose neither.
        raise FileExistsError(f"{path} exists, so the model was saved as {draft}.")
    draft.replace(path)


def read_archive(path: Path) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The header and the arrays. Nothing in the file is ever run."""
    with path.open("rb") as file:
        arrays = dict(np.lib.npyio.NpzFile(file, allow_pickle=False))
    arrays.pop("allow_pickle", None)  # edition 0.2.0 stored this, on NumPy 2.1
    return json.loads(arrays.pop("header").tobytes()), arrays


def flattened(groups: Mapping[str, Mapping[str, Any]]) -> dict[str, np.ndarray]:
    """Name each array of each group GROUP/NAME."""
    return {
        f"{group}/{name}": np.asarray(value)
        for group, members in groups.items()
        for name, value in members.items()
    }


def grouped(arrays: Mapping[str, np.ndarray]) -> dict[str, dict[str, np.ndarray]]:
    """Undo `flattened`. A group that had no arrays reads as empty."""
    groups = defaultdict[str, dict[str, np.ndarray]](dict)
    for key, value in arrays.items():
        group, _, name = key.partition("/")
        groups[group][name] = value
    return groups
