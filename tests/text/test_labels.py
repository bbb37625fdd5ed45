import numpy as np
import pandas as pd
import pytest

from nnbook.text.labels import encode_labels
from nnbook.text.splitting import split_labelled


@pytest.mark.parametrize("form", [list, np.array, lambda x: pd.Series(x, [7, 0, 3])])
def test_words_are_numbered_alphabetically(form):
    numbers, classes = encode_labels(form(["Pos", "neg", "Pos"]))
    assert numbers.tolist() == [1, 0, 1] and classes == ["neg", "Pos"]


@pytest.mark.parametrize("form", [int, str])
def test_numbers_are_sorted_by_size(form):
    numbers, _ = encode_labels([form(n) for n in (10, -1, 2)])
    assert numbers.tolist() == [2, 0, 1]


def test_other_data_gets_the_same_numbering():
    assert encode_labels(["A", "A"], ["b", "a", "A"]).numbers.tolist() == [2, 2]


def test_tags_keep_their_sentences():
    tags, classes = encode_labels([["DET", "NOUN"], ["VERB"]])
    assert [t.tolist() for t in tags] == [[0, 1], [2]] and classes[2] == "VERB"


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ((["pos", "Pos "],), "'pos' and 'Pos ' look like one class"),
        (([1, "1"],), "look like one class"),
        ((["pos", None],), "example 1"),
        ((["pos", np.nan],), "keep_default_na"),
        ((["pos", pd.NA],), "example 1"),
        ((["so-so"], ["neg", "pos"]), "'so-so' is not among"),
        ((["neg"], ["neg", "neg"]), "twice"),
        (("pos",), "list or one column"),
        ((pd.DataFrame({"label": ["pos"]}),), "list or one column"),
    ],
)
def test_slips_are_explained(arguments, advice):
    with pytest.raises((ValueError, TypeError), match=advice):
        encode_labels(*arguments)


def test_every_class_is_dealt_out_in_proportion_with_its_own_texts():
    labels = np.repeat([0, 1, 2, 3], [100, 10, 3, 2])
    texts = [f"{label} text {i}" for i, label in enumerate(labels)]
    split = split_labelled(texts, labels, np.random.default_rng(0))
    sizes = [np.bincount(part.labels, minlength=4).tolist() for part in split]
    assert sizes == [[70, 7, 1, 2], [10, 1, 1, 0], [20, 2, 1, 0]]
    assert sorted(text for part in split for text in part.texts) == sorted(texts)
    for part in split:
        assert [int(text[0]) for text in part.texts] == part.labels.tolist()
    assert split.train.labels.tolist() != sorted(split.train.labels)


def test_copies_never_straddle_the_split():
    texts = [
        form.format(i) for form in ("film {}", "Film  {}", "FILM {}") for i in range(40)
    ]
    labels = [i % 2 for i in range(80)] + [2] * 40
    split = split_labelled(texts, labels, np.random.default_rng(0))
    numbers = [{text.split()[1] for text in part.texts} for part in split]
    assert sum(map(len, numbers)) == 40 and sum(map(len, split)) == 80


@pytest.mark.parametrize(
    ("labels", "advice"),
    [
        ([0] * 6, "two classes need three"),
        (range(6), "right columns"),
        (list("ababab"), "encode_labels"),
        ([0, 1], "6 texts"),
    ],
)
def test_labels_that_cannot_be_split_are_explained(labels, advice):
    with pytest.raises((ValueError, TypeError), match=advice):
        split_labelled(list("uvwxyz"), labels, np.random.default_rng(0))


def test_a_missing_text_is_named():
    with pytest.raises(TypeError, match="Text 1, counting from 0, is nan"):
        split_labelled(["a", float("nan")], [0, 1], np.random.default_rng(0))
