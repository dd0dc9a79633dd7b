"""Noticing a model that says one thing over and over, as a small one may for many minutes."""

_MIN_REPEATS, _MIN_CHARACTERS = 5, 1500
_KEPT_CHARACTERS = 10_000
_PROBE_CHARACTERS = 100
_LOOK_EVERY = 100


class Loops:
    def __init__(self) -> None:
        self._tail = ""
        self._unseen = 0

    def found_with(self, piece: str) -> bool:
        self._tail = (self._tail + piece)[-_KEPT_CHARACTERS:]
        self._unseen += len(piece)
        if self._unseen < _LOOK_EVERY:
            return False
        self._unseen = 0
        return _ends_in_a_loop(self._tail)


def _ends_in_a_loop(text: str) -> bool:
    if (earlier := text.rfind(text[-_PROBE_CHARACTERS:], 0, -1)) < 0:
        return False
    period = len(text) - _PROBE_CHARACTERS - earlier
    span = max(_MIN_REPEATS * period, _MIN_CHARACTERS)
    return len(text) >= span and text[-span:-period] == text[period - span :]
