"""Which chapter a test belongs to, for `make chapter`."""

import re

from tests.notebooks import CHAPTERS


def chapter_of(item):
    """The number in its file's name, or else that of a chapter or exercise that it is given."""
    if named := re.match(r"(?:test_ch)?(\d\d)[-_]", item.path.name):
        return int(named[1])
    for value in item.callspec.params.values() if hasattr(item, "callspec") else []:
        if isinstance(value, str) and value in CHAPTERS:
            return int(value[:2])
        if hasattr(value, "chapter"):
            return value.chapter
    return None
