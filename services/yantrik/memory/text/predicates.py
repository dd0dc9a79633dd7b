"""Reading a triple's predicate as a label for its object."""

import re

_AUXILIARY = re.compile(r"(?i)^(?:(?:has|have|had|uses?)[ _-]|(?:is|was|are)$)|[ _-]is$")


def name_of_object(subject: str, predicate: str) -> str:
    """Return the label: "password" for both "nas has_password X" and "password is X"."""
    return _AUXILIARY.sub("", predicate) or subject
