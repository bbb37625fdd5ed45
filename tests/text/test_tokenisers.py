import re
import textwrap
import unicodedata

import pytest

from nnbook.text.speeches import state_of_the_union
from nnbook.text.tokenisers import END, CharacterTokeniser, LineTokeniser, WordTokeniser
from nnbook.text.tokenisers_v1 import WordTokeniserV1
from tests.lm.samples import story

CLEAN = story(30)
WORDS = WordTokeniser(lowercase=False)

SAVED_AS = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "no final line end": str.rstrip,
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "curly apostrophes": lambda text: text.replace("'", "’"),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
}


@pytest.mark.parametrize(
    "tokeniser", [WORDS, CharacterTokeniser(), LineTokeniser()], ids=repr
)
@pytest.mark.parametrize("variant", SAVED_AS)
def test_the_way_a_text_was_saved_makes_no_difference(tokeniser, variant):
    assert tokeniser.tokenize(SAVED_AS[variant](CLEAN)) == tokeniser.tokenize(CLEAN)


@pytest.mark.parametrize("width", [12, 17, 31, 72])
def test_hard_wrapping_makes_no_difference_to_words(width):
    text = CLEAN + '\n"Well--" said J. Smith--"no well-made--thing - none."'
    wrapped = [
        textwrap.fill(p, width, break_long_words=False) for p in text.split("\n\n")
    ]
    assert WORDS.tokenize("\n\n".join(wrapped)) == WORDS.tokenize(text)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        (
            "Mr. Lee isn't in the U.S. now. Go!",
            "Mr. Lee isn't in the U.S. now . | Go ! |",
        ),
        ('"Why?" she asked. "So."', "“ Why ? ” she asked . | “ So . ” |"),
        ("It cost $1,000.50. then none", "It cost $ 1,000.50 . | then none |"),
        ("A title\n\n\n_Text_", "A title | Text |"),
        ("Он сказал: «Да».", "Он сказал : « Да » . |"),
        ("Он сказал:«Да».", "Он сказал : « Да » . |"),
        ("« Oui », dit l’« ami ».", "« Oui » , dit l ’ « ami » . |"),
        (
            "»Ja«, sagte er. „So ‚gut‘.“ Aus",
            "« Ja » , sagte er . | “ So ‘ gut ’ . ” | Aus |",
        ),
        ("他说：“读‘红’——”她笑。", "他 说 ： “ 读 ‘ 红 ’ — — ” 她 笑 。 |"),
        ("“‘Go,’ I said”—twice", "“ ‘ Go , ’ I said ” — twice |"),
        ("¿Sí? ¡No!", "¿ Sí ? | ¡ No ! |"),
        ("Ինչո՞ւ։ Այո", "Ինչո ՞ ւ ։ | Այո |"),
        ("मैं हिन्दी बोलता हूँ।", "मैं हिन्दी बोलता हूँ । |"),
        ("我用Python写。好", "我 用 Python 写 。 | 好 |"),
        (" \n", ""),
    ],
)
def test_words_and_sentences(text, tokens):
    assert WORDS.tokenize(text) == tokens.replace("|", END).split()


@pytest.mark.parametrize(
    "text",
    [
        "“Why?” she asked (twice). It’s a well-known fact—50% of $3.50; Mr. Lee said ‘no’.",
        "我用Python写。好！",
        "他说：“我读《红楼梦》。”她笑了，说：“好。”",
        "Он сказал: «Да, “нет”». Всё.",
        "یہ کتاب ہے، اچھی ہے؛ ٹھیک۔ کیا وہ ہے؟",
        "राम आए। सीता गई॥",
        "ሰላም፣ ነው። አዎ።",
    ],
)
def test_joined_words_are_spaced_like_text(text):
    assert WORDS.join(WORDS.tokenize(text)) == text.replace("It’s", "It's")


@pytest.mark.parametrize("stop", "۔॥։።፧။។།᠃᙮꓿᱾꯫｡．‼‽")
def test_a_sentence_ends_in_any_script(stop):
    assert WORDS.tokenize(f"a{stop} b") == ["a", stop, END, "b", END]


@pytest.mark.slow
def test_the_speeches_are_cut_as_they_were_for_the_stored_runs():
    quoting = [
        paragraph
        for speech in state_of_the_union(1950)
        for paragraph in speech.paragraphs
        if re.search(r"[^\w ,.;:'-]|\W'|'\W", paragraph)
    ]
    text = "\n\n".join(quoting)
    assert len(quoting) > 1000
    assert WordTokeniser().tokenize(text) == WordTokeniserV1().tokenize(text)


def test_characters_keep_their_line_breaks():
    tokeniser, verse = CharacterTokeniser(), "a b\n\n  c\n"
    assert tokeniser.join(tokeniser.tokenize(verse)) == verse


def test_pretokenised_lines_keep_every_word_and_blank_line():
    tokens = LineTokeniser().tokenize(" A  <unk> , \n\nb \ufeff\n")
    assert tokens == ["A", "<unk>", ",", END, END, "b", "\ufeff", END]
    assert LineTokeniser().join(tokens[:6]) == "A <unk> ,\n\nb"


@pytest.mark.parametrize(
    ("tokeniser", "prompt", "tokens"),
    [
        (WORDS, "Go. It is ", ["Go", ".", END, "It", "is"]),
        (WORDS, "Go.", ["Go", ".", END]),
        (CharacterTokeniser(), "a ", ["a", " "]),
        (LineTokeniser(), "a b", ["a", "b"]),
    ],
)
def test_a_prompt_is_left_open(tokeniser, prompt, tokens):
    assert tokeniser.tokenize(prompt, finished=False) == tokens
