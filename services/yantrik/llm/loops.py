"""Detecting a model that repeats itself, as a small one may for many minutes."""

_MIN_REPEATS, _MIN_CHARACTERS = 5, 1500
_KEPT_CHARACTERS = 10_000
_PROBE_CHARACTERS = 100
_CHECK_EVERY = 100


class LoopDetector:
    def __init__(self) -> None:
        self._tail = ""
        self._unseen = 0

    def feed(self, piece: str) -> bool:
        """Take the next piece of text, and return whether the text now ends in a loop."""
        self._tail = (self._tail + piece)[-_KEPT_CHARACTERS:]
        self._unseen += len(piece)
        if self._unseen < _CHECK_EVERY:
            return False
        self._unseen = 0
        return _ends_in_a_loop(self._tail)


def _ends_in_a_loop(text: str) -> bool:
    """Find the period from where the last 100 characters occurred before, then test it.

    With a 40-character sentence repeated, they occurred 40 earlier. It is a loop if the last 1,500
    characters equal themselves shifted by 40.
    """
    if (earlier := text.rfind(text[-_PROBE_CHARACTERS:], 0, -1)) < 0:
        return False
    period = len(text) - _PROBE_CHARACTERS - earlier
    span = max(_MIN_REPEATS * period, _MIN_CHARACTERS)
    return len(text) >= span and text[-span:-period] == text[period - span :]
