"""Keeping a model's <think> blocks out of its text, as the text arrives."""

_OPEN, _CLOSE = "<think>", "</think>"


class ThinkFilter:
    def __init__(self) -> None:
        self._held = ""
        self._begun = False

    def feed(self, piece: str) -> str:
        """Return the text now known to be outside any block.

        Fed "a<thi" and then "nk>x</think>b", it returns "a" and then "b".
        """
        shown, self._held = "", self._held + piece
        while True:
            before, opened, inside = self._held.partition(_OPEN)
            if not opened:
                cut = len(before) - _start_of_tag(before)
                self._held = before[cut:]
                return shown + self._show(before[:cut])
            shown += self._show(before)
            _, closed, after = inside.partition(_CLOSE)
            self._held = after if closed else opened + inside
            if not closed:
                return shown

    def rest(self) -> str:
        """Return what was held back. An unclosed block is thinking only if it came first."""
        held, self._held = self._held, ""
        return "" if held.startswith(_OPEN) and not self._begun else held

    def _show(self, text: str) -> str:
        text = text if self._begun else text.lstrip()
        self._begun |= bool(text)
        return text


def after_unopened_block(text: str) -> str:
    """Some chat templates put the opening tag in the prompt, so only the closing one comes."""
    _, closed, answer = text.partition(f"\n{_CLOSE}\n")
    return answer.lstrip() if closed else text


def _start_of_tag(text: str) -> int:
    """Return how many characters at the end could be the start of <think>."""
    return next((n for n in range(len(_OPEN) - 1, 0, -1) if text.endswith(_OPEN[:n])), 0)
