"""From text to the numbers that a model reads. The names in `__all__` are the public ones."""

from nnbook.namesakes import make_callable
from nnbook.text import bag_of_words, windows
from nnbook.text.acl_titles import titles_in
from nnbook.text.byte_pairs import learn_merges, split
from nnbook.text.corpus import (
    VALIDATION_YEARS,
    Corpus,
    build_vocabulary,
    hold_out,
    speech_corpus,
)
from nnbook.text.datasets import (
    HALF_CENTURIES,
    LabelledTexts,
    Split,
    full_reviews,
    review_sentences,
    speech_paragraphs,
)
from nnbook.text.features import (
    count_words,
    inverse_document_frequency,
    weigh,
    with_pairs,
)
from nnbook.text.files import read_texts
from nnbook.text.labels import encode_labels
from nnbook.text.layout import layout_bits
from nnbook.text.passages import (
    Passage,
    RandomPassages,
    ShuffledPassages,
    SlidingPassages,
)
from nnbook.text.pronunciations import pronouncing_dictionary
from nnbook.text.speeches import state_of_the_union
from nnbook.text.splitting import split_labelled
from nnbook.text.spreadsheets import read_labelled_csv
from nnbook.text.tokenisers import (
    END,
    CharacterTokeniser,
    LineTokeniser,
    Tokeniser,
    WordTokeniser,
)
from nnbook.text.tokens import tokenize
from nnbook.text.vocabulary import UNKNOWN, Vocabulary
from nnbook.text.windows import Chunk, Chunks

make_callable(bag_of_words, windows)

__all__ = [
    "END",
    "HALF_CENTURIES",
    "UNKNOWN",
    "VALIDATION_YEARS",
    "CharacterTokeniser",
    "Chunk",
    "Chunks",
    "Corpus",
    "LabelledTexts",
    "LineTokeniser",
    "Passage",
    "RandomPassages",
    "ShuffledPassages",
    "SlidingPassages",
    "Split",
    "Tokeniser",
    "Vocabulary",
    "WordTokeniser",
    "bag_of_words",
    "build_vocabulary",
    "count_words",
    "encode_labels",
    "full_reviews",
    "hold_out",
    "inverse_document_frequency",
    "layout_bits",
    "learn_merges",
    "pronouncing_dictionary",
    "read_labelled_csv",
    "read_texts",
    "review_sentences",
    "speech_corpus",
    "speech_paragraphs",
    "split",
    "split_labelled",
    "state_of_the_union",
    "titles_in",
    "tokenize",
    "weigh",
    "windows",
    "with_pairs",
]
