"""Tokenisers for language models: from text to tokens with end marks, and back again."""

import re
import sys
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nnbook.text.punctuation import PUNCTUATION, UNSPACED, face_quotes
from nnbook.text.tokens import COMBINING_MARKS

END = "</s>"  # closes every sentence, and so also stands before the first word of the next

_LINE_END = re.compile("\r\n?|[\u2028\u2029]")
# Byte-order mark, soft hyphen, zero-width space.
_INVISIBLE = re.compile("[\ufeff\xad\u200b]")
_WIDE_SPACE = re.compile("[\xa0\u2000-\u200a\u202f]")


def tidy(text: str) -> str:
    """Remove differences that a reader cannot see: line ends, odd spaces, split accents."""
    text = _WIDE_SPACE.sub(" ", _LINE_END.sub("\n", text.removeprefix("\ufeff")))
    return unicodedata.normalize("NFC", text)


def _straighten(text: str) -> str:
    return re.sub("[“”„]", '"', re.sub("[‘’]", "'", _INVISIBLE.sub("", text)))


def plain(text: str) -> str:
    """The text that every model is scored on: tidy, with straight quotes and no trailing spaces."""
    lines = tidy(_straighten(text)).rstrip().split("\n")
    return "".join(f"{line.rstrip()}\n" for line in lines)


class Tokeniser(ABC):
    """Cuts text into tokens, with `END` after each sentence, and joins tokens into text."""

    @abstractmethod
    def tokenize(self, text: str, finished: bool = True) -> list[str]:
        """The tokens of a text. An unfinished text, such as a prompt, is left open."""

    @abstractmethod
    def join(self, tokens: Sequence[str]) -> str:
        """Write tokens out as text."""


@dataclass(frozen=True)
class CharacterTokeniser(Tokeniser):
    """Every character is a token. Each line counts as a sentence, so `END` is a line break."""

    def tokenize(self, text: str, finished: bool = True) -> list[str]:
        text = _straighten(tidy(text))
        if finished:
            text = text.rstrip() and text.rstrip() + "\n"
        *lines, rest = text.split("\n")
        tokens = []
        for line in lines:
            tokens += [*map(sys.intern, line.rstrip()), END]
        return tokens + list(rest)

    def join(self, tokens: Sequence[str]) -> str:
        return "".join("\n" if token == END else token for token in tokens)


@dataclass(frozen=True)
class LineTokeniser(Tokeniser):
    """For text that is already tokenised: a sentence a line, with spaces between tokens."""

    def tokenize(self, text: str, finished: bool = True) -> list[str]:
        text = re.sub(r"(?<=\w)’|’(?=\w)", "'", tidy(text))
        *lines, rest = text.split("\n")
        if finished and rest.strip():
            lines, rest = [*lines, rest], ""
        tokens = []
        for line in lines:
            tokens += [*map(sys.intern, line.split()), END]
        return tokens + rest.split()

    def join(self, tokens: Sequence[str]) -> str:
        return re.sub(f" ?{END} ?", "\n", " ".join(tokens))


# In a script without spaces, each character is a token.
_LETTERS = rf"(?:[^\W_{UNSPACED}]+[{COMBINING_MARKS}\u200c\u200d]*)+"
_TOKEN = re.compile(
    rf"""(?i:mrs?|ms|dr|st|jr|sr|prof|gen|gov|sen|vs)\.  # titles
    | (?:[A-Za-z]\.){{2,}} | [A-HJ-Z]\.(?=\s+[A-Z])      # U.S., and initials
    | \d+(?:[.,:]\d+)+                                   # 1,000.50
    | {_LETTERS}(?:'{_LETTERS})*                         # words, with any apostrophes
    | [^\s_][{COMBINING_MARKS}]*                         # any other single character""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class WordTokeniser(Tokeniser):
    """Words and punctuation. A sentence ends at a full stop or its like, or at a blank line."""

    lowercase: bool = True
    _punctuation = PUNCTUATION

    def tokenize(self, text: str, finished: bool = True) -> list[str]:
        tokens: list[str] = []
        paragraphs = re.split(r"\n\s*\n", _INVISIBLE.sub("", tidy(text)))
        for paragraph in paragraphs:
            if tokens and tokens[-1] != END:
                tokens.append(END)
            tokens += self._paragraph(paragraph)
        if finished and tokens and tokens[-1] != END:
            tokens.append(END)
        return tokens

    def _paragraph(self, text: str) -> Iterator[str]:
        text = re.sub(r"-{2,}|(?<!\S)[-–](?!\S)", "—", text).replace("...", "…")
        stops, pauses, _, closing = self._punctuation
        stopped, quoted = False, False
        for token in _TOKEN.findall(self._face_quotes(text)):
            if stopped and token not in stops and token not in closing:
                # The sentence goes on in: “Why?” she asked.
                if token not in pauses and not (quoted and token.islower()):
                    yield END
                stopped = False
            stopped, quoted = stopped or token in stops, token not in stops
            yield sys.intern(token.lower() if self.lowercase else token)
        if stopped:
            yield END

    def _face_quotes(self, text: str) -> str:
        return face_quotes(text)

    def join(self, tokens: Sequence[str]) -> str:
        pieces, previous, needs_space = [], "", self._punctuation.needs_space
        for token in tokens:
            if token != END:
                pieces.append(f" {token}" if needs_space(previous, token) else token)
                previous = token
        return "".join(pieces)
