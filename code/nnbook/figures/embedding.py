"""The HTML that lets one output be a still picture in a file and move on a screen.

An output is a picture with a line on how to wake it, and then one last element, marked
`data-wakes`, that takes over wherever it is allowed to run. The book is stored without it.
"""

import json
import re
from typing import Any

WAKER = re.compile(r"<(?:script|style) data-wakes\b.*", re.DOTALL)
HOW_TO_WAKE = (
    '<p class="nn-wake"><em>This is a still picture. To get its controls, '
    "choose Run → Run All Cells.</em></p>"
)


def as_script(data: Any) -> str:
    """JSON on one line, in which no text can close a script element."""
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def json_script(data: Any) -> str:
    """A script element that holds data."""
    return f'<script type="application/json">{as_script(data)}</script>'
