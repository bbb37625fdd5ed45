"""The file of answers that the website exports and imports. See docs/website.md."""

import json
from datetime import UTC, datetime
from typing import Any, NamedTuple, get_args

from nnbook.exercises.exercise import Status

FORMAT, VERSION = "nnbook answers", 1


class Attempt(NamedTuple):
    """An answer as it is typed in the page, and how it fared."""

    answer: str
    status: Status = "unattempted"


def read(content: bytes) -> dict[str, list[Attempt]]:
    """Each exercise's attempts, with the current one last."""
    try:
        file = json.loads(content)
    except (ValueError, RecursionError):
        raise ValueError("It is damaged, or is not a file of answers.") from None
    if not isinstance(file, dict) or file.get("format") != FORMAT:
        raise ValueError("It is not a file of answers from this book.")
    version = file.get("version")
    if isinstance(version, int) and version > VERSION:
        raise ValueError("It comes from a newer edition of the book. Install that one.")
    try:
        if version == VERSION:
            return {
                id: [*map(_attempt, record["others"]), _attempt(record)]
                for id, record in file["answers"].items()
            }
    except (LookupError, TypeError, AttributeError):
        pass
    raise ValueError("It is damaged.")


def _attempt(record: dict[str, Any]) -> Attempt:
    if not isinstance(record["answer"], str) or record["status"] not in get_args(
        Status
    ):
        raise TypeError
    return Attempt(record["answer"], record["status"])


def written(answers: dict[str, list[Attempt]], saved: dict[str, float]) -> bytes:
    """The file. `saved` has each exercise's time, by which the page tells the newer answer."""
    records = {
        id: {
            **current._asdict(),
            "others": [other._asdict() for other in others],
            "saved": datetime.fromtimestamp(saved[id], UTC).isoformat(
                "T", "milliseconds"
            ),
        }
        for id, (*others, current) in answers.items()
    }
    file = {"format": FORMAT, "version": VERSION, "answers": records}
    return json.dumps(file, indent=1).encode() + b"\n"
