"""What the marks of the world's scripts do, as far as Unicode's names and categories tell."""

import re
import unicodedata
from typing import NamedTuple

# Thai, Lao, Burmese, Khmer, Japanese and Chinese leave no spaces between words.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff"
    "\uff00-\uffef\U00020000-\U0003ffff"
)
_IS_UNSPACED = re.compile(f"[{UNSPACED}]")

_MARKS = [c for c in map(chr, range(0x10000)) if unicodedata.category(c)[0] == "P"]


def _of_category(*categories: str) -> frozenset[str]:
    return frozenset(c for c in _MARKS if unicodedata.category(c) in categories)


def _named(pattern: str) -> frozenset[str]:
    return frozenset(
        c for c in _of_category("Po") if re.search(pattern, unicodedata.name(c))
    )


class Punctuation(NamedTuple):
    """Which marks end a sentence, and which are written without a space on one side."""

    stops: frozenset[str]
    pauses: frozenset[str]
    opening: frozenset[str]
    closing: frozenset[str]

    def needs_space(self, left: str, right: str) -> bool:
        """Whether a space is written between two tokens."""
        return not (
            left in self.opening
            or left in ("", "$", "£", "-", "—", "/")
            or right in self.stops
            or right in self.pauses
            or right in self.closing
            or right in ("%", "-", "—", "/")
            or _IS_UNSPACED.match(left)
            or _IS_UNSPACED.match(right)
        )


# Python does not offer the property Sentence_Terminal, so these go by their names.
_STOPS = _named(
    "FULL STOP|QUESTION|EXCLAMATION|INTERROBANG|DANDA|HORIZONTAL ELLIPSIS"
    "|KHMER SIGN (KHAN|BARIYOOSAN)|MYANMAR SIGN SECTION|MARK SHAD|MUCAAD|CHEIKHEI"
)
PUNCTUATION = Punctuation(
    # Spanish opens a question with a mark, and Armenian puts one inside a word.
    stops=_STOPS - _named("INVERTED|ARMENIAN (QUESTION|EXCLAMATION)"),
    pauses=_named("COMMA|COLON|LITTLE SECTION"),
    opening=_of_category("Ps", "Pi") | set("¿¡"),
    closing=_of_category("Pe", "Pf"),
)

# Each quotation mark, with the pair that it is written as.
_PAIRS = {
    mark: (marks[0], marks[1])
    for marks in ['“”„"', "‘’‚'", "«»", "‹›"]
    for mark in marks
}
_QUOTE = re.compile(f"[{''.join(_PAIRS)}]")
_SPACED_LETTERS = re.compile(rf"[^\W{UNSPACED}]{{2}}")
_BEFORE_OPENING = _of_category("Ps") | set("—-_：")
_AFTER_CLOSING = _of_category("Pe") | set("—.,;:!?")


def face_quotes(text: str) -> str:
    """Write each quotation mark as an opening or a closing one, and each apostrophe as '."""
    return _QUOTE.sub(_faced, text)


def _faced(quote: re.Match[str]) -> str:
    mark, text, place = quote[0], quote.string, quote.start()
    before, after = text[place - 1 : place] or " ", text[place + 1 : place + 2] or " "
    opening, closing = _PAIRS[mark]
    free_before = before.isspace() or before in _BEFORE_OPENING
    if opening == "‘" and not free_before and _SPACED_LETTERS.match(before + after):
        return "'"
    if mark in "\"'":
        return opening if free_before and not after.isspace() else closing
    # Spacing comes before shape, since German closes with the marks that others open with.
    # It says nothing in French, « oui », or in a script without spaces.
    free_before = free_before or before in "'’"
    free_after = after.isspace() or after in _AFTER_CLOSING
    if free_before == free_after or _IS_UNSPACED.search(before + after):
        return opening if mark in PUNCTUATION.opening else closing
    return opening if free_before else closing
