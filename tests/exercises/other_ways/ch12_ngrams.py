import math

import numpy as np

from nnbook.lm.ngram_counts import count_ngrams
from nnbook.lm.perplexity import perplexity
from nnbook.lm.smoothing import add_k, discounts
from nnbook.text.corpus import build_vocabulary
from nnbook.text.tokenisers import END


def counts_by_zip(sentences, n):
    counts = {}
    for sentence in sentences:
        sentence[:] = [END, *sentence, END]
        for gram in zip(*(sentence[i:] for i in range(n)), strict=False):
            counts[gram] = counts.get(gram, 0) + 1
    return counts


def perplexity_in_bits(sentences):
    bits = sum(-math.log2(p) for sentence in sentences for p in sentence)
    return 2 ** (bits / sum(map(len, sentences)))


def add_one_by_library(training, sentence):
    vocabulary = build_vocabulary(training)
    counts = count_ngrams(vocabulary.encode([*training, END]), vocabulary, 2)
    return perplexity(add_k(counts), vocabulary.encode([*sentence, END]))


def table_by_rows(counts, discount):
    shorter = np.count_nonzero(counts, axis=0) / np.count_nonzero(counts)
    return [
        (row - discount * (row > 0) + discount * sum(row > 0) * shorter) / sum(row)
        if row.any()
        else shorter
        for row in counts
    ]


def bits_word_by_word(words, probabilities, vocabulary):
    bits = characters = 0
    for word, p in zip(words, probabilities, strict=True):
        if word not in vocabulary:
            p *= (1 / 27) ** len(word + " ")
        bits, characters = bits + math.log2(1 / p), characters + len(word + " ")
    return bits / characters


OTHER_WAYS = {
    "ngram-counts": [counts_by_zip],
    "perplexity": [perplexity_in_bits],
    "add-one-perplexity": [add_one_by_library],
    "safe-discounts": [lambda counts: discounts(np.array(counts))],
    "kneser-ney-table": [table_by_rows],
    "bits-per-character": [bits_word_by_word],
}
