"""One marked block of lines in a shell script or an ignore file."""

import re

from yantrik.connect.draft import Draft


def put(draft: Draft, name: str, lines: list[str], *, at_top: bool = False) -> None:
    """Update the block in place, or add it at the end, or with `at_top` under the first line."""
    opening, closing = _marks(name)
    block = "\n".join([opening, *lines, closing])
    if span := _find(draft, name):
        draft.splice(*span, block)
    elif at_top:
        end = len(draft.text.partition("\n")[0])
        draft.splice(end, end, f"\n\n{block}")
    else:
        draft.add_paragraph(block, "\n")


def remove(draft: Draft, name: str) -> None:
    if span := _find(draft, name):
        draft.cut_paragraph(*span, "\n")


def opening_line(name: str) -> str:
    return _marks(name)[0]


def _marks(name: str) -> tuple[str, str]:
    return f"# >>> yantrik connect {name} >>>", f"# <<< yantrik connect {name} <<<"


def _find(draft: Draft, name: str) -> tuple[int, int] | None:
    opening, closing = _marks(name)
    marks = list(re.finditer(rf"^[ \t]*({opening}|{closing})", draft.text, re.MULTILINE))
    if not marks:
        return None
    if [mark[1] for mark in marks] != [opening, closing]:
        raise draft.fault(
            marks[-1].start(),
            f"the lines '{opening}' and '{closing}' are not one pair",
            "Take out what is left of the block",
        )
    return marks[0].start(), marks[1].end()
