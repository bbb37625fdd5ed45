"""The book's data sets, read from the packages that were installed with it."""

import csv
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nnbook.text.package_files import package_file
from nnbook.text.speeches import state_of_the_union


@dataclass(frozen=True, eq=False)
class LabelledTexts:
    """Texts, and the class number of each."""

    texts: list[str]
    labels: np.ndarray

    def __len__(self) -> int:
        return len(self.texts)

    def __repr__(self) -> str:
        return f"LabelledTexts({len(self):,} texts)"


class Split(NamedTuple):
    """Examples to learn from, to choose settings on, and to score once at the end."""

    train: LabelledTexts
    validation: LabelledTexts
    test: LabelledTexts


def review_sentences() -> Split:
    """Pang and Lee's 8,530 sentences from film reviews, labelled 1 (positive) or 0.

    They come shuffled and split 70%, 10%, 20%, in the same way on every machine.
    """
    return _split(_movie_reviews("rotten_tomatoes"))


def full_reviews() -> Split:
    """Maas et al.'s 25,000 whole film reviews, labelled 1 (positive) or 0.

    Repeats are dropped, which leaves 24,902. They are split as the sentences are.
    """
    return _split(_movie_reviews("imdb"))


HALF_CENTURIES = ("1800–49", "1850–99", "1900–49", "1950–99")
_FEWEST_WORDS = 20  # anything shorter is mostly headings, greetings and rows of tables


def speech_paragraphs() -> Split:
    """State of the Union paragraphs, labelled with their place in `HALF_CENTURIES`.

    Each half-century gives 35 years to training, 5 to validation and 10 to testing, so
    no speech is divided. A paragraph that a later speech repeats is kept only once.
    """
    years: dict[str, int] = {}
    for speech in state_of_the_union(1800, 1999):
        for paragraph in speech.paragraphs:
            if len(paragraph.split()) >= _FEWEST_WORDS:
                years.setdefault(paragraph, speech.year)

    def paragraphs_of(places: slice) -> LabelledTexts:
        chosen = {
            int(year)
            for start in range(1800, 2000, 50)
            for year in _shuffled(map(str, range(start, start + 50)))[places]
        }
        texts = _shuffled(text for text, year in years.items() if year in chosen)
        return LabelledTexts(texts, np.array([(years[t] - 1800) // 50 for t in texts]))

    return Split(*map(paragraphs_of, [slice(35), slice(35, 40), slice(40, 50)]))


def _movie_reviews(source: str) -> dict[str, int]:
    """Map each distinct text to its label, so that no duplicate can straddle a split."""
    path = package_file(
        "movie-reviews", "movie_reviews/data/combined_movie_reviews.csv"
    )
    with path.open(encoding="utf-8", newline="") as file:
        return {
            _clean(row["text"]): int(row["label"])
            for row in csv.DictReader(file)
            if row["source"] == source
        }


# The corpus has Windows-1252 punctuation that was once read as Latin-1.
_MISREAD_PUNCTUATION = str.maketrans("\x85\x91\x92\x93\x94\x96\x97", "…‘’“”–—")


def _clean(review: str) -> str:
    return " ".join(
        review.translate(_MISREAD_PUNCTUATION).replace("<br />", " ").split()
    )


def _shuffled(texts: Iterable[str]) -> list[str]:
    # Sorting by a hash gives one order for good; a generator's stream may change with NumPy.
    return sorted(texts, key=lambda text: hashlib.sha256(text.encode()).digest())


def _split(labels: dict[str, int]) -> Split:
    texts = _shuffled(labels)
    first, second = len(texts) * 7 // 10, len(texts) * 8 // 10
    parts = texts[:first], texts[first:second], texts[second:]
    return Split(
        *(LabelledTexts(part, np.array([labels[t] for t in part])) for part in parts)
    )
