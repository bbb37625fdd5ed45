import unicodedata

import pytest

from nnbook.text.tokens import tokenize

CLEAN = "It isn't a café, really!"


def test_words_and_marks_are_separated():
    assert tokenize(CLEAN) == ["it", "isn't", "a", "café", ",", "really", "!"]


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.upper(),
        CLEAN.replace("'", "’"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace(" ", " \r\n"),
        "\ufeff" + CLEAN,
        unicodedata.normalize("NFD", CLEAN),
    ],
)
def test_the_way_it_was_typed_makes_no_difference(typed):
    assert tokenize(typed) == tokenize(CLEAN)


@pytest.mark.parametrize(
    "words",
    [
        ["यह", "फ़िल्म", "अच्छी", "है", "।"],
        ["இந்தப்", "படம்", "நன்று"],
        ["ছবিটি", "ভালো"],
        ["ශ්\u200dරී", "ලංකා"],
        ["می\u200cخواهم", "كَتَبَ", "؟"],
        ["שָׁלוֹם"],
        ["ọ̀rọ̀", "за́мок"],
    ],
)
def test_a_word_keeps_the_marks_on_its_letters(words):
    expected = [unicodedata.normalize("NFC", word) for word in words]
    assert tokenize(" ".join(words)) == expected


def test_punctuation_is_cut_from_a_word_that_ends_in_a_vowel_sign():
    assert tokenize("अच्छी है।") == ["अच्छी", "है", "।"]


def test_a_script_without_spaces_is_cut_into_letters():
    assert tokenize("快递late了，น้ำ") == ["快", "递", "late", "了", "，", "น้", "ำ"]
