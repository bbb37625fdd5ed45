"""Text made ready for a language model: one vocabulary, and a stream of ids for each part."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nnbook.text.speeches import state_of_the_union
from nnbook.text.tokenisers import END, CharacterTokeniser, Tokeniser, WordTokeniser
from nnbook.text.vocabulary import UNKNOWN, Vocabulary

VALIDATION_YEARS = (1987, 2004, 2013)
TEST_YEARS = (1984, 1998, 2014)

MOST_WORDS = 10_000
_MOST_HELD_OUT = 40_000  # tokens: more would take longer to score, and tell no more
_TINY = 200  # tokens: in fewer, hardly a word is seen twice


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """`train`, `validation` and `test` are arrays of ids, with an end mark after each sentence."""

    tokeniser: Tokeniser
    vocabulary: Vocabulary
    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray

    def encode(self, prompt: str, *, report_unknown: bool = False) -> np.ndarray:
        """The ids of a piece of text. No end mark is added to an unfinished sentence.

        `report_unknown` prints which of its words became `<unk>`, if any did.
        """
        tokens = self.tokeniser.tokenize(prompt, finished=False)
        if report_unknown:
            self.vocabulary.report_unknown(tokens)
        return self.vocabulary.encode(tokens)

    def decode(self, ids: Sequence[int] | np.ndarray) -> str:
        """Write ids out as text."""
        return self.tokeniser.join(self.vocabulary.decode(ids))

    def __repr__(self) -> str:
        return f"Corpus({len(self.train):,} training tokens, {self.vocabulary})"


def build_vocabulary(
    tokens: Sequence[str], min_count: int = 1, max_size: int | None = None
) -> Vocabulary:
    """Number the training tokens: `<unk>` is 0, the end mark is 1, then commonest first."""
    frequent = Vocabulary.build([tokens], min_count)
    return Vocabulary(Vocabulary([END, *frequent]).words[:max_size])


def speech_corpus(words: int | None = 2000, characters: bool = False) -> Corpus:
    """The State of the Union addresses of 1982 to 2016, with six whole speeches held out.

    The vocabulary has the commonest `words` tokens of the training speeches, or all of them.
    """
    tokeniser = CharacterTokeniser() if characters else WordTokeniser()
    train, validation, test = parts = [list[str]() for _ in range(3)]
    for speech in state_of_the_union(1982, 2016):
        held_out = validation if speech.year in VALIDATION_YEARS else test
        part = held_out if speech.year in VALIDATION_YEARS + TEST_YEARS else train
        part += tokeniser.tokenize(
            ("\n" if characters else "\n\n").join(speech.paragraphs)
        )
    vocabulary = build_vocabulary(train, max_size=words)
    return Corpus(tokeniser, vocabulary, *map(vocabulary.encode, parts))


def own_corpus(
    tokeniser: Tokeniser, tokens: list[str], validation: list[str], holding_out: bool
) -> Corpus:
    """A text made ready for any model: its vocabulary is the same, `holding_out` or not.

    Tokens seen once become `<unk>`, which teaches a model how often new ones turn up. A text
    that has its own `<unk>`, as the published benchmarks do, keeps all its tokens.
    """
    train, held_out = tokens, validation
    if not validation:
        train, held_out = hold_out(tokens, max(20, len(tokens) // _MOST_HELD_OUT))
    if UNKNOWN in tokens or len(tokens) < _TINY:
        vocabulary = build_vocabulary(tokens)
    else:
        most = MOST_WORDS if isinstance(tokeniser, WordTokeniser) else None
        vocabulary = build_vocabulary(train, min_count=2, max_size=most)
    if not holding_out:
        train, held_out = tokens, validation
    ids = vocabulary.encode(train)
    if vocabulary[UNKNOWN] not in ids:
        # Nothing here is rare, but another text may still bring something new.
        ids = np.append(ids, vocabulary.encode([UNKNOWN, END]))
    return Corpus(tokeniser, vocabulary, ids, vocabulary.encode(held_out), ids[:0])


def hold_out(tokens: list[str], one_in: int = 20) -> tuple[list[str], list[str]]:
    """Split tokens into training and validation parts.

    Validation gets five passages spread through the text, since its end may be an index or a
    licence. Cuts fall at a sentence's end wherever there is one near.
    """
    blocks = min(5 * one_in, max(one_in, len(tokens) // 200))
    size = len(tokens) / blocks
    cuts = [
        _sentence_start(tokens, round(i * size), int(size / 2))
        for i in range(1, blocks)
    ]
    train, validation = list[str](), list[str]()
    for block, (start, stop) in enumerate(pairwise([0, *cuts, len(tokens)])):
        (validation if block % one_in == one_in // 2 else train).extend(
            tokens[start:stop]
        )
    return train, validation


def _sentence_start(tokens: list[str], position: int, reach: int) -> int:
    nearby = tokens[position : position + reach]
    return position + nearby.index(END) + 1 if END in nearby else position
