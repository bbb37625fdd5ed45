"""The rules that the word models in version 1 files were trained with. They never change."""

import re

from nnbook.text.punctuation import Punctuation
from nnbook.text.tokenisers import WordTokeniser


class WordTokeniserV1(WordTokeniser):
    """Knows fewer scripts' marks, and tells which way a quote faces by its spacing alone."""

    _punctuation = Punctuation(
        stops=frozenset(".!?…。！？।؟"),
        pauses=frozenset(",;:،"),
        opening=frozenset("“‘([¿¡"),
        closing=frozenset("”’)]」』）"),
    )

    def _face_quotes(self, text: str) -> str:
        text = re.sub("[“”„«»]", '"', re.sub("[‘’]", "'", text))
        text = re.sub(
            r'(?<![^\s(\[—_-])"(?=\S)',
            "“",
            re.sub(r"(?<![^\s(\[—_-])'(?=\S)", "‘", text),
        )
        return re.sub(r"'(?!\w)|(?<!\w)'", "’", text.replace('"', "”"))
