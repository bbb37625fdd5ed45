"""Cutting text into tokens."""

import re
import unicodedata

from nnbook.text.punctuation import UNSPACED

# Python's \w leaves out the vowel signs and accents that many scripts attach to a letter.
COMBINING_MARKS = "".join(
    c for c in map(chr, range(0x10000)) if unicodedata.category(c)[0] == "M"
)
# Persian, Sinhala and others also write invisible joiners inside words.
_ATTACHED = rf"[{COMBINING_MARKS}\u200c\u200d]*"
_LETTERS = rf"(?:[^\W{UNSPACED}]+{_ATTACHED})+"
# In a script that has no spaces, such as Chinese, each letter is a token.
_WORD_OR_MARK = re.compile(rf"{_LETTERS}(?:'{_LETTERS})*|\w{_ATTACHED}|\S")
_TYPOGRAPHY = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "\ufeff": None, "\xad": None}
)


def tokenize(text: str) -> list[str]:
    """Cut text into lower-case words and punctuation marks. "Isn't" stays one word."""
    plain = unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY)
    return _WORD_OR_MARK.findall(plain.lower())
