"""Reading what a triple says its object is."""

import re

_AUXILIARY = re.compile(r"(?i)^(?:(?:has|have|had|uses?)[ _-]|(?:is|was|are)$)|[ _-]is$")


def name_of_object(subject: str, predicate: str) -> str:
    """Both "nas has_password X" and "nas password is X" call X a password."""
    return _AUXILIARY.sub("", predicate) or subject
