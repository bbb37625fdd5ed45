"""Reading the standard data sets from a folder, and making sure that they are the standard ones."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from nnbook.text.corpus import Corpus, build_vocabulary
from nnbook.text.files import read_texts
from nnbook.text.tokenisers import CharacterTokeniser, LineTokeniser, Tokeniser


class _Contents(NamedTuple):
    """A file's tokens in brief. How the file was saved makes no difference to them."""

    tokens: int  # with one end mark a line
    digest: str


_STANDARD = {
    "ptb.train.txt": _Contents(929_589, "29c86ef628049fe6"),
    "ptb.valid.txt": _Contents(73_760, "b771b44dcaf49297"),
    "ptb.test.txt": _Contents(82_430, "7c1b5e094e9fd6f1"),
    # The tokeniser drops four spaces at ends of lines.
    "input.txt": _Contents(1_115_390, "a471f517b0fbb793"),
}


def find(folder: Path, name: str) -> Path:
    """The file of this name in the folder, or else its gzipped form."""
    if not folder.is_dir():
        raise FileNotFoundError(
            f"{folder} is not a folder. Name the one that holds {name}."
        )
    for path in (folder / name, folder / f"{name}.gz"):
        if path.exists():
            return path
    raise FileNotFoundError(f"{folder} holds neither {name} nor {name}.gz.")


def _contents(tokens: list[str]) -> _Contents:
    digest = hashlib.sha256("\n".join(tokens).encode()).hexdigest()
    return _Contents(len(tokens), digest[:16])


def _tokens(folder: Path, name: str, tokeniser: Tokeniser) -> list[str]:
    path, standard = find(folder, name), _STANDARD[name]

    def not_standard(difference: str) -> ValueError:
        return ValueError(
            f"{path} is not the standard {name}: {difference}. A result on it could not "
            "be compared with the published one, so fetch an unaltered copy."
        )

    try:
        (text,) = read_texts([path])
    except UnicodeError as error:
        raise not_standard("it is not UTF-8 text") from error
    tokens = tokeniser.tokenize(text.rstrip() + "\n")
    if len(tokens) != standard.tokens:
        raise not_standard(
            f"it has {len(tokens):,} tokens, line ends included, not {standard.tokens:,}"
        )
    if _contents(tokens) != standard:
        raise not_standard("its length is right, but its text has been changed")
    return tokens


def penn_treebank(folder: Path) -> Corpus:
    """Mikolov's split: ptb.train.txt, ptb.valid.txt and ptb.test.txt."""
    tokeniser = LineTokeniser()
    parts = [
        _tokens(folder, f"ptb.{part}.txt", tokeniser)
        for part in ("train", "valid", "test")
    ]
    vocabulary = build_vocabulary(parts[0])
    return Corpus(tokeniser, vocabulary, *map(vocabulary.encode, parts))


def tiny_shakespeare(folder: Path) -> Corpus:
    """input.txt: the first 85% to train on, 5% to validate, and the last 10% to test."""
    tokeniser = CharacterTokeniser()
    tokens = _tokens(folder, "input.txt", tokeniser)
    first, second = int(0.85 * len(tokens)), int(0.9 * len(tokens))
    parts = tokens[:first], tokens[first:second], tokens[second:]
    vocabulary = build_vocabulary(parts[0])
    return Corpus(tokeniser, vocabulary, *map(vocabulary.encode, parts))
