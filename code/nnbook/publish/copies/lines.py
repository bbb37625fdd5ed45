"""Carrying the reader's changes to a text file, such as the contents, into its new version."""

from difflib import SequenceMatcher

from nnbook.publish.copies.fingerprints import line_prints, lines_of


def carry(base: list[str], theirs: bytes, new: bytes) -> tuple[bytes, list[str]]:
    """The new file with their changes to `base`, and a note of each that did not fit."""
    their_prints, new_prints = line_prints(theirs), line_prints(new)
    blocks = SequenceMatcher(None, base, new_prints, False).get_matching_blocks()
    moved = {i + k: j + k for i, j, size in blocks for k in range(size)}
    brand_new = set(new_prints) - set(base)
    changes = SequenceMatcher(None, base, their_prints, False).get_opcodes()

    slots = [[line] for line in lines_of(new)] + [[]]
    moved[len(base)] = len(slots) - 1
    notes, changed = [], False
    for kind, start, stop, first, last in changes:
        their_lines = set(their_prints[first:last])
        if kind == "equal" or (their_lines and their_lines <= brand_new):
            continue
        # Added lines go before the line that followed them.
        touched = range(start, max(stop, start + 1))
        if their_lines & brand_new or not all(i in moved for i in touched):
            notes.append(f"Not placed: your change at line {first + 1}.")
            continue
        for i in range(start, stop):
            slots[moved[i]].pop()
        slots[moved[start]][:0] = lines_of(theirs)[first:last]
        changed = True
    merged = b"".join(line + b"\n" for slot in slots for line in slot)
    return merged if changed else new, notes
