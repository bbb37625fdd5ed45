"""Skip-gram vectors from a long run on the text of all the full film reviews."""

import json
from pathlib import Path

import numpy as np

from nnbook.lm.vectors import WordVectors, unit_length
from nnbook.lm.word2vec import SkipGram, train_skip_gram
from nnbook.lm.word_map import lay_out
from nnbook.runs import DATA
from nnbook.text.datasets import full_reviews
from nnbook.text.speeches import state_of_the_union
from nnbook.text.tokenisers import WordTokeniser
from nnbook.text.vocabulary import Vocabulary

FILE = DATA / "word_vectors.npz"
SETTINGS = {"seed": 0, "words": 15_000, "width": 96, "epochs": 20, "window": 5}
THRESHOLD = 5e-5
_LEVELS = 63  # each entry is stored as a whole number from -63 to 63

_COMMONEST_MAPPED = 4000
# Everyday words that a reader may look for on the map, though reviewers seldom use them.
_ALSO_MAPPED = """monday tuesday wednesday thursday friday saturday sunday coffee tea wine beer
milk bread pizza dogs cats puppy rabbit horses purple orange yellow pink rome berlin tokyo spain
china guitar piano violin bicycle truck winter aunt niece"""


def load(path: Path = FILE) -> WordVectors:
    """The stored vectors, commonest word first. Each has length 1."""
    with np.load(path) as stored:
        words = stored["words"].tobytes().decode().split("\n")
        return WordVectors(words, unit_length(stored["table"].astype(np.float64)))


def load_map(path: Path = FILE) -> tuple[WordVectors, np.ndarray]:
    """The vectors of about 4,000 common words, and a position on a page for each."""
    with np.load(path) as stored:
        return _mapped(load(path)), stored["positions"] / 10_000


def regenerate() -> None:
    """Train again, which takes about five minutes, and replace the stored file.

    The labels are not used, but the text of every split is: do not score a classifier of
    these reviews that was built on these vectors.
    """
    save(train([text for part in full_reviews() for text in part.texts]))


def miniature() -> dict[str, float]:
    """The lengths of the commonest words' vectors, after training on a scrap of text."""
    (speech,) = state_of_the_union(1982, 1982)
    # The full run's threshold would leave next to nothing of so short a text.
    vectors = train(list(speech.paragraphs), threshold=0.01)
    lengths = np.linalg.norm(vectors.table[:10], axis=1)
    return dict(zip(vectors.words[:10], lengths.tolist(), strict=True))


def train(texts: list[str], threshold: float = THRESHOLD) -> WordVectors:
    """Skip-gram's centre vectors for these texts, with the stored run's settings."""
    documents = [WordTokeniser().tokenize(text) for text in texts]
    vocabulary = Vocabulary.build(documents, max_size=SETTINGS["words"] + 1)
    ids = np.concatenate([vocabulary.encode(tokens) for tokens in documents])
    rng = np.random.default_rng(SETTINGS["seed"])
    model = SkipGram(vocabulary, rng, SETTINGS["width"])
    epochs, window = SETTINGS["epochs"], SETTINGS["window"]
    train_skip_gram(model, ids, rng, epochs=epochs, window=window, threshold=threshold)
    return model.vectors()


def save(vectors: WordVectors, path: Path = FILE) -> None:
    """Subtract the mean vector, which all words share, and store the rounded directions."""
    table = whole_numbers(vectors.table - vectors.table.mean(axis=0))
    rng = np.random.default_rng(SETTINGS["seed"])
    positions = lay_out(_mapped(WordVectors(vectors.words, table)), rng)
    np.savez_compressed(
        path,
        words=np.frombuffer("\n".join(vectors).encode(), np.uint8),
        table=table,
        positions=np.rint(10_000 * positions).astype(np.int16),
        settings=json.dumps(SETTINGS | {"threshold": THRESHOLD}),
    )


def whole_numbers(table: np.ndarray) -> np.ndarray:
    """Stretch each row and round it to one byte an entry, which hardly alters its direction."""
    largest = np.abs(table).max(axis=1, keepdims=True)
    return np.rint(_LEVELS * table / largest).astype(np.int8)


def _mapped(vectors: WordVectors) -> WordVectors:
    common = [word for word in vectors if word.isalpha()][:_COMMONEST_MAPPED]
    return vectors.only([*common, *_ALSO_MAPPED.split()])
