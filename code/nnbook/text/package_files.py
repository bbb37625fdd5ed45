"""Finding the data files that pip installs with the book."""

from importlib import metadata
from pathlib import Path


def package_file(package: str, path: str) -> Path:
    """Find a data file of an installed package, without importing the package."""
    return Path(str(metadata.distribution(package).locate_file(path)))
