"""Numbering labels that are words."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np


class EncodedLabels(NamedTuple):
    """`classes[k]` is the label that became number k."""

    numbers: Any  # an array, or for tagged sentences a list of arrays
    classes: list[Any]


def encode_labels(
    labels: Iterable[Any], classes: Sequence[Any] | None = None
) -> EncodedLabels:
    """Number the labels from 0 in sorted order, or by their places in `classes`.

    To number other data in the same way, pass the `classes` that the first call gave.
    For a tag on every token, pass a list of tags for each sentence.
    """
    if not _is_list(labels) or getattr(labels, "columns", None) is not None:
        raise TypeError(
            f"Expected a list or one column of labels, but got a {type(labels).__name__}."
        )
    items = list(labels)
    nested = bool(items) and all(map(_is_list, items))
    rows = [
        [_checked(label, number) for label in (item if nested else [item])]
        for number, item in enumerate(items)
    ]
    found = dict.fromkeys(label for row in rows for label in row)
    names = _sorted_classes(found) if classes is None else list(classes)
    numbers = {name: number for number, name in enumerate(names)}
    if len(numbers) != len(names):
        raise ValueError(f"`classes` names a class twice: {names!r:.200}.")
    for label in found:
        if label not in numbers:
            raise ValueError(
                f"The label {label!r} is not among the classes {names!r:.200}. Correct its "
                "spelling, or number all of the data together before splitting it."
            )
    if nested:
        tags = [np.array([numbers[label] for label in row], np.intp) for row in rows]
        return EncodedLabels(tags, names)
    return EncodedLabels(np.array([numbers[label] for [label] in rows], np.intp), names)


def loosely(name: str) -> str:
    """What is left of a name when capitals and stray spaces are disregarded."""
    plain = unicodedata.normalize("NFKC", name).replace("\ufeff", "")
    return " ".join(plain.casefold().split())


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _checked(label: Any, example: int) -> Any:
    label = label.item() if isinstance(label, np.generic) else label
    # NaN is the one value that differs from itself.
    if not isinstance(label, str | int | float) or label != label or label == "":
        raise ValueError(
            f"Each label must be a word or a number, but example {example}, counting from 0, "
            f"has {label!r:.40}. Label it or leave it out. (pandas reads 'NA' and 'None' as "
            "missing, unless it is given keep_default_na=False.)"
        )
    return label


def _sorted_classes(found: Iterable[Any]) -> list[Any]:
    spellings: dict[str, Any] = {}
    for label in found:
        first = spellings.setdefault(loosely(str(label)), label)
        if first != label:
            raise ValueError(
                f"The labels {first!r} and {label!r} look like one class. Spell them alike, as "
                "`str(label).strip().lower()` does, or list every class in `classes=`."
            )
    return sorted(found, key=_order)


def _order(label: Any) -> tuple[float, str]:
    """Numbers by size, even if they were read as text, and then words alphabetically."""
    is_number = not isinstance(label, str) or label.removeprefix("-").isdecimal()
    return (float(label), "") if is_number else (np.inf, loosely(label))
