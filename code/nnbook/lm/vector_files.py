"""The text files of word2vec and GloVe: a word and its numbers on each line.

The two differ only in that word2vec's first line gives the numbers of rows and columns.
"""

import gzip
import re
import textwrap
import warnings
from collections.abc import Iterable
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path
from statistics import mode
from typing import NamedTuple

import numpy as np

from nnbook.lm.vectors import WordVectors
from nnbook.text.files import stream_lines, wrong_encoding

_HEADER = re.compile(r"([0-9]+)[ \t]+([0-9]+)")
# Not str.split: published files have words that hold a no-break space.
_FIELD = re.compile(r"[^ \t\r\n]+")
_NOT_TEXT = re.compile("[\udc80-\udcff]")  # bytes that could not be decoded
_CUT_SHORT = re.compile("[^\udc80-\udcff]*[\udcc2-\udcf4][\udc80-\udcbf]{0,2}")
_BINARY = re.compile("[\0-\x08]")
_SAMPLE = 100  # rows that settle the width, and whether to read on
_MOST_LISTED = 20


class _Fault(NamedTuple):
    number: int
    word: str
    reason: str

    def __str__(self) -> str:
        return f"line {self.number}: {self.reason}"


def read_vectors(
    path: str | Path, limit: int | None = None, encoding: str = "utf-8"
) -> WordVectors:
    """Read either format, plain or gzipped. `limit` stops after that many rows.

    A row that cannot be used is left out, with a warning that gives its line.
    """
    path = Path(path).expanduser()
    if limit is not None and limit < 1:
        raise ValueError(f"limit must be at least 1, not {limit}.")
    with closing(stream_lines(path, encoding)) as file:
        lines = (
            (number, text)
            for number, line in enumerate(file, start=1)
            if (text := line.strip(" \t\n"))
        )
        first = next(lines, None)
        if first is None:
            raise ValueError(f"{path} is empty.")
        header = _HEADER.fullmatch(first[1])
        body = islice(lines if header else chain([first], lines), limit)
        sample = list(islice(body, _SAMPLE))
        if not sample:
            raise ValueError(f"{path} has a header and no vectors.")
        usual = mode(len(_FIELD.findall(line)) - 1 for _, line in sample)
        width = int(header[2]) if header else usual
        # Trying the sample first spares reading gigabytes of the wrong kind of file.
        _rows(sample, width, path, encoding)
        rows, faults = _rows(chain(sample, body), width, path, encoding)

    if _in_another_encoding(rows, faults):
        raise wrong_encoding(path, encoding)
    found = len(rows) + len(faults)
    if header and found != min(int(header[1]), limit or int(header[1])):
        raise ValueError(
            f"{path}, line {first[0]}: the header promises {int(header[1]):,} words, "
            f"but {found:,} follow. If the file is complete, delete that line."
        )
    if faults:
        listed = [*map(str, faults[:_MOST_LISTED])]
        if len(faults) > _MOST_LISTED:
            others = ", ".join(str(fault.number) for fault in faults[_MOST_LISTED:])
            listed.append(f"also lines {textwrap.shorten(others, 500)}")
        summary = f"{path}: left out {len(faults):,} of {found:,} rows."
        warnings.warn("\n  ".join([summary, *listed]), stacklevel=2)
    return WordVectors(list(rows), np.stack(list(rows.values())))


def write_vectors(vectors: WordVectors, path: str | Path, header: bool = True) -> None:
    """Write word2vec's format, or GloVe's if `header` is False. A .gz name is gzipped."""
    path = Path(path).expanduser()
    for word in vectors:
        if not _FIELD.fullmatch(word):
            raise ValueError(
                f"Cannot write {word!r}: a word must be one piece, with no spaces."
            )
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "wt", encoding="utf-8", newline="\n") as file:
        if header:
            print(len(vectors), vectors.width, file=file)
        for word, row in zip(vectors, vectors.table.astype(np.float32), strict=True):
            print(word, *row, file=file)


def _rows(
    lines: Iterable[tuple[int, str]], width: int, path: Path, encoding: str
) -> tuple[dict[str, np.ndarray], list[_Fault]]:
    """The good rows and the bad. If most are bad, it is the file that is wrong."""
    rows: dict[str, np.ndarray] = {}
    faults, binary = [], False
    for number, line in lines:
        word, *fields = _FIELD.findall(line)
        try:
            vector = _vector(word, fields, width)
            if _NOT_TEXT.search(word):
                shown = _NOT_TEXT.sub("\ufffd", word)
                raise ValueError(f"{shown!r:.40} holds a broken character.")
            if word in rows:
                raise ValueError(f"{word!r:.40} already has a vector.")
            rows[word] = vector
        except ValueError as error:
            faults.append(_Fault(number, word, str(error)))
            binary = binary or bool(_BINARY.search(line))
    if len(faults) <= len(rows):
        return rows, faults
    if binary:
        raise ValueError(
            f"{path} is a binary file. Vectors must be plain text, a word and its numbers "
            "on each line: word2vec's and fastText's .bin files cannot be read."
        )
    if _in_another_encoding(rows, faults):
        raise wrong_encoding(path, encoding)
    raise ValueError(f"{path}, {faults[0]} Most of its rows cannot be used.")


def _vector(word: str, fields: list[str], width: int) -> np.ndarray:
    if not fields:
        raise ValueError(
            "expected a word and its numbers, with spaces between, "
            f"but found {word!r:.40}."
        )
    if len(fields) != width:
        advice = " A word cannot hold a space." if len(fields) > width else ""
        raise ValueError(
            f"expected {width} numbers after {word!r:.40}, "
            f"but found {len(fields)} items.{advice}"
        )
    return np.array([_number(field) for field in fields], np.float32)


def _number(field: str) -> float:
    with suppress(ValueError):
        if abs(value := float(field)) < 3e38:  # not nan, inf or too big for float32
            return value
    raise ValueError(f"{field!r:.40} is not a usable number, such as -0.25.")


def _in_another_encoding(rows: Iterable[str], faults: list[_Fault]) -> bool:
    """Whether broken words are the rule outside ASCII, and are not just cut short.

    word2vec cuts a long word at a fixed byte, which may fall inside its last character.
    """
    broken = [fault.word for fault in faults if _NOT_TEXT.search(fault.word)]
    whole = sum(not word.isascii() for word in rows)
    return len(broken) > max(whole, 1) and not all(map(_CUT_SHORT.fullmatch, broken))
