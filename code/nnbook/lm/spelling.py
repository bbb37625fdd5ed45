"""The price of an unknown word: its spelling."""

from collections.abc import Iterable

import numpy as np

from nnbook.lm.ngram_counts import count_ngrams
from nnbook.lm.smoothing import kneser_ney
from nnbook.text.tokenisers import END
from nnbook.text.vocabulary import ClosedVocabulary

ORDER = 6

# Every string can be spelled in UTF-8 bytes, so nothing is unknown here.
_BYTES = ClosedVocabulary([*map(chr, range(256)), END])


def _spell(words: Iterable[str]) -> np.ndarray:
    end = _BYTES[END]
    spellings = ((*word.encode(errors="surrogatepass"), end) for word in words)
    return np.fromiter((byte for word in spellings for byte in word), np.intp)


class Speller:
    """A Kneser-Ney model of the bytes of some words, which gives every string a probability."""

    def __init__(self, words: Iterable[str]) -> None:
        self.model = kneser_ney(count_ngrams(_spell(words), _BYTES, ORDER))

    def bits(self, words: Iterable[str]) -> float:
        """The bits to spell each word and say where it stops. A repeat pays again."""
        losses = -self.model.log_probabilities(_spell(words))
        return float(losses.sum() / np.log(2))
