"""What a tokeniser throws away, and the bits that it takes to put it back."""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from nnbook.text.tokenisers import (
    END,
    CharacterTokeniser,
    LineTokeniser,
    Tokeniser,
    plain,
)

# Plain text has neither of these characters, so here they can stand for something else.
_CHANGED_LETTER, _TYPED_END = "\r", "\u2028"
_TRUST = 0.9  # the chance given to a first guess


def layout_bits(text: str, tokens: list[str], tokeniser: Tokeniser) -> float:
    """The bits that someone who has the tokens still needs, to write out `plain(text)`.

    They join the tokens, which gives the right letters. For each letter they are then told
    what really comes between it and the one before, and whether it is a capital.
    The answer is nan for a tokeniser that loses letters.
    """
    if type(tokeniser) is CharacterTokeniser:
        return 0.0  # its tokens are the plain text
    guess, truth = plain(tokeniser.join(tokens)), plain(text)
    if isinstance(tokeniser, LineTokeniser):
        # An end mark that was typed out is joined as a line break, and loses its letter.
        guess, truth = guess.replace(END, _TYPED_END), truth.replace(END, _TYPED_END)
    guessed, true = _Pieces(guess), _Pieces(truth)
    if len(guessed.letters) != len(true.letters):
        return math.nan

    # Most letters are as guessed and have no gap, and need only be counted.
    dull = (guessed.letters == true.letters) & guessed.bare & true.bare
    seen = +Counter({("", ""): int(dull.sum())})
    pairs = Counter(zip(guessed.chosen(~dull), true.chosen(~dull), strict=True))
    for (guess, truth), count in pairs.items():
        gap, letter = truth[:-1], truth[-1]
        if letter != guess[-1]:
            gap += _CHANGED_LETTER + ("" if letter == guess[-1].upper() else letter)
        seen[guess[:-1], gap] += count
    return -_log_probability(seen) / math.log(2)


class _Pieces:
    """A text cut after every letter or digit, so that each piece is a gap and a letter."""

    def __init__(self, text: str) -> None:
        self.text = text + "a"  # the last gap needs a letter too
        characters = np.array([self.text]).view("U1")
        self.cuts = np.append(0, np.flatnonzero(np.strings.isalnum(characters)) + 1)
        self.letters = characters[self.cuts[1:] - 1]
        self.bare = np.diff(self.cuts) == 1

    def chosen(self, which: np.ndarray) -> Iterator[str]:
        places = map(slice, self.cuts[:-1][which], self.cuts[1:][which])
        return (self.text[place] for place in places)


def _log_probability(seen: Counter[tuple[str, str]]) -> float:
    """Predict each gap from those before it that had the same guess.

    P = (times that it came + its first chance) / (times that any came + 1). The product of
    these is the same in any order, so it can be found from the final counts.
    """
    total, guesses = 0.0, Counter[str]()
    for (guess, gap), count in seen.items():
        first = _log_first_chance(gap, guess)
        chance = math.exp(first)
        total += first + math.lgamma(count + chance) - math.lgamma(1 + chance)
        guesses[guess] += count
    return total - sum(math.lgamma(count + 1) for count in guesses.values())


def _log_first_chance(gap: str, guess: str) -> float:
    """A gap is as guessed, or else is spelled out, mostly with spaces and the guess's bytes."""
    if gap == guess:
        return math.log(_TRUST)
    likely = set(f"{guess} \n{_CHANGED_LETTER}".encode(errors="surrogatepass"))
    usual = math.log(_TRUST / (len(likely) + 1))  # the one more is for stopping
    other = math.log((1 - _TRUST) / 256)
    spelled = gap.encode(errors="surrogatepass")
    return (
        math.log(1 - _TRUST)
        + usual
        + sum(usual if byte in likely else other for byte in spelled)
    )
